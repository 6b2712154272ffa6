"""Where the vectors come from: a model's weights, its server, or the built-in embedder."""

from patentriage.eqe.terms import weights
from patentriage.eqe.terms.similarity import Similarities, compare
from patentriage.errors import UserError
from patentriage.llm import Endpoint, Outcome, Reply, audit, cache
from patentriage.llm.endpoint import IN_PROCESS
from patentriage.llm.messages import CallError


def built_in(terms: list[str]) -> Similarities:
    from patentriage.evidence.embedder import IDENTITY, Embedder
    from patentriage.runtime.compute import Compute

    vectors = Embedder(Compute()).embed(terms).vectors
    return compare(str(IDENTITY["name"]), "the built-in sentence embedder", terms, vectors)


def measure(endpoint: Endpoint, terms: list[str], timeout: float) -> Similarities:
    if endpoint.url == IN_PROCESS:
        method = "its table of token embeddings, averaged over a term's tokens"
        return compare(endpoint.name, method, terms, weights.embed(endpoint.model, terms))
    if endpoint.service.adapter != "chat":
        raise UserError(
            f"{endpoint.name} does not give out its embeddings. Name an open model, as "
            "transformers/HUB_ID or transformers/DIR, or one on a server that has /v1/embeddings."
        )
    method = f"the embeddings that {endpoint.url} serves"
    return compare(endpoint.name, method, terms, _served(endpoint, terms, timeout))


def _served(endpoint: Endpoint, terms: list[str], timeout: float) -> list[list[float]]:
    from patentriage.llm.providers.chat import Connection

    sdk = Connection(endpoint, timeout).sdk
    payload = {"model": endpoint.model, "input": terms, "encoding_format": "float"}
    transfer = audit.Transfer(endpoint.url, endpoint.name, "eqe terms", cache.digest(payload), None)
    audit.begin([transfer])
    try:
        with sdk.errors():
            by_place = {e.index: e.embedding for e in sdk.client.embeddings.create(**payload).data}
            vectors = [list(map(float, by_place[place])) for place in range(len(terms))]
            (_,) = set(map(len, vectors))  # all of one length
    except CallError as error:
        audit.end({transfer.id: Reply(error.outcome)})
        raise UserError(
            f"{endpoint} gave no embeddings: {error.detail}\n"
            "llama.cpp's server needs --embeddings --pooling mean for this."
        ) from error
    audit.end({transfer.id: Reply(Outcome.ANSWERED)})
    return vectors
