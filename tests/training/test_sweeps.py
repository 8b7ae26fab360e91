"""The command line: sweeps, launchers, several processes, the cache and plug-ins."""

import json
import os
import pickle
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from amrlit.errors import AmrlitError
from amrlit.graph.reader import read_corpus
from amrlit.training.cache import cached
from amrlit.training.devices import claim_gpu, distribution, is_first_process, own_devices
from amrlit.training.main import for_adapting
from tests.runs import SMALL, configure, tiny_dataset

TRAIN = Path(__file__).parents[2] / "train.py"
PLUG_IN = """
from amrlit.graph.alignment import Alignment, Span


class FirstWord:
    def __init__(self, fail: bool = False):
        self.fail = fail

    def align(self, examples, background=()):
        with open("calls.txt", "a") as calls:
            calls.write("x")
        top = Span(0, 999 if self.fail else 1)
        return [Alignment((top, *[None] * (len(e.graph.nodes) - 1))) for e in examples]
"""


def command(folder, *arguments, module=None):
    environment = os.environ | {"PYTHONPATH": str(folder / "site"), "GLOO_SOCKET_IFNAME": "lo"}
    start = ["-c", "from amrlit.cli.main import main; main()", module] if module else [TRAIN]
    return subprocess.run(
        [sys.executable, *start, *arguments],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
    )


def small(folder):
    return [*(o for o in SMALL if o != "cache=null"), *tiny_dataset(folder), "trainer.max_epochs=1"]


@pytest.fixture
def plug_in(tmp_path):
    """An installed package with an aligner, its entry point and its YAML."""
    package, info = tmp_path / "site" / "first_word", tmp_path / "site" / "first_word-1.dist-info"
    (package / "conf" / "aligner").mkdir(parents=True)
    info.mkdir()
    (package / "__init__.py").write_text(PLUG_IN)
    (package / "conf" / "aligner" / "first.yaml").write_text(
        "_target_: first_word.FirstWord\nfail: false\n"
    )
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: first-word\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[amrlit.aligners]\nfirst = first_word:FirstWord\n")
    return package


def test_a_plug_in_sweeps_aligns_once_and_a_failed_job_loses_nothing(tmp_path, plug_in):
    sweep = [*small(tmp_path), "aligner=first", "-m", "aligner.fail=true,false", "seed=1,2"]
    first = command(tmp_path, *sweep)
    assert first.returncode == 1
    *_, cause, heading, one, other = first.stderr.splitlines()
    assert "must give each node None or a span" in cause
    assert heading == "Failed:"
    assert "fail=True,seed=1" in one
    assert "fail=True,seed=2" in other
    assert "Traceback" not in first.stderr
    finished = sorted(tmp_path.glob("outputs/sweep-*/*/metrics.json"))
    assert len(finished) == 2
    assert json.loads(finished[0].read_text())["oracle"]["unaligned"] > 0.5
    assert (tmp_path / "calls.txt").read_text() == "xxx"  # each failure, and once for two seeds

    kept = finished[0].stat().st_mtime_ns
    finished[1].unlink()
    (plug_in / "__init__.py").write_text(PLUG_IN.replace("999", "1"))
    again = command(tmp_path, *sweep, module="train")
    assert again.returncode == 0, again.stderr
    assert again.stdout.endswith(f"amrlit report {finished[0].parents[1].relative_to(tmp_path)}\n")
    assert len(list(tmp_path.glob("outputs/sweep-*/*/metrics.json"))) == 4
    assert finished[0].stat().st_mtime_ns == kept
    assert (tmp_path / "calls.txt").read_text() == "xxxxx"  # its changed code is not in the cache


def test_a_plug_in_works_in_align_and_oracle(tmp_path, plug_in):
    aligned = command(tmp_path, "starter:dev", "--aligner", "first", module="align")
    assert aligned.stdout.count("# ::alignments 0-1\n") == aligned.stdout.count("# ::id") > 0
    oracle = command(tmp_path, "starter:dev", "--aligner", "first", "--json", module="oracle")
    assert json.loads(oracle.stdout)["unaligned"] > 0.5


def test_two_processes_under_joblib_score_as_one_device_does(tmp_path):
    launcher = ["-m", "hydra/launcher=joblib", "hydra.launcher.n_jobs=2", "hydra.sweep.dir=sweep"]
    result = command(tmp_path, *small(tmp_path), "trainer.devices=1,2", *launcher)
    assert result.returncode == 0, result.stderr
    runs = list(tmp_path.glob("sweep/*/metrics.json"))
    losses = set()
    for path in runs:
        metrics = json.loads(path.read_text())
        [row] = metrics["curve"]  # scored by the processes, each on its share of five sentences
        assert row["dev_smatch"] == pytest.approx(metrics["dev_smatch"], abs=1e-9)
        assert [e.id for e in read_corpus(path.parent / "test.amr")] == [
            e.id for e in read_corpus(tmp_path / "test.txt")
        ]
        losses.add((row["loss"], row["tokens"]))
    assert len(losses) == 2
    assert len({tokens for _, tokens in losses}) == 1


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("alinger=jamr", "alinger"),
        ("aligner=hybird", "hybrid"),
        ("dataset=2017", "LDC2017T10"),
        ("hydra/launcher=submitit_slurm", "needs --multirun"),
    ],
)
def test_a_mistake_on_the_command_line_gives_no_traceback(tmp_path, monkeypatch, argument, message):
    monkeypatch.setenv("AMRLIT_DATA", str(tmp_path))
    result = command(tmp_path, argument)
    assert result.returncode == 1
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert "Error executing job" not in result.stderr


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    """Stand-ins for Slurm's commands, which run a batch script here as job 7."""
    folder = tmp_path / "bin"
    folder.mkdir()
    scripts = {
        "sbatch": 'SLURM_JOB_ID=7 bash "$1" > job.log 2>&1 &\necho Submitted batch job 7',
        "srun": 'shift 5; exec "$@"',  # past --unbuffered --output FILE --error FILE
        "sacct": "",
    }
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder


