"""Times what users call, beside the yardsticks, in one run. Prints a Markdown table.

    python scripts/benchmark.py [--model FOLDER]... [--only parse,train,...]

It needs Little Prince and Bio (`amrlit data download`), the `accurate` extra for BART, and a quiet
machine. Everything runs on one thread, except the row for two workers.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import penman
import torch
from yardsticks import bart, best_time, matmul_limit

import amrlit
from amrlit.align.aligner import Example
from amrlit.align.registry import make_aligner
from amrlit.corpus.datasets import read_source
from amrlit.graph.reader import parse_corpus
from amrlit.graph.writer import format_entry
from amrlit.metrics.package import package_smatch
from amrlit.model.contextual import Encoder
from amrlit.parser.parser import Parser
from amrlit.text.tokenizer import tokenize
from amrlit.transition.systems import System

Row = tuple[str, str, str]
"""The work, what was measured, and its ratio to a baseline."""

AMRLIT = [sys.executable, "-c", "from amrlit.cli.main import main; main()"]


class Benchmark:
    def __init__(self, models: list[Path], scratch: Path) -> None:
        self.models, self.scratch = models, scratch
        self.entries = read_source("little_prince:train")
        self.texts = [entry.text for entry in self.entries]
        self.shipped = amrlit.load()

    @cached_property
    def bart(self) -> float:
        return bart()

    @cached_property
    def limit(self) -> float:
        return matmul_limit()

    def yardsticks(self) -> Iterator[Row]:
        yield "BART, batch 32", f"{self.bart:,.0f} tokens/s", ""
        yield "The matmul limit", f"{self.limit:,.0f} tokens/s", ""

    def align(self) -> Iterator[Row]:
        examples = [Example.of(entry) for entry in self.entries]
        for name, system in (("hybrid", System()), ("jamr", System()), ("tamr", System("liu"))):
            started = time.perf_counter()
            alignments = make_aligner(name, system).align(examples)
            aligned = time.perf_counter() - started
            for example, links in zip(examples, alignments, strict=True):
                system.derive(
                    system.compress(example.graph, example.sentence, links), example.sentence
                )
            both = time.perf_counter() - started
            yield (
                f"`{name}` on 1,274 sentences; with the oracle",
                f"{aligned:.2f} s; {both:.2f} s",
                "",
            )

    def train(self) -> Iterator[Row]:
        for transition in ("guo_lu", "liu"):
            run = self.scratch / transition
            overrides = (
                f"dataset=little_prince transition={transition} trainer.max_epochs=2 test=false"
            )
            self.command(
                "train", *overrides.split(), "trainer.accelerator=cpu", f"hydra.run.dir={run}"
            )
            rate = json.loads((run / "metrics.json").read_bytes())["train_tokens_per_second"]
            share = f"{3 * rate / self.limit:.0%} of the limit"
            yield f"Training `model=paper transition={transition}`", f"{rate:,.0f} tokens/s", share

    def parse(self) -> Iterator[Row]:
        for name, parser in [
            ("the shipped model", self.shipped),
            *((f"`{m}`", amrlit.load(m)) for m in self.models),
        ]:
            # A hub encoder is slow enough to be timed on a part.
            slow = isinstance(parser.models[0].tables.vocabulary.vectors, Encoder)
            rate = speed(parser, self.texts[::4], 1) if slow else speed(parser, self.texts)
            ratios = f"{rate / self.bart:.0f} × BART; {rate / self.limit:.0%} of the limit"
            yield f"Parsing with {name}, text to PENMAN", f"{rate:,.0f} tokens/s", ratios

    def variants(self) -> Iterator[Row]:
        greedy, texts = self.shipped, self.texts[:500]
        base = speed(greedy, texts)
        for name, parser in (
            ("A beam of 4", amrlit.load(beam=4)),
            ("An ensemble of ten", Parser(greedy.models * 10)),
        ):
            yield name, "", f"{base / speed(parser, texts, 1):.1f} × the time of one greedy model"
        long = [" ".join(self.texts[n : n + 10]) for n in range(0, len(self.texts), 10)]
        ratio = speed(greedy, self.texts) / speed(greedy, long)
        yield "Sentences ten times as long", "", f"{ratio:.2f} × the cost a token"
        one = next(text for text in self.texts if len(text.split()) == 20)
        seconds = 20 / speed(greedy, [one], 20)
        yield (
            "One 20-token sentence, warm",
            f"{1000 * seconds:.0f} ms",
            f"{20 / seconds / bart(1):.0f} × BART at batch 1",
        )

    def commands(self) -> Iterator[Row]:
        torch_time = best_time(
            partial(subprocess.run, [sys.executable, "-c", "import torch"], check=True)
        )
        yield "`import torch`", f"{torch_time:.2f} s", ""
        one = self.write("one.txt", self.texts[1])
        pair = self.write("pair.amr", format_entry(self.entries[1].graph, {}))
        seconds = self.command("parse", one, repeats=3)
        yield (
            "The first graph, from a cold start",
            f"{seconds:.2f} s",
            f"{seconds - torch_time:+.2f} s",
        )
        for name, arguments in (
            ("`amrlit --help`", ["--help"]),
            ("`amrlit score`, one pair", ["score", pair, pair]),
        ):
            seconds = self.command(*arguments, repeats=3)
            yield name, f"{seconds:.2f} s", f"{seconds / torch_time:.2f} × `import torch`"
        many, tokens = self.write("many.txt", "\n".join(self.texts * 15)), 15 * count(self.texts)
        alone, two = (tokens / self.command("parse", many, "--workers", n) for n in "12")
        yield (
            f"`amrlit parse`, {tokens:,} tokens, start included",
            f"{alone:,.0f} tokens/s",
            f"{alone / self.bart:.0f} × BART",
        )
        yield "The same with two workers", f"{two:,.0f} tokens/s", f"{two / alone:.2f} × one"

    def score(self) -> Iterator[Row]:
        gold = read_source("bio:dev")
        parses = self.shipped.parse(
            [entry.text for entry in gold], [entry.id or "" for entry in gold]
        )
        predicted = self.write("bio.amr", "\n\n".join(map(str, parses)))
        package = best_time(
            lambda: package_smatch([p.amr for p in parses], [e.graph for e in gold]), 1
        )
        for name, flags in (("Exact Smatch", []), ("All nine scores", ["--fine-grained"])):
            seconds = self.command("score", predicted, "bio:dev", *flags)
            yield (
                f"{name} of 500 Bio parses, whole command",
                f"{seconds:.1f} s",
                f"{package / seconds:.1f} × the smatch package",
            )
        text = "\n\n".join(format_entry(entry.graph, {"snt": entry.text}) for entry in gold)
        ours = best_time(lambda: [format_entry(e.graph, e.metadata) for e in parse_corpus(text)])
        theirs = best_time(lambda: penman.dumps(penman.loads(text)))
        yield "Reading and writing them", f"{ours:.2f} s", f"{ours / theirs:.2f} × penman's time"

    def write(self, name: str, text: str) -> Path:
        (self.scratch / name).write_text(text + "\n", encoding="utf-8")
        return self.scratch / name

    def command(self, *arguments: Any, repeats: int = 1) -> float:
        line = [*AMRLIT, *map(str, arguments)]
        return best_time(partial(subprocess.run, line, check=True, capture_output=True), repeats)


def count(texts: list[str]) -> int:
    return sum(len(tokenize(text)) for text in texts)


def speed(parser: Parser, texts: list[str], repeats: int = 3) -> float:
    """Tokens a second, from text to PENMAN."""
    return count(texts) / best_time(lambda: [str(parse) for parse in parser.parse(texts)], repeats)


def main() -> None:
    sections = ["yardsticks", "align", "train", "parse", "variants", "commands", "score"]
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument(
        "--model", type=Path, action="append", default=[], help="also time this one"
    )
    options.add_argument("--only", default=",".join(sections), help="some of %(default)s")
    arguments = options.parse_args()
    if unknown := set(arguments.only.split(",")).difference(sections):
        options.error(f"no such section: {', '.join(unknown)}")
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)
    print("| Work | Measured | Ratio |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(arguments.model, Path(scratch))
        for name in arguments.only.split(","):
            section: Callable[[], Iterator[Row]] = getattr(benchmark, name)
            for row in section():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
