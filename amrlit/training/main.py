"""The Hydra entry point behind `python train.py` and `amrlit train`."""

import json
import logging
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.experimental.callback import Callback
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf, read_write
from omegaconf.errors import OmegaConfBaseException

from amrlit.errors import AmrlitError
from amrlit.training.cache import digest
from amrlit.training.devices import is_first_process, own_devices, started_processes
from amrlit.training.plugins import config_folders

log = logging.getLogger(__name__)

_LONGEST_NAME = 120
_FAILURE = "train.error"
_REQUEUES = 20
_INTERRUPTED = 130  # the status that a shell gives for Ctrl-C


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
    OmegaConf.register_new_resolver(
        "in_first_process", lambda value: value if is_first_process() else None, replace=True
    )
    overrides.insert(0, "hydra.output_subdir=${in_first_process:.hydra}")
    if started_processes() > 1:  # each would name the folder after its own clock
        launch = os.environ.get("SLURM_JOB_ID") or os.environ["TORCHELASTIC_RUN_ID"]
        overrides.insert(0, f"hydra.run.dir=outputs/run-{digest(launch, sweep)[:8]}")
    os.environ["HYDRA_FULL_ERROR"] = "1"  # errors come here, where a user's mistake is told apart
    logging.getLogger("amrlit").setLevel(logging.INFO)
    if (folders := config_folders()) and not any("hydra.searchpath=" in o for o in overrides):
        overrides.append(
            f"hydra.searchpath={json.dumps([f'file://{f}' for f in folders], ensure_ascii=False)}"
        )
    # Hydra wants the overrides side by side, with no flag such as -m between them.
    sys.argv[1:] = sorted(overrides, key=lambda o: o[:1] == "-" or not ("=" in o or o[:1] == "~"))
    try:
        sys.argv[1:1] = for_adapting(overrides)
        hydra.main("pkg://amrlit.conf", "config", version_base="1.3")(job)()
    except (AmrlitError, HydraException, OmegaConfBaseException) as error:
        cause = str(error).partition("\n\nConfig search path")[0].strip()
        sys.exit(f"error: {cause}")
    except KeyboardInterrupt:
        print(
            "\nInterrupted. The same command does what is missing. "
            "Jobs already sent to Slurm go on until you cancel them.",
            file=sys.stderr,
        )
        sys.exit(_INTERRUPTED)
    except RuntimeError as error:
        if not type(error).__module__.startswith("submitit."):
            raise
        sys.exit(f"error: a job was refused or killed: {error}")


def job(config: DictConfig) -> None:
    """One job. In a sweep it leaves a failure for `Sweep`, as Hydra would show only the first."""
    hydra_config = HydraConfig.get()
    folder = Path(hydra_config.runtime.output_dir)
    in_sweep = hydra_config.mode == RunMode.MULTIRUN
    if not is_first_process():
        root = logging.getLogger()
        root.handlers = [h for h in root.handlers if not isinstance(h, logging.FileHandler)]
    try:
        _train(config, folder, in_sweep)
    except KeyboardInterrupt:
        if in_sweep:
            raise
        again = shlex.quote(f"hydra.run.dir={json.dumps(str(folder), ensure_ascii=False)}")
        print(f"\nInterrupted. To resume, run the same command with {again}", file=sys.stderr)
        sys.exit(_INTERRUPTED)
    except Exception as error:
        mistake = isinstance(error, AmrlitError | OmegaConfBaseException)
        if not in_sweep:
            if mistake:
                sys.exit(f"error: {error}")
            raise
        cause = str(error) if mistake else f"{error!r}. The job's log has the traceback."
        log.error("%s failed: %s", folder.name, error, exc_info=not mistake)
        if is_first_process():
            (folder / _FAILURE).write_text(cause, encoding="utf-8", errors="replace")


