"""`amrlit parse`: text in, graphs out."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Input(StrEnum):
    LINES = "lines"
    TEXT = "text"
    TOKENS = "tokens"
    AMR = "amr"


class Format(StrEnum):
    PENMAN = "penman"
    JSONL = "jsonl"


def parse(
    file: Annotated[str, typer.Argument(help="A file, or a split such as bio:test.")] = "-",
    model: Annotated[
        list[Path] | None, typer.Option(help="A model folder. Repeat it for an ensemble.")
    ] = None,
    kind: Annotated[Input, typer.Option("--input", help="What the file holds.")] = Input.LINES,
    form: Annotated[Format, typer.Option("--format", help="What to write.")] = Format.PENMAN,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
    ] = None,
) -> None:
    """Parse English into AMR graphs."""
    import json
    import os
    import sys

    from sentencex import segment

    import amrlit
    from amrlit.cli.output import open_output
    from amrlit.corpus.datasets import DATASETS, read_source
    from amrlit.graph.blocks import read_text

    source = "/dev/stdin" if file == "-" else file
    ids = None
    if kind == Input.AMR or (file.partition(":")[0] in DATASETS and not os.path.exists(file)):
        entries = read_source(source)
        texts = [entry.text for entry in entries]
        ids = [entry.id or str(number) for number, entry in enumerate(entries, 1)]
    else:
        text = sys.stdin.read() if file == "-" else read_text(source)
        if kind == Input.TEXT:
            texts = [piece.strip() for piece in segment("en", text) if piece.strip()]
        else:
            texts = text.removesuffix("\n").split("\n") if text else []
    with open_output(output, [source]) as stream:
        sentences = [line.split() if kind == Input.TOKENS else line for line in texts]
        for result in amrlit.load(*model or ()).parse(sentences, ids):
            print(
                json.dumps(result.to_json()) if form == Format.JSONL else f"{result}\n", file=stream
            )
