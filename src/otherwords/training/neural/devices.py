"""Where training runs: a CPU or a CUDA device, alone or as one of the processes that `torchrun` starts."""

import ctypes
import os
import platform
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import distributed

from otherwords.errors import InputError
from otherwords.parallel import core_count
from otherwords.training.neural.settings import Settings


@dataclass(frozen=True)
class Devices:
    device: torch.device
    rank: int = 0
    count: int = 1

    @property
    def leads(self) -> bool:
        """Whether this is the process that validates, reports and writes."""
        return self.rank == 0

    def dtype(self, settings: Settings) -> torch.dtype:
        if settings.precision != "auto":
            return getattr(torch, settings.precision)
        if self.device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
            native = native and settings.architecture == "transformer"
        else:
            native = torch.cpu._is_avx512_bf16_supported()
        return torch.bfloat16 if native else torch.float32

    def from_leader(self, compute: Callable[[], Sequence[float]], size: int) -> list[float]:
        """The `size` numbers that `compute` gives in the leading process."""
        values = torch.tensor(
            compute() if self.leads else [0] * size, dtype=torch.float64, device=self.device
        )
        if self.count > 1:
            distributed.broadcast(values, 0)
        return values.tolist()


@contextmanager
def open_devices(name: str = "auto", threads: int | None = None) -> Iterator[Devices]:
    if name not in ("auto", "cpu", "cuda"):
        raise InputError(f"there is no device {name!r}. Choose auto, cpu or cuda.")
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("torch finds no CUDA device. Use --device cpu, or install a CUDA build of torch.")
    torch.set_num_threads(threads or max(1, core_count() // int(os.environ.get("LOCAL_WORLD_SIZE", 1))))
    _keep_freed_memory()
    device = torch.device("cpu")
    if name != "cpu" and torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
    if not distributed.is_torchelastic_launched():
        yield Devices(device)
        return
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Devices(device, distributed.get_rank(), distributed.get_world_size())
        distributed.barrier()  # the leader will delete the run's files
    finally:
        distributed.destroy_process_group()


def _keep_freed_memory() -> None:
    """glibc hands large blocks back to the system, and each step would then fault its tensors in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(trim_threshold, 1 << 30)
        mallopt(mmap_threshold, 32 << 20)
