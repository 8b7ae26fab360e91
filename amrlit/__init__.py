"""amrlit parses English into Abstract Meaning Representation."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from amrlit.errors import AmrlitError

if TYPE_CHECKING:
    from amrlit.parser.calls import align_graphs, score
    from amrlit.parser.parser import Parser
    from amrlit.parser.result import Parse

__all__ = ["AmrlitError", "Parse", "Parser", "align_graphs", "load", "score"]

SHIPPED = Path(__file__).parent / "parser" / "shipped"
"""The folder of the model that comes with the package."""

_LAZY = {"Parse": "result", "Parser": "parser", "align_graphs": "calls", "score": "calls"}


def load(
    *folders: str | PathLike[str], device: str = "cpu", beam: int = 1, batch_tokens: int = 20_000
) -> "Parser":
    """The parser in a model folder, or the shipped one. Several folders make an ensemble."""
    if not folders and not SHIPPED.is_dir():
        raise AmrlitError(
            "this copy of amrlit has no shipped model. Train one with `amrlit train`, and name "
            "the model/ in its folder: --model FOLDER, or amrlit.load(FOLDER)."
        )
    from amrlit.parser.folder import load_model
    from amrlit.parser.parser import Parser

    models = [load_model(Path(folder).expanduser(), device) for folder in folders or [SHIPPED]]
    return Parser(models, batch_tokens, beam)


def __getattr__(name: str) -> Any:
    """Import on first use, so that `import amrlit` does not wait for torch."""
    if name not in _LAZY:
        raise AttributeError(f"module 'amrlit' has no attribute {name!r}")
    return getattr(import_module(f"amrlit.parser.{_LAZY[name]}"), name)
