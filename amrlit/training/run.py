"""One training run, from a composed config to a run's folder."""

import json
import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from pydantic import PositiveInt

from amrlit import SHIPPED
from amrlit.compact.partial import Constraints
from amrlit.corpus import lexicons
from amrlit.corpus.splits import Splits
from amrlit.metrics.smatch import corpus_smatch
from amrlit.model.sizes import Sizes
from amrlit.parser.folder import load_model, save_model
from amrlit.parser.model import Model, Tables
from amrlit.parser.parser import Parser
from amrlit.parser.vocabulary import Vocabulary
from amrlit.training.adapt import grown_network
from amrlit.training.cache import digest, named_files_digest
from amrlit.training.data import AmrData, Feeding
from amrlit.training.module import AmrModule, Optimiser
from amrlit.training.record import RECORD, is_finished, make_record
from amrlit.training.results import METRICS, evaluate, show_sample, show_scores, write_json
from amrlit.training.settings import build, call, checked, refuse_unknown
from amrlit.training.tracking import Tracker
from amrlit.training.trainer import CHECKPOINT, make_trainer
from amrlit.transition.copying import CopyingInventory
from amrlit.transition.inventory import Inventory
from amrlit.transition.systems import System

log = logging.getLogger(__name__)


def run(config: dict[str, Any], folder: Path, choices: dict[str, str]) -> dict[str, Any]:
    """Train, or resume, or return the metrics of the same run if it has finished in `folder`."""
    with Tracker() as tracker:
        return _run(config, folder, choices, tracker)


def _run(
    config: dict[str, Any], folder: Path, choices: dict[str, str], tracker: Tracker
) -> dict[str, Any]:
    refuse_unknown(config)
    system = System(config["transition"]["name"], call("compact", Constraints, config["compact"]))
    start = _starting_model(config["adapt"])
    system = start.tables.system if start else system
    sizes = call("model.sizes", Sizes, config["model"]["sizes"])
    optimiser = call("model.optimiser", Optimiser, config["model"]["optimiser"])
    feeding = Feeding(
        checked("model.batch_size", PositiveInt, config["model"]["batch_size"]),
        checked("unk.rate", float | None, config["unk"]["rate"]),
        checked("seed", int, config["seed"]),
        checked("model.exploration", float, config["model"]["exploration"]),
    )
    if feeding.exploration and system.name != "liu":
        log.warning("Training goes without exploration, which only transition=liu has.")
        feeding = replace(feeding, exploration=0.0)
    with_test = checked("test", bool, config["test"])
    torch.set_num_threads(checked("threads", PositiveInt, config["threads"]))
    aligner = build("aligner", config["aligner"], system=system)
    splits: Splits = build("dataset", config["dataset"]).load(
        getattr(aligner, "reads_files", False)
    )
    record = make_record(config, choices, splits)
    if is_finished(record, folder):
        log.info("This run has already finished in %s", folder)
        metrics = json.loads((folder / METRICS).read_bytes())
        show_scores(metrics, folder)
        return metrics

    trainer = make_trainer(config, folder)
    tracker.start(trainer, record, splits.licensed)
    data = AmrData(
        splits,
        aligner,
        start.tables if start else _blank_tables(config, system, sizes, splits.name),
        feeding,
        config["cache"] and Path(config["cache"]),
        _aligner_settings(config["aligner"], aligner),
        trainer.strategy.root_device,
    )
    torch.manual_seed(feeding.seed)
    network = grown_network(start, data.tables) if start else data.tables.network(sizes)
    module = AmrModule(data.tables, network, optimiser, feeding.seed)
    if trainer.is_global_zero:
        (folder / METRICS).unlink(missing_ok=True)
        write_json(folder / RECORD, record)
    checkpoint = folder / CHECKPOINT
    trainer.fit(module, datamodule=data, ckpt_path=checkpoint if checkpoint.exists() else None)
    if not trainer.is_global_zero:
        return {}

    network = module.best if module.curve else module.average
    save_model(Model(data.tables, network), folder / "model")
    parser = Parser([load_model(folder / "model", str(trainer.strategy.root_device))])
    metrics = _training_metrics(module.curve, data)
    for split in ("dev", "test") if with_test else ("dev",):
        entries = getattr(splits, split)
        parses, scores = evaluate(parser, entries, split, folder)
        metrics |= scores
        if start:
            before = Parser([start]).parse([entry.text for entry in entries])
            score = corpus_smatch([p.amr for p in before], [entry.graph for entry in entries])
            metrics[f"{split}_smatch_before"] = score.f1
    write_json(folder / METRICS, metrics)
    tracker.finish(metrics, parses, entries)
    show_sample(parses, entries)
    show_scores(metrics, folder)
    return metrics


def _aligner_settings(settings: dict[str, Any], aligner: object) -> Any:
    """Its config, the content of any file that the config names, and the system if it uses one."""
    return digest(settings, named_files_digest(settings.values()), getattr(aligner, "system", None))


def _starting_model(name: str | None) -> Model | None:
    return load_model(SHIPPED if name == "shipped" else Path(str(name))) if name else None


def _blank_tables(config: dict[str, Any], system: System, sizes: Sizes, dataset: str) -> Tables:
    """The tables of a model before training: its resources, and nothing learned."""
    if checked("model.copying", bool, config["model"]["copying"]):
        inventory: Inventory = CopyingInventory.of_lexicon(
            lexicons.frames(), lexicons.derivations()
        )
    else:
        inventory = Inventory.blank(config["unk"]["rate"] is not None)
    tagger = build("pos", config["pos"], dataset=dataset) if sizes.tag else None
    vectors = build(
        "vectors", config["vectors"], dataset=dataset, preset=config["model"]["vectors"]
    )
    return Tables(system, inventory, Vocabulary(tagger=tagger, vectors=vectors))


def _training_metrics(curve: list[dict[str, float]], data: AmrData) -> dict[str, Any]:
    seconds = sum(row["seconds"] for row in curve)
    return {
        "train_sentences": len(data.derivations),
        "train_tokens_per_second": sum(row["tokens"] for row in curve) / seconds if curve else None,
        "best_epoch": max(curve, key=lambda row: row["dev_smatch"])["epoch"] if curve else None,
        "oracle": data.oracle,
        "curve": curve,
    }
