"""The aligners by name: amrlit's own, and those that other packages add by entry point."""

import inspect
from importlib.metadata import EntryPoint, entry_points

from amrlit.align.aligner import Aligner
from amrlit.errors import AmrlitError
from amrlit.transition.systems import System

GROUP = "amrlit.aligners"
"""The entry-point group. An entry is a class, or any callable that returns an aligner."""

_DEFAULT_SYSTEM = System()
_BUILT_IN = {
    "hybrid": "amrlit.align.hybrid:HybridAligner",
    "jamr": "amrlit.align.jamr:JamrAligner",
    "isi": "amrlit.align.isi:IsiAligner",
    "tamr": "amrlit.align.tamr:TamrAligner",
    "given": "amrlit.align.given:GivenAligner",
}


def aligner_names() -> list[str]:
    """The built-in names, then those of other packages.

    >>> aligner_names()[:5]
    ['hybrid', 'jamr', 'isi', 'tamr', 'given']
    """
    return [*_BUILT_IN, *sorted(entry_points(group=GROUP).names - _BUILT_IN.keys())]


def make_aligner(name: str, system: System = _DEFAULT_SYSTEM) -> Aligner:
    """An aligner with its defaults. It gets `system` if its constructor has that parameter."""
    if name in _BUILT_IN:
        constructor = EntryPoint(name, _BUILT_IN[name], GROUP).load()
    elif point := next(iter(entry_points(group=GROUP, name=name)), None):
        try:
            constructor = point.load()
        except (ImportError, AttributeError) as error:
            raise AmrlitError(
                f"the aligner {name!r} ({point.value}) cannot be loaded: {error}. "
                "Reinstall the package that adds it."
            ) from error
    else:
        raise AmrlitError(f"no aligner is called {name!r}: use {', '.join(aligner_names())}.")
    takes_system = "system" in inspect.signature(constructor).parameters
    aligner: Aligner = constructor(system=system) if takes_system else constructor()
    return aligner
