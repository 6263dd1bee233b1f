"""A person's name as hashes: reading it from a mention, and comparing it with another."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from entcoref.encoder.subwords import key_of
from entcoref.lexicon.pronouns import HE, SHE
from entcoref.representation.words import Words

PARTS = 3
# Titles from two different groups cannot be one person's: Mr. Bennet, Mrs. Bennet, Miss Bennet.
_TITLES = (
    "mr mr. mister sir lord monsieur señor sr. don herr",
    "mrs mrs. lady madam madame mme señora sra. doña frau",
    "miss mademoiselle mlle señorita srta. fräulein",
)
_KEYS, _GROUPS = np.array(
    [(key_of(title), group) for group, line in enumerate(_TITLES, 1) for title in line.split()],
    np.int32,
).T
_MASCULINE, _FEMININE = (np.array(list(map(key_of, forms)), np.int32) for forms in (HE, SHE))


class Name(NamedTuple):
    """All zeros is no name."""

    parts: Int[Array, "*names parts"]  # hashes of its words
    title: Int[Array, "*names"]
    votes: Float[Array, "*names"]  # mentions in this form, less half of those in others

    @classmethod
    def none(cls, *shape: int) -> "Name":
        parts = jnp.zeros((*shape, PARTS), jnp.int32)
        return cls(parts, jnp.zeros(shape, jnp.int32), jnp.zeros(shape))


def read_names(
    words: Words,
    head: Int[Array, " mentions"],
    inside: Bool[Array, "mentions places"],
    named: Bool[Array, " mentions"],
) -> Name:
    """A name is a mention's head and the capitalised words after it, less a title."""
    offset = words.position - words.position[head, None]

    def at(distance: int) -> Array:
        return jnp.where(inside & words.capital & (offset == distance), words.key, 0).sum(-1)

    def group(keys: Array) -> Array:
        return ((keys[:, None] == _KEYS) * _GROUPS).sum(-1)

    run = jnp.stack([at(distance) for distance in range(PARTS + 1)], -1)
    run *= jnp.cumprod(run != 0, -1)
    titled = group(run[:, 0])  # some corpora make the title the head
    parts = jnp.where(titled[:, None] > 0, run[:, 1:], run[:, :-1]) * named[:, None]
    has = parts[:, 0] != 0
    return Name(parts, jnp.maximum(titled, group(at(-1))) * has, has * 1.0)


def agreement(one: Name, others: Name) -> Float[Array, "*names"]:
    """1 where one name is part of the other, -1 where they differ, and 0 where one is missing."""
    equal = one.parts[:, None] == others.parts[..., None, :]
    within = (equal.any(-1) | (one.parts == 0)).all(-1)
    around = (equal.any(-2) | (others.parts == 0)).all(-1)
    titles = (one.title == others.title) | (one.title == 0) | (others.title == 0)
    return jnp.where((within | around) & titles, 1.0, -1.0) * (one.votes > 0) * (others.votes > 0)


def renamed(old: Name, heard: Name) -> Name:
    """A slot's name after a mention. It follows the form that is used most, by a running vote.

    Keeping the fullest form instead would let *Elizabeth Bennet* agree with *Mrs. Bennet* for ever.
    """
    same = (heard.parts == old.parts).all() & (agreement(heard, old) > 0)
    takes = ~same & (heard.votes > old.votes)
    return Name(
        jnp.where(takes, heard.parts, old.parts),
        jnp.where(takes | same & (old.title == 0), heard.title, old.title),
        jnp.where(takes, heard.votes, old.votes + jnp.where(same, heard.votes, -heard.votes / 2)),
    )


def gender(
    name: Name, pronouns: Int[Array, "*names forms"], counts: Float[Array, "*names forms"] | float
) -> Float[Array, "*names"]:
    """Feminine titles and English pronouns, less masculine ones. A name alone says nothing."""
    spoken = jnp.isin(pronouns, _FEMININE) * 1.0 - jnp.isin(pronouns, _MASCULINE)
    titled = jnp.where(name.title == 1, -1, name.title > 1)
    return (spoken * counts).sum(-1) + titled * name.votes
