"""Lightning's Trainer, set up so that a run that is killed resumes and ends as it would have."""

import logging
import signal
import sys
import threading
import warnings
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import ModelCheckpoint, TQDMProgressBar
from pytorch_lightning.plugins.io import TorchCheckpointIO
from pytorch_lightning.utilities.exceptions import MisconfigurationException

from amrlit.errors import AmrlitError
from amrlit.training.devices import distribution
from amrlit.training.settings import build, call, checked

log = logging.getLogger(__name__)

CHECKPOINT = "last.ckpt"

_HARMLESS = (
    ".*does not have many workers",
    ".*exists and is not empty",
    ".*in eval mode",
    ".*LeafSpec",
    ".*The `srun` command is available",
)


def make_trainer(config: dict[str, Any], folder: Path) -> pl.Trainer:
    _quieten()
    if (folder / CHECKPOINT).exists():
        log.info("Resuming from %s", folder / CHECKPOINT)
    arguments = distribution(config["trainer"])
    if "gradient_clip_val" in arguments:
        raise AmrlitError("trainer.gradient_clip_val: set model.optimiser.clip instead.")
    if str(arguments.get("precision")) == "16-true":
        raise AmrlitError("trainer.precision=16-true is too narrow: use 16-mixed or bf16-mixed.")
    bar = arguments.get("enable_progress_bar", sys.stderr.isatty())
    bar = checked("trainer.enable_progress_bar", bool, bar)
    callbacks = [
        _Process(checked("threads", int, config["threads"])),
        _Termination(),
        _Patience(checked("patience", int, config["patience"])),
        _Bar() if bar else _Lines(),
        ModelCheckpoint(folder, "last", enable_version_counter=False, save_on_train_epoch_end=True),
    ]
    fixed = {
        "callbacks": callbacks,
        "enable_progress_bar": bar,
        "plugins": [*arguments["plugins"], _WholeCheckpoints()],
        "logger": build("logger", config["logger"], save_dir=str(folder)),
        "default_root_dir": folder,
        "use_distributed_sampler": False,
    }
    try:
        return call("trainer", pl.Trainer, arguments | fixed)
    except AmrlitError:
        raise
    except (MisconfigurationException, ValueError, TypeError) as error:
        raise AmrlitError(f"trainer: {error}") from None


def _quieten() -> None:
    logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)
    for message in _HARMLESS:
        warnings.filterwarnings("ignore", message)


class _Process(pl.Callback):
    """Settings that each spawned process must make for itself."""

    def __init__(self, threads: int) -> None:
        self.threads = threads

    def setup(self, trainer: pl.Trainer, pl_module: pl.LightningModule, stage: str) -> None:
        _quieten()
        torch.set_num_threads(self.threads)


class _Termination(pl.Callback):
    """Takes SIGTERM back from Lightning, as a run may die at any moment and still resume.

    Lightning's handler ends the process with status 0. Among several processes it also broadcasts,
    which can fail a job in the moment that submitit requeues it.
    """

    def setup(self, trainer: pl.Trainer, pl_module: pl.LightningModule, stage: str) -> None:
        self.handler = signal.getsignal(signal.SIGTERM)

    def on_train_start(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        if self.handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, self.handler)


class _Patience(pl.Callback):
    """Early stopping by the module's curve, so that a resumed run stops in the same place."""

    def __init__(self, patience: int) -> None:
        self.patience = patience

    def on_train_start(self, trainer: pl.Trainer, pl_module: Any) -> None:
        scores = [row["dev_smatch"] for row in pl_module.curve]
        if scores and len(scores) - 1 - scores.index(max(scores)) >= self.patience:
            trainer.should_stop = True

    on_validation_end = on_train_start


class _Bar(TQDMProgressBar):
    """On standard error, and without a second bar for the dev split's one batch."""

    def init_train_tqdm(self) -> Any:
        from tqdm import tqdm

        return tqdm(desc="Training", dynamic_ncols=True, disable=self.is_disabled)

    def init_validation_tqdm(self) -> Any:
        from tqdm import tqdm

        return tqdm(disable=True)


class _Lines(pl.Callback):
    """A line for each evaluation, where there is no terminal for a bar."""

    def on_validation_end(self, trainer: pl.Trainer, pl_module: Any) -> None:
        if trainer.is_global_zero and pl_module.curve:
            row = pl_module.curve[-1]
            print(
                f"Epoch {row['epoch']}: loss {row['loss']:.3f}, dev Smatch "
                f"{100 * row['dev_smatch']:.1f}, {row['tokens'] / row['seconds']:,.0f} tokens/s",
                file=sys.stderr,
            )


class _WholeCheckpoints(TorchCheckpointIO):
    """Lightning's own drafts lie in the temporary folder, from which a move may be a slow copy."""

    def save_checkpoint(
        self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None
    ) -> None:
        draft = Path(f"{path}.partial")
        torch.save(checkpoint, draft)
        draft.replace(path)
