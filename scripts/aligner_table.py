"""Prints the tables of docs/aligners.md, in Markdown.

    python scripts/aligner_table.py [oracle] [links] [ablations] [agreement] [--corpus SOURCE]...

It needs the public corpora and, for the link scores, alignments/ in the folder of AMRLIT_DATA.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from amrlit.align.aligner import Aligner, Example
from amrlit.align.given import GivenAligner, read_examples
from amrlit.align.hybrid import HybridAligner
from amrlit.align.isi import IsiAligner
from amrlit.align.jamr import JamrAligner
from amrlit.align.registry import make_aligner
from amrlit.align.tamr import TamrAligner
from amrlit.corpus.datasets import read_source
from amrlit.corpus.downloads import data_folder
from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment
from amrlit.graph.file_links import read_links
from amrlit.metrics.links import LinkScore, read_gold, score_links
from amrlit.transition.report import Summary, run_oracle, summarise
from amrlit.transition.systems import SYSTEMS, System

CORPORA = ("little_prince:train", "bio:dev", "wiser:dev", "qald9:dev")
ALIGNERS = ("jamr", "isi", "hybrid", "tamr")
BACKGROUND = "little_prince:train"


def published(
    system: System, *, similarity: bool = True, morphology: bool = True, ranking: bool = True
) -> Aligner:
    """TAMR without the two additions that Liu et al. do not have."""
    return TamrAligner(
        system,
        hybrid=False,
        fallback=False,
        similarity=similarity,
        morphology=morphology,
        ranking=ranking,
    )


ABLATIONS: dict[str, Callable[[System], Aligner]] = {
    "tamr": TamrAligner,
    "no vectors": lambda system: TamrAligner(system, similarity=False),
    "no morphology": lambda system: TamrAligner(system, morphology=False),
    "no oracle ranking": lambda system: TamrAligner(system, ranking=False),
    "no hybrid links": lambda system: TamrAligner(system, hybrid=False),
    "no fallback": lambda system: TamrAligner(system, fallback=False),
    "as in the paper: no hybrid links, no fallback": published,
    "as in the paper, no vectors": lambda system: published(system, similarity=False),
    "as in the paper, no morphology": lambda system: published(system, morphology=False),
    "as in the paper, no oracle ranking": lambda system: published(system, ranking=False),
    "hybrid, no fallback": lambda system: HybridAligner(fallback=False),
}

Row = Sequence[str]


@cache
def examples_of(source: str) -> list[Example]:
    """A corpus, tokenized and lemmatized, so that no aligner's time includes that."""
    examples = [Example.of(entry) for entry in read_source(source)]
    for example in examples:
        _ = example.sentence.lemmas
    return examples


def released(name: str) -> str:
    path = data_folder() / "alignments" / name
    if not path.is_file():
        raise AmrlitError(f"{path} is missing. docs/aligners.md describes it.")
    return str(path)


def percent(share: float, digits: int = 1) -> str:
    return f"{100 * share:.{digits}f}"


def oracle_summary(system: System, source: str, alignments: Sequence[Alignment]) -> Summary:
    aligned = zip(examples_of(source), alignments, strict=True)
    return summarise([run_oracle(system, x.entry, x.sentence, a) for x, a in aligned], worst=0)


def hand_score(aligner: Aligner, background: Sequence[Example] = ()) -> LinkScore:
    """The score on LEAMR's links. The aligner sees the sentences and graphs, never the links."""
    examples = examples_of(released("leamr-dev.amr.txt"))
    gold = read_gold(released("leamr-dev.subgraph.json"), [x.entry for x in examples])
    words = [example.sentence.words for example in examples]
    return score_links(aligner.align(examples, background), words, gold)


