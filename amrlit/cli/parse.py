"""`amrlit parse`: text in, graphs out."""

from pathlib import Path
from typing import Annotated

import typer

from amrlit.cli.answers import Format, Job
from amrlit.text.inputs import Input

PLACEHOLDERS = 3
"""The exit status when the output is whole, but some sentences could not be parsed."""


def parse(
    file: Annotated[
        str, typer.Argument(help="A file, a split such as bio:test, or - for standard input.")
    ] = "-",
    model: Annotated[
        list[Path] | None,
        typer.Option(help="A model folder, in place of the shipped model. Several: an ensemble."),
    ] = None,
    kind: Annotated[
        Input | None,
        typer.Option(
            "--input",
            help="A sentence a line (the default), running prose, lines split at spaces, an AMR "
            'corpus, or JSON Lines with an "id" and a "text".',
        ),
    ] = None,
    form: Annotated[Format, typer.Option("--format", help="What to write.")] = Format.PENMAN,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Carry on where a stopped run left the -o file.")
    ] = False,
    workers: Annotated[int, typer.Option(min=1, help="Processes to parse in, a core each.")] = 1,
    device: Annotated[str, typer.Option(help="cpu, cuda, cuda:1 or any of torch's.")] = "cpu",
    beam: Annotated[int, typer.Option(min=1, help="Hypotheses to keep. 1 is greedy.")] = 1,
    batch_tokens: Annotated[
        int, typer.Option(min=1, max=10_000_000, help="Tokens in a batch.")
    ] = 20_000,
) -> None:
    """Parse English into AMR graphs. The status is 3 if a sentence could not be parsed."""
    import sys
    from contextlib import closing

    from amrlit.cli.progress import show_progress
    from amrlit.cli.resume import open_sink
    from amrlit.cli.source import open_source
    from amrlit.cli.workers import answer_all

    job = Job(tuple(model or ()), form, device, beam, batch_tokens)
    typing = file == "-" and sys.stdin.isatty()
    if typing:
        typer.echo("Type sentences, and Ctrl-D to end.", err=True)
    with (
        open_source(file, kind, batch_tokens) as source,
        open_sink(output, source.files, job, resume=resume) as sink,
        closing(answer_all(job, sink.remaining(source.portions), workers)) as answers,
        show_progress(
            source, wanted=not typing and (bool(output) or not sys.stdout.isatty())
        ) as advance,
    ):
        for portion, answer in answers:
            sink.write(portion, answer)
            for message in answer.errors:
                print(message, file=sys.stderr)
            advance(len(portion))
    if sink.errors:
        typer.echo(f"{sink.errors:,} sentence(s) got the placeholder (a / amr-empty).", err=True)
        raise typer.Exit(PLACEHOLDERS)
