"""Language models: providers, reply cache, cost and audit log.

    endpoint = resolve("openai/smol", "http://localhost:8080/v1")
    endpoint.name, endpoint.url, endpoint.sees_pdf

    with Client(endpoint, Limits(max_cost=2), consent="eqe run", confidential=False) as client:
        requests = [Request(user=text, system=role, sample=n) for n in range(3)]
        print(client.estimate(requests))        # offline, as is client.preview(request)
        for reply in client.ask_all(requests):  # concurrent, in order; or client.submit(request)
            print(reply.error or reply.text)
        print(client.budget)

A call that fails gives a `Reply` with an `error`; it does not raise. A request that cannot be sent
as asked (a temperature that the model refuses, a PDF that it cannot see) raises `UserError` from
`estimate`, `preview` or `submit`. Every transfer is written to the audit log before it starts, and
every paid reply is kept, so that a repeated run costs nothing. Clients for several models keep to
one cap by sharing one `Limits`. Commands get all of this from `cli.llm_options`.
A request from `tools.offer` may take several rounds, each a call of its own, to give one `Reply`.

No SDK is imported until a call has to be made.
"""

from patentriage.llm.budget import Budget, Estimate
from patentriage.llm.client import Client, Limits
from patentriage.llm.endpoint import Endpoint, resolve
from patentriage.llm.messages import Outcome, Reply, Request

__all__ = [
    "Budget",
    "Client",
    "Endpoint",
    "Estimate",
    "Limits",
    "Outcome",
    "Reply",
    "Request",
    "resolve",
]
