"""Where corpus files lie: in a folder, in a zip or on the Hugging Face Hub."""

import hashlib
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import BinaryIO, Protocol, cast

from entcoref.corpora import release
from entcoref.corpora.layout import file_format
from entcoref.errors import CorpusError

DataDir = str | os.PathLike[str] | None

_HUB_ID = re.compile(r"(?P<repo>(?P<namespace>\w[\w.-]*)/\w[\w.-]*)(?:@(?P<revision>\S+))?")


class Source(Protocol):
    """A tree of files."""

    location: str  # for messages, and to keep the caches of two sources apart
    name: str  # of the top folder
    paths: list[PurePosixPath]

    def open(self, path: PurePosixPath) -> BinaryIO: ...

    def checksum(self, path: PurePosixPath) -> str: ...


class Folder:
    """The files under a folder, or a single file."""

    def __init__(self, path: Path) -> None:
        self.root = Path(os.path.abspath(path if path.is_dir() else path.parent))
        self.location, self.name = str(self.root), self.root.name
        self.paths = list(self._walk()) if path.is_dir() else [PurePosixPath(path.name)]

    def _walk(self) -> Iterator[PurePosixPath]:
        seen = set()
        for folder, inner, names in os.walk(self.root, onerror=_raise, followlinks=True):
            real = os.path.realpath(folder)
            if real in seen:  # a link back up the tree
                inner.clear()
                continue
            seen.add(real)
            inner[:] = sorted(name for name in inner if not name.startswith("."))
            above = PurePosixPath(*Path(folder).relative_to(self.root).parts)
            yield from (above / name for name in names)

    def open(self, path: PurePosixPath) -> BinaryIO:
        return (self.root / path).open("rb")

    def checksum(self, path: PurePosixPath) -> str:
        with (self.root / path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


class Zip:
    """The files in a zip, which is never unpacked."""

    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self.location, self.name, self.archive = os.path.abspath(path), path.stem, archive
        self.members = {
            PurePosixPath(each.filename): each for each in archive.infolist() if not each.is_dir()
        }
        self.paths = list(self.members)

    def open(self, path: PurePosixPath) -> BinaryIO:
        try:
            return cast(BinaryIO, self.archive.open(self.members[path]))
        except RuntimeError as error:  # a password, or a kind of compression that Python lacks
            raise CorpusError(f"{self.location}/{path}: unpack the zip first: {error}") from None

    def checksum(self, path: PurePosixPath) -> str:
        return f"{self.members[path].CRC}-{self.members[path].file_size}"


class Hub:
    """The files of a dataset on the Hub. Only those that are opened are downloaded."""

    def __init__(self, repo: str, revision: str | None) -> None:
        from huggingface_hub import HfApi

        self.repo, self.location, self.name = repo, f"hf://datasets/{repo}", repo.split("/")[1]
        with self._explained():
            info = HfApi().dataset_info(repo, revision=revision)
        self.commit = info.sha
        self.paths = [PurePosixPath(each.rfilename) for each in info.siblings or ()]

    def open(self, path: PurePosixPath) -> BinaryIO:
        from huggingface_hub import hf_hub_download

        with self._explained():
            local = hf_hub_download(self.repo, str(path), repo_type="dataset", revision=self.commit)
        return Path(local).open("rb")

    def checksum(self, path: PurePosixPath) -> str:
        return str(self.commit)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the Hub's client passes on the errors of its HTTP library
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise CorpusError(
                f"{self.repo}: no such file or folder, and it cannot be fetched as a dataset "
                f"from the Hugging Face Hub: {cause}"
            ) from None


@contextmanager
def open_source(data_dir: DataDir) -> Iterator[Source]:
    """The source that `data_dir` names. Whatever exists here comes before the Hub."""
    path = release.downloaded() if data_dir is None else Path(data_dir).expanduser()
    if path.is_file() and path.suffix.lower() == ".zip":
        try:
            with zipfile.ZipFile(path) as archive:
                yield Zip(path, archive)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise CorpusError(f"{path}: not a zip, or a damaged one: {error}") from None
    elif path.exists() and data_dir != "":  # an unset shell variable is not the current folder
        yield Folder(path)
    elif data_dir and (hub := _hub_id(os.fspath(data_dir))):
        yield Hub(hub["repo"], hub["revision"])
    else:
        raise CorpusError(f"{data_dir}: no such file or folder")


def _hub_id(name: str) -> re.Match[str] | None:
    """A mistyped path must not be sent to the Hub."""
    found, path = _HUB_ID.fullmatch(name), PurePosixPath(name)
    if not found or Path(found["namespace"]).exists() or file_format(path) or path.suffix == ".zip":
        return None
    return found


def _raise(error: OSError) -> None:
    raise error
