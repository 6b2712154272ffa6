"""Pinned files from the Hugging Face hub. Nothing else in a local run uses the network."""

from collections.abc import Iterable
from pathlib import Path

from patentriage.errors import UserError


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


def copy_tensors(checkpoint: Path, tensors: Iterable[tuple[str, bool]], target: Path) -> None:
    """Lay the named tensors end to end, transposed where marked, as a graph expects them."""
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(checkpoint, "numpy") as source, target.open("wb") as weights:
            for name, transposed in tensors:
                tensor = source.get_tensor(name)
                weights.write((tensor.T.copy() if transposed else tensor).data)
    except SafetensorError as error:
        raise damaged_download(checkpoint) from error


def damaged_download(path: Path) -> UserError:
    return UserError(f"The download {path.resolve()} is damaged. Delete it and run this again.")
