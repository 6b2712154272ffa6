"""A model's folder holds it in float32, and its subfolders in forms that run faster."""

from pathlib import Path

from patentriage.errors import UserError
from patentriage.render.console import notice
from patentriage.runtime import weights
from patentriage.runtime.compute import Compute
from patentriage.runtime.encoder import Encoder
from patentriage.runtime.session import CUDA, damaged, may_use_cuda

INT8, FP16 = "int8", "fp16"


def open_fastest(folder: Path, max_tokens: int, compute: Compute, fp16: bool = False) -> Encoder:
    """`fp16`: that form has passed its check on CUDA, where alone an overflow would show."""
    if may_use_cuda(compute.device):
        encoder = _open(folder, FP16 if fp16 else None, max_tokens, compute)
        if encoder.provider == CUDA:
            return encoder
    return _open(folder, INT8 if (folder / INT8).exists() else None, max_tokens, compute.on_cpu)


def verify(folder: Path) -> None:
    """Read the weights of every form, however often they have been checked before."""
    for form in (folder, folder / INT8, folder / FP16):
        _verify(form, again=True)


def _open(folder: Path, form: str | None, max_tokens: int, compute: Compute) -> Encoder:
    try:
        _verify(folder / (form or ""))
        return Encoder(folder / (form or ""), max_tokens, compute)
    except UserError as error:
        if form is None:
            raise
        notice(f"{error}\nSo float32 is used, which is slower.")
        return _open(folder, None, max_tokens, compute)


def _verify(form: Path, again: bool = False) -> None:
    try:
        weights.verify(form, again)
    except (UserError, OSError) as error:
        raise damaged(form, error) from error
