"""amrlit parses English into Abstract Meaning Representation."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from amrlit.errors import AmrlitError

if TYPE_CHECKING:
    from amrlit.parser.parser import Parser

__all__ = ["AmrlitError", "load"]


def load(*folders: str | PathLike[str], device: str = "cpu") -> "Parser":
    """The parser in a model folder. Several folders make an ensemble."""
    from amrlit.parser.folder import load_model
    from amrlit.parser.parser import Parser

    if not folders:
        raise AmrlitError(
            "no model was named. Train one with `amrlit train`, and name the model/ in its folder."
        )
    return Parser([load_model(Path(folder), device) for folder in folders])
