"""The transformer of BERT, RoBERTa and XLM-R, which differ only in how they number positions."""

from collections.abc import Mapping
from typing import NamedTuple

import jax
import jax.numpy as jnp
from flax import nnx
from jaxtyping import Array, Float, Int, PRNGKeyArray

from entcoref.encoder.products import product

Weights = Mapping[str, Array]
States = Float[Array, "rows length width"]


class Geometry(NamedTuple):
    """What a checkpoint's weights do not say about themselves."""

    width: int
    heads: int
    epsilon: float


class Dense(nnx.Module):
    """A linear map that computes in the precision of its kernel, which is [outputs, inputs]."""

    def __init__(self, weights: Weights, name: str) -> None:
        self.kernel = nnx.Param(weights[f"{name}_kernel"])
        self.bias = nnx.Param(weights[f"{name}_bias"])
        factors = f"{name}_kernel_down", f"{name}_kernel_up"  # of LoRA, while it is trained
        self.factors = nnx.List([nnx.Param(weights[each]) for each in factors if each in weights])

    def __call__(self, x: States) -> States:
        flat = x.reshape(-1, x.shape[-1])
        y = product(flat, self.kernel[...])
        if self.factors:
            down, up = self.factors
            y += product(product(flat, down[...]), up[...])
        return y.reshape(*x.shape[:-1], -1) + self.bias[...]


class Norm(nnx.Module):
    """Layer normalisation."""

    def __init__(self, weights: Weights, name: str, epsilon: float) -> None:
        self.scale = nnx.Param(weights[f"{name}_scale"])
        self.bias = nnx.Param(weights[f"{name}_bias"])
        self.epsilon = epsilon

    def __call__(self, x: States) -> States:
        centred = x - x.mean(-1, keepdims=True)
        variance = jnp.square(centred).mean(-1, keepdims=True)
        return centred * jax.lax.rsqrt(variance + self.epsilon) * self.scale[...] + self.bias[...]


class Embeddings(nnx.Module):
    """Subword and position embeddings."""

    def __init__(self, weights: Weights, geometry: Geometry) -> None:
        self.subwords = nnx.Param(weights["subwords"])
        self.positions = nnx.Param(weights["positions"])
        self.norm = Norm(weights, "norm", geometry.epsilon)

    def __call__(
        self, ids: Int[Array, "rows length"], positions: Int[Array, "rows length"]
    ) -> States:
        return self.norm(self.subwords[...][ids] + self.positions[...][positions])


class Layer(nnx.Module):
    """Self-attention, then a feed-forward block. A subword sees only its own segment of a row."""

    def __init__(self, weights: Weights, geometry: Geometry, *, fused: bool = False) -> None:
        self.attend = Dense(weights, "attend")  # queries, keys and values in one product
        self.gather = Dense(weights, "gather")
        self.attention_norm = Norm(weights, "attention_norm", geometry.epsilon)
        self.expand = Dense(weights, "expand")
        self.contract = Dense(weights, "contract")
        self.output_norm = Norm(weights, "output_norm", geometry.epsilon)
        self.heads = geometry.heads
        self.fused = fused

    def __call__(
        self,
        x: States,
        segments: Int[Array, "rows length"],
        key: PRNGKeyArray | None = None,
        rate: float = 0.0,
    ) -> States:
        first, second = (None, None) if key is None else jax.random.split(key)
        return self.feed_forward(self.attended(x, segments, first, rate), second, rate)

    def attended(
        self,
        x: States,
        segments: Int[Array, "rows length"],
        key: PRNGKeyArray | None = None,
        rate: float = 0.0,
    ) -> States:
        change = self.gather(self._attention(x, segments))
        return self.attention_norm(x + dropout(change, key, rate))

    def feed_forward(self, x: States, key: PRNGKeyArray | None = None, rate: float = 0.0) -> States:
        hidden = self.expand(x)
        hidden *= (1 + jax.lax.erf(hidden * 0.5**0.5)) / 2  # jax.nn.gelu's erfc is twice as slow
        return self.output_norm(x + dropout(self.contract(hidden), key, rate))

    def _attention(self, x: States, segments: Int[Array, "rows length"]) -> States:
        rows, length, _ = x.shape
        parts = self.attend(x).reshape(rows, length, 3, self.heads, -1)
        parts = parts.astype(self.attend.kernel.dtype)
        visible = (segments[:, :, None] == segments[:, None, :])[:, None]
        if self.fused:
            queries, keys, values = jnp.moveaxis(parts, 2, 0)
            return fused_attention(queries, keys, values, visible).reshape(x.shape)
        queries, keys, values = parts.transpose(2, 0, 3, 1, 4)  # each [rows, heads, length, dim]
        logits = product(queries, keys).astype(jnp.float32) * queries.shape[-1] ** -0.5
        # A softmax in fewer passes over the logits: the mask is added, and the division comes last.
        logits += jax.lax.optimization_barrier(jnp.where(visible, 0, -1e9))
        shares = jnp.exp(logits - jax.lax.stop_gradient(logits.max(-1, keepdims=True)))
        mixed = product(shares, values.mT) / shares.sum(-1, keepdims=True)
        return mixed.swapaxes(1, 2).reshape(x.shape)


def fused_attention(queries: Array, keys: Array, values: Array, visible: Array) -> Array:
    """cuDNN's kernel, over arrays that are [rows, length, heads, dim]."""
    return jax.nn.dot_product_attention(queries, keys, values, mask=visible, implementation="cudnn")


def dropout(x: Array, key: PRNGKeyArray | None, rate: float) -> Array:
    """Zero a share `rate` of `x` in training, which is when there is a key."""
    if key is None or rate == 0:
        return x
    return jnp.where(jax.random.bernoulli(key, 1 - rate, x.shape), x / (1 - rate), 0)


def in_precision(weights: Weights, precision: str) -> dict[str, Array]:
    """A layer's weights with their kernels in `f32` or `bf16`."""
    dtype = {"f32": jnp.float32, "bf16": jnp.bfloat16}[precision]
    return {
        name: value.astype(dtype) if "_kernel" in name else value for name, value in weights.items()
    }
