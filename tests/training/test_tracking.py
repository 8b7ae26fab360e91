"""The real W&B client, offline: each test reads back the files that `wandb sync` would send."""

import json
import struct
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hydra.types import RunMode

from amrlit.corpus.datasets import read_source
from amrlit.corpus.files import Files
from amrlit.errors import AmrlitError
from amrlit.training import tracking
from amrlit.training.module import AmrModule
from amrlit.view.report.study import read_sweep
from tests.runs import tiny_dataset, train

wandb = pytest.importorskip("wandb")

BLOCK, HEADER = 32768, 7  # a run's file is a LevelDB log


def read_records(path):
    from wandb.proto.wandb_internal_pb2 import Record

    data, at, pending = path.read_bytes(), HEADER, b""
    while at + HEADER <= len(data):
        if (room := BLOCK - at % BLOCK) < HEADER:
            at += room
            continue
        _, length, kind = struct.unpack_from("<IHB", data, at)
        pending += data[at + HEADER : at + HEADER + length]
        at += HEADER + length
        if kind in (1, 4):  # whole, or the last piece
            yield Record.FromString(pending)
            pending = b""


def values(items):
    return {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}


def read_run(folder):
    """The job's only W&B run."""
    (path,) = folder.glob("wandb/offline-run-*/*.wandb")
    records = list(read_records(path))

    def of(kind):
        return [getattr(record, kind) for record in records if record.HasField(kind)]

    history = [values(row.item) for row in of("history")]
    files = [path, *(path.parent / "files").rglob("*"), *folder.glob("wandb/artifacts/**/*")]
    return SimpleNamespace(
        about=of("run")[0],
        config=values(of("run")[0].config.update),
        curve=[(row["epoch"], row["curve/dev_smatch"]) for row in history if "epoch" in row],
        summary=values(item for summary in of("summary") for item in summary.update),
        models=[artifact for artifact in of("artifact") if artifact.type == "model"],
        tables=[json.loads(p.read_bytes()) for p in path.parent.glob("files/media/table/*")],
        exit_code=of("exit")[0].exit_code,
        content=b"".join(file.read_bytes() for file in files if file.is_file()),
    )


def curve_of(metrics):
    return [(row["epoch"], row["dev_smatch"]) for row in metrics["curve"]]


@pytest.fixture
def job(tmp_path):
    """Trains for two epochs on a user's own files, which count as licensed."""
    dataset = tiny_dataset(tmp_path, (20, 4, 4))

    def job(*overrides, name="job"):
        return train(tmp_path / name, *dataset, "logger=wandb", "trainer.max_epochs=2", *overrides)

    return job


def test_a_run_holds_config_curves_scores_samples_and_the_model(job, tmp_path, monkeypatch):
    monkeypatch.setattr(Files, "licensed", False)
    metrics = job("seed=7")
    run = read_run(tmp_path / "job")
    assert (run.about.project, run.about.display_name, run.exit_code) == ("amrlit", "job", 0)
    assert (run.config["seed"], run.config["choices"]["aligner"]) == (7, "hybrid")
    assert run.curve == curve_of(metrics) and len(run.curve) == 2
    assert run.summary["test_smatch"] == metrics["test_smatch"]
    assert run.summary["test_fine_grained/srl"] == metrics["test_fine_grained"]["srl"]
    (table,) = run.tables
    assert table["columns"] == ["id", "sentence", "predicted", "gold", "smatch"]
    assert [row[1] for row in table["data"]] == [e.text for e in read_source("starter:test")[:4]]
    (model,) = run.models
    sent = {entry.path: Path(entry.local_path).read_bytes() for entry in model.manifest.contents}
    assert sent == {path.name: path.read_bytes() for path in (tmp_path / "job/model").iterdir()}
    assert (tmp_path / "job/logs/version_0/metrics.csv").exists()

    (study,) = read_sweep(tmp_path / "job").studies
    assert [row.name for row in study.rows] == ["full model"]

    job(f"adapt={tmp_path / 'job/model'}", "trainer.max_epochs=1", name="adapted")
    assert read_run(tmp_path / "adapted").models == []  # its first corpus may have been licensed


def test_licensed_sentences_need_a_request_of_their_own(job, tmp_path, capsys):
    sentences = [entry.text for entry in read_source("starter:test")[:4]]
    metrics = job()
    printed = capsys.readouterr().out
    assert any(sentence in printed for sentence in sentences)
    run = read_run(tmp_path / "job")
    assert run.summary["test_smatch"] == metrics["test_smatch"]
    assert (run.tables, run.models) == ([], [])
    assert [sentence for sentence in sentences if sentence.encode() in run.content] == []

    job("logger.share_licensed=true", name="shared")
    shared = read_run(tmp_path / "shared")
    assert [sentence for sentence in sentences if sentence.encode() in shared.content] == sentences
    assert len(shared.models) == 1
    assert shared.about.run_id != run.about.run_id


def test_a_job_that_fails_and_resumes_in_a_spawned_process_is_one_run(job, tmp_path, monkeypatch):
    def stop_in_the_second_epoch(module, *_):
        if module.current_epoch:
            raise RuntimeError("a secret sentence")

    with monkeypatch.context() as patch, pytest.raises(RuntimeError, match="secret"):
        patch.setattr(AmrModule, "on_train_batch_start", stop_in_the_second_epoch)
        job()
    failed = read_run(tmp_path / "job")
    assert (failed.exit_code, len(failed.curve)) == (1, 1)
    assert b"secret" not in failed.content

    metrics = job("trainer.strategy=ddp_spawn")
    resumed = read_run(tmp_path / "job")
    assert (resumed.exit_code, resumed.about.run_id) == (0, failed.about.run_id)
    assert resumed.curve == curve_of(metrics) == [failed.curve[0], (2, resumed.curve[1][1])]


@pytest.fixture
def requests(monkeypatch):
    """The arguments of `wandb.init`, which here refuses as it does without an account."""
    seen = []

    def refuse(**arguments):
        seen.append(arguments)
        raise wandb.errors.UsageError("No API key configured.")

    monkeypatch.setattr(wandb, "init", refuse)
    return seen


def test_only_the_option_goes_online(job, requests, monkeypatch):
    monkeypatch.delenv("WANDB_MODE")
    monkeypatch.delenv("WANDB_ERROR_REPORTING")
    with pytest.raises(AmrlitError, match=r"configured\.$"):
        job("logger.online=off")
    with pytest.raises(AmrlitError, match="Run `wandb login`"):
        job("logger.online=true")
    modes = [(request["mode"], request["resume"]) for request in requests]
    assert modes == [("offline", None), ("online", "allow")]
    assert not wandb.env.error_reporting_enabled()


def test_jobs_are_grouped_by_their_sweep(job, requests, monkeypatch):
    hydra = SimpleNamespace(mode=RunMode.MULTIRUN, sweep=SimpleNamespace(dir="outputs/table4"))
    stand_in = SimpleNamespace(initialized=lambda: True, get=lambda: hydra)
    monkeypatch.setattr(tracking, "HydraConfig", stand_in)
    for overrides in ([], ["logger.group=mine"]):
        with pytest.raises(AmrlitError):
            job(*overrides)
    assert [request["group"] for request in requests] == ["table4", "mine"]


def test_a_missing_package_says_how_to_get_it(job, monkeypatch):
    monkeypatch.setitem(sys.modules, "wandb", None)
    with pytest.raises(AmrlitError, match=r"pip install 'amrlit\[wandb\]'"):
        job()
