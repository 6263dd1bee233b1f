"""The CorefUD release: where it is published, and fetching it."""

import logging
import time
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from entcoref.errors import CorpusError
from entcoref.runtime.files import cache_folder

log = logging.getLogger(__name__)

PAUSES = (1, 2, 4, 8)  # seconds between tries that brought nothing new
TIMEOUT, BLOCK = 30, 1 << 16  # seconds, and bytes, for one read
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class Release(NamedTuple):
    """A zip, as its publisher describes it."""

    filename: str
    url: str
    size: int
    sha256: str


COREFUD = Release(
    "CorefUD-1.4-public.zip",
    "https://lindat.mff.cuni.cz/repository/server/api/core/bitstreams/handle/11234/1-6108/"
    "CorefUD-1.4-public.zip?sequence=3&isAllowed=y",
    123_369_695,
    "51814a8e2996f459cf3f4fa491c161b4fd59991d3390b4484dac901600cd9173",
)


def downloaded() -> Path:
    """The release that `download` fetched. Loading a corpus never starts a download."""
    path = cache_folder() / COREFUD.filename
    if not path.is_file():
        raise CorpusError(
            f"CorefUD has not been downloaded: run `entcoref corpus download` "
            f"({COREFUD.size / 1e6:.0f} MB), or say where your data is"
        )
    return path


def download(release: Release, progress: Callable[[int], object] = lambda done: None) -> Path:
    """Fetch the release into the cache. What a broken connection or an earlier call got is kept."""
    import pooch

    target = cache_folder() / release.filename

    def resume(url: str, whole: str, _: object) -> None:
        """pooch's own downloader asks for no range, and pooch deletes a file that is unfinished."""
        log.info("downloading %s (%.0f MB) from %s", target.name, release.size / 1e6, url)
        part = target.with_name(f"{target.name}.part")
        part.touch()
        _complete(release, part, progress)
        part.replace(whole)

    pooch.get_logger().setLevel(logging.WARNING)  # or it says the same, without the size
    try:
        pooch.retrieve(release.url, release.sha256, target.name, target.parent, downloader=resume)
    except ValueError as error:
        raise CorpusError(f"{release.url}: the checksum is wrong. {error}") from None
    return target


def _complete(release: Release, part: Path, progress: Callable[[int], object]) -> None:
    most, failures = part.stat().st_size, 0
    while most < release.size:
        try:
            _fetch(release, part, progress)
            cause = "the answer ended early"
        except HTTPError as error:
            cause = f"the server answered {error.code} {error.reason}"
            if error.code < HTTPStatus.INTERNAL_SERVER_ERROR and error.code not in _PASSING:
                raise CorpusError(f"{release.url}: {cause}") from None
        except (OSError, HTTPException) as error:
            cause = str(getattr(error, "reason", error))
        except ValueError as error:
            raise CorpusError(f"{release.url}: {error}") from None
        if (size := part.stat().st_size) > most:
            most, failures = size, 0
        elif failures == len(PAUSES):
            raise CorpusError(
                f"{release.url}: {cause}, with {size:,} of {release.size:,} bytes here; "
                "run the command again to go on from there"
            )
        else:
            log.info("%s; trying again in %s s", cause, PAUSES[failures])
            time.sleep(PAUSES[failures])
            failures += 1


def _fetch(release: Release, part: Path, progress: Callable[[int], object]) -> None:
    """Ask once for the rest of the file."""
    request = Request(release.url, headers={"Range": f"bytes={part.stat().st_size}-"})
    with urlopen(request, timeout=TIMEOUT) as response:
        ranged = response.status == HTTPStatus.PARTIAL_CONTENT  # if not, it sends the whole file
        size = response.headers.get("Content-Range" if ranged else "Content-Length", "")
        if (size := size.rpartition("/")[2]).isdecimal() and int(size) != release.size:
            raise CorpusError(
                f"{release.url}: offers {int(size):,} bytes, and the release has {release.size:,}"
            )
        with part.open("ab" if ranged else "wb") as file:
            while file.tell() <= release.size and (block := response.read1(BLOCK)):
                file.write(block)
                progress(file.tell())
