"""Small real training runs for the tests."""

from pathlib import Path

from hydra import compose, initialize_config_module
from omegaconf import OmegaConf

from amrlit.corpus.datasets import read_source
from amrlit.graph.writer import format_entry
from amrlit.training.main import repair

SMALL = (
    "model.sizes.hidden=32",
    "model.sizes.layers=1",
    "model.sizes.item=32",
    "model.sizes.state=48",
    "model.optimiser.learning_rate=0.01",
    "trainer.accelerator=cpu",
    "cache=null",
)


def configure(*overrides):
    """The config and the chosen groups that these overrides give."""
    with initialize_config_module("amrlit.conf", version_base="1.3"):
        config = compose("config", [*map(repair, overrides)], return_hydra_config=True)
    choices = {g: c for g, c in config.hydra.runtime.choices.items() if c and "/" not in g}
    settings = OmegaConf.masked_copy(config, [key for key in config if key != "hydra"])
    return OmegaConf.to_container(settings, resolve=True), choices


def train(folder, *overrides):
    """Train a small network into `folder`, and return the run's metrics."""
    from amrlit.training.run import run

    Path(folder).mkdir(parents=True, exist_ok=True)
    config, choices = configure(*SMALL, *overrides)
    return run(config, Path(folder), choices)


def tiny_dataset(folder, sizes=(32, 5, 5)):
    """Overrides that train on a few starter graphs, with no download."""
    overrides = ["dataset=files", "vectors=none", "pos.tagger=textblob"]
    for split, size in zip(("train", "dev", "test"), sizes, strict=True):
        entries = read_source(f"starter:{split}")[:size]
        path = Path(folder) / f"{split}.txt"
        path.write_text("".join(format_entry(e.graph, e.metadata) + "\n\n" for e in entries))
        overrides.append(f"dataset.{split}={path}")
    return overrides
