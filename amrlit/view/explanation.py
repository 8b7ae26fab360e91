"""All that the page shows of one parse: its PENMAN text, its picture and its steps."""

from typing import Any

from pydantic import TypeAdapter

from amrlit.errors import AmrlitError
from amrlit.graph.writer import format_graph
from amrlit.parser.result import Parse
from amrlit.transition.systems import System
from amrlit.view.canvas import check_size
from amrlit.view.drawing import draw_svg
from amrlit.view.steps import Step, replay

MAX_DRAWN = 300
"""Nodes and edges. Graphviz holds the interpreter while it works, and so delays every client."""
MAX_STEPS = 1000

_STEPS = TypeAdapter(list[Step])


def explain(parse: Parse, system: System) -> dict[str, Any]:
    """The reply of `/explain`. What would be too large is left out, with a note."""
    svg, steps, notes = None, [], []
    if parse.error:
        notes.append(f"Not parsed: {parse.error}.")
    else:
        try:
            check_size(len(parse.amr.nodes) + len(parse.amr.edges), MAX_DRAWN)
            svg = draw_svg(parse.amr, parse.tokens, parse.alignment, caption=False)
        except AmrlitError as error:
            notes.append(f"No picture: {error}")
        if (count := len(parse.actions)) > MAX_STEPS:
            notes.append(f"No steps: there are {count:,} actions, and the limit is {MAX_STEPS:,}.")
        else:
            steps = _STEPS.dump_python(replay(system, parse.sentence, parse.actions))
    return {
        "parse": parse.to_json(),
        "penman": format_graph(parse.amr),
        "svg": svg,
        "steps": steps,
        "notes": notes,
    }
