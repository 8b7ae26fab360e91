"""Everything that `amrlit score` says of a system, as JSON values and as text."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from amrlit.graph.reader import Entry
from amrlit.metrics.fine_grained import TITLES, fine_grained_pair
from amrlit.metrics.predictions import Prediction
from amrlit.metrics.scorer import STANDARD, Scorer
from amrlit.metrics.smatch import ZERO, Score, paired

logger = logging.getLogger(__name__)

Summary = dict[str, Any]


def summarise(
    predictions: Sequence[Prediction],
    gold: Sequence[Entry],
    scorer: Scorer = STANDARD,
    *,
    fine_grained: bool = False,
    per_sentence: bool = False,
    interval: bool = False,
    against: Sequence[Prediction] | None = None,
    seed: int = 0,
) -> Summary:
    """A system's Smatch, its conventions and whatever else is asked for. Doubts are logged."""
    rows = _score(predictions, gold, scorer, fine_grained)
    scores = rows["smatch"]
    summary = {
        **_figures(sum(scores, ZERO)),
        "graphs": len(gold),
        "engine": scorer.engine.value,
        "root": scorer.root.value,
        "wiki": scorer.wiki,
        "unreadable": _unreadable(predictions, gold),
    }
    if fine_grained:
        summary["fine_grained"] = {row: _figures(sum(rows[row], ZERO)) for row in rows}
    if per_sentence:
        summary["sentences"] = [
            {"id": name, **_figures(score)}
            for name, score in zip(_names(predictions, gold), scores, strict=True)
        ]
    if interval or against is not None:
        from amrlit.metrics import significance  # the only part that needs NumPy on easy pairs

        summary["resampling"] = {
            "level": significance.LEVEL,
            "samples": significance.SAMPLES,
            "seed": seed,
        }
        if interval:
            summary["interval"] = significance.bootstrap_interval(scores, seed=seed)
        if against is not None:
            other = _score(against, gold, scorer, False)["smatch"]
            summary["against"] = {
                **_figures(sum(other, ZERO)),
                "unreadable": _unreadable(against, gold),
                **asdict(significance.paired_test(scores, other, seed=seed)),
            }
    return summary


def format_summary(summary: Summary) -> str:
    """A summary as a table in percent, above the conventions under which it was taken."""
    rows = [(sentence["id"], sentence) for sentence in summary.get("sentences", [])]
    totals = summary.get("fine_grained", {"smatch": summary})
    rows += [(TITLES[row], figures) for row, figures in totals.items()]
    if against := summary.get("against"):
        rows.append(("Other system", against))
    width = max(len(title) for title, _ in rows)
    lines = [f"{'':{width}}  Precision     Recall         F1"]
    for title, figures in rows:
        cells = (figures[key] for key in ("precision", "recall", "f1"))
        line = "".join(f"{'-':>11}" if cell is None else f"{100 * cell:11.2f}" for cell in cells)
        doubt = f"  ({figures['unproven']} unproven)" if figures["unproven"] else ""
        lines.append(f"{title:{width}}{line}{doubt}")
    lines.append("")

    def span(interval: Sequence[float]) -> str:
        low, high = interval
        return f"{summary['resampling']['level']:.0%} interval {100 * low:.2f} to {100 * high:.2f}"

    if "interval" in summary:
        lines.append(f"Smatch F1: {span(summary['interval'])}")
    if against:
        lines.append(
            f"Lead over the other system: {100 * against['difference']:+.2f}, "
            f"{span(against['interval'])}, p = {against['p_value']:.4f}"
        )
    unreadable = f", {len(summary['unreadable'])} unreadable" if summary["unreadable"] else ""
    scorer = Scorer(summary["engine"], summary["root"], summary["wiki"])
    lines.append(f"{summary['graphs']} graph(s){unreadable}; {scorer}")
    return "\n".join(lines)


def _score(
    predictions: Sequence[Prediction], gold: Sequence[Entry], scorer: Scorer, fine_grained: bool
) -> dict[str, list[Score]]:
    """The score of each sentence, by row."""
    rows: dict[str, list[Score]] = {}
    names = _names(predictions, gold)
    for name, prediction, entry in zip(names, predictions, gold, strict=True):
        if prediction.fault:
            logger.warning("graph %s is unreadable and scores 0: %s", name, prediction.fault)
        if fine_grained:
            scores = fine_grained_pair(prediction.graph, entry.graph, scorer)
        else:
            scores = {"smatch": scorer.smatch(prediction.graph, entry.graph)}
        for row, score in scores.items():
            rows.setdefault(row, []).append(score)
        if doubts := ", ".join(TITLES[row] for row, score in scores.items() if score.unproven):
            logger.warning(
                "graph %s is unproven (%s): the search reached its limit, so it may score too low.",
                name,
                doubts,
            )
    return rows


def _names(predictions: Sequence[Prediction], gold: Sequence[Entry]) -> list[str]:
    """Each pair's id or, if neither side has one, its number from 1."""
    return [
        entry.id or prediction.id or str(number)
        for number, (prediction, entry) in enumerate(paired(predictions, gold), 1)
    ]


def _unreadable(predictions: Sequence[Prediction], gold: Sequence[Entry]) -> list[dict[str, str]]:
    named = zip(_names(predictions, gold), predictions, strict=True)
    return [{"id": name, "fault": found.fault} for name, found in named if found.fault]


def _figures(score: Score) -> Summary:
    """Ratios and counts. Where neither side has anything to count, there are no ratios."""
    ratios = {"precision": score.precision, "recall": score.recall, "f1": score.f1}
    return {**(ratios if score.predicted or score.gold else dict.fromkeys(ratios)), **asdict(score)}