def test_a_submitted_job_may_be_requeued_and_its_failure_comes_back(tmp_path, slurm):
    result = command(tmp_path, "-m", "hydra/launcher=submitit_slurm", "patience=???")
    assert result.returncode == 1
    assert "error: Missing mandatory value: patience" in result.stderr
    [log] = tmp_path.glob("outputs/sweep-*/patience=*/train.log")
    assert "Missing mandatory value" in log.read_text()
    [submitted] = tmp_path.glob("outputs/sweep-*/.submitit/7/7_submitted.pkl")
    assert pickle.loads(submitted.read_bytes())._timeout_countdown > 0


def test_a_job_that_slurm_refuses_gives_its_reason(tmp_path, slurm):
    (slurm / "sbatch").write_text("#!/bin/sh\necho invalid partition >&2; exit 1\n")
    result = command(tmp_path, "-m", "hydra/launcher=submitit_slurm")
    assert result.returncode == 1
    assert "invalid partition" in result.stderr.rpartition("error: a job")[2]
    assert "Traceback" not in result.stderr


def test_ctrl_c_is_quiet_and_says_how_to_resume_and_sigterm_is_no_success(tmp_path):
    def stop(number, *arguments):
        """The status, the number of the second epoch trained, and all that follows the signal."""
        endless = [*small(tmp_path), "trainer.max_epochs=999", "patience=999", *arguments]
        with subprocess.Popen(
            [sys.executable, TRAIN, *endless],
            cwd=tmp_path,
            stderr=subprocess.PIPE,
            text=True,
            # A shell's background job ignores Ctrl-C, and its children would too.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            epochs = (line for line in process.stderr if line.startswith("Epoch"))
            _, second = next(epochs), next(epochs)
            process.send_signal(number)
            rest = process.stderr.read()
        return process.returncode, int(second.split()[1].rstrip(":")), rest

    status, _, said = stop(signal.SIGINT)
    assert status == 130
    assert "Traceback" not in said
    status, epoch, _ = stop(signal.SIGTERM, shlex.split(said.splitlines()[-1])[-1])
    assert epoch > 2
    assert status == -signal.SIGTERM


SRUN = {"SLURM_NTASKS": "2", "SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": "1"}


@pytest.mark.parametrize(
    ("environment", "arguments", "message"),
    [
        ({}, {"num_nodes": 2}, "needs a process for each device"),
        ({}, {"devices": "two"}, "give a count"),
        (SRUN, {"devices": 1}, "2 processes were started"),
        (SRUN, {"devices": "2"}, "--ntasks-per-node=2"),
        ({"SUBMITIT_LOCAL_NTASKS": "2"}, {"devices": 2}, "submitit_local"),
    ],
)
def test_processes_that_could_not_meet_are_refused(monkeypatch, environment, arguments, message):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(AmrlitError, match=message):
        distribution(arguments)


def test_srun_starts_the_processes_but_a_batch_script_alone_does_not(monkeypatch):
    for name, value in (SRUN | {"SLURM_NTASKS_PER_NODE": "2"}).items():
        monkeypatch.setenv(name, value)
    assert distribution({"devices": 2})["strategy"] == "ddp"
    assert not is_first_process()
    monkeypatch.delenv("SLURM_STEP_NUM_TASKS")
    assert distribution({"devices": 2})["strategy"] == "ddp_spawn"
    assert is_first_process()


def test_parallel_jobs_with_two_gpus_each_do_not_overlap(tmp_path, monkeypatch):
    monkeypatch.setattr("torch.cuda.device_count", lambda: 5)
    arguments = {"devices": 2}
    with own_devices(arguments, tmp_path):
        assert distribution(arguments)["devices"] == [0, 1]
        with own_devices(arguments, tmp_path):
            assert distribution(arguments)["devices"] == [2, 3]
    with own_devices(arguments | {"accelerator": "cpu"}, tmp_path):
        assert distribution(arguments)["devices"] == 2
    assert arguments == {"devices": 2}


def test_adapting_refuses_what_the_starting_model_fixes():
    with pytest.raises(AmrlitError, match=r"model\.sizes\.item cannot change"):
        for_adapting(["adapt=shipped", "model.sizes.item=8"])


def test_table_4_has_six_different_rows():
    rows = ["full", "no_compact", "jamr", "no_compact_jamr", "no_unk", "no_pos"]
    full, *others = (configure("dataset=2017", f"ablation={row}")[0] for row in rows)
    assert full["dataset"]["name"] == "2017"
    changed = [[key for key in full if config[key] != full[key]] for config in others]
    assert changed == [["compact"], ["aligner"], ["aligner", "compact"], ["unk"], ["pos"]]


def test_parallel_jobs_compute_a_cached_value_once_and_half_a_file_is_made_again(tmp_path):
    calls = []

    def job(_):
        return cached(tmp_path, "value", lambda: calls.append(1) or [1, 2])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(job, range(8))) == [[1, 2]] * 8
    assert len(calls) == 1
    (tmp_path / "value.json").write_text("[1,")
    assert job(0) == [1, 2]


def test_parallel_jobs_each_get_their_own_gpu(tmp_path):
    with claim_gpu(tmp_path, 2) as first:
        with claim_gpu(tmp_path, 2) as second, claim_gpu(tmp_path, 2) as third:
            assert (first, second, third) == (0, 1, 0)
        with claim_gpu(tmp_path, 2) as freed:
            assert freed == 1
