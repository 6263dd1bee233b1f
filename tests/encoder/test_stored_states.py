import numpy as np
import pytest

from entcoref.document import Document
from entcoref.encoder import running
from entcoref.encoder.config import EncoderConfig
from entcoref.encoder.params import open_pretrained
from entcoref.encoder.running import CachedLayers, FrozenLayers, states_folder
from entcoref.encoder.windows import Place, lay_out, windows_of


def test_stored_states_are_the_encoders_and_are_computed_once(tmp_path, monkeypatch):
    pretrained = open_pretrained(EncoderConfig("random", layers=1, window=64, context=0))
    one, other = (
        next(windows_of(Document.from_words([words]), pretrained.subwords, pretrained.config))
        for words in (["Ada", "left"], ["So", "did", "Bob"])
    )
    rows = lay_out([(one, Place(0, 0), 0), (other, Place(0, 16), 0)], 1, 32)
    first = CachedLayers(pretrained, 0, tmp_path)(rows)
    wanted = np.asarray(FrozenLayers(pretrained, "f32")(rows))
    np.testing.assert_allclose(first[rows.segment > 0], wanted[rows.segment > 0], atol=0.02)

    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:200] + bytes(50) + path.read_bytes()[250:])
    np.testing.assert_array_equal(CachedLayers(pretrained, 0, tmp_path)(rows), first)

    monkeypatch.setattr(running, "FrozenLayers", None)
    later = CachedLayers(pretrained, 0, tmp_path)(lay_out([(other, Place(0, 0), 0)], 1, 32))
    np.testing.assert_array_equal(later[0, : other.length], first[0, 16 : 16 + other.length])


def test_frozen_layers_in_8_bits_are_near_the_true_ones_and_are_kept_apart(tmp_path):
    pytest.importorskip("onnxruntime")
    config = EncoderConfig("random", layers=3, trained_layers=1, window=64, context=0)
    pretrained, words = open_pretrained(config), Document.from_words([["So", "did", "Bob"]])
    window = next(windows_of(words, pretrained.subwords, config))
    rows = lay_out([(window, Place(0, 3), 0)], 1, 32)
    rounded = CachedLayers(pretrained, 0, precision="int8")(rows)[rows.segment > 0]
    wanted = np.asarray(FrozenLayers(pretrained, "f32")(rows))[rows.segment > 0]
    assert 0.002 < np.abs(rounded - wanted).max() < 0.2
    folders = {states_folder(tmp_path, pretrained, precision=each) for each in ("auto", "int8")}
    assert len(folders) == 2
