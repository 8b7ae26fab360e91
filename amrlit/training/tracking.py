"""`logger=wandb`: one Weights & Biases run for each job, kept in the job's folder."""

import logging
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from pytorch_lightning.loggers import CSVLogger

from amrlit.errors import AmrlitError
from amrlit.graph.reader import Entry
from amrlit.graph.writer import format_graph
from amrlit.metrics.smatch import smatch
from amrlit.parser.result import Parse

log = logging.getLogger(__name__)

SAMPLES = 50
"""The most parses in the table of samples."""


class WandbLogger(CSVLogger):
    """The CSV logger, with the options for the W&B run that a `Tracker` keeps beside it."""

    def __init__(
        self,
        save_dir: str,
        online: bool = False,
        share_licensed: bool = False,
        project: str = "amrlit",
        entity: str | None = None,
        group: str | None = None,
    ) -> None:
        if find_spec("wandb") is None:
            raise AmrlitError(
                "logger=wandb needs the wandb package. Run: pip install 'amrlit[wandb]', "
                "or use logger=csv."
            )
        super().__init__(save_dir, "logs")
        self.online, self.share_licensed = online, share_licensed
        self.project, self.entity, self.group = project, entity, group


class Tracker(ExitStack):
    """Holds a job's W&B run and closes it however the job ends. Idle under any other logger."""

    def __init__(self) -> None:
        super().__init__()
        self._run: Any = None
        self._shares_text = False

    def start(self, trainer: pl.Trainer, record: Mapping[str, Any], licensed: bool) -> None:
        """Open the run, in the first process only, and have `trainer` send it the curves."""
        logger = trainer.logger
        if not isinstance(logger, WandbLogger) or not trainer.is_global_zero:
            return
        self._folder = Path(logger.save_dir).resolve()
        # An adapted model keeps the words of whatever it was trained on before.
        licensed |= record["config"].get("adapt") not in (None, "shipped")
        self._shares_text = logger.share_licensed or not licensed
        config = {**record["config"], "choices": record["choices"]}
        self._run = self.enter_context(_opened(logger, self._folder, config))
        trainer.callbacks.append(_Curves(self._run))  # type: ignore[attr-defined]

    def finish(
        self, metrics: Mapping[str, Any], parses: Sequence[Parse], entries: Sequence[Entry]
    ) -> None:
        """Add the scores and, unless they would show licensed text, samples and the model."""
        if self._run is None:
            return
        import wandb

        self._run.summary.update(dict(_numbers(metrics)))
        if not self._shares_text:
            log.info(
                "The W&B run has no sample parses and no model, as both may hold licensed "
                "text. logger.share_licensed=true adds them."
            )
            return
        step = -(-len(parses) // SAMPLES)
        rows = [_sample(*pair) for pair in zip(parses[::step], entries[::step], strict=True)]
        columns: list[Any] = ["id", "sentence", "predicted", "gold", "smatch"]
        self._run.log({"samples": wandb.Table(columns, rows)})
        model = wandb.Artifact(f"model-{self._run.id}", type="model")
        model.add_dir(str(self._folder / "model"), skip_cache=True, policy="immutable")
        self._run.log_artifact(model)


class _Curves(pl.Callback):
    """Sends the rows of the module's curve that the run lacks: after a resume, earlier ones too.

    A spawned process gets a pickled copy of the run, which writes to the same run.
    """

    def __init__(self, run: Any) -> None:
        self.run = run
        self.sent: int = run.summary.get("evaluations", 0)

    def on_validation_end(self, trainer: pl.Trainer, pl_module: Any) -> None:
        for row in pl_module.curve[self.sent :] if trainer.is_global_zero else ():
            self.sent += 1
            self.run.log(
                {
                    "evaluations": self.sent,
                    "epoch": row["epoch"],
                    "curve/loss": row["loss"],
                    "curve/dev_smatch": row["dev_smatch"],
                    "curve/tokens_per_second": row["tokens"] / row["seconds"],
                }
            )

    on_fit_end = on_validation_end  # a resumed run may have no epoch left


@contextmanager
def _opened(logger: WandbLogger, folder: Path, config: dict[str, Any]) -> Iterator[Any]:
    os.environ["WANDB_ERROR_REPORTING"] = "false"
    import wandb

    home = folder / "wandb"
    name = _lasting_id(home)
    # An offline run cannot be reopened, so each attempt takes the place of the one before it.
    for attempt in home.glob(f"offline-run-*-{name}"):
        shutil.rmtree(attempt)
    with _environment(WANDB_DATA_DIR=str(home), WANDB_CACHE_DIR=str(home / "cache")):
        try:
            run = wandb.init(
                mode="online" if logger.online else "offline",
                resume="allow" if logger.online else None,
                reinit="create_new",
                id=name,
                dir=folder,
                project=logger.project,
                entity=logger.entity,
                group=logger.group or _sweep_name(),
                name=folder.name,
                config=config,
                # The console shows parses and errors that quote the corpus, and so may a git diff.
                settings=wandb.Settings(
                    console="off", disable_git=True, save_code=False, quiet=True
                ),
            )
        except wandb.Error as error:
            remedy = " Run `wandb login`, or leave out logger.online=true." * logger.online
            raise AmrlitError(f"logger=wandb: {str(error).rstrip('.')}.{remedy}") from None
        exit_code = 1
        try:
            run.define_metric("curve/*", step_metric="epoch")
            yield run
            exit_code = 0
        finally:
            run.finish(exit_code)


def _lasting_id(home: Path) -> str:
    """The run's id, which every attempt at the job shares."""
    path = home / "id"
    if not path.exists() or not path.read_text().isalnum():
        home.mkdir(parents=True, exist_ok=True)
        path.write_text(secrets.token_hex(6))
    return path.read_text()


def _sweep_name() -> str | None:
    if HydraConfig.initialized() and HydraConfig.get().mode == RunMode.MULTIRUN:
        return Path(HydraConfig.get().sweep.dir).resolve().name
    return None


@contextmanager
def _environment(**values: str) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            os.environ.pop(name, None)
        os.environ.update(before)


def _numbers(metrics: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    """The numbers among nested metrics. Text never passes.

    >>> dict(_numbers({"oracle": {"f1": 0.5, "worst": ["A sentence."]}, "best_epoch": None}))
    {'oracle/f1': 0.5}
    """
    for key, value in metrics.items():
        if isinstance(value, Mapping):
            yield from _numbers(value, f"{prefix}{key}/")
        elif isinstance(value, int | float):
            yield prefix + key, value


def _sample(parse: Parse, entry: Entry) -> list[Any]:
    graphs = format_graph(parse.amr), format_graph(entry.graph)
    return [parse.id, entry.text, *graphs, smatch(parse.amr, entry.graph).f1]
