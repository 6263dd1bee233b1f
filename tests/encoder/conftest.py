import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors

_LETTERS = [chr(code) for code in range(33, 127)]
_WORDS = ["Ada", "hid", "her", "note"]
_SPECIAL = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]


def _tokenizer(family):
    """A small tokenizer of the same build as the family's own."""
    if family == "bert":
        special = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]"]
        pieces = special + _WORDS + _LETTERS + [f"##{letter}" for letter in _LETTERS]
        tokenizer = Tokenizer(models.WordPiece({each: i for i, each in enumerate(pieces)}))
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    elif family == "roberta":
        special = _SPECIAL
        pieces = [*special, *sorted(pre_tokenizers.ByteLevel.alphabet()), "Ġh"]
        tokenizer = Tokenizer(models.BPE({each: i for i, each in enumerate(pieces)}, [("Ġ", "h")]))
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    else:
        special = _SPECIAL
        plain = ["▁", *_LETTERS, *(f"▁{word}" for word in _WORDS)]
        scored = [(each, 0.0) for each in special] + [(each, -5.0) for each in plain]
        tokenizer = Tokenizer(models.Unigram(scored, unk_id=3))
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.add_special_tokens(special)
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"{special[0]} $A {special[2]}", special_tokens=[(special[0], 0), (special[2], 2)]
    )
    return tokenizer


@pytest.fixture(scope="session", params=["bert", "roberta", "xlm-roberta"])
def family(request):
    return request.param


@pytest.fixture(scope="session")
def tokenizer_file(family, tmp_path_factory):
    """Ids 0 to 4 are the opening, padding, closing, unknown and mask tokens."""
    path = tmp_path_factory.mktemp(family) / "tokenizer.json"
    _tokenizer(family).save(str(path))
    return path
