"""Files from the Hugging Face Hub: from its cache where they are there, so that we work offline."""

import logging
from collections.abc import Sequence
from pathlib import Path

from entcoref.errors import ModelError

log = logging.getLogger(__name__)


def fetch(repository: str, revision: str | None, names: Sequence[str]) -> Path:
    """The folder that holds these files. Its name is the commit that they come from."""
    import huggingface_hub as hub

    try:
        cached = [hub.try_to_load_from_cache(repository, name, revision=revision) for name in names]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        urls = [hub.hf_hub_url(repository, name, revision=revision) for name in names]
        found = [hub.get_hf_file_metadata(url) for url in urls]
        size = sum(file.size or 0 for file in found) / 1e6
        log.info("Downloading %s (%.0f MB) from the Hugging Face Hub, once.", repository, size)
        paths = [hub.hf_hub_download(repository, name, revision=revision) for name in names]
    except Exception as error:  # which HTTP client raises depends on the library's version
        cause = str(error).strip().split("\n")[0] or type(error).__name__
        raise ModelError(
            f"cannot download {repository} from the Hugging Face Hub: {cause}. "
            "Check its name and the network, which the first run needs; later runs work offline"
        ) from error
    return Path(paths[0]).parent
