"""A public source: its address, and fetching it into the cache."""

import logging
import zipfile
from pathlib import Path
from typing import NamedTuple

from entcoref.corpora import release
from entcoref.errors import CorpusError
from entcoref.runtime.files import cache_folder

log = logging.getLogger(__name__)


class Download(NamedTuple):
    """One file on the web. `filename` is its name in the cache and on a mirror."""

    filename: str
    url: str
    commit: str | None = None  # of a repository's archive; None where no commit is pinned


COREFUD = Download(release.COREFUD.filename, release.COREFUD.url)


def github(repository: str, commit: str | None = None) -> Download:
    """The archive of a commit, or else of the newest."""
    filename = f"{repository.partition('/')[2]}-{commit or 'HEAD'}.zip"
    url = f"https://github.com/{repository}/archive/{commit or 'HEAD'}.zip"
    return Download(filename, url, commit)


def fetch(download: Download, mirror: str | None = None) -> Path:
    """The file, which is only asked for if the cache lacks it."""
    import pooch

    url = f"{mirror.rstrip('/')}/{download.filename}" if mirror else download.url
    if download == COREFUD:
        return release.download(release.COREFUD._replace(url=url))
    path = cache_folder() / download.filename
    if not path.exists():
        log.info("downloading %s", url)
        pooch.get_logger().setLevel(logging.WARNING)
        try:
            pooch.retrieve(url, None, path.name, path.parent, downloader=pooch.HTTPDownloader())
        except (OSError, ValueError) as error:
            raise CorpusError(
                f"{url}: {error}; run the command again, or save that file as {path}"
            ) from None
    if fault := _fault(path, download):
        path.unlink()  # or the next run would not ask again
        raise CorpusError(f"{url}: {fault}")
    return path


def commit_of(path: Path) -> str | None:
    """`git archive` writes the commit's id as a zip's comment."""
    if not zipfile.is_zipfile(path):
        return None
    with zipfile.ZipFile(path) as archive:
        return archive.comment.decode(errors="replace") or None


def _fault(path: Path, download: Download) -> str | None:
    if path.suffix == ".zip" and not zipfile.is_zipfile(path):
        return "is not a zip"
    if download.commit and (found := commit_of(path)) not in (None, download.commit):
        return f"holds the commit {found}, and not {download.commit}"
    return None
