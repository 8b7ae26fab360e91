"""What a report says, and in which order."""

from amrlit.view.report import analysis, tables
from amrlit.view.report.document import Block, Document, Heading, Paragraph, Table
from amrlit.view.report.study import Sweep

SECTIONS = (
    tables.ablations,
    tables.beside_the_paper,
    tables.alignments,
    tables.fine_grained,
    analysis.learning_curves,
    analysis.sentence_length,
    analysis.commonest_errors,
)


def compose(sweep: Sweep) -> Document:
    """The jobs that are left out, then every section for each dataset."""
    blocks: list[Block] = [
        Paragraph(
            f"{len(sweep.jobs)} finished job(s) of amrlit. The tables are numbered after those of "
            "Guo & Lu (2018). Every figure comes from these jobs, unless marked as the paper's."
        )
    ]
    if sweep.left_out:
        reasons = [[name, reason] for name, reason in sweep.left_out.items()]
        blocks += [Heading("Jobs left out", 1), Table(["Job", "Why"], reasons, text_columns=2)]
    for study in sweep.studies:
        blocks.append(Heading(f"Dataset: {study.title}", 1))
        blocks += [block for section in SECTIONS for block in section(study)]
    return Document(f"Report on {sweep.name}", blocks)
