"""One training run, from a composed config to a run's folder."""

import json
import logging
import sys
import warnings
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import EarlyStopping, ModelCheckpoint, TQDMProgressBar
from pytorch_lightning.utilities.exceptions import MisconfigurationException

from amrlit.compact.partial import Constraints
from amrlit.corpus.splits import Splits
from amrlit.errors import AmrlitError
from amrlit.model.sizes import Sizes
from amrlit.parser.folder import load_model, save_model
from amrlit.parser.model import Model
from amrlit.parser.parser import Parser
from amrlit.training.cache import digest, files_digest
from amrlit.training.data import AmrData, Feeding, entries_digest
from amrlit.training.devices import distribution
from amrlit.training.module import AmrModule, Optimiser
from amrlit.training.results import METRICS, evaluate, show_sample, show_scores, write_json
from amrlit.training.settings import build, call, checked
from amrlit.training.tracking import Tracker
from amrlit.transition.systems import System

log = logging.getLogger(__name__)

_RECORD, _CHECKPOINT = "run.json", "last.ckpt"
_MAY_CHANGE = ("trainer", "logger", "cache", "threads", "patience", "test")
"""Settings that a resumed run may change."""


def run(config: dict[str, Any], folder: Path, choices: dict[str, str]) -> dict[str, Any]:
    """Train, or resume, or return the metrics of the same run if it has finished in `folder`."""
    with Tracker() as tracker:
        return _run(config, folder, choices, tracker)


def _run(
    config: dict[str, Any], folder: Path, choices: dict[str, str], tracker: Tracker
) -> dict[str, Any]:
    system = System(config["transition"]["name"], call("compact", Constraints, config["compact"]))
    sizes = call("model.sizes", Sizes, config["model"]["sizes"])
    optimiser = call("model.optimiser", Optimiser, config["model"]["optimiser"])
    feeding = Feeding(
        checked("model.batch_size", int, config["model"]["batch_size"]),
        checked("unk.rate", float | None, config["unk"]["rate"]),
        checked("seed", int, config["seed"]),
        checked("model.copying", bool, config["model"]["copying"]),
    )
    with_test = checked("test", bool, config["test"])
    torch.set_num_threads(checked("threads", int, config["threads"]))
    aligner = build("aligner", config["aligner"], system=system)
    splits: Splits = build("dataset", config["dataset"]).load(
        getattr(aligner, "reads_files", False)
    )
    record = {
        "config": config,
        "choices": choices,
        "data": entries_digest([*splits.train, *splits.dev, *splits.test]),
    }
    if _finished(record, folder):
        log.info("This run has already finished in %s", folder)
        metrics = json.loads((folder / METRICS).read_bytes())
        show_scores(metrics, folder)
        return metrics

    trainer = _trainer(config, folder)
    tracker.start(trainer, record, splits.licensed)
    data = AmrData(
        splits,
        aligner,
        system,
        build("pos", config["pos"], dataset=splits.name) if sizes.tag else None,
        build("vectors", config["vectors"], dataset=splits.name, preset=config["model"]["vectors"]),
        feeding,
        config["cache"] and Path(config["cache"]),
        _aligner_settings(config["aligner"], aligner),
    )
    torch.manual_seed(feeding.seed)
    module = AmrModule(data.tables, data.tables.network(sizes), optimiser, feeding.seed)
    if trainer.is_global_zero:
        (folder / METRICS).unlink(missing_ok=True)
        write_json(folder / _RECORD, record)
    checkpoint = folder / _CHECKPOINT
    trainer.fit(module, datamodule=data, ckpt_path=checkpoint if checkpoint.exists() else None)
    if not trainer.is_global_zero:
        return {}

    network = module.best if module.curve else module.average
    save_model(Model(data.tables, network), folder / "model")
    parser = Parser([load_model(folder / "model")])
    metrics = _training_metrics(module.curve, data)
    for split in ("dev", "test") if with_test else ("dev",):
        entries = getattr(splits, split)
        parses, scores = evaluate(parser, entries, split, folder)
        metrics |= scores
    write_json(folder / METRICS, metrics)
    tracker.finish(metrics, parses, entries)
    show_sample(parses, entries)
    show_scores(metrics, folder)
    return metrics


def _finished(record: dict[str, Any], folder: Path) -> bool:
    """Whether `folder` holds this very run, finished. Another run's folder is refused."""
    if not (folder / _RECORD).exists():
        return False
    earlier = json.loads((folder / _RECORD).read_bytes())
    then, now = earlier["config"], record["config"]
    changed = [key for key in now if key not in _MAY_CHANGE and now[key] != then.get(key)]
    changed += ["data"] * (earlier["data"] != record["data"])
    if changed and any((folder / name).exists() for name in (_CHECKPOINT, METRICS)):
        raise AmrlitError(
            f"{folder} holds a run with other settings for {', '.join(changed)}. "
            "Name another folder in hydra.run.dir or hydra.sweep.dir, or delete this one."
        )
    same = all(now[key] == then.get(key) for key in ("trainer", "patience", "test"))
    return same and (folder / METRICS).exists()


def _aligner_settings(settings: dict[str, Any], aligner: object) -> Any:
    """Its config, the content of any file that the config names, and the system if it uses one."""
    named = [
        Path(value) for value in settings.values() if isinstance(value, str) and len(value) < 256
    ]
    files = files_digest(path for path in named if path.is_file())
    return digest(settings, files, getattr(aligner, "system", None))


def _trainer(config: dict[str, Any], folder: Path) -> pl.Trainer:
    logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)
    for harmless in (".*does not have many workers", ".*exists and is not empty", ".*in eval mode"):
        warnings.filterwarnings("ignore", harmless)
    arguments = distribution(config["trainer"])
    patience = checked("patience", int, config["patience"])
    callbacks: list[pl.Callback] = [
        EarlyStopping("dev_smatch", patience=patience, mode="max", strict=False),
        ModelCheckpoint(folder, "last", enable_version_counter=False, save_on_train_epoch_end=True),
    ]
    if checked("trainer.enable_progress_bar", bool, arguments.get("enable_progress_bar", True)):
        callbacks.append(TQDMProgressBar(refresh_rate=1 if sys.stdout.isatty() else 1000))
    fixed = {
        "callbacks": callbacks,
        "logger": build("logger", config["logger"], save_dir=str(folder)),
        "default_root_dir": folder,
        "use_distributed_sampler": False,
    }
    try:
        return call("trainer", pl.Trainer, arguments | fixed)
    except (MisconfigurationException, ValueError, TypeError) as error:
        raise AmrlitError(f"trainer: {error}") from None


def _training_metrics(curve: list[dict[str, float]], data: AmrData) -> dict[str, Any]:
    seconds = sum(row["seconds"] for row in curve)
    return {
        "train_sentences": len(data.derivations),
        "train_tokens_per_second": sum(row["tokens"] for row in curve) / seconds if curve else None,
        "best_epoch": max(curve, key=lambda row: row["dev_smatch"])["epoch"] if curve else None,
        "oracle": data.oracle,
        "curve": curve,
    }
