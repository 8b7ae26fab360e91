"""`amrlit align`: link the nodes of a corpus's graphs to the words of their sentences."""

from pathlib import Path
from typing import Annotated

import typer

from amrlit.graph.alignment import Notation


def align(
    file: Annotated[str, typer.Argument(help="An AMR file, or a split such as bio:dev.")],
    aligner: Annotated[
        str, typer.Option(help="hybrid, jamr, isi, tamr, given, or one from another package.")
    ] = "hybrid",
    notation: Annotated[
        Notation, typer.Option(help="ISI's 4-1.2, or JAMR's 4-5|0.1.")
    ] = Notation.ISI,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
    ] = None,
    transition: Annotated[
        str, typer.Option(help="guo_lu or liu: the system whose oracle ranks tamr's candidates.")
    ] = "guo_lu",
    learn_from: Annotated[
        list[str] | None, typer.Option(help="A file or split to learn from as well. Repeatable.")
    ] = None,
    gold: Annotated[
        str | None,
        typer.Option(
            help="Print the score against these links: LEAMR's subgraph JSON or an aligned AMR "
            "file. The aligned graphs are then written only with -o."
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Write the score as JSON, from 0 to 1.")
    ] = False,
) -> None:
    """Link each node of a corpus's graphs to words of its sentence."""
    import json

    from amrlit.align.given import read_examples
    from amrlit.align.registry import make_aligner
    from amrlit.cli.output import open_output
    from amrlit.errors import AmrlitError
    from amrlit.graph.aligned_text import format_aligned
    from amrlit.metrics.links import read_gold, score_links
    from amrlit.transition.systems import System

    if as_json and not gold:
        raise AmrlitError("--json is for the score: name the gold links with --gold.")
    chosen = make_aligner(aligner, System(transition))
    examples = read_examples(chosen, file)
    background = [example for name in learn_from or [] for example in read_examples(chosen, name)]
    entries = [example.entry for example in examples]
    words = [example.sentence.words for example in examples]
    links = read_gold(gold, entries) if gold else None
    inputs = [example.entry.block.source for example in (*examples, *background)]
    with open_output(output, [*inputs, gold] if gold else inputs) as stream:
        alignments = chosen.align(examples, background)
        if output or not gold:
            for aligned in zip(entries, words, alignments, strict=True):
                stream.write(format_aligned(*aligned, notation))
    if links:
        score = score_links(alignments, words, links)
        print(json.dumps(score.as_dict(), indent=2) if as_json else score)
