"""A sweep as one study for each dataset: its rows, with every prediction scored."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from amrlit.corpus.datasets import DATASETS
from amrlit.corpus.ldc import Ldc, Release
from amrlit.corpus.splits import Corpus
from amrlit.errors import AmrlitError
from amrlit.graph.amr import Amr
from amrlit.graph.reader import Entry, read_corpus
from amrlit.metrics.predictions import read_predictions
from amrlit.metrics.scorer import STANDARD
from amrlit.metrics.smatch import Score
from amrlit.view.report.jobs import Job, read_jobs
from amrlit.view.report.rows import Row, group_rows, settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scored:
    """One job's parses of a split, sentence by sentence."""

    gold: list[Entry]
    predicted: list[Amr | None]
    scores: list[Score]


@dataclass(frozen=True)
class Study:
    """One dataset's rows. `split` is test where every job parsed it, and dev otherwise."""

    title: str
    corpus: Corpus | None
    split: str
    rows: list[Row]
    by_job: Mapping[str, Scored]

    @property
    def licensed(self) -> bool:
        """Another package's dataset counts as licensed, as do the words of a user's own model."""
        starts = {job.config.get("adapt") for row in self.rows for job in row.jobs}
        return self.corpus is None or self.corpus.licensed or bool(starts - {None, "shipped"})

    @property
    def release(self) -> Release | None:
        return self.corpus.release if isinstance(self.corpus, Ldc) else None

    def scored(self, row: Row) -> list[Scored]:
        return [self.by_job[job.name] for job in row.jobs]


@dataclass(frozen=True)
class Sweep:
    """`left_out` says, by name, why a job is in none of the studies."""

    name: str
    studies: list[Study]
    left_out: dict[str, str]

    @property
    def jobs(self) -> list[Job]:
        return [job for study in self.studies for row in study.rows for job in row.jobs]


def read_sweep(folder: Path) -> Sweep:
    """Read a sweep's folder, or one run's, and score each sentence of each finished job."""
    jobs, left_out = read_jobs(folder)
    datasets: dict[tuple[tuple[str, str], ...], list[Job]] = {}
    for job in jobs:
        own = sorted(item for item in settings(job).items() if item[0].startswith("dataset."))
        datasets.setdefault(tuple(own), []).append(job)
    studies = []
    for key, members in sorted(datasets.items()):
        dataset = dict(key)
        name = dataset.get("dataset.name", members[0].choices.get("dataset", "unnamed"))
        namesakes = [set(other) for other in datasets if ("dataset.name", name) in other]
        details = [f"{k}={v}" for k, v in key if any((k, v) not in other for other in namesakes)]
        corpus = _corpus(name, dataset.get("dataset._target_"))
        title = ", ".join(
            [f"{name} ({corpus.about})" if isinstance(corpus, Ldc) else name, *details]
        )
        study, faults = _study(title, corpus, members)
        studies += [study] if study.rows else []
        left_out |= faults
    if not studies:
        reasons = "".join(f"\n  {name}: {reason}" for name, reason in left_out.items())
        raise AmrlitError(f"{folder} holds no run that can be read.{reasons}")
    for name, reason in sorted(left_out.items()):
        log.warning("%s is left out: %s.", name, reason)
    return Sweep(folder.resolve().name, studies, dict(sorted(left_out.items())))


def _corpus(name: str, target: str | None) -> Corpus | None:
    """The dataset of this name, unless the run gave that name to another class."""
    kind = type(DATASETS.get(name))
    return DATASETS[name] if target == f"{kind.__module__}.{kind.__name__}" else None


def _study(title: str, corpus: Corpus | None, jobs: list[Job]) -> tuple[Study, dict[str, str]]:
    _, left_out = group_rows(jobs)
    jobs = [job for job in jobs if job.name not in left_out]
    split = "test" if all(job.tested for job in jobs) else "dev"
    scored: dict[str, Scored] = {}
    golds: dict[bytes, list[Entry]] = {}
    for number, job in enumerate(jobs, 1):
        log.info("Scoring %s (%d of %d)", job.name, number, len(jobs))
        try:
            scored[job.name] = _score(job.folder, split, golds)
        except (AmrlitError, OSError) as error:
            log.warning("%s", error)  # it may quote the corpus, so it stays out of the report
            left_out[job.name] = f"its {split}.amr or {split}.gold.amr is damaged"
    rows, _ = group_rows([job for job in jobs if job.name in scored])
    return Study(title, corpus, split, rows, scored), left_out


def _score(folder: Path, split: str, golds: dict[bytes, list[Entry]]) -> Scored:
    path = folder / f"{split}.gold.amr"
    if (content := path.read_bytes()) not in golds:
        golds[content] = read_corpus(path)
    gold = golds[content]
    predicted = [found.graph for found in read_predictions(folder / f"{split}.amr", gold)]
    scores = [STANDARD.smatch(p, entry.graph) for p, entry in zip(predicted, gold, strict=True)]
    return Scored(gold, predicted, scores)
