"""Writes a report into a folder, in every format."""

from pathlib import Path

from amrlit.errors import AmrlitError
from amrlit.view.report.document import Document
from amrlit.view.report.latex import to_latex
from amrlit.view.report.markdown import to_markdown
from amrlit.view.report.page import to_html


def write_report(document: Document, folder: Path) -> list[Path]:
    """Write the Markdown with its charts, the LaTeX and the page, and return those three."""
    markdown, charts = to_markdown(document)
    texts = {
        "report.md": markdown,
        "report.tex": to_latex(document),
        "report.html": to_html(document),
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in (texts | charts).items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise AmrlitError(
            f"{folder}: the report cannot be written here: {error.strerror}. "
            "Name another folder with -o."
        ) from None
    return [folder / name for name in texts]
