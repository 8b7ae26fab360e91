"""`amrlit train`: the same as `python train.py`."""

import typer

SETTINGS = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}
"""Every argument, `--help` too, goes to Hydra."""


def train(context: typer.Context) -> None:
    """Train a parser. Arguments are Hydra overrides, such as dataset=little_prince."""
    from amrlit.training.main import main

    main(context.args)
