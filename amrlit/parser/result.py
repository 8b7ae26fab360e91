"""The parse of one sentence."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import penman
from penman.models.amr import model as amr_model

from amrlit.graph.alignment import Alignment, format_isi, isi_addresses
from amrlit.graph.amr import Amr
from amrlit.graph.writer import format_entry, format_graph, to_tree
from amrlit.text.sentence import Sentence
from amrlit.transition.actions import Action


@dataclass(frozen=True)
class Parse:
    """A graph, aligned to its sentence. `str` gives it in PENMAN notation, under its comments."""

    id: str
    sentence: Sentence
    amr: Amr
    alignment: Alignment
    guessed: frozenset[int] = frozenset()
    """The edges of `amr` that join fragments which the parser had left apart."""
    actions: tuple[Action, ...] = ()
    error: str | None = None
    """Why the sentence was not parsed. Its graph is then `(a / amr-empty)`."""

    @property
    def tokens(self) -> tuple[str, ...]:
        return self.sentence.words

    @property
    def metadata(self) -> dict[str, str]:
        fields = {
            "id": self.id,
            "snt": self.sentence.text,
            "tok": " ".join(self.tokens),
            "alignments": format_isi(self.amr, self.alignment),
        }
        if self.guessed:
            addresses = isi_addresses(self.amr)[1]
            fields["guessed"] = " ".join(f"{addresses[edge]}.r" for edge in sorted(self.guessed))
        return fields | ({"error": self.error} if self.error else {})

    @cached_property
    def graph(self) -> penman.Graph:
        tree = to_tree(self.amr)
        tree.metadata = {key: " ".join(value.splitlines()) for key, value in self.metadata.items()}
        return penman.interpret(tree, amr_model)

    def __str__(self) -> str:
        return format_entry(self.amr, self.metadata)

    def to_json(self) -> dict[str, Any]:
        """What `amrlit parse --format jsonl` writes."""
        offsets = self.sentence.offsets
        nodes = [
            {
                "variable": variable,
                "label": label,
                "tokens": span and list(span),
                "characters": span and [offsets[span.start][0], offsets[span.end - 1][1]],
            }
            for (label, variable), span in zip(self.amr.nodes, self.alignment.spans, strict=True)
        ]
        edges = [
            {"source": source, "role": f":{role}", "target": target, "guessed": n in self.guessed}
            for n, (source, role, target, _) in enumerate(self.amr.edges)
        ]
        return {
            "id": self.id,
            "text": self.sentence.text,
            "tokens": list(self.tokens),
            "penman": format_graph(self.amr, one_line=True),
            "nodes": nodes,
            "edges": edges,
            "error": self.error,
        }
