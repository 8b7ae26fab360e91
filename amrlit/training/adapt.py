"""Carries a trained network over to tables that have gained words, concepts and roles."""

import torch

from amrlit.model.labels import ActionEmbedding
from amrlit.model.network import Network
from amrlit.parser.model import Model, Tables


@torch.no_grad()
def grown_network(start: Model, tables: Tables) -> Network:
    """A network for `tables` with the weights of `start`. A new action begins as its class."""
    network = tables.network(start.network.sizes)
    weights, old = network.state_dict(), start.network.state_dict()
    by_action = {
        f"{name}.of_action.weight"
        for name, module in network.named_modules()
        if isinstance(module, ActionEmbedding)
    }
    known = start.tables.inventory
    rows = [tables.inventory.numbers[action] for action in known.actions[: known.embedded]]
    for name, weight in weights.items():
        if name in by_action:
            weight.zero_()[rows] = old[name][: known.embedded]
        else:  # new words, tags and characters are listed after the old ones
            weight[: len(old[name])] = old[name]
    return network
