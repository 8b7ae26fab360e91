"""The sections that look behind the totals: curves, sentence length and mistakes."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

from amrlit.metrics.smatch import ZERO, Score
from amrlit.view.report.document import Block, Chart, Heading, Paragraph, Table
from amrlit.view.report.figures import spread
from amrlit.view.report.mistakes import Mistake, mistakes
from amrlit.view.report.rows import Row
from amrlit.view.report.study import Scored, Study

_LONGEST = (5, 10, 15, 20, 30, 40)  # the words in the longest sentence of each bin but the last
_BINS = (
    *(f"{low + 1}–{high}" for low, high in zip((0, *_LONGEST), _LONGEST, strict=False)),
    f"{_LONGEST[-1] + 1}+",
)
_COMMONEST = 6


def learning_curves(study: Study) -> Iterator[Block]:
    yield Heading("Learning curves")
    for key, label, scale in (("dev_smatch", "Dev Smatch", 100), ("loss", "Training loss", 1)):
        lines = {row.name: line for row in study.rows if (line := _curve(row, key, scale))}
        if not lines:
            yield Paragraph("No job was evaluated while it trained.")
            return
        yield Chart(f"{label} by epoch", "Epoch", label, lines)
    yield Paragraph(
        "Means over seeds. A line ends where the first of its seeds stopped, so that every point "
        "averages the same runs."
    )


def _curve(row: Row, key: str, scale: int) -> dict[int, float]:
    runs = [{p["epoch"]: p[key] for p in job.metrics.get("curve", [])} for job in row.jobs]
    epochs = [epoch for epoch in runs[0] if all(epoch in run for run in runs)]
    means = {epoch: scale * fmean(run[epoch] for run in runs) for epoch in epochs}
    return {epoch: mean for epoch, mean in means.items() if abs(mean) < float("inf")}  # nor NaN


def sentence_length(study: Study) -> Iterator[Block]:
    binned = {row.name: [_by_length(run) for run in study.scored(row)] for row in study.rows}
    used = sorted({number for runs in binned.values() for number in runs[0]})
    labels = tuple(_BINS[number] for number in used)
    lines: dict[str, dict[int, float]] = {}
    cells = []
    for name, runs in binned.items():
        shares = [[sum(run[n], ZERO).f1 for run in runs if n in run] for n in used]
        lines[name] = {x: 100 * fmean(values) for x, values in enumerate(shares) if values}
        cells.append([name, *(spread([fmean(values)] if values else []) for values in shares)])
    first = binned[study.rows[0].name][0]
    counts = ["Sentences", *(f"{len(first.get(number, [])):,}" for number in used)]
    yield Heading("Smatch by sentence length")
    yield Chart("Smatch by sentence length", "Words", "Smatch", lines, labels)
    yield Table(["Words", *labels], [counts, *cells])
    yield Paragraph("Means over seeds. Words are what the spaces of a sentence divide it into.")


def _by_length(run: Scored) -> dict[int, list[Score]]:
    bins = defaultdict(list)
    for entry, score in zip(run.gold, run.scores, strict=True):
        bins[bisect_left(_LONGEST, len(entry.text.split()))].append(score)
    return dict(bins)


def commonest_errors(study: Study) -> Iterator[Block]:
    found = {row.name: _mistakes(study.scored(row)) for row in study.rows}
    totals = [
        [row.name, *(f"{found[row.name][kind].total() / len(row.jobs):,.1f}" for kind in Mistake)]
        for row in study.rows
    ]
    yield Heading("The commonest errors")
    yield Table(["Setting", *Mistake], totals)
    first = study.rows[0]
    yield Paragraph(
        "Errors in the whole split, as means over seeds. An arc counts only if both graphs have "
        f"its concepts. Below are the commonest of each kind for “{first.name}”, where "
        "“x for y” means that the parser wrote x and the gold graph has y."
    )
    examples = []
    for kind, counts in found[first.name].items():
        ranked = sorted(counts, key=lambda detail: (-counts[detail], detail))[:_COMMONEST]
        listed = ", ".join(f"{label} ({counts[label] / len(first.jobs):.1f})" for label in ranked)
        examples.append([kind.value, listed or "none"])
    yield Table(["Error", "Commonest"], examples, text_columns=2, licensed=study.licensed)


def _mistakes(runs: list[Scored]) -> dict[Mistake, Counter[str]]:
    found: dict[Mistake, Counter[str]] = {kind: Counter() for kind in Mistake}
    for run in runs:
        for predicted, entry in zip(run.predicted, run.gold, strict=True):
            for (kind, detail), count in mistakes(predicted, entry.graph).items():
                found[kind][detail] += count
    return found
