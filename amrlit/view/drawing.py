"""Pictures of a graph with its aligned words, and of a prediction beside its gold graph."""

from collections.abc import Sequence

from amrlit.graph.alignment import Alignment, Span
from amrlit.graph.amr import Amr
from amrlit.view.canvas import GAP, Panel, Picture, check_size, label, lines
from amrlit.view.differences import Unmatched, compare

_LINE, _ROLE, _WORDS = "#7b8794", "#52606d", "#0b69a3"
_WRONG, _MISSED = ("#c62828", "#fde4e1"), ("#1565c0", "#dcecfd")  # line and fill


def draw_svg(
    amr: Amr, words: Sequence[str] = (), alignment: Alignment | None = None, *, caption: bool = True
) -> str:
    """A graph as an `<svg>` element. The group that draws node 3 has the class `node-3`."""
    return graph_picture(amr, words, alignment, caption=caption).render().decode()


def graph_picture(
    amr: Amr, words: Sequence[str] = (), alignment: Alignment | None = None, *, caption: bool = True
) -> Picture:
    """A graph under its sentence, with the aligned words under each concept and role."""
    sentence = " ".join(words) if caption else ""
    return Picture((_panel(amr, words, alignment),), label(_sentence(sentence)))


def difference_picture(predicted: Amr, gold: Amr, sentence: str = "") -> Picture:
    """Both graphs, with the triples that Smatch's best mapping leaves unmatched dashed."""
    check_size(sum(len(graph.nodes) + len(graph.edges) for graph in (predicted, gold)))
    score, wrong, missed = compare(predicted, gold)
    left, right = _panel(predicted), _panel(gold)
    _mark(left, predicted, wrong, *_WRONG)
    _mark(right, gold, missed, *_MISSED)
    titles = (
        (left, "Predicted", score.predicted, "not in gold", _WRONG[0]),
        (right, "Gold", score.gold, "not predicted", _MISSED[0]),
    )
    for panel, name, total, meaning, colour in titles:
        legend = f"dashed: {total - score.matched} of {total} triples {meaning}"
        title = label(lines(name, size=15), lines(legend, colour, 11, width=70))
        panel.nodes["title"] = {"label": title, "shape": "plain", "class": "title"}
        panel.edges.append(("title", "top", {"style": "invis", "weight": "100"}))
    verdict = f"Smatch {'at least ' if score.unproven else ''}{100 * score.f1:.1f}"
    return Picture((left, right), label(_sentence(sentence), lines(verdict, _ROLE), GAP))


def _mark(panel: Panel, amr: Amr, unmatched: Unmatched, colour: str, fill: str) -> None:
    dashed = {"color": colour, "style": "dashed", "penwidth": "1.6"}
    for number in unmatched.nodes:
        node = panel.nodes[str(number)]
        node.update(color=colour, fillcolor=fill, style=node["style"] + ",dashed")
        node["class"] += " unmatched"
    for number in unmatched.edges:
        edge = panel.edges[number][2]
        edge.update(dashed, label=label(lines(f":{amr.edges[number].role}", colour, 11)))
        edge["class"] += " unmatched"
    top = label(lines("top", colour if unmatched.top else _ROLE, 11))
    panel.nodes["top"] = {"label": top, "shape": "plain"}
    arrow = dashed | {"class": "top unmatched"} if unmatched.top else {"color": _LINE}
    panel.edges.append(("top", "0", arrow))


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
