"""A graph's weights file: a checkpoint's tensors, end to end, in the form that the graph reads.

The list of parts is kept beside it, so a graph can ship alone and be completed from the hub.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import DTypeLike, NDArray

from patentriage import home, storage
from patentriage.errors import UserError
from patentriage.runtime.built_in import digest

FORMAT_VERSION = 1
WEIGHTS, PARTS = "weights.bin", "weights.json"
ALIGNMENT = 64

Tensor = NDArray[Any]
Checkpoint = Callable[[str], Tensor]

# Mixing each 32 channels evenly spreads the few huge activations that would ruin int8.
_PAIR = np.array([[1, 1], [1, -1]]) / np.sqrt(2)
ROTATION = np.kron(np.kron(np.kron(_PAIR, _PAIR), np.kron(_PAIR, _PAIR)), _PAIR).astype(np.float32)


@dataclass(frozen=True)
class Part:
    tensors: list[str]  # several are stacked, so that one product does for all
    transposed: bool = False
    smoothing: list[float] | None = None  # for int8: a factor for each input channel


class WeightsFile:
    def __init__(self, file: BinaryIO, checkpoint: Checkpoint, dtype: DTypeLike) -> None:
        self._file, self.checkpoint, self.dtype = file, checkpoint, np.dtype(dtype)
        self.parts: list[Part] = []

    def add(self, part: Part) -> list[tuple[Tensor, int]]:
        """Each tensor written, with its offset: one, or int8 values and their scales."""
        self.parts.append(part)
        tensor = np.concatenate([self.checkpoint(name) for name in part.tensors], dtype=self.dtype)
        tensor = tensor.T if part.transposed else tensor
        written = []
        for each in _to_int8(tensor, part.smoothing) if part.smoothing else [tensor]:
            self._file.write(bytes(-self._file.tell() % ALIGNMENT))
            written.append((each, self._file.tell()))
            self._file.write(np.ascontiguousarray(each).data)
        return written


def _to_int8(matrix: Tensor, smoothing: list[float]) -> list[Tensor]:
    smooth = matrix * np.array(smoothing)[:, None]
    rotated = (ROTATION.T @ smooth.reshape(-1, len(ROTATION), matrix.shape[1])).reshape(
        matrix.shape
    )
    # Without VNNI, x86 adds the products of two neighbouring rows in 16 bits. Keeping each
    # pair's sum within int8 as well means that this cannot overflow.
    largest = np.maximum(abs(rotated).max(axis=0), abs(rotated[::2] + rotated[1::2]).max(axis=0))
    scales = np.maximum(largest / 127, 1e-12)
    return [(rotated / scales).round().astype(np.int8), scales.astype(np.float32)]


@contextmanager
def writing(
    folder: Path, checkpoint: Checkpoint, dtype: DTypeLike = np.float32
) -> Iterator[WeightsFile]:
    with (folder / WEIGHTS).open("wb") as file:
        yield (weights := WeightsFile(file, checkpoint, dtype))
    listing = {"sha256": digest(folder / WEIGHTS), "parts": list(map(asdict, weights.parts))}
    storage.write_document(folder / PARTS, listing, FORMAT_VERSION, indent=None)


def complete(folder: Path, checkpoint: Checkpoint) -> None:
    """Write the weights of a graph that came without them."""
    parts = storage.read_document(folder / PARTS, FORMAT_VERSION)["parts"]
    with writing(folder, checkpoint) as weights:
        for part in parts:
            weights.add(Part(**part))


def verify(folder: Path, again: bool = False) -> None:
    """Damaged weights still load, and give wrong scores. A file is read once for each change."""
    if not (folder / PARTS).exists():  # a graph made elsewhere
        return
    file = (folder / WEIGHTS).resolve()
    with storage.reading(folder / PARTS, FORMAT_VERSION) as listing:
        expected = listing["sha256"]
    state = f"{file} {file.stat().st_size} {file.stat().st_mtime_ns} {expected}"
    stamp = home.root() / "verified" / sha256(state.encode(errors="replace")).hexdigest()[:32]
    if again or not stamp.exists():
        if digest(file) != expected:
            raise UserError(f"{WEIGHTS} does not match its checksum")
        with suppress(OSError):  # a home that cannot be written to only makes this slower
            home.folder("verified")
            stamp.touch()