def _train(config: DictConfig, folder: Path, in_sweep: bool) -> None:
    hydra_config = HydraConfig.get()
    launcher = hydra_config.runtime.choices["hydra/launcher"]
    if launcher != "basic" and not in_sweep:
        raise AmrlitError(f"hydra/launcher={launcher} needs --multirun, even for one job.")
    settings: Any = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
    choices = {g: c for g, c in hydra_config.runtime.choices.items() if c and "/" not in g}

    from amrlit.training.run import run

    with ExitStack() as held:
        if in_sweep:
            held.enter_context(own_devices(settings["trainer"], Path(hydra_config.sweep.dir)))
        try:
            run(settings, folder, choices)
        except SystemExit as stop:
            if isinstance(stop.__context__, KeyboardInterrupt):  # Lightning's answer to Ctrl-C
                raise KeyboardInterrupt from None
            raise


class Sweep(Callback):
    """The start and the end of a sweep, in the process that launches its jobs."""

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        for earlier in Path(config.hydra.sweep.dir).rglob(_FAILURE):
            earlier.unlink()
        launcher = config.hydra.launcher
        if "max_num_timeout" not in launcher:
            return
        if not shutil.which("sbatch"):
            sys.exit("error: there is no sbatch here. Without Slurm, use hydra/launcher=joblib.")
        chosen = any("max_num_timeout=" in override for override in config.hydra.overrides.hydra)
        if not chosen and not launcher.max_num_timeout:  # submitit's default is never to requeue
            with read_write(launcher):
                launcher.max_num_timeout = _REQUEUES

    def on_multirun_end(self, config: DictConfig, **kwargs: Any) -> None:
        folder = Path(config.hydra.sweep.dir)
        print(f"\nThe sweep is in {folder}")
        if any(folder.rglob("metrics.json")):
            print(f"To compare its runs: amrlit report {shlex.quote(str(folder))}", flush=True)
        failed: dict[str, str] = {}
        for path in sorted(folder.rglob(_FAILURE)):
            cause = path.read_text(encoding="utf-8")
            failed[cause] = f"{failed.get(cause, '')}\n  {path.parent.relative_to(folder)}"
        if failed:
            sys.exit("\n".join(f"error: {cause}\nFailed:{jobs}" for cause, jobs in failed.items()))


def repair(argument: str) -> str:
    """An override as people type it, in the form that Hydra needs.

    >>> repair("dataset=2014,2014N,bio"), repair("trainer.max_time=00:01:00:00")
    ("dataset='2014',2014N,bio", '++trainer.max_time=00:01:00:00')
    """
    key, _, values = argument.partition("=")
    if key == "dataset":
        return "dataset=" + ",".join(f"'{v}'" if v.isdigit() else v for v in values.split(","))
    return f"++{argument}" if key.startswith("trainer.") else argument


def for_adapting(overrides: Sequence[str]) -> list[str]:
    """What `adapt=` implies. Settings that the starting model would overrule are refused.

    >>> for_adapting(["adapt=shipped", "seed=2"])
    ['model=fast']
    """
    given = dict(override.lstrip("+").partition("=")[::2] for override in overrides)
    if given.get("adapt", "null") == "null":
        return []
    for key in given:
        if re.match(r"(transition|compact|pos|ablation|(model\.)?(vectors|sizes|copying))\b", key):
            raise AmrlitError(f"{key} cannot change with adapt=: the starting model fixes it.")
    return [] if "model" in given else ["model=fast"]


def job_name(overrides: Sequence[str]) -> str:
    """A job's folder in its sweep.

    >>> job_name(["dataset='2017'", "++trainer.devices=2"])
    'dataset=2017,trainer.devices=2'
    """
    name = ",".join(override.lstrip("+").replace("'", "") for override in overrides) or "default"
    safe = re.sub(r"[^\w.,=-]+", "_", name, flags=re.ASCII)[-_LONGEST_NAME:]
    return name if safe == name else f"{safe}-{digest(name)[:8]}"
