"""What an oracle makes of aligned graphs: the columns of Guo & Lu's Table 3, and what is lost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from amrlit.compact.partial import Constraints
from amrlit.compact.restore import restore
from amrlit.graph.alignment import Alignment
from amrlit.graph.amr import Amr
from amrlit.graph.reader import Entry
from amrlit.metrics.smatch import ZERO, Score, smatch
from amrlit.metrics.triples import INSTANCE, TOP, to_triples, without_wiki
from amrlit.text.sentence import Sentence
from amrlit.transition.systems import System

Summary = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    """One entry, the graph that the oracle's actions rebuild, and its Smatch without wiki.

    `concepts` counts the nodes, constants included and wiki links left out. `pruned` arcs are
    those that the constraints removed; `crossing` ones are those that the actions then missed.
    """

    entry: Entry
    rebuilt: Amr
    score: Score
    concepts: int
    unaligned: tuple[str, ...]
    pruned: int
    crossing: int
    meets_constraints: bool
    actions: int
    uncompressed_actions: int


def run_oracle(system: System, entry: Entry, sentence: Sentence, alignment: Alignment) -> Outcome:
    """Derive the actions for an aligned entry, and rebuild its graph from them alone."""
    graph = entry.graph
    compact = system.compress(graph, sentence, alignment)
    machine = system.derive(compact, sentence)
    missed_root = compact.root is not None and machine.graph.root is None
    crossing = len(compact.arcs) - len(machine.graph.arcs) + missed_root
    rebuilt = restore(machine.graph).graph  # after the count, as it adds arcs between fragments
    plain = system.derive(system.compress(graph, sentence, alignment, entities=False), sentence)
    constrained = compact
    if system.constraints != Constraints():
        constrained = System(system.name).compress(graph, sentence, alignment)
    nodes = [node for node in range(len(graph.nodes)) if graph.role(node) != "wiki"]
    return Outcome(
        entry=entry,
        rebuilt=rebuilt,
        score=smatch(rebuilt, without_wiki(graph)),
        concepts=len(nodes),
        unaligned=tuple(graph.nodes[node].label for node in nodes if not alignment.spans[node]),
        pruned=compact.pruned,
        crossing=crossing,
        meets_constraints=not constrained.pruned,
        actions=len(machine.actions()),
        uncompressed_actions=len(plain.actions()),
    )


def summarise(outcomes: Sequence[Outcome], worst: int = 5) -> Summary:
    """A corpus's figures as JSON values, with shares from 0 to 1, and its `worst` sentences."""
    score = sum((outcome.score for outcome in outcomes), ZERO)
    graphs = max(len(outcomes), 1)
    concepts = max(sum(outcome.concepts for outcome in outcomes), 1)
    actions = sum(outcome.actions for outcome in outcomes)
    uncompressed = sum(outcome.uncompressed_actions for outcome in outcomes)
    imperfect = [outcome for outcome in outcomes if outcome.score.f1 < 1]
    imperfect.sort(key=lambda outcome: outcome.score.f1)
    return {
        "graphs": len(outcomes),
        "precision": score.precision,
        "recall": score.recall,
        "f1": score.f1,
        "unproven": score.unproven,
        "crossing": sum(outcome.crossing > 0 for outcome in outcomes) / graphs,
        "unaligned": sum(len(outcome.unaligned) for outcome in outcomes) / concepts,
        "meets_constraints": sum(outcome.meets_constraints for outcome in outcomes) / graphs,
        "actions_per_sentence": actions / graphs,
        "actions_saved_per_sentence": (uncompressed - actions) / graphs,
        "actions_saved": (uncompressed - actions) / max(uncompressed, 1),
        "worst": [_explain(outcome) for outcome in imperfect[:worst]],
    }


def _explain(outcome: Outcome) -> Summary:
    gold, rebuilt = _spelled(without_wiki(outcome.entry.graph)), _spelled(outcome.rebuilt)
    return {
        "id": outcome.entry.id or outcome.entry.place,
        "sentence": outcome.entry.text,
        "f1": outcome.score.f1,
        "unaligned": list(outcome.unaligned),
        "pruned_arcs": outcome.pruned,
        "crossing_arcs": outcome.crossing,
        "lost": sorted((gold - rebuilt).elements()),
        "added": sorted((rebuilt - gold).elements()),
    }


def _spelled(graph: Amr) -> Counter[str]:
    """A graph's triples, with each variable's concept in its place."""
    _, attributes, relations = to_triples(graph)
    concept = {node: value for node, role, value in attributes if role == INSTANCE}
    spelled = Counter([*concept.values(), f"top {concept[0]}"])
    spelled.update(
        f"{concept[node]} :{role} {value}"
        for node, role, value in attributes
        if role not in (INSTANCE, TOP)
    )
    spelled.update(f"{concept[a]} :{role} {concept[b]}" for a, role, b in relations)
    return spelled


def format_summary(summary: Summary) -> str:
    """A summary as a table, above its worst sentences."""
    percent = {key: 100 * value for key, value in summary.items() if isinstance(value, float)}
    doubt = f", {summary['unproven']} unproven" if summary["unproven"] else ""
    rows = [
        (
            "Oracle Smatch F1",
            percent["f1"],
            f"  (precision {percent['precision']:.2f}, recall {percent['recall']:.2f}; "
            f"{summary['graphs']:,} graph(s){doubt}; without wiki)",
        ),
        ("Graphs with arcs lost to crossing", percent["crossing"], "%"),
        ("Concepts unaligned", percent["unaligned"], "%"),
        ("Graphs that meet the constraints", percent["meets_constraints"], "%"),
        ("Actions a sentence", summary["actions_per_sentence"], ""),
        (
            "Actions that compression saves",
            summary["actions_saved_per_sentence"],
            f"  ({percent['actions_saved']:.2f}%)",
        ),
    ]
    lines = [f"{title:34}{value:7.2f}{note}" for title, value, note in rows]
    for sentence in summary["worst"]:
        lines += ["", f"{sentence['id']}  F1 {100 * sentence['f1']:.2f}  {sentence['sentence']}"]
        details = {
            "unaligned": ", ".join(sentence["unaligned"]),
            "arcs pruned by the constraints": sentence["pruned_arcs"],
            "arcs lost to crossing": sentence["crossing_arcs"],
            "lost": ", ".join(sentence["lost"]),
            "added": ", ".join(sentence["added"]),
        }
        lines += [f"    {title}: {detail}" for title, detail in details.items() if detail]
    return "\n".join(lines)
