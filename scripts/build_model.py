"""Rebuilds the shipped model, and prints the scores of its model card.

    python scripts/build_model.py --wordnet /usr/share/wordnet

1. The training splits of the free corpora and the starter corpus are evened out and pooled.
2. A teacher, `model=accurate`, learns from them, and parses WordNet's example sentences.
3. `model=fast` learns from both, and then from the pooled corpora alone.

A finished step is not done again, so the script can be stopped and restarted.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import torch

import amrlit
from amrlit.corpus.datasets import read_source
from amrlit.graph.amr import Amr
from amrlit.graph.writer import format_entry
from amrlit.metrics.smatch import corpus_smatch, smatch
from amrlit.metrics.triples import without_wiki
from amrlit.text.tokenizer import tokenize

CORPORA = ("little_prince", "bio", "wiser", "qald9", "starter")
MARKUP = re.compile(r"</?(?:i|p|sup|sub|bold|xref|label|graphic|fig|caption)\b[^<>]*>")
DEV_GRAPHS = 80  # of each corpus, for choosing the epoch
EXAMPLES = 10_000
SHORTEST_EXAMPLE = 8


def write(path: Path, pairs: Iterable[tuple[str, Amr]]) -> Path:
    draft = path.with_suffix(".partial")
    entries = (format_entry(graph, {"snt": text}) + "\n\n" for text, graph in pairs)
    draft.write_text("".join(entries), encoding="utf-8")
    return draft.replace(path)


def pool(split: str, folder: Path) -> Path:
    """No graph keeps `:wiki`, and every second sentence loses its markup, so both forms are known.

    The tokenizer evens out the rest: it splits raw text as the tokenized corpora are split.
    """
    pairs = []
    for name in CORPORA:
        entries = read_source(f"{name}:{split}")
        for n, entry in enumerate(
            entries[:: max(1, len(entries) // DEV_GRAPHS)] if split == "dev" else entries
        ):
            pairs.append(
                (MARKUP.sub("", entry.text) if n % 2 else entry.text, without_wiki(entry.graph))
            )
    return write(folder / f"{split}.amr", pairs)


def wordnet_examples(wordnet: Path) -> list[str]:
    """Example sentences of WordNet's glosses, none of which is a dev or test sentence."""

    def key(text: str) -> str:
        return re.sub(r"\W", "", text.lower())

    held_out = {
        key(e.text)
        for name in CORPORA
        for split in ("dev", "test")
        for e in read_source(f"{name}:{split}")
    }
    glosses = "".join(
        (wordnet / f"data.{part}").read_text() for part in ("verb", "adv", "adj", "noun")
    )
    found = {text.strip() for text in re.findall(r'[;|] "([^"\n]+)"', glosses)}
    texts = sorted(
        t for t in found if len(tokenize(t)) >= SHORTEST_EXAMPLE and key(t) not in held_out
    )
    texts = random.Random(1).sample(texts, min(EXAMPLES, len(texts)))
    return [text[0].upper() + text[1:] + "." * text[-1].isalnum() for text in texts]


def train(folder: Path, files: list[Path], *overrides: str) -> Path:
    data = folder.parent
    named = ",".join(f'"{file}"' for file in files)
    unused = shutil.copy(data / "dev.amr", data / "unused.amr")  # `files` wants a test split
    settings = [
        "dataset=files",
        f"dataset.train=[{named}]",
        f'dataset.dev="{data / "dev.amr"}"',
        f'dataset.test="{unused}"',
    ]
    command = [sys.executable, "-c", "from amrlit.training.main import main; main()"]
    subprocess.run(
        [*command, *settings, "test=false", f'hydra.run.dir="{folder}"', *overrides], check=True
    )
    return folder / "model"


def build(folder: Path, wordnet: Path) -> Path:
    gold, silver = pool("train", folder), folder / "silver.amr"
    pool("dev", folder)
    if not silver.exists():
        teacher = train(folder / "teacher", [gold], "model=accurate", "trainer.max_epochs=7")
        parses = amrlit.load(teacher).stream(wordnet_examples(wordnet))
        write(silver, ((parse.text, parse.amr) for parse in parses))
    both = [
        "model=fast",
        "dataset.name=free+starter+wordnet",
        "model.batch_size=32",
        "trainer.max_epochs=5",
    ]
    student = train(folder / "student", [gold, silver], *both)
    last = [
        "model=fast",
        "dataset.name=free+starter",
        "model.optimiser.learning_rate=0.0007",
        "trainer.max_epochs=12",
    ]
    return train(folder / "final", [gold], *last, f'adapt="{student}"')


def report(model: Path, split: str) -> None:
    """Smatch on each corpus, and how well the confidence tracks it."""
    from scipy.stats import spearmanr

    parser = amrlit.load(model)
    print(f"| {split} | Smatch | Without `:wiki` | Spearman of confidence |\n|---|---|---|---|")
    for name, strip in [*((name, False) for name in CORPORA), ("bio", True)]:
        entries = read_source(f"{name}:{split}")
        parses = parser.parse([MARKUP.sub("", e.text) if strip else e.text for e in entries])
        graphs, gold = [parse.amr for parse in parses], [entry.graph for entry in entries]
        bare = [*map(without_wiki, gold)]
        scores = [100 * corpus_smatch(graphs, against).f1 for against in (gold, bare)]
        each = [smatch(*pair).f1 for pair in zip(graphs, bare, strict=True)]
        title = f"{name}, markup stripped" if strip else name
        tracks = spearmanr([parse.confidence for parse in parses], each).statistic
        print(
            f"| {title} | {scores[0]:.1f} | {scores[1]:.1f} | {tracks:.2f} |",
            flush=True,
        )


def main() -> None:
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    options.add_argument("--wordnet", type=Path, help="WordNet 3.0's folder, with data.verb in it")
    options.add_argument(
        "--folder", type=Path, default=Path("outputs/shipped"), help="for the runs"
    )
    options.add_argument("--score", choices=["dev", "test"], help="only score the shipped model")
    arguments = options.parse_args()
    torch.set_num_threads(1)
    if not arguments.score:
        if not (arguments.wordnet and (arguments.wordnet / "data.verb").is_file()):
            options.error("name WordNet's folder with --wordnet (Debian: apt install wordnet-base)")
        arguments.folder.mkdir(parents=True, exist_ok=True)
        model = build(arguments.folder.resolve(), arguments.wordnet)
        shutil.rmtree(amrlit.SHIPPED, ignore_errors=True)
        shutil.copytree(model, amrlit.SHIPPED)
    report(amrlit.SHIPPED, arguments.score or "dev")


if __name__ == "__main__":
    main()