def oracle_table(corpora: Sequence[str]) -> Iterator[Row]:
    yield (
        *("Corpus", "Aligner", "System", "Oracle F1", "Crossing %", "Unaligned %"),
        *("Constraints met %", "Actions", "Saved", "Aligning, s"),
    )
    for source in corpora:
        examples = examples_of(source)
        for name in ALIGNERS:
            for number, system in enumerate(map(System, SYSTEMS)):
                aligner = make_aligner(name, system)
                if number == 0 or hasattr(aligner, "system"):
                    start = time.process_time()
                    alignments = aligner.align(examples)
                    seconds = time.process_time() - start
                summary = oracle_summary(system, source, alignments)
                yield (
                    *(source, name, system.name, percent(summary["f1"], 2)),
                    *(percent(summary[k]) for k in ("crossing", "unaligned", "meets_constraints")),
                    f"{summary['actions_per_sentence']:.1f}",
                    f"{summary['actions_saved_per_sentence']:.1f}",
                    f"{seconds:.2f}",
                )


def links_table(corpora: Sequence[str]) -> Iterator[Row]:
    yield "Aligner", "Precision", "Recall", "F1", f"F1, learning from {BACKGROUND} too"
    aligners: dict[str, Aligner] = {
        "jamr": JamrAligner(),
        "isi": IsiAligner(),
        "hybrid": HybridAligner(),
        **{f"tamr, {name}": TamrAligner(System(name)) for name in SYSTEMS},
    }
    for name, aligner in aligners.items():
        alone, taught = hand_score(aligner), hand_score(aligner, examples_of(BACKGROUND))
        yield name, *map(percent, (alone.precision, alone.recall, alone.f1, taught.f1))


def ablations_table(corpora: Sequence[str]) -> Iterator[Row]:
    """Under Liu et al.'s system, on the first corpus."""
    yield "Aligner", "Link F1", f"Oracle F1, {corpora[0]}", "Unaligned %", "Actions"
    system = System("liu")
    for name, make in ABLATIONS.items():
        aligner = make(system)
        summary = oracle_summary(system, corpora[0], aligner.align(examples_of(corpora[0])))
        yield (
            *(name, percent(hand_score(aligner, examples_of(BACKGROUND)).f1)),
            *(percent(summary["f1"], 2), percent(summary["unaligned"], 2)),
            f"{summary['actions_per_sentence']:.2f}",
        )


def agreement_table(corpora: Sequence[str]) -> Iterator[Row]:
    """Our ISI aligner against the original's released links, on the release's own tokens."""
    yield "Links", "Ours", "Released", "Precision", "Recall", "F1"
    examples = read_examples(GivenAligner(), released("alignment-release-dev-bio.txt"))
    gold = {number: read_links(example.entry) for number, example in enumerate(examples)}
    alignments = IsiAligner().align(examples)
    ours = [(n, *link) for n, found in enumerate(alignments) for link in found.roles.items()]
    right = sum(span.start in gold[n].roles.get(edge, ()) for n, edge, span in ours)
    scores = {
        "Nodes": score_links(alignments, [example.sentence.words for example in examples], gold),
        "Roles": LinkScore(len(gold), right, len(ours), sum(len(g.roles) for g in gold.values())),
    }
    for name, score in scores.items():
        shares = map(percent, (score.precision, score.recall, score.f1))
        yield name, f"{score.predicted:,}", f"{score.gold:,}", *shares


TABLES = {
    "oracle": oracle_table,
    "links": links_table,
    "ablations": ablations_table,
    "agreement": agreement_table,
}


def print_table(rows: Iterable[Row]) -> None:
    for number, row in enumerate(rows):
        print(f"| {' | '.join(row)} |", flush=True)
        if number == 0:
            print("|---" * len(row) + "|")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description="Print the tables of docs/aligners.md.")
    parser.add_argument("tables", nargs="*", help=f"{', '.join(TABLES)}; by default all of them")
    parser.add_argument("--corpus", action="append", help="a file or split; repeatable")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.tables if name not in TABLES]:
        parser.error(f"no table is called {unknown[0]!r}: use {', '.join(TABLES)}")
    try:
        for name in arguments.tables or TABLES:
            print_table(TABLES[name](arguments.corpus or CORPORA))
    except AmrlitError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
