import numpy as np

from worldgen.compute.curves import soft_step, within


def test_soft_limits_are_tanh_to_single_precision():
    sizes = np.r_[0, np.geomspace(1e-20, 1e20, 2000), np.linspace(0, 12, 20_000), np.inf, np.nan]
    x = np.r_[sizes, -sizes].astype(np.float32)
    exact = np.tanh(x.astype(float))
    np.testing.assert_allclose(within(4 * x, 4), 4 * exact, rtol=5e-7)
    np.testing.assert_allclose(soft_step(x), 0.5 + 0.5 * exact, atol=2e-7)
    assert set(soft_step(x[abs(x) > 10])) == {0, 1}
