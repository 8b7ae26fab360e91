"""A chart as SVG, with its legend, for the page and for Markdown."""

import math
import textwrap
from html import escape

from amrlit.view.report.document import COLOURS, Chart, one_line

_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 720, 60, 700, 16, 276
_DASHES = ("none", "7 4", "2 3")  # once the colours have run out
_LINE_HEIGHT = 19


def to_svg(chart: Chart) -> str:
    xs = [x for line in chart.lines.values() for x in line]
    ys = [y for line in chart.lines.values() for y in line.values()]
    x_ticks = dict(enumerate(chart.categories)) or {
        int(x): f"{x:.0f}" for x in ticks(min(xs), max(xs), smallest_step=1)
    }
    y_ticks = ticks(min(ys), max(ys))
    margin = 0.5 if chart.categories else 0
    x_low, x_high = min(x_ticks) - margin, max(x_ticks) + margin

    def across(x: float) -> float:
        return round(_LEFT + (x - x_low) / (x_high - x_low) * (_RIGHT - _LEFT), 1)

    def up(y: float) -> float:
        return round(_BOTTOM - (y - y_ticks[0]) / (y_ticks[-1] - y_ticks[0]) * (_BOTTOM - _TOP), 1)

    parts = []
    for y in y_ticks:
        parts.append(f'<path d="M{_LEFT} {up(y)}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(_text(_LEFT - 8, up(y) + 4, f"{y:g}", "end"))
    parts += [_text(across(x), _BOTTOM + 18, label, "middle") for x, label in x_ticks.items()]
    parts.append(_text((_LEFT + _RIGHT) / 2, _BOTTOM + 38, chart.x_label, "middle"))
    y_label = _text(-(_TOP + _BOTTOM) / 2, 14, chart.y_label, "middle")
    parts.append(f'<g transform="rotate(-90)">{y_label}</g>')
    height = _BOTTOM + 60
    for number, (name, line) in enumerate(chart.lines.items()):
        turn, colour = divmod(number, len(COLOURS))
        points = [(across(x), up(y)) for x, y in line.items()]
        parts += [
            f'<g stroke="#{COLOURS[colour]}" fill="#{COLOURS[colour]}" stroke-width="1.8">',
            f"<title>{escape(one_line(name))}</title>",
            f'<path fill="none" stroke-dasharray="{_DASHES[turn % len(_DASHES)]}" '
            f'd="M{_LEFT} {height - 4}h26M{" ".join(f"{x},{y}" for x, y in points)}"/>',
            *(f'<circle cx="{x}" cy="{y}" r="1.6"/>' for x, y in points),
            "</g>",
        ]
        for piece in textwrap.wrap(name, 85):
            parts.append(_text(_LEFT + 34, height, piece, "start"))
            height += _LINE_HEIGHT
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" font-family="sans-serif" font-size="13">'
        f'<title>{escape(chart.title)}</title><rect width="100%" height="100%" fill="#fff"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def ticks(low: float, high: float, smallest_step: float = 0) -> list[float]:
    """At least two round values that span a range.

    >>> ticks(41.3, 57.7), ticks(1, 1, smallest_step=1)
    ([40, 45, 50, 55, 60], [1, 2])
    """
    rough = max((high - low) / 6, smallest_step, 0.001)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(low / step)
    return [round(n * step, 6) for n in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(one_line(text))}</text>'
