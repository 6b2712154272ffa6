"""Opens an ONNX graph on the device that was asked for, and says which one it got."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path

import onnxruntime

from patentriage.errors import UserError

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"

# The two packages own the same module, so both must go before the right one is installed.
INSTALL_CUDA = (
    'pip uninstall -y onnxruntime onnxruntime-gpu && pip install "onnxruntime-gpu[cuda,cudnn]"'
)
_ONE_AT_A_TIME = threading.Lock()


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def may_use_cuda(device: str) -> bool:
    return device == "cuda" or (device == "auto" and CUDA in onnxruntime.get_available_providers())


def open_session(graph: Path, device: str, threads: int) -> onnxruntime.InferenceSession:
    providers: list[object] = [CPU]
    if device != "cpu" and CUDA in onnxruntime.get_available_providers():
        # TF32, the default, would round products to 10 bits and move scores between devices.
        providers.insert(0, (CUDA, {"use_tf32": "0"}))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4  # failures arrive as exceptions
    options.enable_mem_pattern = False  # it would keep a plan for every length of text
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        with _loading_cuda() if len(providers) > 1 else nullcontext():
            session = onnxruntime.InferenceSession(str(graph), options, providers)
    except Exception as error:  # its errors share no narrower base class
        raise damaged(graph.parent, error) from error
    session.disable_fallback()
    # Without its libraries the CUDA provider is still listed, and quietly runs on the CPU.
    if device == "cuda" and session.get_providers()[0] != CUDA:
        raise UserError(
            "CUDA was asked for and did not load. Use --device cpu or, with an NVIDIA GPU and "
            f"its driver, run: {INSTALL_CUDA}"
        )
    return session


@contextmanager
def _loading_cuda() -> Iterator[None]:
    """Keeps the loader's complaints out of our results. All threads share one stdout."""
    with _ONE_AT_A_TIME, redirect_stdout(sys.stderr):
        onnxruntime.preload_dlls()
        yield


def damaged(folder: Path, error: Exception) -> UserError:
    return UserError(
        f"The model in {folder} cannot be loaded ({error}). "
        "Copy it again; a built-in model is mended by: patentriage models fetch --force"
    )
