"""Pictures of a graph with its aligned words, and of a prediction beside its gold graph."""

from collections.abc import Sequence

from amrlit.graph.alignment import Alignment, Span
from amrlit.graph.amr import Amr
from amrlit.view.canvas import GAP, Panel, Picture, label, lines

_LINE, _ROLE, _WORDS = "#7b8794", "#52606d", "#0b69a3"


def draw_svg(amr: Amr, words: Sequence[str] = (), alignment: Alignment | None = None) -> str:
    """A graph as an `<svg>` element. The group that draws node 3 has the class `node-3`."""
    return graph_picture(amr, words, alignment).render().decode()


def graph_picture(
    amr: Amr, words: Sequence[str] = (), alignment: Alignment | None = None
) -> Picture:
    """A graph under its sentence, with the aligned words under each concept and role."""
    return Picture((_panel(amr, words, alignment),), label(_sentence(" ".join(words))))


def _sentence(text: str) -> str:
    return lines(text, size=14, width=70, most=12) + GAP if text else ""


def _panel(amr: Amr, words: Sequence[str] = (), alignment: Alignment | None = None) -> Panel:
    def aligned(span: Span | None) -> str:
        return lines(" ".join(words[span.start : span.end]), _WORDS, 11) if span else ""

    links = alignment or Alignment((None,) * len(amr.nodes))
    panel = Panel()
    for number, (node, span) in enumerate(zip(amr.nodes, links.spans, strict=True)):
        panel.nodes[str(number)] = {
            "label": label(lines(node.label), aligned(span)),
            "class": f"node-{number}",
            "style": "filled" if node.constant else "filled,rounded",
            "fillcolor": "white" if node.constant else "#f0f4f8",
            "color": _LINE,
            "penwidth": "1" if number else "2.2",
        }
    for number, edge in enumerate(amr.edges):
        attributes = {
            "label": label(lines(f":{edge.role}", _ROLE, 11), aligned(links.roles.get(number))),
            "class": f"edge-{number}",
            "color": _LINE,
        }
        panel.edges.append((str(edge.source), str(edge.target), attributes))
    return panel
