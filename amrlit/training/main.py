"""The Hydra entry point behind `python train.py` and `amrlit train`."""

import json
import logging
import os
import re
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from amrlit.errors import AmrlitError
from amrlit.training.cache import digest
from amrlit.training.plugins import config_folders

log = logging.getLogger(__name__)

_LONGEST_NAME = 120


def main(arguments: Sequence[str] | None = None) -> None:
    """Train with these overrides, or with the command line's."""
    overrides = [
        repair(argument) for argument in (sys.argv[1:] if arguments is None else arguments)
    ]
    # The same command gets the same sweep folder, so that running it again finishes it.
    sweep = digest(
        sorted(o for o in overrides if o[:1] != "-" and "hydra" not in o.partition("=")[0])
    )
    OmegaConf.register_new_resolver("sweep_id", lambda: sweep[:8], replace=True)
    OmegaConf.register_new_resolver("job_name", job_name, replace=True)
    os.environ["HYDRA_FULL_ERROR"] = "1"  # errors come here, where a user's mistake is told apart
    logging.getLogger("amrlit").setLevel(logging.INFO)
    if (folders := config_folders()) and not any("hydra.searchpath=" in o for o in overrides):
        overrides.append(
            f"hydra.searchpath={json.dumps([f'file://{f}' for f in folders], ensure_ascii=False)}"
        )
    # Hydra wants the overrides side by side, with no flag such as -m between them.
    sys.argv[1:] = sorted(overrides, key=lambda o: o[:1] == "-" or not ("=" in o or o[:1] == "~"))
    try:
        hydra.main("pkg://amrlit.conf", "config", version_base="1.3")(job)()
    except (AmrlitError, HydraException, OmegaConfBaseException) as error:
        cause = str(error).partition("\n\nConfig search path")[0].strip()
        sys.exit(f"error: {cause}")


def job(config: DictConfig) -> None:
    """One job of a run or a sweep."""
    import torch

    from amrlit.training.devices import claim_gpu
    from amrlit.training.run import run

    hydra_config = HydraConfig.get()
    folder = Path(hydra_config.runtime.output_dir)
    settings: Any = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
    choices = {g: c for g, c in hydra_config.runtime.choices.items() if c and "/" not in g}
    in_sweep = hydra_config.mode == RunMode.MULTIRUN
    trainer = settings["trainer"]
    with ExitStack() as held:
        shares_gpus = in_sweep and trainer["accelerator"] != "cpu" and torch.cuda.device_count() > 1
        if shares_gpus and trainer["devices"] == 1:
            gpu = claim_gpu(Path(hydra_config.sweep.dir), torch.cuda.device_count())
            trainer["devices"] = [held.enter_context(gpu)]
        try:
            run(settings, folder, choices)
        except AmrlitError as error:
            if in_sweep:  # Hydra goes on with the other jobs, and raises only the first failure
                log.error("%s failed: %s", folder.name, error)
            raise


def repair(argument: str) -> str:
    """An override as people type it, in the form that Hydra needs.

    >>> repair("dataset=2014,2014N,bio"), repair("trainer.max_time=00:01:00:00")
    ("dataset='2014',2014N,bio", '++trainer.max_time=00:01:00:00')
    """
    key, _, values = argument.partition("=")
    if key == "dataset":
        return "dataset=" + ",".join(f"'{v}'" if v.isdigit() else v for v in values.split(","))
    return f"++{argument}" if key.startswith("trainer.") else argument


def job_name(overrides: Sequence[str]) -> str:
    """A job's folder in its sweep.

    >>> job_name(["dataset='2017'", "++trainer.devices=2"])
    'dataset=2017,trainer.devices=2'
    """
    name = ",".join(override.lstrip("+").replace("'", "") for override in overrides) or "default"
    safe = re.sub(r"[^\w.,=-]+", "_", name, flags=re.ASCII)[-_LONGEST_NAME:]
    return name if safe == name else f"{safe}-{digest(name)[:8]}"
