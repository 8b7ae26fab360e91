"""Where a job runs: its GPUs, and the strategy for several processes.

torch and Lightning are imported late, as the process that launches a sweep needs neither.
"""

import multiprocessing
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from amrlit.errors import AmrlitError

_own_gpus: ContextVar[list[int] | None] = ContextVar("own_gpus", default=None)


def started_processes() -> int:
    """How many processes torchrun or srun has started for this job. Without them, 1."""
    # SLURM_NTASKS would not do: a batch script has it too, where no other task is running.
    name = "WORLD_SIZE" if _by_torchrun() else "SLURM_STEP_NUM_TASKS"
    return int(os.environ.get(name, 1))


def is_first_process() -> bool:
    """Whether this is the one among `started_processes` that writes the run's files."""
    return (
        started_processes() == 1 or os.environ["RANK" if _by_torchrun() else "SLURM_PROCID"] == "0"
    )


def _by_torchrun() -> bool:
    return "TORCHELASTIC_RUN_ID" in os.environ


def distribution(arguments: dict[str, Any]) -> dict[str, Any]:
    """The Trainer's arguments, with the strategy that is safe under every Hydra launcher.

    `ddp` runs the script again for each device, which a sweep cannot survive. So processes are
    spawned, unless srun or torchrun has already started them.
    """
    devices, started = _device_count(arguments), started_processes()
    _refuse_mismatch(devices, arguments.get("num_nodes", 1), started)

    from pytorch_lightning.plugins.environments import (
        LightningEnvironment,
        SLURMEnvironment,
        TorchElasticEnvironment,
    )

    environment: object
    if started == 1:
        environment, strategy = LightningEnvironment(), "ddp_spawn" if devices > 1 else "auto"
    elif _by_torchrun():
        environment, strategy = TorchElasticEnvironment(), "ddp"
    else:  # a requeued job resumes from the last whole epoch, not from a checkpoint in mid-epoch
        environment, strategy = SLURMEnvironment(auto_requeue=False), "ddp"
    arguments = {"plugins": [environment], **arguments}
    if gpus := _own_gpus.get():
        arguments["devices"] = gpus
    if arguments.get("strategy", "auto") == "auto":
        arguments["strategy"] = strategy
    if str(arguments["strategy"]).startswith("ddp_spawn"):
        multiprocessing.set_start_method("spawn", force=True)  # joblib's workers have their own
    return arguments


def _refuse_mismatch(devices: int, nodes: Any, started: int) -> None:
    """Lightning would wait for processes that never come, or several would train in one folder."""
    if int(os.environ.get("SUBMITIT_LOCAL_NTASKS", 1)) > 1:
        raise AmrlitError(
            "submitit_local cannot join its tasks into one run. Leave out "
            "hydra.launcher.tasks_per_node: trainer.devices starts the processes."
        )
    if started == 1:
        if nodes != 1:
            raise AmrlitError(
                f"trainer.num_nodes={nodes} needs a process for each device, started by "
                "hydra/launcher=submitit_slurm, srun or torchrun."
            )
    elif started != devices * nodes:
        raise AmrlitError(
            f"{started} processes were started, but trainer.devices and trainer.num_nodes ask for "
            f"{devices} x {nodes}. Set them to the tasks on each node and to the number of nodes."
        )
    elif not _by_torchrun() and "SLURM_NTASKS_PER_NODE" not in os.environ:
        raise AmrlitError(f"Lightning needs Slurm's --ntasks-per-node={devices}, not --ntasks.")


def _device_count(arguments: dict[str, Any]) -> int:
    """The devices on each node, from any form that Lightning's `devices` takes."""
    import torch

    devices = arguments.get("devices", 1)
    if devices in ("auto", -1, "-1"):
        return 1 if arguments.get("accelerator") == "cpu" else max(1, torch.cuda.device_count())
    if isinstance(devices, list):
        return len(devices)
    if "," in str(devices):
        return len(devices.strip(", ").split(","))
    if not str(devices).isdecimal() or not int(devices):
        raise AmrlitError(f"trainer.devices={devices}: give a count, a list of GPUs, or auto.")
    return int(devices)


@contextmanager
def own_devices(arguments: dict[str, Any], sweep: Path) -> Iterator[None]:
    """Within this, `distribution` turns a count of devices into GPUs that the job holds.

    They stay out of the config, or the same job would count as another on another GPU.
    """
    import torch

    wanted, gpus = arguments.get("devices", 1), torch.cuda.device_count()
    chooses = arguments.get("accelerator") != "cpu" and started_processes() == 1
    if chooses and isinstance(wanted, int) and 0 < 2 * wanted <= gpus:
        with claim_gpu(sweep, gpus // wanted) as group:
            token = _own_gpus.set(list(range(group * wanted, (group + 1) * wanted)))
            try:
                yield
            finally:
                _own_gpus.reset(token)
    else:
        yield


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
