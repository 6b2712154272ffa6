"""A model's folder holds it in float32, and its subfolders in forms that run faster."""

from pathlib import Path

from patentriage.errors import UserError
from patentriage.render.console import notice
from patentriage.runtime.compute import Compute
from patentriage.runtime.encoder import Encoder
from patentriage.runtime.session import CUDA, may_use_cuda

INT8, FP16 = "int8", "fp16"


def open_fastest(folder: Path, max_tokens: int, compute: Compute, fp16: bool = False) -> Encoder:
    """`fp16`: that form has passed its check on CUDA, where alone an overflow would show."""
    if may_use_cuda(compute.device):
        encoder = Encoder(folder / FP16 if fp16 else folder, max_tokens, compute)
        if encoder.provider == CUDA:
            return encoder
    if (folder / INT8).exists():
        try:
            return Encoder(folder / INT8, max_tokens, compute.on_cpu)
        except UserError:
            notice(f"{folder / INT8} does not load here, so float32 is used, which is slower.")
    return Encoder(folder, max_tokens, compute.on_cpu)
