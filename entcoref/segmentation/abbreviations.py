"""Words whose full stop is their own. None of them is also an ordinary word of another language."""

import re

# A name or an example follows, so they never end a sentence.
_LEADING = re.compile(
    r"""Mr|Mrs|Ms|Mx|Messrs|Dr|Drs|Prof|Rev|Hon|Gen|Col|Capt|Lt|Lieut|Sgt|Maj|Adm|Cmdr|Gov|Sen|Rep
    |Pres|Fr|Mt|Ft|MR|MRS|DR|MM|Mme|Mmes|Mlle|Mlles|Mgr|Ste|Sra|Srta|Sres|Dra|Dña|Hr
    |vs|cf|Cf|viz|e\.g|E\.g|i\.e|I\.e|P\.S|approx|bzw|z\.B|ул|проф|тов|напр""",
    re.VERBOSE,
)
# These may end a sentence too: initials, dotted acronyms, and a list.
_OTHERS = re.compile(
    r"""[A-HJ-ZÉА-Ю]|[bcdfgpvгдептв]|(?:[^\W\d_가-힣]\.)+[^\W\d_가-힣]|Ph\.D|EE\.UU
    |St|Jr|Sr|Esq|Inc|Ltd|Co|Corp|Bros|Ave|Blvd|Rd|Dept|Univ|Ud|Uds|Vd|Avda|etc|al|pp|ed|eds|ibid
    |Fig|Figs|Vol|Ch|Eq|Nos|Nr|pág|núm|tél|av|apr|usw|др|гг|руб|тыс|стр
    |Feb|Apr|Aug|Sep|Sept|Oct|Nov|Dec""",
    re.VERBOSE,
)


def is_abbreviation(word: str) -> bool:
    """Whether a full stop after `word` belongs to it."""
    return bool(_LEADING.fullmatch(word) or _OTHERS.fullmatch(word))


def never_ends_sentence(word: str) -> bool:
    """Whether `word` is an abbreviation such as *Mr*, after which the sentence goes on."""
    return bool(_LEADING.fullmatch(word))
