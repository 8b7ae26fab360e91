"""Where a job runs: its threads, its GPU, and the strategy for several processes."""

import multiprocessing
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout
from pytorch_lightning.plugins.environments import LightningEnvironment, SLURMEnvironment


def distribution(arguments: dict[str, Any]) -> dict[str, Any]:
    """The Trainer's arguments, with the strategy that is safe under every Hydra launcher.

    `ddp` runs the script again for each device, which a sweep cannot survive. So processes are
    spawned, unless srun or torchrun has already started them.
    """
    by_srun = int(os.environ.get("SLURM_NTASKS", 1)) > 1 and "SLURM_PROCID" in os.environ
    by_torchrun = torch.distributed.is_available() and torch.distributed.is_torchelastic_launched()
    # A requeued job resumes from the last whole epoch, not from a checkpoint in mid-epoch.
    environment = SLURMEnvironment(auto_requeue=False) if by_srun else LightningEnvironment()
    arguments = {"plugins": [] if by_torchrun else [environment], **arguments}
    if arguments.get("strategy", "auto") == "auto":
        if by_srun or by_torchrun or arguments.get("num_nodes", 1) > 1:
            arguments["strategy"] = "ddp"
        elif _device_count(arguments) > 1:
            arguments["strategy"] = "ddp_spawn"
    if arguments.get("strategy") == "ddp_spawn":
        multiprocessing.set_start_method("spawn", force=True)  # joblib's workers have their own
    return arguments


def _device_count(arguments: dict[str, Any]) -> int:
    devices = arguments.get("devices", 1)
    if devices in ("auto", -1):
        return 1 if arguments.get("accelerator") == "cpu" else torch.cuda.device_count()
    return (
        len(devices)
        if isinstance(devices, list)
        else len(devices.split(","))
        if isinstance(devices, str)
        else devices
    )


@contextmanager
def claim_gpu(sweep: Path, gpus: int) -> Iterator[int]:
    """A GPU that no other job of this sweep holds. With more jobs than GPUs, they share evenly."""
    for slot in count():
        lock = FileLock(sweep / f".gpu-{platform.node()}-{slot}.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            continue
        try:
            yield slot % gpus
            return
        finally:
            lock.release()
