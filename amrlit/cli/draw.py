"""`amrlit draw`: pictures of graphs, and of predictions beside their gold graphs."""

import logging
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from amrlit.errors import AmrlitError
from amrlit.view.canvas import Format

if TYPE_CHECKING:
    from amrlit.view.gallery import Subject

log = logging.getLogger(__name__)


def draw(
    file: Annotated[str, typer.Argument(help="An AMR file, or a split such as starter:dev.")],
    gold: Annotated[
        str | None, typer.Option(help="A file or split to compare with. Differences are marked.")
    ] = None,
    ids: Annotated[
        list[str] | None, typer.Option("--id", help="Draw the graph with this id. Repeatable.")
    ] = None,
    numbers: Annotated[
        list[int] | None,
        typer.Option("--number", "-n", help="Draw the Nth graph, counted from 1. Repeatable."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A .svg, .png or .pdf file, or a folder for a file a graph."
        ),
    ] = None,
    form: Annotated[
        Format | None, typer.Option("--format", help="For a folder or a pipe; svg by default.")
    ] = None,
) -> None:
    """Draw graphs with their aligned words, or predictions against gold graphs."""
    from amrlit.cli.output import open_output
    from amrlit.view.canvas import require_graphviz
    from amrlit.view.gallery import choose, format_of, read_subjects

    require_graphviz()
    named = format_of(output, form)
    form = named or form or Format.SVG
    subjects = choose(read_subjects(file, gold), ids or [], numbers or [], file)
    piped = output is None or str(output) == "-"
    if output and not piped and _is_folder(output, named):
        _fill_folder(output, subjects, form, file)
        return
    if len(subjects) > 1:
        raise AmrlitError(
            f"{file}: {len(subjects):,} graphs do not go into one picture. Choose one with --id or "
            "--number, or name a folder with -o to get a file for each."
        )
    if piped and form != Format.SVG and sys.stdout.isatty():
        raise AmrlitError(f"a terminal cannot show {form.name}. Name a file with -o.")
    with open_output(output, [file, subjects[0].source]) as stream:
        stream.buffer.write(subjects[0].picture().render(form))


def _is_folder(output: Path, named: Format | None) -> bool:
    if os.path.isdir(output):
        return True
    if output.suffix and not named:
        raise AmrlitError(
            f"{output}: the name must end in .svg, .png or .pdf. For a folder of this name, "
            "create it first."
        )
    return not named


def _fill_folder(folder: Path, subjects: "list[Subject]", form: Format, file: str) -> None:
    """A graph that cannot be drawn is reported, and does not stop the others."""
    from amrlit.cli.output import open_output

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AmrlitError(
            f"{folder}: cannot be made a folder: {error.strerror}. Name another with -o."
        ) from None
    drawn = 0
    for subject in subjects:
        try:
            data = subject.picture().render(form)
        except AmrlitError as error:
            log.warning(f"graph {subject.number}: {error}")
            continue
        with open_output(folder / subject.file_name(form), [file, subject.source]) as stream:
            stream.buffer.write(data)
        drawn += 1
    log.info(f"{drawn:,} picture(s) are in {folder}.")
    if drawn < len(subjects):
        raise AmrlitError(f"{len(subjects) - drawn:,} graph(s) could not be drawn: see above.")
