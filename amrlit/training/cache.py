"""Alignments and actions on disk, keyed by the data, the settings and the code that made them."""

import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

import amrlit
from amrlit.errors import AmrlitError
from amrlit.graph.reader import Entry

_SHARED_CODE = ("graph", "text", "compact", "corpus", "metrics", "transition", "align")
_SOURCES = (".py", ".txt", ".yaml", ".json", ".so", ".pyd")


def digest(*parts: Any) -> str:
    """A short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()[:24]


def code_digest(component: object) -> str:
    """A hash of amrlit's code up to the aligners, and of the package that defines `component`."""
    places = [Path(amrlit.__file__).parent / package for package in _SHARED_CODE]
    for ancestor in type(component).__mro__:
        top = ancestor.__module__.partition(".")[0]
        if top != "amrlit" and top not in sys.stdlib_module_names:
            module = sys.modules[top]
            places += map(Path, getattr(module, "__path__", None) or [module.__file__ or ""])
    return files_digest(
        file
        for place in places
        for file in (sorted(place.rglob("*")) if place.is_dir() else [place])
        if file.suffix in _SOURCES
    )


def files_digest(files: Iterable[Path]) -> str:
    hashes = []
    for path in files:
        with path.open("rb") as file:
            hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digest(hashes)


def named_files_digest(settings: Iterable[Any]) -> str:
    """A hash of the files, and of the files directly in the folders, that some settings name."""
    paths = [Path(value) for value in settings if isinstance(value, str) and os.path.exists(value)]
    inside = (sorted(path.iterdir()) if path.is_dir() else [path] for path in paths)
    return files_digest(file for files in inside for file in files if file.is_file())


def entries_digest(entries: Sequence[Entry]) -> str:
    return digest([(entry.block.comments, entry.block.lines) for entry in entries])


def cached(folder: Path | None, name: str, compute: Callable[[], Any]) -> Any:
    """The JSON value under `name`. One job computes it, while any others wait and then read it."""
    if folder is None:
        return compute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AmrlitError(f"cache={folder}: {error.strerror}. Name another, or null.") from None
    path = folder / f"{name}.json"
    with FileLock(path.with_suffix(".lock")):
        try:
            return json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):  # a job that was killed may have left half a file
            value = compute()
            path.write_text(json.dumps(value))
            return value
