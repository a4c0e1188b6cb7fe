"""Run the water stages on made-up ground under made-up weather."""

import numpy as np

from worldgen import water
from worldgen.build.pipeline import run_stage
from worldgen.climate.downscaling import Downscaling
from worldgen.config.settings import flattened, to_config
from worldgen.core.coordinates import coordinates
from worldgen.core.fields import FIELDS
from worldgen.sphere.geometry import from_lat_lon, great_circle_distance
from worldgen.sphere.grid import Grid

RADIUS_KM = 6371
YEAR_S = 365.25 * 86400


def watered(elevation, rain=1000, demand=1000, incision=1.0, river=100.0, **climate):
    """Every field of the water stages, stored or not."""
    grid = Grid(elevation.shape[-1])
    config = to_config(
        flattened({"water": {"incision": incision, "min_river_discharge_m3_s": river}})
    )
    given = {
        "elevation": elevation,
        "annual_precipitation": rain,
        "potential_evaporation": demand,
        "koppen": 10 * (elevation > 0),
        "annual_temperature": 12,
        "summer_temperature": 20,
        "winter_temperature": 4,
        "daily_range": 10,
        "ice_sheet": 0,
    } | climate
    fields = {
        name: FIELDS[name].finished(np.broadcast_to(values, grid.shape).astype(np.float32))
        for name, values in given.items()
    }
    fields["downscaling"] = Downscaling().stored()
    fields["climate_report"] = np.frombuffer(b'{"statistics": {}, "warning": ""}', np.uint8)
    for stage in (coordinates, *water.STAGES):
        fields |= run_stage(stage, config, grid, fields)
    return fields


def km_from(n, lat, lon):
    points = Grid(n).points
    return RADIUS_KM * great_circle_distance(points, from_lat_lon(lat, lon).reshape(3, 1, 1, 1))


def crater(n=96, rim_m=1000):
    """A round island on a corner of the cube, whose middle is a bowl 1500 km in radius."""
    return np.interp(km_from(n, 35.26, 45), [0, 1500, 2500, 2600], [100, rim_m, 1, -500])
