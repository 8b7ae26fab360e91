"""run.json: what a run's folder was made from, so that a rerun resumes it or is refused."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from amrlit import SHIPPED
from amrlit.corpus.splits import Splits
from amrlit.errors import AmrlitError
from amrlit.training.cache import digest, entries_digest, named_files_digest
from amrlit.training.results import METRICS
from amrlit.training.trainer import CHECKPOINT

RECORD = "run.json"

_CHANGE_NOTHING = ("logger", "cache", "threads", "trainer.enable_progress_bar")
_CARRY_ON = (
    "patience", "test", "trainer.max_epochs", "trainer.max_steps", "trainer.max_time",
    "trainer.accelerator", "trainer.devices", "trainer.num_nodes", "trainer.strategy",
)  # fmt: skip
"""A run goes on from its checkpoint when these change."""


def make_record(config: dict[str, Any], choices: dict[str, str], splits: Splits) -> dict[str, Any]:
    """`data` covers the corpus, and any vectors or starting model that the config names."""
    named = [
        str(SHIPPED) if config["adapt"] == "shipped" else config["adapt"],
        *config["vectors"].values(),
        *config["model"]["vectors"].values(),
    ]
    corpus = entries_digest([*splits.train, *splits.dev, *splits.test])
    return {"config": config, "choices": choices, "data": digest(corpus, named_files_digest(named))}


def is_finished(record: dict[str, Any], folder: Path) -> bool:
    """Whether `folder` holds this very run, finished. Another run's folder is refused."""
    if not (folder / RECORD).exists() or not any(
        (folder / n).exists() for n in (CHECKPOINT, METRICS)
    ):
        return False
    earlier = json.loads((folder / RECORD).read_bytes())
    then, now = _settings(earlier), _settings(record)
    changed = [
        key for key in then | now if now.get(key) != then.get(key) and key not in _CHANGE_NOTHING
    ]
    clashes = [key for key in changed if key not in _CARRY_ON]
    epochs: list[Any] = [settings.get("trainer.max_epochs") for settings in (now, then)]
    if all(isinstance(count, int) for count in epochs) and 0 <= epochs[0] < epochs[1]:
        clashes.append("trainer.max_epochs, which may only rise")
    if clashes:
        raise AmrlitError(
            f"{folder} holds a run with other settings for {', '.join(clashes)}. "
            "Name another folder in hydra.run.dir or hydra.sweep.dir, or delete this one."
        )
    return not changed and (folder / METRICS).exists()


def _settings(record: Mapping[str, Any]) -> dict[str, Any]:
    config = dict(record["config"])
    trainer = {f"trainer.{key}": value for key, value in config.pop("trainer").items()}
    return config | trainer | {"data": record["data"]}
