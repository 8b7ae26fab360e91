"""Everything that one training run learns."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from amrlit.compact.wiki import WikiTable, learn_wiki
from amrlit.graph.amr import Amr, is_inverse
from amrlit.model.encoder import Tokens
from amrlit.model.network import Network
from amrlit.model.sizes import Sizes
from amrlit.parser.vocabulary import Vocabulary
from amrlit.text.sentence import Sentence
from amrlit.transition.inventory import Derivation, Inventory
from amrlit.transition.systems import System


@dataclass(frozen=True)
class Tables:
    """All of a model but its weights. `roles` has the commonest role above each concept."""

    system: System
    inventory: Inventory
    vocabulary: Vocabulary
    wiki: WikiTable = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    trained_on: list[str] = field(default_factory=list)

    def extended(
        self, derivations: Sequence[Derivation], graphs: Sequence[Amr], name: str
    ) -> "Tables":
        """These tables, with what the training split of the dataset `name` adds."""
        return Tables(
            self.system,
            self.inventory.extended(derivations, self.system),
            self.vocabulary.extended([derivation.sentence for derivation in derivations]),
            self.wiki | learn_wiki(graphs),
            self.roles | likeliest_roles(graphs),
            [*self.trained_on, name],
        )

    def network(self, sizes: Sizes) -> Network:
        """A network of the right shape, with random weights."""
        machine = self.system.machine
        stacks = len(machine.stack_names)
        return Network(sizes, self.vocabulary.counts, self.inventory, stacks, machine.functions)


@dataclass(frozen=True)
class Model:
    tables: Tables
    network: Network

    def tokens(self, sentences: Sequence[Sentence], unseen: Collection[str] = ()) -> Tokens:
        """The network's input for tagged sentences."""
        return self.tables.vocabulary.encode(sentences, self.network.sizes, unseen)


def likeliest_roles(graphs: Iterable[Amr]) -> dict[str, str]:
    """For each concept and constant, the role under which it most often stands."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for graph in graphs:
        for _, role, target, _ in graph.edges:
            if role not in ("wiki", "name") and not is_inverse(role):
                counts[graph.nodes[target].label][role] += 1
    return {label: roles.most_common(1)[0][0] for label, roles in counts.items()}
