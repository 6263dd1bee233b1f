"""From a span of words to all that the linker knows of a mention."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from flax import nnx
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray, Real

from entcoref.config import NetworkConfig
from entcoref.document import Kind, Number
from entcoref.encoder.modeling import dropout
from entcoref.representation.arrays import Flags, Floats, Ints, look_up, steps
from entcoref.representation.names import Name, read_names
from entcoref.representation.words import EMBEDDING_GAIN, Words

KINDS: tuple[Kind, ...] = ("name", "nominal", "pronoun", "zero")
NUMBERS: tuple[Number, ...] = ("singular", "plural")
TYPES = (
    *("person", "place", "organization", "object", "animal"),
    *("plant", "substance", "event", "time", "abstract"),
)
NAME, NOMINAL, PRONOUN, ZERO = range(4)

# A mention's keys: four words of a name or a nominal (its head, the words on each side of that,
# and its last), then its whole string; a pronoun's form, alone and together with its speaker.
KEYS = 7
WORD_KEYS = 4
HEAD_KEY, STRING_KEY, PRONOUN_KEY = 0, 4, 5

UNKNOWN = -1
CERTAIN = 30.0  # the logit of a mention that is given
WIDTHS = 5  # doublings of a span's width that are told apart
HEAD_QUERY = 32
NESTED = 2.0  # logits against a head, for each mention that it lies in
IMPOSSIBLE = -1e9  # a logit; unlike minus infinity it never makes a NaN


class Spans(NamedTuple):
    """Mentions as places in `Words`. Either `head` or both ends may still be UNKNOWN.

    A zero's `head` and `first` are the word that it stands before, and its `last` is its verb.
    """

    head: Ints
    first: Ints
    last: Ints
    zero: Ints  # 0 for an overt mention; from 1, which of the zeros at this word
    rank: Ints  # 1 for the outer of two mentions with one head
    logit: Floats  # how sure the detector is
    valid: Flags  # false for padding


class Mentions(NamedTuple):
    """What a linker reads. `start` and `end` count words from the start of the document."""

    vector: Float[Array, "*mentions size"]
    kind: Int[Array, "*mentions"]
    start: Int[Array, "*mentions"]
    end: Int[Array, "*mentions"]
    sentence: Int[Array, "*mentions"]
    speaker: Int[Array, "*mentions"]
    keys: Int[Array, "*mentions keys"]  # hashes; 0 where there is none
    logit: Float[Array, "*mentions"]
    valid: Bool[Array, "*mentions"]
    name: Name

    @classmethod
    def padding(cls, count: int, size: int) -> "Mentions":
        none, keys = jnp.zeros(count, jnp.int32), jnp.zeros((count, KEYS), jnp.int32)
        vector, logit = jnp.zeros((count, size)), jnp.zeros(count)
        return cls(vector, none, none, none, none, none, keys, logit, none > 0, Name.none(count))


class Traits(NamedTuple):
    """Logits, labels or choices for each of KINDS, NUMBERS and TYPES."""

    kind: Real[Any, "mentions *classes"]
    number: Real[Any, "mentions *classes"]
    type: Real[Any, "mentions *classes"]


class MentionReader(nnx.Module):
    """Makes a mention's vector, says what sort it is, and finds a head where none is given."""

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        words, size = config.word_size, config.mention_size
        self.mix = nnx.Linear(4 * words, words, rngs=rngs)
        self.width = nnx.Linear(WIDTHS, words, use_bias=False, rngs=rngs)
        self.zero = nnx.Param(jnp.zeros((3, words)))
        self.project = nnx.Linear(words, size, rngs=rngs)
        # Untrained vectors are all alike, and at full length they would make every link certain.
        self.norm = nnx.LayerNorm(size, scale_init=nnx.initializers.constant(0.5), rngs=rngs)
        self.traits = nnx.Linear(size, len(KINDS) + len(NUMBERS) + len(TYPES), rngs=rngs)
        self.headness = nnx.Linear(words, HEAD_QUERY, rngs=rngs)
        self.head_query = nnx.Linear(2 * words, HEAD_QUERY + 2, rngs=rngs)

    def __call__(
        self, words: Words, spans: Spans, key: PRNGKeyArray | None = None, rate: float = 0.0
    ) -> tuple[Mentions, Traits]:
        overt = spans.zero == 0
        start = words.position[spans.first]
        end = jnp.where(overt, words.position[spans.last], start)
        inside = _inside(words, spans)
        mean = inside @ words.vector / jnp.maximum(inside.sum(-1, keepdims=True), 1)
        ends = [words.vector[place] for place in (spans.head, spans.first, spans.last)]
        hidden = self.mix(jnp.concatenate([*ends, mean], -1)) + self.width(
            steps(end - start, WIDTHS)
        )
        hidden += EMBEDDING_GAIN * look_up(self.zero[...], jnp.minimum(spans.zero, 2))
        vector = self.norm(self.project(dropout(jax.nn.gelu(hidden), key, rate)))
        traits = Traits(
            *jnp.split(self.traits(vector), [len(KINDS), len(KINDS) + len(NUMBERS)], -1)
        )
        kind = jnp.where(overt, traits.kind[:, :ZERO].argmax(-1), ZERO)
        sentence, speaker = words.sentence[spans.head], words.speaker[spans.head]
        keys = _keys(words, spans, inside, kind)
        person = traits.type.argmax(-1) == TYPES.index("person")
        name = read_names(words, spans.head, inside, spans.valid & (kind == NAME) & person)
        place = start, end, sentence, speaker
        return Mentions(vector, kind, *place, keys, spans.logit, spans.valid, name), traits

    def head_logits(self, words: Words, spans: Spans) -> Float[Array, "mentions places"]:
        """Which word of each span is its head. A word of an inner mention seldom is."""
        inside = _inside(words, spans)
        ends = jnp.concatenate([words.vector[spans.first], words.vector[spans.last]], -1)
        query, at_first, at_last = jnp.split(
            self.head_query(ends), [HEAD_QUERY, HEAD_QUERY + 1], -1
        )
        places = jnp.arange(len(words.key))
        logits = query @ self.headness(words.vector).T / 4
        logits += at_first * (places == spans.first[:, None])
        logits += at_last * (places == spans.last[:, None])
        depth = (inside & spans.valid[:, None]).sum(0)
        return jnp.where(inside, logits - NESTED * depth, IMPOSSIBLE)


def _inside(words: Words, spans: Spans) -> Bool[Array, "mentions places"]:
    places = jnp.arange(len(words.key))
    between = (spans.first[:, None] <= places) & (places <= spans.last[:, None])
    return between & (words.key != 0) & (spans.zero == 0)[:, None]


def _keys(words: Words, spans: Spans, inside: Array, kind: Array) -> Int[Array, "mentions keys"]:
    offset = words.position - words.position[spans.head, None]

    def key(chosen: Array) -> Array:
        return jnp.where(inside & chosen, words.key, 0).sum(-1)

    head = words.key[spans.head]
    last = jnp.where(spans.last == spans.head, 0, words.key[spans.last])
    lexical = jnp.stack([head, key(offset == -1), key(offset == 1), last, key(inside)], -1)
    speaker = words.speaker[spans.head]
    pronoun = jnp.stack([head, jnp.where(speaker == 0, 0, head ^ speaker)], -1)
    return jnp.concatenate(
        [lexical * (kind < PRONOUN)[:, None], pronoun * (kind == PRONOUN)[:, None]], -1
    )
