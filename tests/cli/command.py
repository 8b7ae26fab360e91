"""Runs `amrlit` in this process, as a user would from a shell."""

import json
import sys

from amrlit.cli.main import main


def output_of(arguments, monkeypatch, capsys):
    """A command's standard output, decoded if it asks for `--json`. A failure raises."""
    monkeypatch.setattr(sys, "argv", ["amrlit", *arguments])
    try:
        main()
    except SystemExit as stop:
        if stop.code:
            raise
    output = capsys.readouterr().out
    return json.loads(output) if "--json" in arguments else output
