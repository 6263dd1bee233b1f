"""Files from the Hugging Face Hub: from its cache where they are there, so that we work offline."""

import logging
import time
from collections.abc import Sequence
from http.client import responses
from pathlib import Path
from urllib.parse import unquote

from entcoref.errors import ModelError

log = logging.getLogger(__name__)

_BUSY = (408, 429, 500, 502, 503, 504)  # the statuses that the library takes for passing ones
_WAITS = (1, 2, 4, 8, 8)  # seconds, as in the library's own retries


def fetch(
    repository: str, revision: str | None, names: Sequence[str], optional: Sequence[str] = ()
) -> Path:
    """The folder that holds these files. Its name is the commit that they come from.

    `revision` is a branch, a tag or a commit. A branch stays where it was when first downloaded.
    The `optional` files are asked for only then, before the last of `names` makes the folder whole.
    """
    import huggingface_hub as hub

    try:
        cached = [hub.try_to_load_from_cache(repository, name, revision=revision) for name in names]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        size = sum(_size(hub.hf_hub_url(repository, name, revision=revision)) for name in names)
        log.info(
            "Downloading %s (%.0f MB) from the Hugging Face Hub, once.", repository, size / 1e6
        )
        folder = _download(repository, revision, names[0])
        for name in *optional, *names[1:]:
            try:
                _download(repository, folder.name, name)  # by commit: a branch may move meanwhile
            except hub.errors.EntryNotFoundError as error:
                if name in names or isinstance(error, hub.errors.LocalEntryNotFoundError):
                    raise
    except Exception as error:  # which HTTP client raises depends on the library's version
        cause = _cause(error, revision)
        raise ModelError(
            f"cannot download {repository} from the Hugging Face Hub: {cause}"
        ) from error
    return folder


def damaged(path: Path, cause: object) -> ModelError:
    """The error for a file that cannot be read, with the step that mends it."""
    advice = "replace it with a whole copy"
    if path.parent.parent.name == "snapshots":
        # In the Hub's cache it is a link, which would only be made again to the same damaged file.
        advice = f"delete {path.resolve()}, and the next run downloads it again"
    return ModelError(f"{path} is damaged ({cause}); {advice}")


def _size(url: str) -> int:
    """Retries are asked for only once the Hub has answered, so that no network is told at once."""
    import huggingface_hub as hub

    try:
        return hub.get_hf_file_metadata(url).size or 0
    except hub.errors.HfHubHTTPError as error:
        if error.response.status_code not in _BUSY:
            raise
    headers = hub.utils.build_hf_headers()
    hub.utils.http_backoff("HEAD", url, headers=headers, retry_on_status_codes=_BUSY)
    return hub.get_hf_file_metadata(url).size or 0


def _download(repository: str, revision: str | None, name: str) -> Path:
    """The library retries a 429 and a lost connection, but not a 5xx in place of the content."""
    import huggingface_hub as hub

    for wait in _WAITS:
        try:
            return Path(hub.hf_hub_download(repository, name, revision=revision)).parent
        except hub.errors.HfHubHTTPError as error:
            if (status := error.response.status_code) < 500:
                raise
        log.info("The Hub answered %d; trying again in %d s.", status, wait)
        time.sleep(wait)
    return Path(hub.hf_hub_download(repository, name, revision=revision)).parent


def _cause(error: BaseException, revision: str | None) -> str:
    from huggingface_hub import constants, errors

    detail = str(error).strip().split("\n")[0] or type(error).__name__
    # Before 1.0, the library's last retry raises its HTTP client's error, and not its own.
    status = getattr(getattr(error, "response", None), "status_code", 0)
    match error:
        case errors.LocalEntryNotFoundError() if error.__cause__:
            return _cause(error.__cause__, revision)
        case errors.GatedRepoError():
            return "it is gated. Ask for access on its page, and log in with `hf auth login`"
        case errors.RepositoryNotFoundError():
            return "there is no such model. Check its name or, if it is private, `hf auth login`"
        case errors.RevisionNotFoundError():
            return f"it has no branch, tag or commit {revision or 'main'!r}"
        case errors.HfHubHTTPError() if isinstance(error, errors.EntryNotFoundError):
            return f"it has no file {Path(unquote(str(error.response.url))).name}"
        case _ if status in _BUSY:
            return f"the Hub is busy or down (HTTP {status}). Try again later"
        case errors.HfHubHTTPError():
            reason = error.server_message or responses.get(status, "no reason given")
            return f"the Hub refused it (HTTP {status}: {reason})"
        case errors.OfflineModeIsEnabled():
            return "HF_HUB_OFFLINE is set, and the first run needs the network"
        case errors.HFValidationError():
            return "that is neither a folder nor a name such as owner/model"
        case OSError(errno=int()) if not isinstance(error, ConnectionError | TimeoutError):
            return f"{error.filename or constants.HF_HUB_CACHE}: {error.strerror}"
    return (
        f"the Hub cannot be reached ({detail}). "
        "Check the network, which the first run needs; later runs work offline"
    )
