"""Stress a model: whole corpora, awkward strings, and memory against the size of the input.

    python scripts/stress.py [--model DIR] [--strings 100000] [--lines 10000 1000000]

Each graph must read back as itself in amrlit, penman and the smatch package. The status is 1 if one
does not, or if the larger input takes more memory than the smaller, beyond a margin.
"""

import io
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import amr as smatch_reader
import penman
import typer
from penman.models.amr import model as amr_model

import amrlit
from amrlit.corpus.datasets import DATASETS
from amrlit.corpus.splits import SPLITS
from amrlit.graph.amr import is_inverse
from amrlit.graph.reader import parse_corpus
from amrlit.parser.result import Parse
from amrlit.text.raw import visible

MARGIN = 1.1
"""How much more memory the larger input may take: the allocator is not exact."""

NOTATION = r"""
imperative interrogative None null nan - + x2 b n p2 :ARG0 :polarity :wiki ~e.1 ~ a~1 :: ::id ::snt
std::vector # #1 / and/or \ \\ \" " "" ' '' `` ( ) (( )) [ ] { } :) :-( ;-) <3 amr-empty (UNK) _ @-@
"""
SPELLINGS = """
Zoë Zoe\u0308 İstanbul straße Москва 東京 القاهرة שלום हिन्दी
😀 👩‍👩‍👧 🇫🇷 “ ” ‘ ’ « » — … <b> </p> &amp; <a href="x">
http://a.org/~b?c=(d)#e www.a.com/"x" a@b.org ERK1/2 HIF-1α 3x3 1.5 × 10−3 ½ ² ٣ ① 007
1e999 -0 1,000,000 99999999999999999999999999 3:30 25:99 2020-13-45 1/0 $ % 1st
soft\xadhyphen \ufffd
"""
PLAIN = """
The boy wants to go . , ? ! not and Mary John Smith visited New York in Paris Dr. said that company
called named on May 5 2020 three million dollars years percent he she did n't 's
"""
GAPS = [*" " * 24, "", "", "  ", *"\t\n\r\0\x0c\x1b\x1c\x85\xa0\u2009\u200b\u2028\u3000\ufeff"]


def awkward_strings(count: int, seed: int = 0) -> Iterator[str]:
    """Mixtures of plain words, words that look like notation, odd spellings and any code point."""
    rng = random.Random(seed)
    notation, spellings, plain = NOTATION.split(), SPELLINGS.split(), PLAIN.split()

    def word() -> str:
        if rng.random() < 0.05:
            return chr(rng.randrange(rng.choice([0x100, 0x10000, 0x110000])))
        return rng.choice(rng.choice([notation, spellings, plain, plain]))

    for _ in range(count):
        length = rng.choice([0, 1, 2, 3, 5, 8, 8, 13, 13, 21, 40])
        text = "".join(word() + rng.choice(GAPS) for _ in range(length))
        yield rng.choice([text, text, text, text.upper(), text.lower(), text.title()])


def corpus_sentences() -> Iterator[str]:
    """Every sentence of every dataset on this machine."""
    for name, dataset in DATASETS.items():
        if name != "free" and dataset.present():
            for split in SPLITS:
                yield from (block.metadata["snt"] for block in dataset.blocks(split))


def fault(parse: Parse) -> str | None:
    """What is wrong with a parse or with its output, if anything is."""
    written = str(parse).encode().decode()
    [entry], [graph] = parse_corpus(written), penman.loads(written, model=amr_model)
    fields = json.loads(json.dumps(parse.to_json()))
    nodes = parse.amr.nodes
    concepts = [(node.variable, node.label) for node in nodes if node.variable]
    pieces = tuple(visible(parse.text)[start:end] for start, end in parse.sentence.offsets)
    checks = {
        "amrlit reads another graph": entry.graph == parse.amr,
        "amrlit reads other comments": entry.metadata == parse.metadata,
        "a comment has a line break": written.splitlines() == written.split("\n"),
        "penman reads another graph": graph.triples == parse.graph.triples,
        "penman reads another id": graph.metadata["id"] == parse.id,
        "penman reads other concepts": [(t.source, t.target) for t in graph.instances()]
        == concepts,
        "penman reads a constant as a node": len(graph.attributes()) == len(nodes) - len(concepts),
        "a triple is repeated": len(set(graph.triples)) == len(graph.triples),
        "the JSON has other triples": sorted(map(tuple, fields["triples"]))
        == sorted(graph.triples),
        "smatch reads another graph": _smatch_triples(written) == _expected_triples(parse),
        "an offset misses its token": pieces == parse.tokens,
    }
    return next((problem for problem, passed in checks.items() if not passed), None)


