"""Why a run stopped, in words for a reader of the report."""

import re

_CAUSES = {
    r"signal 9$": "was killed, as the system does when memory runs out",
    r"out of memory|MemoryError|RESOURCE_EXHAUSTED|bad_alloc": "ran out of memory",
    r"No space left on device": "filled the disk",
    r"signal (2|15)$|KeyboardInterrupt": "was interrupted",
    r"signal \d+$": "crashed",
    r"gave no mentions to share$": "had no mentions to link, since the run that finds them failed",
}


def in_words(error: str) -> str:
    """What the run did, from the last line of its log."""
    found = (words for sign, words in _CAUSES.items() if re.search(sign, error, re.IGNORECASE))
    return next(found, "stopped with an error")
