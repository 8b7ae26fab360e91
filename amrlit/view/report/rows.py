"""Groups jobs into rows, one for each setting apart from the seed, and names what differs."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from amrlit.view.report.jobs import Job
from amrlit.view.report.paper import FULL, TABLE4, Ablation

_INCIDENTAL = re.compile(
    r"seed|test|cache|threads|logger\..*|dataset\.root|trainer\.(enable_.*|log_every_n_steps)"
)
_UNNAMED_GROUPS = ("ablation", "experiment", "logger", "dataset")
_FALSE = ("false", "off", "no", "0", "f", "n")


@dataclass(eq=False)
class Row:
    """The jobs that differ in their seed alone. `baseline` is the row it is compared with."""

    jobs: list[Job]
    name: str = ""
    baseline: "Row | None" = field(default=None, repr=False)

    @cached_property
    def settings(self) -> dict[str, str]:
        return settings(self.jobs[0])

    @property
    def choices(self) -> dict[str, str]:
        return self.jobs[0].choices

    @cached_property
    def switches(self) -> dict[str, str]:
        """Table 4's switches, as the config has them in effect, however they were set."""
        values = self.settings
        lifted = {v.lower() in _FALSE for key, v in values.items() if key.startswith("compact.")}
        return {
            "aligner": self.choices.get("aligner", ""),
            "compact": "partly" if len(lifted) > 1 else "off" if True in lifted else "on",
            "unk": "off" if values.get("unk.rate") == "null" else "on",
            "pos": "off" if values.get("pos.tagger") == "null" else "on",
        }

    @property
    def in_paper(self) -> Ablation | None:
        """The row of Table 4 that this one repeats."""
        if self.settings.get("transition.name") != "guo_lu" or self.jobs[0].config.get("adapt"):
            return None
        return next((row for row in TABLE4.values() if row.switches == self.switches), None)


def settings(job: Job) -> dict[str, str]:
    """Whatever, beside the seed, can change a job's scores, written as on the command line."""
    config = {key: value for key, value in job.config.items() if not _INCIDENTAL.fullmatch(key)}
    if isinstance(config.get("trainer.devices"), list):  # which devices they were changes no score
        config["trainer.devices"] = len(config["trainer.devices"])
    return {key: _written(value) for key, value in config.items()}


def group_rows(jobs: Sequence[Job]) -> tuple[list[Row], dict[str, str]]:
    """The rows of one dataset, the full model first, and the jobs that only repeat another."""
    groups: dict[str, dict[int, Job]] = {}
    repeats = {}
    for job in sorted(jobs, key=lambda job: (job.seed, not job.tested)):
        seeds = groups.setdefault(json.dumps([settings(job), job.data], sort_keys=True), {})
        if (first := seeds.setdefault(job.seed, job)) is not job:
            repeats[job.name] = f"it repeats the settings and the seed of {first.name}"
    rows = [Row(list(seeds.values())) for seeds in groups.values()]
    varied, usual = _varied(rows), usual_values(rows)
    for row in rows:
        own = {key: row.settings[key] for key in varied if key in row.settings}
        row.name = _name(row, rows, {k: v for k, v in own.items() if v != usual.get(k)})
    rows.sort(key=_place)
    for row in rows[1:]:
        row.baseline = next((full for full in rows if _ablates(row, full)), rows[0])
    return rows, repeats


def usual_values(rows: Sequence[Row]) -> dict[str, str]:
    """The varied keys on which most rows agree. Only the other rows bear them in their names."""
    usual = {}
    for key in _varied(rows):
        counts = Counter(row.settings[key] for row in rows if key in row.settings)
        value, count = counts.most_common(1)[0]
        if 2 * count > len(rows):
            usual[key] = value
    return usual


def _varied(rows: Sequence[Row]) -> list[str]:
    """The keys that differ where the choice of their group does not account for it."""
    varied = []
    for key in sorted({key for row in rows for key in row.settings}):
        group = key.partition(".")[0]
        causes = (group, "transition") if key.startswith("model.sizes.") else (group,)
        cases = {(tuple(map(row.choices.get, causes)), row.settings.get(key)) for row in rows}
        if len(cases) > len({choices for choices, _ in cases}):
            varied.append(key)
    return varied


def _name(row: Row, rows: Sequence[Row], values: dict[str, str]) -> str:
    ablation = row.choices.get("ablation")
    known = TABLE4.get(ablation) if ablation else row.in_paper if len(rows) == 1 else None
    parts = [known.title] if known else [f"ablation={ablation}"] if ablation else []
    implied = known.switches if known else {}
    for group, choice in sorted(row.choices.items()):
        expected = {implied[group]} if group in implied else {r.choices.get(group) for r in rows}
        if group not in _UNNAMED_GROUPS and expected != {choice}:
            parts.append(f"{group}={choice}")
    parts += [f"{key}={value}" for key, value in values.items()]
    if any(other is not row and other.settings == row.settings for other in rows):
        parts.append(f"data={row.jobs[0].data[:8]}")
    return ", ".join(parts) or ("this run" if len(rows) == 1 else "base")


def _place(row: Row) -> tuple[int, bool, int, list[str | float]]:
    """Table 4's order, then the paper's system, then the plainest name, with numbers by value."""
    order = [ablation.switches for ablation in TABLE4.values()]
    pieces = re.split(r"(\d+(?:\.\d+)?(?:e-\d+)?)", row.name)
    return (
        order.index(row.switches) if row.switches in order else len(order),
        row.in_paper is None,
        row.name.count("="),
        [float(piece) if n % 2 else piece for n, piece in enumerate(pieces)],
    )


def _ablates(row: Row, full: Row) -> bool:
    """Whether `full` is a full model from which `row` differs only by switches."""
    switched = {group for group, value in row.switches.items() if value != FULL.switches[group]}
    keys = {key for key in row.settings | full.settings if key.partition(".")[0] not in switched}
    alike = all(row.settings.get(key) == full.settings.get(key) for key in keys)
    return bool(switched) and full.switches == FULL.switches and alike


def _written(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
