"""`amrlit oracle`: how much of a corpus survives alignment and the oracle's actions."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


def oracle(
    file: Annotated[str, typer.Argument(help="An AMR file, or a split such as bio:dev.")],
    aligner: Annotated[
        str, typer.Option(help="hybrid, jamr, isi, tamr, given, or one from another package.")
    ] = "hybrid",
    transition: Annotated[str, typer.Option(help="guo_lu or liu.")] = "guo_lu",
    compact: Annotated[
        Switch, typer.Option(help="off lifts the four constraints and keeps the compression.")
    ] = Switch.ON,
    learn_from: Annotated[
        list[str] | None, typer.Option(help="A file or split to learn from as well. Repeatable.")
    ] = None,
    worst: Annotated[int, typer.Option(min=0, help="How many of the worst sentences to list.")] = 5,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the graphs rebuilt from the actions here."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Write the report as JSON, with shares from 0 to 1.")
    ] = False,
) -> None:
    """Align a corpus, run the oracle, and report what its actions rebuild and what they lose."""
    import json
    import sys

    from amrlit.align.given import read_examples
    from amrlit.align.registry import make_aligner
    from amrlit.cli.output import open_output
    from amrlit.compact.partial import Constraints
    from amrlit.graph.writer import format_entry
    from amrlit.transition.report import format_summary, run_oracle, summarise
    from amrlit.transition.systems import System

    on = compact == Switch.ON
    system = System(transition, Constraints(acyclic=on, simple=on, non_terminal=on, reentrancy=on))
    chosen = make_aligner(aligner, system)
    examples = read_examples(chosen, file)
    background = [example for name in learn_from or [] for example in read_examples(chosen, name)]
    inputs = [example.entry.block.source for example in (*examples, *background)]
    with open_output(output, inputs) as stream:
        outcomes = [
            run_oracle(system, example.entry, example.sentence, alignment)
            for example, alignment in zip(examples, chosen.align(examples, background), strict=True)
        ]
        for outcome in outcomes if output else ():
            entry = outcome.entry
            metadata = ({"id": entry.id} if entry.id else {}) | {"snt": entry.text}
            print(format_entry(outcome.rebuilt, metadata), end="\n\n", file=stream)
    settings = {"aligner": aligner, "transition": transition, "compact": on}
    summary = summarise(outcomes, worst)
    report = json.dumps(settings | summary, indent=2) if as_json else format_summary(summary)
    print(report, file=sys.stderr if str(output) == "-" else sys.stdout)
