"""The one place that calls Graphviz: labels that stay text, a limit on size, and the formats."""

import html
import re
import textwrap
import threading
import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from amrlit.errors import AmrlitError

MAX_PARTS = 1000
"""The most nodes and edges, together, in one picture. Layout time grows steeply with them."""

Attributes = dict[str, str]

GAP = '<tr><td height="10"></td></tr>'
"""An empty row for `label`."""

_FONT = "Helvetica"
_INK = "#1f2933"
_MAX_PNG_INCHES = 56  # 8,064 pixels at the resolution below
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_SCAFFOLDING = re.compile(r"<!--.*?-->\n|<title>.*?</title>\n| id=\"\w+\"(?= class=)", re.DOTALL)
_LOCK = threading.Lock()  # Graphviz keeps its state in globals


class Format(StrEnum):
    SVG = "svg"
    PNG = "png"
    PDF = "pdf"


def lines(text: str, colour: str = _INK, size: int = 13, width: int = 28, most: int = 3) -> str:
    """Any text as rows for `label`: wrapped at `width` characters, and cut after `most` rows."""
    text = unicodedata.normalize("NFC", _UNPRINTABLE.sub("\ufffd", " ".join(text.split())))
    rows = textwrap.wrap(text[: 2 * width * most], width, break_on_hyphens=False)
    if len(rows) > most:
        rows[most - 1 :] = [rows[most - 1] + "…"]
    # Graphviz expands \N and the like even here.
    escaped = (html.escape(row).replace("\\", "\\\\") for row in rows)
    font = f'<font color="{colour}" point-size="{size}">'
    return "".join(f"<tr><td>{font}{row}</font></td></tr>" for row in escaped)


def label(*rows: str) -> str:
    """The value of a `label` attribute, from the results of `lines`."""
    body = "".join(rows)
    table = '<table border="0" cellspacing="0" cellpadding="1">'
    return f"<{table}{body}</table>>" if body else ""


@dataclass
class Panel:
    """Named nodes, and edges between them, in Graphviz's attributes."""

    nodes: dict[str, Attributes] = field(default_factory=dict)
    edges: list[tuple[str, str, Attributes]] = field(default_factory=list)


@dataclass(frozen=True)
class Picture:
    """Panels side by side, under a caption."""

    panels: tuple[Panel, ...]
    caption: str = ""

    def render(self, form: Format = Format.SVG) -> bytes:
        """The picture as the contents of a file."""
        check_size(sum(len(panel.nodes) + len(panel.edges) for panel in self.panels))
        with _LOCK:
            graph = self._graph()
            if form == Format.PNG:
                graph.graph_attr.update(dpi="144", size=str(_MAX_PNG_INCHES))
            try:
                data: bytes = graph.draw(format=form.value, prog="dot")
            except ValueError as error:
                raise AmrlitError(f"Graphviz could not draw this graph: {error}") from None
            finally:
                graph.close()
        return _bare_svg(data.decode()).encode() if form == Format.SVG else data

    def _graph(self) -> Any:
        graph = require_graphviz().AGraph(strict=False, directed=True)
        graph.graph_attr.update(fontname=_FONT, nodesep="0.25", ranksep="0.3", pad="0.15")
        graph.graph_attr.update(label=self.caption, labelloc="t", ordering="out")
        graph.node_attr.update(fontname=_FONT, shape="box", margin="0.1,0.04")
        graph.node_attr.update(width="0.3", height="0.3")
        graph.edge_attr.update(fontname=_FONT, arrowsize="0.7")
        # Panels are mere components: in a cluster, edges would not keep their written order.
        for number, panel in enumerate(self.panels):
            for name, attributes in panel.nodes.items():
                graph.add_node(f"{number}.{name}", **attributes)
            for source, target, attributes in panel.edges:
                graph.add_edge(f"{number}.{source}", f"{number}.{target}", **attributes)
        return graph


def check_size(parts: int, limit: int = MAX_PARTS) -> None:
    """Raise if there are too many nodes and edges to draw."""
    if parts > limit:
        raise AmrlitError(
            f"the picture would have {parts:,} nodes and edges, and the limit is {limit:,}. "
            "Draw one sentence at a time."
        )


def require_graphviz() -> Any:
    """The pygraphviz module, or an error that says how to get it."""
    try:
        import pygraphviz
    except ImportError:
        raise AmrlitError(
            "drawing needs pygraphviz. Install it with: pip install 'amrlit[draw]'"
        ) from None
    return pygraphviz


def _bare_svg(text: str) -> str:
    """Without the outside DTD, Graphviz's own names as tooltips, and ids that clash in a page."""
    return _SCAFFOLDING.sub("", text[text.index("<svg") :]).replace("&#45;", "-")
