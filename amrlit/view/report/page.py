"""A report as one HTML page, which runs no script and loads nothing."""

from html import escape
from importlib.resources import files

from amrlit.view.report.document import Block, Document, Heading, Paragraph, Table, one_line
from amrlit.view.report.svg import to_svg


def to_html(document: Document) -> str:
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    body = "\n".join(map(_block, document.blocks))
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{_text(document.title)}</title>
<style>
{style}</style>
</head>
<body>
<h1>{_text(document.title)}</h1>
{body}
</body>
</html>
"""


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level + 1}>{_text(text)}</h{level + 1}>"
        case Paragraph(text):
            return f"<p>{_text(text)}</p>"
        case Table(header, rows, text_columns):
            lines = "\n".join(_line("td", row, text_columns) for row in rows)
            return (
                f'<div class="scroll"><table>\n<thead>{_line("th", header, text_columns)}</thead>\n'
                f"<tbody>\n{lines}\n</tbody></table></div>"
            )
        case _:
            return to_svg(block)


def _line(tag: str, cells: list[str], text_columns: int) -> str:
    styles = [""] * text_columns + [' class="figure"'] * (len(cells) - text_columns)
    written = (f"<{tag}{s}>{_text(cell)}</{tag}>" for s, cell in zip(styles, cells, strict=True))
    return f"<tr>{''.join(written)}</tr>"


def _text(text: str) -> str:
    return escape(one_line(text))
