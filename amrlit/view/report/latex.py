"""A report as a LaTeX article, whose tables and plots can be lifted into a paper."""

import re
import unicodedata

from amrlit.view.report.document import (
    COLOURS,
    Block,
    Chart,
    Document,
    Heading,
    Paragraph,
    Table,
    one_line,
)

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{array,booktabs,longtable,pgfplots}
\pgfplotsset{compat=1.16}
\setcounter{secnumdepth}{0}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\tabcolsep}{4pt}"""

_COMMANDS = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # not arguments of a row's \\
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\char18}",
    "±": r"$\pm$",
    "−": "$-$",
    "–": "--",
    "—": "---",
    "“": "``",
    "”": "''",
    "‘": "`",
    "’": "'",
}
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')")
_STYLES = ("solid", "dashed", "dotted")
_LINE = 100  # about as many characters as fit across the page


def to_latex(document: Document) -> str:
    colours = [rf"\definecolor{{line{n}}}{{HTML}}{{{rgb}}}" for n, rgb in enumerate(COLOURS)]
    parts = [
        "\n".join([_PREAMBLE, *colours, r"\begin{document}"]),
        rf"{{\LARGE {escape(document.title)}\par}}",
        *map(_block, document.blocks),
        r"\end{document}",
    ]
    return "\n\n".join(parts) + "\n"


def escape(text: str) -> str:
    """Text that pdfLaTeX prints as it is. A character that its fonts lack becomes its code point.

    >>> print(escape("50% of no_pos, café, 猫"))
    50\\% of no\\_pos, café, (U+732B)
    """
    pieces = _LIGATURE.split(one_line(text))
    return "{}".join("".join(map(_character, piece)) for piece in pieces)


def _character(character: str) -> str:
    if character in _COMMANDS:
        return _COMMANDS[character]
    accented = character < "ƀ" and _ACCENTED.fullmatch(unicodedata.normalize("NFD", character))
    if character.isascii() or accented or character in "ßæÆøØœŒłŁ":
        return character
    return f"(U+{ord(character):04X})"


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return rf"\{'sub' * (level - 1)}section{{{escape(text)}}}"
        case Paragraph(text):
            return escape(text)
        case Table():
            return _table(block)
        case _:
            return _chart(block)


def _table(table: Table) -> str:
    header, *rows = (" & ".join(map(_cell, row)) + r" \\" for row in [table.header, *table.rows])
    lines = [r"\toprule", header, r"\midrule", r"\endhead", *rows, r"\bottomrule"]
    opening = rf"{{\small\begin{{longtable}}{{{_columns(table)}}}"
    return "\n".join([opening, *lines, r"\end{longtable}}"])


def _cell(text: str) -> str:
    """A list of overrides has no spaces, so it may break after a comma."""
    return re.sub(r",(?=[A-Za-z])", r",\\allowbreak{}", escape(text))


def _columns(table: Table) -> str:
    """Plain columns where they fit. Otherwise the text columns wrap, in the room that is left."""
    widths = [max(map(len, cells)) + 2 for cells in zip(table.header, *table.rows, strict=True)]
    texts, figures = widths[: table.text_columns], widths[table.text_columns :]
    if sum(widths) <= _LINE:
        return "l" * len(texts) + "r" * len(figures)
    room = max(0.97 - sum(figures) / (1.1 * _LINE) - 0.017 * len(texts), 0.12 * len(texts))
    weights = [width**0.5 for width in texts]
    shares = (room * weight / sum(weights) for weight in weights)
    wrapped = (rf">{{\raggedright\arraybackslash}}p{{{share:.2f}\linewidth}}" for share in shares)
    return "".join(wrapped) + "r" * len(figures)


def _chart(chart: Chart) -> str:
    options = [
        r"width=0.85\linewidth, height=6cm, ymajorgrids, legend cell align=left",
        r"legend style={at={(0,-0.27)}, anchor=north west, draw=none, font=\small}",
        f"xlabel={{{escape(chart.x_label)}}}, ylabel={{{escape(chart.y_label)}}}",
    ]
    if chart.categories:
        places = ",".join(map(str, range(len(chart.categories))))
        labels = ",".join(f"{{{escape(label)}}}" for label in chart.categories)
        options.append(f"xtick={{{places}}}, xticklabels={{{labels}}}")
    lines = [r"\begin{tikzpicture}", r"\begin{axis}[" + ",\n  ".join(options) + "]"]
    for number, (name, line) in enumerate(chart.lines.items()):
        turn, colour = divmod(number, len(COLOURS))
        style = f"line{colour}, {_STYLES[turn % len(_STYLES)]}, thick, mark=*, mark size=0.8pt"
        points = " ".join(f"({x},{y:.3f})" for x, y in line.items())
        lines.append(rf"\addplot[{style}] coordinates {{{points}}};")
        lines.append(rf"\addlegendentry{{{escape(name)}}}")
    return "\n".join([*lines, r"\end{axis}", r"\end{tikzpicture}"])
