"""How far a run lies from the observed Earth: smooth residuals to fit, and scores to read."""

from typing import NamedTuple

import numpy as np

from tools.calibrate.observed import REGIONS, Earth
from tools.calibrate.trials import Years
from worldgen.climate.body import EARTH_MONTH_DAYS
from worldgen.climate.koppen import classify
from worldgen.climate.model import Year
from worldgen.climate.outcome import outcome_of
from worldgen.climate.refine import Refinement
from worldgen.climate.surface.ocean import SEA_FREEZES
from worldgen.compute.arrays import Array
from worldgen.compute.curves import soft_step
from worldgen.core.fields.climate import KOPPEN
from worldgen.sphere.geometry import to_lat_lon

NAMES = np.array([name.replace("As", "Aw").ljust(3) for name in KOPPEN.classes])

# The error in each part that costs as much as any other's.
TOLERANCE = {
    "land temperature": 4.5,
    "monthly land rain": 0.5,
    "yearly land rain": 0.4,
    "all land rain": 0.25,
    "sea temperature": 4.0,
    "air over the sea": 10.0,
    "sea rain": 1.0,
    "sea wind": 5.0,
    "Congo": 0.7,
    "Patagonia": 2.5,
    "Ethiopia": 1.0,
}
_KOPPEN_COST = 11  # of having every place wrong
_SHARPNESS = 1.5  # of the step from a test that passes to one that fails
_BITTER_C, _BITTER_WEIGHT = -20, 3  # such months are few, and would otherwise be left too mild
# Too small to move the other costs, and far out without one of their own: south, north, west, east.
_HARD_REGIONS = {
    "Congo": (-5, 5, 15, 28),
    "Patagonia": (-52, -40, -71, -65),
    "Ethiopia": (7, 13, 34.5, 40),  # whose highlands feed the Nile
}
_TESTS = 13
_SAFE_MARGIN = 20  # of a test that does not apply


# Figures for the whole planet: what is published, and the miss that costs 1.
PUBLISHED = {
    "albedo": (0.295, 0.25),
    "mean C": (14.5, 12),
    "4 x CO2, K": (5.6, 5),
    "land / sea": (1.42, 0.42),
    "Arctic / whole": (2.0, 3),
    "log of the Eemian Sahara's rain / today's": (1.1, 1.6),
}


class Run(NamedTuple):
    years: Years
    temperature: Array  # `(months, places)` on land
    rain: Array


def refined(earth: Earth, years: Years) -> Run:
    radius_km = years["earth"].domain.body.planet.radius_km
    monthly = Refinement(
        outcome_of(years["earth"]).fields(), earth.elevation, radius_km, earth.relief
    )
    return Run(years, *(monthly.at(name, earth.cells) for name in ("temperature", "precipitation")))


def experiments(years: Years) -> dict[str, float]:
    """The model's figures for `PUBLISHED`."""
    earth, today, domain = years["earth"], years["draft"], years["draft"].domain
    lat, lon = to_lat_lon(domain.cells.points)
    sahara = domain.land * (abs(lat - 22.5) < 7.5) * (abs(lon - 10) < 30)

    def mean(values: Array, where: Array) -> float:
        return domain.mean(values * where) / float(domain.cells.mean(where))

    warming = _surface(years["greenhouse"]) - _surface(today)
    rain = [mean(year.moisture.rain, sahara) for year in (years["eemian"], today)]
    values = (
        1 - earth.domain.mean(earth.radiation.absorbed) / earth.domain.mean(earth.domain.sunlight),
        earth.domain.mean(_surface(earth)),
        domain.mean(warming),
        mean(warming, domain.land) / mean(warming, domain.sea),
        mean(warming, lat > 60) / domain.mean(warming),
        np.log(rain[0] / rain[1]),
    )
    return dict(zip(PUBLISHED, values, strict=True))


def _surface(year: Year) -> Array:
    domain, state = year.domain, year.state
    return state.air + domain.land * state.land_warmth - year.lapse_rate * domain.height


def residuals(earth: Earth, result: Run, fitted: Array) -> dict[str, Array]:
    """Each part's errors, with land only where `fitted`. Their squares sum to the part's cost."""
    year, temperature, rain = result.years["earth"], result.temperature, result.rain
    sea, trust = earth.sea, np.where(earth.has_stations, 1, 0.4)
    sea_rain = year.moisture.rain[:, sea] * EARTH_MONTH_DAYS
    wind = (year.wind.surface[:, sea] - earth.wind) * (abs(earth.sea_lat) < 65)
    bitter = np.where(earth.has_stations & (earth.temperature < _BITTER_C), _BITTER_WEIGHT, 1)
    on_land = {
        "land temperature": (temperature - earth.temperature) * trust * bitter,
        "monthly land rain": np.log((rain + 15) / (earth.rain + 15)) * trust,
        "yearly land rain": np.log((rain.sum(0) + 80) / (earth.rain.sum(0) + 80))[None] * trust,
    }
    errors = {name: values[:, fitted] for name, values in on_land.items()} | {
        "all land rain": np.log(rain[:, fitted].mean(keepdims=True) / earth.rain[:, fitted].mean()),
        "sea temperature": np.maximum(year.state.sea[:, sea], SEA_FREEZES) - earth.sea_temperature,
        "air over the sea": year.state.air[:, sea] - earth.sea_air,
        "sea rain": np.log((sea_rain + 30) / (earth.sea_rain + 30)),
        "sea wind": np.vstack([wind.real, wind.imag]),
    }
    for name, (south, north, west, east) in _HARD_REGIONS.items():
        inside = (earth.lat > south) & (earth.lat < north) & (earth.lon > west) & (earth.lon < east)
        if (inside := inside & fitted).any():
            errors[name] = np.log(
                rain[:, inside].mean(keepdims=True) / earth.rain[:, inside].mean()
            )
    misses = [
        (value - PUBLISHED[name][0]) / PUBLISHED[name][1]
        for name, value in experiments(result.years).items()
    ]
    return {"planet": np.array(misses)} | {
        name: (values.ravel() / (TOLERANCE[name] * values.size**0.5)).astype(np.float32)
        for name, values in errors.items()
    }


