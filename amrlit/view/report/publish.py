"""A report as a Weights & Biases Report. Nothing that quotes a licensed corpus goes into it."""

import os
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from amrlit.errors import AmrlitError
from amrlit.view.report.document import Block, Chart, Document, Heading, Paragraph, Table, one_line
from amrlit.view.report.figures import ABSENT
from amrlit.view.report.jobs import Job
from amrlit.view.report.markdown import markdown_table

_LONGEST_TITLE = 128


def reports_client() -> ModuleType:
    """wandb-workspaces' module for reports, with the client's error reporting off."""
    os.environ["WANDB_ERROR_REPORTING"] = "false"
    try:
        import wandb_workspaces.reports.v2 as client
    except ImportError:
        raise AmrlitError(
            "--wandb needs the wandb-workspaces package. Run: pip install 'amrlit[wandb]'"
        ) from None
    return client


def publish(
    document: Document, jobs: Sequence[Job], project: str | None = None, entity: str | None = None
) -> str:
    """Save the report on W&B and return its address. By default it joins the jobs' own runs."""
    client = reports_client()
    blocks = [made for block in document.blocks for made in _blocks(client, block)]
    blocks += _panels(client, jobs)
    entity = entity or _logged_to(jobs, "entity")
    try:
        report = client.Report(
            project=project or _logged_to(jobs, "project") or "amrlit",
            title=one_line(document.title)[:_LONGEST_TITLE],
            blocks=blocks,
            **({"entity": entity} if entity else {}),
        )
        return str(report.save().url)
    except Exception as error:  # the client's failures to log in or to connect share no class
        raise AmrlitError(
            f"W&B did not take the report: {str(error).rstrip('.')}. "
            "Run `wandb login`, and check --entity and --project."
        ) from None


def _logged_to(jobs: Sequence[Job], option: str) -> str | None:
    return next(filter(None, (job.config.get(f"logger.{option}") for job in jobs)), None)


def _blocks(client: ModuleType, block: Block) -> list[Any]:
    match block:
        case Heading(text, level):
            return [(client.H1 if level == 1 else client.H2)(one_line(text))]
        case Paragraph(text):
            return [client.P(one_line(text))]
        case Table(licensed=True):
            return [
                client.P("This table quotes a licensed corpus. It is in the local report only.")
            ]
        case Table():
            return [client.MarkdownBlock(markdown_table(block))]
        case Chart(categories=()):
            return [client.H3(block.title), client.MarkdownBlock(markdown_table(_points(block)))]
        case _:
            return []  # a chart over categories has its table beside it


def _points(chart: Chart) -> Table:
    """W&B draws only what runs have logged, so a chart goes there as a table."""
    rows = [
        [str(x), *(f"{line[x]:.2f}" if x in line else ABSENT for line in chart.lines.values())]
        for x in sorted({x for line in chart.lines.values() for x in line})
    ]
    return Table([chart.x_label, *chart.lines], rows)


def _panels(client: ModuleType, jobs: Sequence[Job]) -> list[Any]:
    """W&B's own plots of the jobs that ran with logger=wandb."""
    paths = [job.folder / "wandb" / "id" for job in jobs]
    ids = [path.read_text() for path in paths if path.is_file()]
    if not ids:
        return []
    plots = [
        client.LinePlot(title=title, x="epoch", y=[f"curve/{key}"])
        for key, title in (("dev_smatch", "Dev Smatch"), ("loss", "Training loss"))
    ]
    runs = client.Runset(name="This sweep", filters=f"Metric('ID') in {ids!r}")
    return [
        client.H1("The runs"),
        client.P("An offline run appears here once `wandb sync` has sent it to this project."),
        client.PanelGrid(runsets=[runs], panels=plots),
    ]
