"""`amrlit report`: a sweep's tables, curves and errors."""

from pathlib import Path
from typing import Annotated

import typer

from amrlit.errors import AmrlitError


def report(
    sweep: Annotated[Path, typer.Argument(help="The folder of a sweep, or of one run.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The folder to write to.", show_default="SWEEP/report"),
    ] = None,
    wandb: Annotated[
        bool, typer.Option("--wandb", help="Also publish a W&B Report, without licensed text.")
    ] = False,
    project: Annotated[
        str | None, typer.Option(help="For --wandb.", show_default="the runs' own, or amrlit")
    ] = None,
    entity: Annotated[
        str | None, typer.Option(help="For --wandb.", show_default="the runs' own, or yours")
    ] = None,
) -> None:
    """Write a sweep's tables, curves and errors as Markdown, LaTeX and one HTML page."""
    from amrlit.view.report.contents import compose
    from amrlit.view.report.files import write_report
    from amrlit.view.report.publish import publish, reports_client
    from amrlit.view.report.study import read_sweep

    if wandb:
        reports_client()  # a missing package shows before the long work
    elif project or entity:
        raise AmrlitError("--project and --entity say where to publish. Add --wandb.")
    results = read_sweep(sweep)
    document = compose(results)
    print(*write_report(document, output or sweep / "report"), sep="\n")
    if wandb:
        print(publish(document, results.jobs, project, entity))