def koppen_margins(earth: Earth, result: Run) -> Array:
    """`(tests, places)`: by how much each of Köppen's tests agrees with the observed class."""
    temperature, rain = result.temperature, result.rain
    group, second, third = NAMES[earth.koppen].view("U1").reshape(-1, 3).T
    in_summer = (abs(np.arange(12) - 5.5) < 3)[:, None] == (earth.lat >= 0)
    summer, winter = (np.where(half, rain, np.nan) + 0.5 for half in (in_summer, ~in_summer))
    least_summer, least_winter = np.nanmin(summer, axis=0), np.nanmin(winter, axis=0)
    total, least, ranked = rain.sum(axis=0) + 1, rain.min(axis=0), np.sort(temperature, axis=0)
    mean, share = temperature.mean(axis=0), np.nansum(summer, axis=0) / (total + 5)
    dryness = 2 * mean + 14 * (
        soft_step((share - 1 / 3) / 0.05) + soft_step((share - 2 / 3) / 0.05)
    )
    wetness = np.log(total / np.maximum(dryness, 1))
    dry_summer = np.minimum(np.minimum(least_winter, np.nanmax(winter, axis=0) / 3), 40)
    dry_winter = np.minimum(least_summer, np.nanmax(summer, axis=0) / 10)
    polar, arid, tropical = group == "E", group == "B", group == "A"
    seasonal = (group == "C") | (group == "D")
    rules = [  # where it applies, where it should pass, and by how much it does
        (True, ~polar, (ranked[-1] - 10) / 2),
        (polar, second == "T", ranked[-1] / 2),
        (~polar, ~arid, (wetness - np.log(10)) / 0.3),
        (arid, second == "S", (wetness - np.log(5)) / 0.3),
        (arid, third == "h", (mean - 18) / 1.5),
        (tropical | seasonal, tropical, (ranked[0] - 18) / 1.5),
        (tropical, second == "f", np.log((least + 10) / 70) / 0.4),
        (tropical & (second != "f"), second == "m", (total / 25 + least - 100) / 20),
        (seasonal, group == "C", (ranked[0] + 3) / 2),
        (seasonal, second == "s", np.log(dry_summer / least_summer) / 0.4),
        (seasonal & (second != "s"), second == "w", np.log(dry_winter / least_winter) / 0.4),
        (seasonal, third == "a", (ranked[-1] - 22) / 1.5),
        (seasonal & (third != "a"), third == "b", (ranked[-4] - 10) / 1.5),
    ]
    margins = [
        np.where(applies, np.where(wanted, by, -by), _SAFE_MARGIN) for applies, wanted, by in rules
    ]
    return np.stack(margins, dtype=np.float32)


def counted(earth: Earth, fitted: Array) -> Array:
    """The places whose classes are fitted. Mediterranean ones are rare, and so count twice."""
    mediterranean = NAMES[earth.koppen].astype("U2") == "Cs"
    return np.r_[np.flatnonzero(fitted), np.flatnonzero(fitted & mediterranean)]


def koppen_loss(margins: Array) -> tuple[float, Array]:
    """A smooth count of the places that fail any test, and its gradient. `margins` are flat."""
    passing = soft_step(_SHARPNESS * margins).reshape(_TESTS, -1)
    right = passing.prod(axis=0)
    gradient = -2 * _SHARPNESS * _KOPPEN_COST / right.size * right * (1 - passing)
    return _KOPPEN_COST * (1 - right.mean(dtype=float)), gradient.ravel()


def scores(earth: Earth, result: Run, where: Array) -> dict[str, float]:
    year, temperature, rain = result.years["earth"], result.temperature, result.rain
    model, truth = NAMES[classify(temperature, rain, earth.lat >= 0)], NAMES[earth.koppen]
    found, real = (names[where].astype("U2") == "Cs" for names in (model, truth))
    gauged = where & earth.has_stations
    logs = [np.log(values.sum(axis=0)[gauged] + 50) for values in (rain, earth.rain)]
    sea = np.maximum(year.state.sea[:, earth.sea], SEA_FREEZES)
    turn = abs(np.angle(year.wind.surface[:, earth.sea] * earth.wind.conj()))
    steady = (abs(earth.wind) > 2) & (abs(earth.sea_lat) < 60)
    regions = {name: inside for name in REGIONS if (inside := earth.inside(name) & where).any()}
    return {
        "exact %": 100 * np.mean((model == truth)[where]),
        "groups %": 100 * np.mean((model.astype("U1") == truth.astype("U1"))[where]),
        "Cs F1 %": 200 * np.sum(found & real) / max(found.sum() + real.sum(), 1),
        "land RMSE": np.sqrt(np.mean((temperature - earth.temperature)[:, gauged] ** 2)),
        "rain r": np.corrcoef(logs)[0, 1],
        "sea RMSE": np.sqrt(np.mean((sea - earth.sea_temperature) ** 2)),
        "wind %": 100 * np.mean(turn[steady] < np.pi / 4),
        **{name: 100 * np.mean((model == truth)[inside]) for name, inside in regions.items()},
    }
