"""`amrlit score`: Smatch and the fine-grained scores."""

from pathlib import Path
from typing import Annotated

import typer

from amrlit.metrics.scorer import Engine
from amrlit.metrics.triples import Root


def score(
    predicted: Annotated[Path, typer.Argument(help="A system's graphs.")],
    gold: Annotated[str, typer.Argument(help="A file, or a split such as little_prince:test.")],
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON, from 0 to 1.")] = False,
    fine_grained: Annotated[
        bool, typer.Option("--fine-grained", help="Give the nine scores of Damonte et al.")
    ] = False,
    per_sentence: Annotated[
        bool, typer.Option("--per-sentence", help="Give each sentence's Smatch.")
    ] = False,
    interval: Annotated[
        bool, typer.Option("--interval", help="Give a 95% bootstrap interval.")
    ] = False,
    against: Annotated[
        Path | None, typer.Option(help="A second system's graphs, for a paired test.")
    ] = None,
    engine: Annotated[
        Engine, typer.Option(help="The exact optimum, or the smatch package's figure.")
    ] = Engine.EXACT,
    root: Annotated[
        Root, typer.Option(help="With 'concept', roots must share a concept, as in older scripts.")
    ] = Root.NODE,
    wiki: Annotated[bool, typer.Option(help="Whether :wiki links count.")] = True,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the interval and the paired test.")] = 0,
) -> None:
    """Score predicted graphs against gold graphs with Smatch."""
    import json

    from amrlit.corpus.datasets import read_source
    from amrlit.metrics.predictions import read_predictions
    from amrlit.metrics.scorer import Scorer
    from amrlit.metrics.summary import format_summary, summarise

    entries = read_source(gold)
    summary = summarise(
        read_predictions(predicted, entries),
        entries,
        Scorer(engine, root, wiki),
        fine_grained=fine_grained,
        per_sentence=per_sentence,
        interval=interval,
        against=read_predictions(against, entries) if against else None,
        seed=seed,
    )
    print(json.dumps(summary, indent=2) if as_json else format_summary(summary))
