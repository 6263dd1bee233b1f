"""What the model knows of a word before it reads it in context."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from tokenizers import Tokenizer

from entcoref.encoder.hub import damaged
from entcoref.text.lexicon.normal import normal_form

LONGEST_WORD = 16  # in subwords; of a longer one, such as a URL, the encoder reads both ends
CASES = 5
NO_WORD, LOWER, CAPITALISED, UPPER, NO_LETTER = range(CASES)
# Korean writes a noun and its particles as one word, so a name is spelt anew in each role.
PARTICLES = re.compile(
    r"(?<=.)(?:에서|에게|으로|부터|까지|보다|처럼|이다|였다|이며|[은는이가을를의에와과도로만서들]){1,3}$"
)


class Spelling(NamedTuple):
    ids: tuple[int, ...]
    key: int  # equal for words that differ only in case or Korean particles; never 0
    case: int


def key_of(text: str) -> int:
    """A hash that is the same in every process, fits an int32 and is never 0."""
    return crc32(text.encode("utf-8", "replace")) >> 1 or 1


class Subwords:
    """Spells each word on its own, so that the white space around it can change nothing."""

    def __init__(self, split: Callable[[str], list[int]], opening: int, closing: int) -> None:
        self._split = split
        self.opening = opening
        self.closing = closing
        self.spell = lru_cache(maxsize=1 << 16)(self._spell)

    @classmethod
    def from_file(cls, path: Path) -> "Subwords":
        """Use an encoder's `tokenizer.json`."""
        try:
            tokenizer = Tokenizer.from_file(str(path))
        except Exception as error:  # the library raises no narrower class
            raise damaged(path, error) from None
        tokenizer.no_padding()
        tokenizer.no_truncation()
        opening, closing = tokenizer.encode("").ids
        # A user's "</s>" is text. XLM-R's vocabulary can still spell it whole, hence the filter.
        tokenizer.encode_special_tokens = True
        added = tokenizer.get_added_tokens_decoder().items()
        marks = {i for i, token in added if token.special and "unk" not in token.content.lower()}
        filler = tokenizer.encode(" _", add_special_tokens=False).ids

        def split(word: str) -> list[int]:
            ids = tokenizer.encode(f" {word}", add_special_tokens=False).ids
            return [each for each in ids if each not in marks] or filler

        return cls(split, opening, closing)

    @classmethod
    def hashed(cls, vocabulary: int) -> "Subwords":
        """For the random encoder: every eight letters are a subword."""

        def split(word: str) -> list[int]:
            return [2 + key_of(word[i : i + 8]) % (vocabulary - 2) for i in range(0, len(word), 8)]

        return cls(split, opening=0, closing=1)

    def _spell(self, word: str) -> Spelling:
        form = normal_form(word)
        ids = self._split(form)
        if len(ids) > LONGEST_WORD:
            ids = ids[: LONGEST_WORD // 2] + ids[-LONGEST_WORD // 2 :]
        if form.isupper() and len(form) > 1:
            case = UPPER
        else:
            case = CAPITALISED if form[0].isupper() else LOWER if form[0].isalpha() else NO_LETTER
        return Spelling(tuple(ids), key_of(PARTICLES.sub("", form.casefold())), case)
