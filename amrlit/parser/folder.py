"""A model as a folder of JSON and safetensors files. Loading one runs no code that it names."""

import hashlib
import json
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save

from amrlit.compact.partial import Constraints
from amrlit.errors import AmrlitError
from amrlit.model.contextual import Encoder
from amrlit.model.sizes import Sizes
from amrlit.parser.model import Model, Tables
from amrlit.parser.vocabulary import Vocabulary
from amrlit.text.tagger import TAGGERS
from amrlit.text.vectors import Pretrained, Vectors
from amrlit.transition.copying import CopyingInventory
from amrlit.transition.inventory import Inventory
from amrlit.transition.systems import System

FORMAT = 1

_CONFIG, _WEIGHTS, _VOCABULARY = "config.json", "weights.safetensors", "vocabulary.json"
_PRETRAINED: dict[str, type[Pretrained]] = {"table": Vectors, "encoder": Encoder}
_INVENTORIES: dict[str, type[Inventory]] = {"table": Inventory, "copying": CopyingInventory}
_HOW_TO_GET = "Train one with `amrlit train`, which leaves it in the run's folder as model/."


def save_model(model: Model, folder: Path) -> None:
    """Write a model. An earlier one in `folder` stays whole until the new one is complete."""
    fresh, previous = folder.with_name(f"{folder.name}.partial"), _previous(folder)
    shutil.rmtree(fresh, ignore_errors=True)
    fresh.mkdir(parents=True)
    tables, vocabulary = model.tables, model.tables.vocabulary
    (fresh / _WEIGHTS).write_bytes(save(model.network.state_dict()))
    lists = {name: getattr(vocabulary, name) for name in ("words", "tags", "characters")}
    learned = {
        **lists,
        "inventory": tables.inventory.to_json(),
        "wiki": tables.wiki,
        "roles": tables.roles,
    }
    (fresh / _VOCABULARY).write_text(json.dumps(learned))
    for part in (vocabulary.tagger, vocabulary.vectors):
        if part:
            part.save(fresh)
    config = {
        "format": FORMAT,
        "transition": tables.system.name,
        "constraints": asdict(tables.system.constraints),
        "sizes": asdict(model.network.sizes),
        "tagger": vocabulary.tagger and vocabulary.tagger.name,
        "vectors": vocabulary.vectors and vocabulary.vectors.name,
        "inventory": tables.inventory.name,
        "trained_on": tables.trained_on,
        "sha256": {path.name: _digest(path) for path in sorted(fresh.iterdir())},
    }
    (fresh / _CONFIG).write_text(json.dumps(config, indent=2) + "\n")
    if folder.exists():
        shutil.rmtree(previous, ignore_errors=True)
        folder.rename(previous)
    fresh.rename(folder)
    shutil.rmtree(previous, ignore_errors=True)


def load_model(folder: Path, device: str = "cpu") -> Model:
    """Read a model folder, or the folder of the run that made it."""
    places = (folder, _previous(folder), folder / "model")
    found = next((place for place in places if (place / _CONFIG).is_file()), None)
    if found is None:
        cause = f"it has no {_CONFIG}" if folder.is_dir() else "there is no such folder"
        raise AmrlitError(f"{folder} is not a model: {cause}. {_HOW_TO_GET}")
    try:
        model = _read(found, json.loads((found / _CONFIG).read_bytes()))
    except AmrlitError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, RuntimeError, OSError) as error:
        raise AmrlitError(
            f"{found / _CONFIG} is damaged or is not amrlit's ({type(error).__name__}: "
            f"{str(error)[:200]}). Copy the model again."
        ) from None
    try:
        model.network.to(device).eval()
        if isinstance(vectors := model.tables.vocabulary.vectors, Encoder):
            vectors.network.to(device)
    except (RuntimeError, AssertionError) as error:
        raise AmrlitError(f"the device {device!r} cannot be used: {error}") from None
    return model


def _read(folder: Path, config: dict[str, Any]) -> Model:
    if config["format"] > FORMAT:
        raise AmrlitError(
            f"{folder} has model format {config['format']}, and this amrlit reads up to {FORMAT}. "
            "Upgrade amrlit."
        )
    for name, digest in config["sha256"].items():
        path = folder / Path(name).name
        if not path.is_file() or _digest(path) != digest:
            raise AmrlitError(f"{path} is missing, cut short or changed. Copy the model again.")
    learned = json.loads((folder / _VOCABULARY).read_bytes())
    vocabulary = Vocabulary(
        learned["words"],
        learned["tags"],
        learned["characters"],
        TAGGERS[config["tagger"]].load(folder) if config["tagger"] else None,
        _PRETRAINED[config["vectors"]].load(folder) if config["vectors"] else None,
    )
    system = System(config["transition"], Constraints(**config["constraints"]))
    inventory = _INVENTORIES[config["inventory"]].from_json(learned["inventory"])
    tables = Tables(
        system, inventory, vocabulary, learned["wiki"], learned["roles"], config["trained_on"]
    )
    with torch.random.fork_rng(devices=[]):  # loading leaves the caller's random numbers alone
        network = tables.network(Sizes(**config["sizes"]))
    network.load_state_dict(load_file(folder / _WEIGHTS))
    return Model(tables, network)


def _previous(folder: Path) -> Path:
    """Where the earlier model lies for the instant in which the new one moves in."""
    return folder.parent / f"{folder.name}.previous"


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
