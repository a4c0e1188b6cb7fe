"""The letters of titles and legends."""

import numpy as np
import pytest

import worldgen
from worldgen.core.fields import Field
from worldgen.dataset import stored_fields


def test_an_arabic_title_is_drawn_with_its_letters_joined(world):
    from scipy import ndimage

    picture = np.asarray(worldgen.render_map(world, width=800, title="سسسسس").convert("L"))
    assert ndimage.label(picture[:55] < 160, np.ones((3, 3)))[1] == 1


def test_a_legend_names_a_letter_that_no_font_has(world):
    ore = Field("ore", unit="鉄")
    fields = {**stored_fields(world), "ore": world["elevation"]}
    mined = worldgen.World(world.config, fields, user_fields=[ore])
    with pytest.raises(worldgen.WorldgenError, match="U\\+9244"):
        worldgen.render_map(mined, "ore", width=200, legend=True)
