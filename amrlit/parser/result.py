"""The parse of one sentence."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import penman
from penman.models.amr import model as amr_model

from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment, Span, format_isi, isi_addresses
from amrlit.graph.amr import Amr, Node, invert, is_inverse
from amrlit.graph.writer import format_entry, format_graph, to_tree
from amrlit.text.raw import visible
from amrlit.text.sentence import Sentence
from amrlit.transition.actions import Action

_EMPTY = Amr((Node("amr-empty", "a"),), ())
_WRAP = re.compile(r"(?<![ \t])[ \t]*[\r\n]\s*")


class AlignedNode(NamedTuple):
    """A concept, or a constant with no variable, and where it comes from. Ends are excluded."""

    variable: str | None
    label: str
    tokens: Span | None
    characters: tuple[int, int] | None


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
    confidence: float = 0.0
    """From 0 to 1: the mean probability of the actions. It is 0 where none were taken."""
    error: str | None = None
    """Why the sentence was not parsed. Its graph is then `(a / amr-empty)`."""
    start: int = 0
    """The offset of the sentence in its document, which `offsets` and `nodes` include."""

    @classmethod
    def placeholder(cls, name: str, sentence: Sentence, error: str | None = None) -> Self:
        """What stands for a sentence that is empty or cannot be parsed."""
        return cls(name, sentence, _EMPTY, Alignment((None,)), error=error)

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def tokens(self) -> tuple[str, ...]:
        return self.sentence.words

    @property
    def offsets(self) -> tuple[tuple[int, int], ...]:
        """Each token's characters in the original text."""
        offsets, shift = self.sentence.offsets, self.start
        return tuple((start + shift, end + shift) for start, end in offsets) if shift else offsets

    @property
    def nodes(self) -> list[AlignedNode]:
        """The graph's nodes in written order, each with its tokens and characters."""
        offsets = self.offsets
        return [
            AlignedNode(
                variable, label, span, span and (offsets[span[0]][0], offsets[span[1] - 1][1])
            )
            for (label, variable), span in zip(self.amr.nodes, self.alignment.spans, strict=True)
        ]

    @property
    def status(self) -> Literal["ok", "empty", "error"]:
        return "error" if self.error else "ok" if self.tokens else "empty"

    @property
    def metadata(self) -> dict[str, str]:
        """The fields of the comment lines."""
        text = self.text if self.text.isprintable() else visible(_WRAP.sub(" ", self.text))
        name = visible(self.id).replace("::", ":_:")  # `::` would start another field
        fields = {
            "id": name,
            "snt": text.strip(),
            "tok": " ".join(self.tokens),
            "alignments": format_isi(self.amr, self.alignment),
        }
        if "::id" in text:  # penman would take the id from the sentence, if that came later
            fields["id"] = fields.pop("id")
        if self.guessed:
            addresses = isi_addresses(self.amr)[1]
            fields["guessed"] = " ".join(f"{addresses[edge]}.r" for edge in sorted(self.guessed))
        if self.error:
            fields["error"] = self.error
        return fields

    @cached_property
    def graph(self) -> penman.Graph:
        tree = to_tree(self.amr)
        tree.metadata = self.metadata
        return penman.interpret(tree, amr_model)

    def __str__(self) -> str:
        return format_entry(self.amr, self.metadata)

    def __repr__(self) -> str:
        return f"<Parse {self.id}: {format_graph(self.amr, one_line=True)}>"

    def _repr_svg_(self) -> str | None:
        """A notebook's picture. Without the `draw` extra, or for a huge graph, it shows text."""
        from amrlit.view.drawing import draw_svg

        try:
            return draw_svg(self.amr, self.tokens, self.alignment)
        except AmrlitError:
            return None

    def to_json(self) -> dict[str, Any]:
        """What `amrlit parse --format jsonl` writes. Spans and triples are tuples."""
        names = [variable or label for label, variable in self.amr.nodes]
        triples = [(name, ":instance", label) for label, name in self.amr.nodes if name]
        edges = []
        for number, (source, role, target, _) in enumerate(self.amr.edges):
            guessed = number in self.guessed
            edges.append(
                {"source": source, "role": f":{role}", "target": target, "guessed": guessed}
            )
            if is_inverse(role) and self.amr.nodes[target].variable:
                source, role, target = target, invert(role), source
            triples.append((names[source], f":{role}", names[target]))
        return {
            "id": self.id,
            "text": self.text,
            "start": self.start,
            "status": self.status,
            "error": self.error,
            "confidence": round(self.confidence, 4),
            "penman": format_graph(self.amr, one_line=True),
            "tokens": self.tokens,
            "offsets": self.offsets,
            "nodes": [node._asdict() for node in self.nodes],
            "edges": edges,
            "triples": triples,
        }
