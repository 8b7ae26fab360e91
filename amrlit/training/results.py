"""What a finished run leaves: predictions, gold graphs and metrics.json."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from amrlit.graph.reader import Entry
from amrlit.graph.writer import format_entry
from amrlit.metrics.fine_grained import fine_grained
from amrlit.metrics.package import package_smatch
from amrlit.metrics.smatch import smatch
from amrlit.parser.parser import Parser
from amrlit.parser.result import Parse

METRICS = "metrics.json"


def evaluate(
    parser: Parser, entries: Sequence[Entry], split: str, folder: Path
) -> tuple[list[Parse], dict[str, Any]]:
    """Parse a split as a user would, write SPLIT.amr and SPLIT.gold.amr, and score them."""
    ids = [entry.id or str(number) for number, entry in enumerate(entries, 1)]
    parses = parser.parse([entry.text for entry in entries], ids)
    golds = (
        format_entry(e.graph, {"id": i, "snt": e.text}) for i, e in zip(ids, entries, strict=True)
    )
    for name, graphs in ((f"{split}.amr", parses), (f"{split}.gold.amr", golds)):
        (folder / name).write_text("".join(f"{graph}\n\n" for graph in graphs), encoding="utf-8")
    predicted, gold = [parse.amr for parse in parses], [entry.graph for entry in entries]
    rows = fine_grained(predicted, gold)
    score = rows["smatch"]
    metrics = {
        "smatch": score.f1,
        "precision": score.precision,
        "recall": score.recall,
        "unproven": score.unproven,
        "smatch_package": package_smatch(predicted, gold).f1,
        "fine_grained": {
            name: row.f1 if row.predicted or row.gold else None for name, row in rows.items()
        },
    }
    return parses, {f"{split}_{name}": value for name, value in metrics.items()}


def write_json(path: Path, value: Any) -> None:
    """The file is whole or absent, so its presence can mark a finished step."""
    draft = path.with_suffix(".partial")
    draft.write_text(json.dumps(value, indent=2) + "\n")
    draft.replace(path)


def show_sample(parses: Sequence[Parse], entries: Sequence[Entry]) -> None:
    """Print the parse of the first sentence of an ordinary length, with its own score."""
    n = next((n for n, parse in enumerate(parses) if 6 <= len(parse.tokens) <= 15), 0)
    text = (
        f"{parses[n]}\nSmatch of this parse: {100 * smatch(parses[n].amr, entries[n].graph).f1:.1f}"
    )
    encoding = sys.stdout.encoding or "utf-8"
    print(f"\n{text}\n".encode(encoding, "replace").decode(encoding))


def show_scores(metrics: dict[str, Any], folder: Path) -> None:
    for split in ("dev", "test"):
        if f"{split}_smatch" in metrics:
            f1, precision, recall, package = (
                100 * metrics[f"{split}_{name}"]
                for name in ("smatch", "precision", "recall", "smatch_package")
            )
            if before := metrics.get(f"{split}_smatch_before"):
                print(f"{split.capitalize()} Smatch before adapting: {100 * before:.1f}")
            unproven = metrics[f"{split}_unproven"]
            print(
                f"{split.capitalize()} Smatch {f1:.1f} (precision {precision:.1f}, "
                f"recall {recall:.1f}; the smatch package gives {package:.1f})"
                + (f"; {unproven} pairs are not proven optimal" if unproven else "")
            )
    print(f"Model: {folder / 'model'}")
