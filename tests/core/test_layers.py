from worldgen.core.layers import LAYER_NAMES
from worldgen.render.layers import LAYERS


def test_the_names_are_those_of_the_layers_that_are_drawn():
    assert tuple(LAYERS) == LAYER_NAMES
