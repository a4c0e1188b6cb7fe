import numpy as np
import pytest

from worldgen.dataset import Dataset, begin_geology, stored_fields


@pytest.mark.parametrize("raised_m", [0, 900])
def test_geology_begun_before_the_climate_is_that_of_the_finished_world(world, raised_m):
    fields = dict(stored_fields(world))
    lend = begin_geology(world.config, fields)
    if raised_m:  # as a user's stage may do after the climate
        fields["elevation"] = fields["elevation"] + np.float32(raised_m)
    early, late = Dataset(world.config, fields), Dataset(world.config, fields)
    lend(early)
    np.testing.assert_array_equal(early["rock"], late["rock"])
