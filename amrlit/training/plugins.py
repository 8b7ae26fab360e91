"""Finds the config groups of packages that add aligners."""

from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from amrlit.align.registry import GROUP


def config_folders() -> list[Path]:
    """The `conf/` folder of each such package. No package is imported to find it."""
    packages = sorted({point.module.partition(".")[0] for point in entry_points(group=GROUP)})
    specs = filter(None, map(find_spec, packages))
    folders = [
        Path(place) / "conf" for spec in specs for place in spec.submodule_search_locations or ()
    ]
    return [folder for folder in folders if folder.is_dir()]
