"""A report as GitHub's Markdown, with its charts as SVG files beside it."""

import re

from amrlit.view.report.document import Document, Heading, Paragraph, Table, one_line
from amrlit.view.report.svg import to_svg

# Markup; an underscore that is not inside a word; what would make an entity, a link or an emoji.
_SPECIAL = re.compile(
    r"[\\`*\[\]<>|~$#@]|(?<![^\W_])_|_(?![^\W_])|&(?=\S)|:(?=//|[\w+-]+:)|(?<=www)\."
)


def to_markdown(document: Document) -> tuple[str, dict[str, str]]:
    """The text, and the charts that it links to, by file name."""
    parts = [f"# {escape(document.title)}"]
    charts: dict[str, str] = {}
    for block in document.blocks:
        match block:
            case Heading(text, level):
                parts.append(f"#{'#' * level} {escape(text)}")
            case Paragraph(text):
                parts.append(escape(text))
            case Table():
                parts.append(markdown_table(block))
            case _:
                name = f"report-chart-{len(charts) + 1}.svg"
                charts[name] = to_svg(block)
                parts.append(f"![{escape(block.title)}]({name})")
    return "\n\n".join(parts) + "\n", charts


def markdown_table(table: Table) -> str:
    rule = ["---"] * table.text_columns + ["---:"] * (len(table.header) - table.text_columns)
    header, *rows = ([escape(cell) for cell in row] for row in [table.header, *table.rows])
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def escape(text: str) -> str:
    """Text that Markdown shows as it is, anywhere but at the start of a line.

    >>> print(escape("no_pos | <b> _x_"))
    no_pos \\| \\<b\\> \\_x\\_
    """
    return _SPECIAL.sub(r"\\\g<0>", one_line(text))
