"""Pinned files from the Hugging Face hub. Nothing else in a local run uses the network."""

import shutil
from pathlib import Path

from patentriage.errors import UserError
from patentriage.runtime import weights
from patentriage.runtime.built_in import digest
from patentriage.runtime.encoder import GRAPH, TOKENIZER

CHECKPOINT = "model.safetensors"


def download(repo: str, revision: str, filename: str) -> Path:
    """A file from the hub's cache, fetched with a progress bar if it is not there yet.

    The client follows HTTPS_PROXY, and trusts the system's certificates or SSL_CERT_FILE.
    """
    import httpx2
    from huggingface_hub import hf_hub_download

    try:
        # The files are public, so the user's own hub token has no need to travel.
        return Path(hf_hub_download(repo, filename, revision=revision, token=False))
    except (OSError, RuntimeError, httpx2.HTTPError) as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise UserError(
            f"Could not download {repo} from huggingface.co: {cause}\n"
            "Behind a proxy, set HTTPS_PROXY; if its certificate is not in the system's store, "
            "set SSL_CERT_FILE too.\n"
            "With no access, run `patentriage models pack DIR` on a machine that has it, "
            "then `patentriage models install DIR` on this one."
        ) from error


def complete(shipped: Path, folder: Path, repo: str, revision: str, sha256: str) -> None:
    """Make a model of graphs that shipped without their weights and tokenizer."""
    from safetensors import safe_open

    tokenizer, checkpoint = (download(repo, revision, name) for name in (TOKENIZER, CHECKPOINT))
    if digest(checkpoint) != sha256:
        raise UserError(f"{checkpoint.resolve()} is damaged. Delete it and run this again.")
    with safe_open(checkpoint, "numpy") as source:
        for graph in shipped.rglob(GRAPH):
            form = folder / graph.parent.relative_to(shipped)
            form.mkdir(exist_ok=True)
            for file in filter(Path.is_file, graph.parent.iterdir()):
                shutil.copyfile(file, form / file.name)
            shutil.copyfile(tokenizer, form / TOKENIZER)
            weights.complete(form, source.get_tensor)
