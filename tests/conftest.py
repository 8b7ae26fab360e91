import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.update(WANDB_MODE="offline", WANDB_ERROR_REPORTING="false")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the networks are tiny, and more threads only wait
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("AMRLIT_DATA", Path(__file__).parents[2] / "shared" / "data")).resolve()


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora."""
    if not (DATA / "little-prince").is_dir():
        pytest.skip("the public corpora are absent: set AMRLIT_DATA")
    return DATA


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    """A small model, trained for a few epochs on the starter corpus."""
    from tests.runs import train

    folder = tmp_path_factory.mktemp("run")
    train(folder, "trainer.max_epochs=6", "trainer.check_val_every_n_epoch=6")
    return folder / "model"


@pytest.fixture(scope="session")
def parser(model_folder):
    import amrlit

    return amrlit.load(model_folder)
