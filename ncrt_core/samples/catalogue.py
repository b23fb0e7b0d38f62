"""The public samples, and downloading them. Nothing is fetched but by `PublicSample.fetch`."""

import gzip
import os
import tempfile
import zipfile
from functools import cache
from pathlib import Path
from urllib.parse import quote

import msgspec
from humanize import naturalsize
from platformdirs import user_cache_path

from ncrt_core.errors import InputError
from ncrt_core.io.atomic import write_whole

FOLDER_SETTING, MIRROR_SETTING = "NCRT_DATA", "NCRT_DATA_MIRROR"
GITHUB = "https://raw.githubusercontent.com"


def samples_folder() -> Path:
    """Its files are used as they are; those that it lacks are downloaded into it."""
    named = os.environ.get(FOLDER_SETTING)
    return Path(named).resolve() if named else user_cache_path("ncrt", appauthor=False) / "samples"


class SampleFile(msgspec.Struct, frozen=True):
    name: str
    path: str
    size: int
    sha256: str
    member: str | None = None


class PublicSample(msgspec.Struct, frozen=True):
    name: str
    title: str
    credit: str
    repository: str
    commit: str
    files: tuple[SampleFile, ...]
    in_papers: bool = False  # one of the datasets that NCRT and SilentSentinel were tried on

    @property
    def paths(self) -> list[Path]:
        return [samples_folder() / file.name for file in self.files]

    @property
    def is_here(self) -> bool:
        return all(path.is_file() for path in self.paths)

    @property
    def offer(self) -> str:
        """What a click will do, such as "NSL-KDD sample, 4 MB, downloads from GitHub"."""
        size = naturalsize(sum(file.size for file in self.files), format="%.0f")
        source = "your mirror" if os.environ.get(MIRROR_SETTING) else "GitHub"
        where = "on this machine" if self.is_here else f"downloads from {source}"
        return f"{self.title}, {size}, {where}"

    def fetch(self) -> list[Path]:
        """A file appears only once it is whole and has passed its checksum."""
        for file, path in zip(self.files, self.paths, strict=True):
            if not path.is_file():
                content = self._download(file)
                packs = file.name.endswith(".gz") and not file.path.endswith(".gz")
                write_whole(path, gzip.compress(content, 6, mtime=0) if packs else content)
        return self.paths

    def _download(self, file: SampleFile) -> bytes:
        import pooch  # slow to load, and seldom needed
        from requests import RequestException

        pooch.get_logger().setLevel("WARNING")
        server = os.environ.get(MIRROR_SETTING) or GITHUB
        address = f"{server.rstrip('/')}/{self.repository}/{self.commit}/{quote(file.path)}"
        with tempfile.TemporaryDirectory() as folder:
            try:
                known = f"sha256:{file.sha256}"
                path = pooch.retrieve(
                    address, known, "file", folder, downloader=pooch.HTTPDownloader()
                )
            except RequestException as error:
                answer = error.response
                cause = (
                    "gave no whole answer" if answer is None else f"answered {answer.status_code}"
                )
                raise InputError(
                    f"{self.title} could not be downloaded: the server {cause} for {address}. "
                    "Check your connection or proxy, or download that file and open it yourself."
                ) from error
            except ValueError as error:
                raise InputError(
                    f"{self.title} was not kept: what came from {address} has the wrong SHA-256, "
                    "so it is damaged or is another file. Try again, on another network if you can."
                ) from error
            return (zipfile.Path(path, file.member) if file.member else Path(path)).read_bytes()


def public_samples() -> dict[str, PublicSample]:
    return {sample.name: sample for sample in _read_catalogue()}


@cache
def _read_catalogue() -> list[PublicSample]:
    text = Path(__file__).with_name("catalogue.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, list[PublicSample]])["sample"]