def _smatch_triples(written: str) -> Counter[tuple[str, ...]] | None:
    line = smatch_reader.AMR.get_amr_line(io.StringIO(written))
    if (graph := smatch_reader.AMR.parse_AMR_line(line)) is None:
        return None
    triples = (triple for kind in graph.get_triples() for triple in kind)
    return Counter((role, source, target.rstrip("_")) for role, source, target in triples)


def _expected_triples(parse: Parse) -> Counter[tuple[str, ...]]:
    """The graph as the package reads it: strings end at a space, and `:mod` is turned round."""
    nodes = parse.amr.nodes
    triples = [("instance", variable, label) for label, variable in nodes if variable]
    triples.append(("TOP", str(nodes[0].variable), "top"))
    for source, role, target, _ in parse.amr.edges:
        above, (label, below) = str(nodes[source].variable), nodes[target]
        if role != "mod" and not is_inverse(role):
            triples.append((role, above, below or label.strip('"').partition(" ")[0]))
        elif below:
            triples.append(("domain" if role == "mod" else role[:-3], below, above))
    return Counter((role, source, target.rstrip("_")) for role, source, target in triples)


def count_faults(title: str, parses: Iterable[Parse]) -> int:
    """Print each faulty parse, and a total."""
    total = faults = 0
    for parse in parses:
        total += 1
        try:
            problem = fault(parse)
        except (ValueError, IndexError, penman.PenmanError) as error:
            problem = repr(error)
        if problem:
            faults += 1
            print(f"{problem}: {parse.text!a}\n    {parse!a}")
    print(f"{title}: {total:,} parsed, {faults:,} faulty", flush=True)
    return faults


def peak_memory(models: list[Path], sentences: list[str], lines: int) -> float:
    """The most megabytes that `amrlit parse` holds for a file of so many lines."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "lines.txt"
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{text}\n" for text in islice(cycle(sentences), lines))
        command = [sys.executable, "-c", "from amrlit.cli.main import main; main()", "parse"]
        command += [str(path), *(f"--model={model}" for model in models)]
        process = subprocess.Popen(command, stdout=subprocess.PIPE)
        graphs = sum(line.startswith(b"# ::id ") for line in process.stdout or ())
        _, status, usage = os.wait4(process.pid, 0)
    if status or graphs != lines:
        sys.exit(f"amrlit parse wrote {graphs:,} graphs for {lines:,} lines, with status {status}.")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{lines:,} lines: {megabytes:.0f} MB", flush=True)
    return megabytes


def main(
    model: Annotated[list[Path] | None, typer.Option(help="A model folder.")] = None,
    corpora: Annotated[bool, typer.Option(help="Parse every corpus that is here.")] = True,
    strings: Annotated[int, typer.Option(help="How many awkward strings.")] = 100_000,
    memory: Annotated[bool, typer.Option(help="Compare the memory at two sizes.")] = True,
    lines: Annotated[tuple[int, int], typer.Option(help="Those sizes.")] = (10_000, 1_000_000),
    seed: int = 0,
) -> None:
    sentences = list(corpus_sentences())
    random.Random(seed).shuffle(sentences)
    faults = 0
    if memory:  # first, as a child's peak counts what its parent held
        small, large = (peak_memory(model or [], sentences, size) for size in lines)
        print(f"memory: {large / small:.2f} times as much, and {MARGIN} is allowed")
        faults += large > MARGIN * small
    parser = amrlit.load(*model or ())
    if corpora:
        faults += count_faults("corpora", parser.stream(sentences))
    faults += count_faults("awkward strings", parser.stream(awkward_strings(strings, seed)))
    raise typer.Exit(1 if faults else 0)


if __name__ == "__main__":
    typer.run(main)
