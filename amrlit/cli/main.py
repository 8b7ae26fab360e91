"""The `amrlit` command. Each command imports what it needs when it runs, so help is instant."""

import logging
import sys

import typer

from amrlit.cli import data, train
from amrlit.cli.align import align
from amrlit.cli.draw import draw
from amrlit.cli.oracle import oracle
from amrlit.cli.parse import parse
from amrlit.cli.report import report
from amrlit.cli.score import score
from amrlit.cli.serve import serve
from amrlit.errors import AmrlitError

app = typer.Typer(
    help="Parse English into Abstract Meaning Representation.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(parse)
app.command(context_settings=train.SETTINGS)(train.train)
app.command()(align)
app.command()(oracle)
app.command()(score)
app.command()(report)
app.command()(draw)
app.command()(serve)
app.add_typer(data.app, name="data")


def main() -> None:
    """Run a command. A user's mistake ends it with a message and status 1, without a traceback."""
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    logging.getLogger("amrlit").setLevel(logging.INFO)
    try:
        app()
    except AmrlitError as error:
        sys.exit(f"error: {error}")
