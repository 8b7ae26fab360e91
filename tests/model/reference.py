"""The network step by step, straight from the papers' equations. It never sees a tape."""

import torch

from amrlit.model.readers import ATTENDED
from amrlit.transition.actions import FORCED, Kind
from amrlit.transition.machine import Function


class StepByStep:
    def __init__(self, model, sentence):
        self.net, self.inventory = model.network, model.tables.inventory
        self.machine = model.tables.system.start(sentence)
        self.tokens = self.net.encoder(model.tokens([sentence]))
        self.known = {}

    def embed(self, table, action):
        number = self.inventory.numbers[action]
        return table.of_class.weight[action.kind] + table.of_action.weight[number]

    def item(self, item):
        """Equations 3 to 5: tanh(U [first; second; label] + b)."""
        sizes, composition = self.net.sizes, self.net.composition
        if item is None:
            return self.tokens.new_zeros(sizes.item)
        if item.recipe is None:
            return self.tokens[item.span.start]
        if item not in self.known:
            function, first, second, action = item.recipe
            second = None if function == Function.LABEL else second
            label = self.tokens.new_zeros(sizes.label)
            if action:
                label = self.embed(composition.labels, action)
            rows = slice(function * sizes.item, (function + 1) * sizes.item)
            weights = torch.cat([composition.of_items.weight, composition.of_label.weight], 1)[rows]
            inputs = torch.cat([self.item(first), self.item(second), label])
            self.known[item] = torch.tanh(weights @ inputs + composition.of_label.bias[rows])
        return self.known[item]

    def layers(self, stack, cell):
        """(h, c) of each layer, after the LSTM has read the stack from its bottom."""
        lstm = self.net.reader.lstms[stack]
        if cell is None:
            return [(self.tokens.new_zeros(lstm.hidden),) * 2] * len(lstm.biases)
        if cell not in self.known:
            is_history = stack == len(self.net.reader.lstms) - 1
            x = (
                self.embed(self.net.reader.history, cell.item)
                if is_history
                else self.item(cell.item)
            )
            self.known[cell] = []
            for layer, (h, c) in enumerate(self.layers(stack, cell.below)):
                z = x @ lstm.inputs[layer] + h @ lstm.recurrent[layer] + lstm.biases[layer]
                o, i, f, g = z.chunk(4)
                c = f.sigmoid() * c + i.sigmoid() * (g / 2).tanh()
                x = o.sigmoid() * c.tanh()
                self.known[cell].append((x, c))
        return self.known[cell]

    def state(self):
        """Equation 1, with attention over the buffer."""
        cells = self.machine.stacks()
        read = [self.layers(stack, cell)[-1][0] for stack, cell in enumerate(cells)]
        if self.net.reader.attention:
            entries, cell = [], cells[1]
            while cell and len(entries) < ATTENDED:
                entries.append(self.layers(1, cell)[-1][0])
                cell = cell.below
            scores = torch.cat(
                [self.net.reader.attention(torch.cat([read[0], e])) for e in entries]
            )
            read.append(scores.relu().softmax(0) @ torch.stack(entries))
        return self.net.state(torch.cat(read)).relu()

    def log_probabilities(self):
        """Equation 2, over the valid actions. Liu et al.'s CONFIRM has a softmax of its own."""
        y = torch.cat([self.state(), self.tokens.new_ones(1)])
        valid = [self.inventory.actions[n] for n in self.inventory.valid(self.machine)]
        scores = {action: self.embed(self.net.scorer.actions, action) @ y for action in valid}
        concepts = [action for action in valid if action.kind == Kind.PRED]
        if not (self.net.sizes.concept_classifier and concepts):
            return _log_softmax(scores)
        among = _log_softmax({action: scores.pop(action) for action in concepts})
        kinds = _log_softmax(
            {**scores, "CONFIRM": self.net.scorer.actions.of_class.weight[Kind.PRED] @ y}
        )
        confirm = kinds.pop("CONFIRM")
        return kinds | {action: confirm + value for action, value in among.items()}

    def follow(self, actions):
        """The log probability of each action that was not forced."""
        chosen = []
        for action in actions:
            if self.machine.gates not in FORCED:
                chosen.append(self.log_probabilities()[action])
            self.machine.apply(action)
        return torch.stack(chosen)


def _log_softmax(scores):
    return dict(zip(scores, torch.stack(list(scores.values())).log_softmax(0), strict=True))
