import json
import shutil

import jax
import numpy as np
import pytest
import safetensors.numpy
from flax import nnx

from entcoref.encoder.adapter import Adapter, adapted, merged
from entcoref.encoder.config import EncoderConfig
from entcoref.encoder.modeling import Layer
from entcoref.encoder.params import open_pretrained
from entcoref.encoder.running import CachedLayers, FrozenLayers
from entcoref.encoder.windows import Place, Rows, Windower, lay_out
from entcoref.errors import ModelError


@pytest.fixture(scope="session")
def original(family, tokenizer_file):
    """A random `transformers` model, saved beside the tokenizer as it would be on the Hub."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=300,
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=4,
        intermediate_size=48,
        max_position_embeddings=70,
        pad_token_id=1,
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForMaskedLM.from_config(config).eval()
    with torch.no_grad():
        for weight in model.parameters():  # as initialised, every bias is 0 and every scale 1
            weight += 0.2 * torch.randn_like(weight)
    model.save_pretrained(tokenizer_file.parent)

    def states(window, layer):
        ids = torch.tensor(Rows(*window.table).ids[None], dtype=torch.long)
        with torch.no_grad():
            return model(ids, output_hidden_states=True).hidden_states[layer][0].numpy()

    return states


@pytest.fixture
def folder(original, tokenizer_file, tmp_path):
    return shutil.copytree(tokenizer_file.parent, tmp_path / "encoder")


def opened(folder, **changes):
    settings = {"layers": 3, "window": 64, "context": 8} | changes
    return open_pretrained(EncoderConfig(str(folder), **settings))


def window_of(pretrained, text):
    windower = Windower(pretrained.subwords, pretrained.config)
    (window,) = windower.add(text.split()) + windower.flush()
    return window


def alone(window):
    return lay_out([(window, Place(0, 0), 0)], 1, 64)


@pytest.mark.parametrize("layers", [2, 3])
def test_the_first_layers_agree_with_transformers(original, folder, layers):
    pretrained = opened(folder, layers=layers)
    window = window_of(pretrained, "Ada hid her notes .")
    ours = FrozenLayers(pretrained, "f32")(alone(window))[0, : window.length]
    np.testing.assert_allclose(ours, original(window, layers), atol=1e-4)


def test_windows_that_share_a_row_do_not_see_each_other(original, folder):
    pretrained = opened(folder)
    first, second = window_of(pretrained, "Ada hid her notes ."), window_of(pretrained, "Who ?")
    rows = lay_out([(first, Place(0, 0), 0), (second, Place(0, first.length), 0)], 1, 64)
    ours = FrozenLayers(pretrained, "f32")(rows)[0, : first.length + second.length]
    theirs = np.concatenate([original(first, 3), original(second, 3)])
    np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_bf16_is_close_to_f32_but_not_the_same(original, folder):
    pretrained = opened(folder)
    window = window_of(pretrained, "Ada hid her notes .")
    ours = FrozenLayers(pretrained, "bf16")(alone(window))[0, : window.length]
    assert 1e-4 < np.abs(ours - original(window, 3)).mean() < 0.03


@pytest.mark.parametrize("capacity", [0, 1e6])
def test_cached_states_are_those_below_the_trained_layers(original, folder, capacity):
    pretrained = opened(folder, trained_layers=1)
    window, cache = window_of(pretrained, "Ada hid her notes ."), CachedLayers(pretrained, capacity)
    first = cache(alone(window))[0, : window.length]
    moved = cache(lay_out([(window, Place(1, 5), 0)], 2, 64))[1, 5 : 5 + window.length]
    assert np.abs(first - original(window, 2)).mean() < 0.03
    np.testing.assert_array_equal(moved, first)


def test_the_oldest_names_for_a_norm_are_read(original, folder):
    stored = safetensors.numpy.load_file(folder / "model.safetensors")
    renamed = {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): array
        for name, array in stored.items()
    }
    safetensors.numpy.save_file(renamed, folder / "model.safetensors")
    pretrained = opened(folder)
    window = window_of(pretrained, "Ada hid")
    ours = FrozenLayers(pretrained, "f32")(alone(window))[0, : window.length]
    np.testing.assert_allclose(ours, original(window, 3), atol=1e-4)


@pytest.mark.parametrize("change", [{"layers": 4}, {"window": 128}])
def test_more_than_the_checkpoint_has_is_refused(folder, change):
    with pytest.raises(ModelError, match=r"has 3 layers and (70|68) positions"):
        opened(folder, **change)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(ModelError, match=name):
        opened(folder).layer(0)
    (folder / name).unlink()
    with pytest.raises(ModelError, match=f"has no {name}"):
        opened(folder)


@pytest.mark.parametrize(
    "change",
    [{"model_type": "gpt2"}, {"hidden_act": "relu"}, {"position_embedding_type": "relative_key"}],
)
def test_an_encoder_that_computes_something_else_is_refused(folder, change):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(ModelError, match="use a BERT, RoBERTa or XLM-R"):
        opened(folder)


def test_an_adapter_adds_a_product_to_a_kernel_and_a_vector_to_a_bias():
    weights = {"kernel": np.eye(2), "bias": np.ones(2)}
    changes = {"kernel_up": np.array([[1], [2]]), "kernel_down": np.array([[3, 4]]), "bias": 0.5}
    found = merged(weights, changes)
    assert found["kernel"].tolist() == [[4, 4], [6, 9]]
    assert found["bias"].tolist() == [1.5, 1.5]


def test_a_layer_with_loras_factors_apart_as_in_training_equals_the_merged_one():
    pretrained, rng = open_pretrained(EncoderConfig("random")), np.random.default_rng(0)
    outline = jax.eval_shape(lambda: Adapter(pretrained.shapes, 1, 4, nnx.Rngs(0)).stacked())
    changes = {name: rng.normal(0, 0.1, each.shape[1:]) for name, each in outline.items()}
    weights, states = pretrained.layer(0), rng.normal(size=(1, 8, 64))
    run = jax.jit(lambda each: Layer(each, pretrained.geometry)(states, np.ones((1, 8))))
    apart, together = (run(join(weights, changes)) for join in (adapted, merged))
    np.testing.assert_allclose(apart, together, atol=1e-4)
    assert not np.allclose(together, run(weights), atol=0.1)
