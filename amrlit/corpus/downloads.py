"""The folder of corpora, and downloads into it against pinned hashes."""

import hashlib
import logging
import os
from dataclasses import dataclass
from pathlib import Path

import pooch

from amrlit.errors import AmrlitError

HOST = "https://raw.githubusercontent.com"
AMR_WORLD = "flipz357/AMR-World/e088f76b928661a6028632dc7b0a4a0c419ba08a/data"

log = logging.getLogger(__name__)
pooch.get_logger().setLevel(logging.WARNING)


def data_folder() -> Path:
    """The folder that `AMRLIT_DATA` names, or else the user's cache folder."""
    return Path(os.environ.get("AMRLIT_DATA") or pooch.os_cache("amrlit")).expanduser()


def sha256(path: Path) -> str:
    """The hash of a file's content."""
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        raise AmrlitError(f"{path}: cannot be read: {error.strerror}.") from None


@dataclass(frozen=True)
class Download:
    """A published file. `address` is `REPOSITORY/COMMIT/PATH`; `folder` is where it is kept."""

    folder: str
    address: str
    sha256: str

    @property
    def path(self) -> Path:
        return data_folder() / self.folder / self.address.rpartition("/")[2]

    @property
    def url(self) -> str:
        return f"{(os.environ.get('AMRLIT_MIRROR') or HOST).rstrip('/')}/{self.address}"

    def fetch(self) -> Path:
        """The file, downloaded if it is absent. One that is there is never overwritten."""
        if not self.path.is_file():
            self._download()
        elif sha256(self.path) != self.sha256:
            log.warning(
                "%s differs from the published file, so scores on it are not comparable. "
                "Delete it to download it again.",
                self.path,
            )
        return self.path

    def _download(self) -> None:
        """pooch checks a temporary file and then renames it, so parallel jobs see all or none."""
        import requests

        path = self.path
        log.info("Downloading %s to %s", self.url, path)
        try:
            pooch.retrieve(self.url, f"sha256:{self.sha256}", path.name, path.parent)
            path.chmod(path.parent.stat().st_mode & 0o666)  # temporary files are private
        except requests.RequestException as error:
            cause = "no connection"
            if isinstance(error, requests.HTTPError) and error.response is not None:
                cause = f"the server answered {error.response.status_code}"
            raise AmrlitError(
                f"{path} is missing and cannot be downloaded from {self.url}: {cause}. "
                "Run `amrlit data download` on a machine that is online, "
                "then set AMRLIT_DATA to that folder or to a copy of it."
            ) from None
        except ValueError as error:
            raise AmrlitError(
                f"{self.url} did not give the published file, so nothing was kept. "
                f"Try again, and check any proxy or AMRLIT_MIRROR. ({error})"
            ) from None
        except OSError:
            raise AmrlitError(
                f"{path} is missing and {path.parent} cannot be written to. "
                "Set AMRLIT_DATA to a folder that you can write to and that has room."
            ) from None
