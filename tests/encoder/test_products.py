import jax
import jax.numpy as jnp
import numpy as np
import pytest

from entcoref.encoder.products import product


@pytest.mark.parametrize("dtype, tolerance", [(jnp.float32, 1e-5), (jnp.bfloat16, 0.15)])
@pytest.mark.parametrize("batch, inner, outer", [((), 4, 9), ((), 9, 4), ((2, 3), 5, 5)])
def test_a_product_and_its_gradients_are_those_of_matmul(dtype, tolerance, batch, inner, outer):
    rng = np.random.default_rng(0)
    x, y, change = (
        rng.normal(size=(*batch, *shape)).astype(np.float32)
        for shape in [(6, inner), (outer, inner), (6, outer)]
    )
    ours, our_gradients = jax.vjp(lambda x, y: product(x, y.astype(dtype)), x, y)
    plain, plain_gradients = jax.vjp(lambda x, y: x @ y.mT, x, y)
    np.testing.assert_allclose(ours, plain, atol=tolerance)
    for found, wanted in zip(our_gradients(change), plain_gradients(change), strict=True):
        np.testing.assert_allclose(found, wanted, atol=tolerance)
