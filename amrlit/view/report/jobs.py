"""Finds the jobs in a sweep's folder, and reads what each one left."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from amrlit.errors import AmrlitError

_RECORD, _METRICS = "run.json", "metrics.json"
_SIGNS = {_RECORD, _METRICS, ".hydra", "train.log"}  # any of these marks a job's folder


@dataclass(frozen=True)
class Job:
    """A finished run. `config` has dotted keys, and `data` is the digest of its corpus."""

    name: str
    folder: Path
    config: dict[str, Any]
    choices: dict[str, str]
    data: str
    metrics: dict[str, Any]

    @property
    def seed(self) -> int:
        return int(self.config["seed"])

    @property
    def tested(self) -> bool:
        return "test_smatch" in self.metrics


def read_jobs(sweep: Path) -> tuple[list[Job], dict[str, str]]:
    """The finished jobs at any depth under `sweep`, and why each of the others is left out."""
    if not sweep.is_dir():
        raise AmrlitError(f"{sweep}: no such folder. Name the folder of a sweep or of one run.")
    jobs, left_out = [], {}
    for folder in _job_folders(sweep):
        name = sweep.resolve().name if folder == sweep else folder.relative_to(sweep).as_posix()
        try:
            jobs.append(_read(name, folder))
        except AmrlitError as error:
            left_out[name] = str(error)
    if not jobs:
        reasons = "".join(f"\n  {name}: {reason}" for name, reason in left_out.items())
        remedy = "Wait, or run the sweep's command again." if left_out else _WHERE
        raise AmrlitError(f"{sweep} holds no finished run. {remedy}{reasons}")
    return jobs, left_out


_WHERE = "Name the folder of a sweep or of one run; by default they lie under outputs/."


def _job_folders(sweep: Path) -> Iterator[Path]:
    seen = set()
    for folder, children, names in os.walk(sweep, followlinks=True):
        real = os.path.realpath(folder)
        is_job = bool(_SIGNS.intersection([*children, *names]))
        if is_job and real not in seen:
            yield Path(folder)
        children[:] = [] if is_job or real in seen else sorted(c for c in children if c[0] != ".")
        seen.add(real)


def _read(name: str, folder: Path) -> Job:
    if not (folder / _RECORD).exists():
        raise AmrlitError("it has not begun to train, or failed before it could")
    if not (folder / _METRICS).exists():
        raise AmrlitError("it is still running, or stopped before the end")
    try:
        record, metrics = (json.loads((folder / f).read_bytes()) for f in (_RECORD, _METRICS))
        config = dict(_flatten(record["config"]))
        job = Job(name, folder, config, dict(record["choices"]), record["data"], metrics)
        _ = job.seed, float(metrics["dev_smatch"])
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise AmrlitError(f"its {_RECORD} or {_METRICS} is damaged") from None
    for split in ("dev", "test") if job.tested else ("dev",):
        for file in (f"{split}.amr", f"{split}.gold.amr"):
            if not (folder / file).is_file():
                raise AmrlitError(f"its {file} is missing")
    return job


def _flatten(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in config.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
