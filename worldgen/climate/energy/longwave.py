"""Outgoing longwave radiation (OLR) of a clear sky, tabulated over temperature and humidity.

Each entry is a column of air on a moist adiabat under an isothermal stratosphere, whose emission
is summed over the spectrum. Absorption falls off exponentially from the middle of each band, as
in the simple spectral models of Jeevanjee and of Koll. Nothing else is put in: the logarithmic
effect of CO2, the feedback of vapour and the runaway limit all come out.
"""

import numpy as np

from worldgen.climate.air.vapour import (
    COLDEST_C,
    CONDENSATION_K,
    HOTTEST_C,
    REFERENCE_HUMIDITY,
    vapour_pressure,
)
from worldgen.climate.body import (
    EARTH_PRESSURE_BAR,
    EARTH_SOLAR_CONSTANT,
    KELVIN,
    STEFAN_BOLTZMANN,
    Body,
)
from worldgen.climate.constants import Constants
from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import flat_input

_PLANCK_K_CM = 1.4388  # Planck's constant times the speed of light, over Boltzmann's
_SLANT = 5 / 3  # of a mean ray's path, over the vertical
_WAVENUMBERS = np.r_[10:1500:20, 1530:2600:60, 2700:6000:300, 6500:24000:1500].astype(float)  # 1/cm

# A band is its middle and its e-folding width in 1/cm, and its strength in m2/kg at 1 bar.
_WATER_BANDS = ((150, 55, 165), (1500, 38, 38), (1700, 70, 38), (3750, 120, 20))
_CO2_BANDS = ((667.5, 10.2, 500), (1010, 50, 2e-3), (2340, 25, 2000))
_CO2_PAIR_BANDS = ((50, 70, 3e-3), (1340, 60, 3e-3))  # collisions of CO2 with CO2
# Hot bands, far wings and trace gases close the windows of deep CO2. These are tuned to Venus.
_DEEP_CO2_BANDS, _DEEP_CO2_BAR = ((1500, 1500, 6e-4),), 30
# Collisions of vapour with vapour, at 300 K. They close the window between the bands.
_CONTINUUM_BANDS = ((400, 220, 5), (1500, 2000, 0.4))
_CONTINUUM_COOLING = 7  # the power of the temperature by which it weakens
_CO2_BROADENING = 0.3  # more than nitrogen's
_AIR_MOLAR, _CO2_MOLAR, _WATER_MOLAR = 29, 44, 18
_AIR_HEAT, _CO2_HEAT, _WATER_HEAT = 3.5, 4.3, 4.0  # heat capacities over the gas constant
_STRATOSPHERE_K, _STRATOSPHERE_SHARE = 200, 0.75  # the colder of this, and this of the ground's
_WARMING_SUNS = 2  # beyond which the stratosphere warms as a black body would
_LAYERS, _STEAM_LAYERS = 14, 60
_FULL_TRAP_W_M2 = 90  # other gases can't trap much of a OLR that is fainter than this

_GROUND_K = np.r_[14, 29, 60:200:35, 200:370:10, 380, 410, np.geomspace(450, 5001, 14)]
_STEP_K = 2
_HUMIDITY_ROWS = 5  # even in the root of the humidity, from 0 to 1


class Longwave:
    def __init__(self, body: Body, fit: Constants) -> None:
        humidity = np.linspace(0, 1, _HUMIDITY_ROWS)[:, None] ** 2
        clear = np.broadcast_to(
            _emission(body, fit, _GROUND_K, humidity), (_HUMIDITY_ROWS, _GROUND_K.size)
        )
        kelvin = np.log(np.arange(COLDEST_C, HOTTEST_C, _STEP_K) + KELVIN)
        table = np.exp([np.interp(kelvin, np.log(_GROUND_K), np.log(row)) for row in clear])
        table -= body.climate.greenhouse_w_m2 * -np.expm1(-((table / _FULL_TRAP_W_M2) ** 4))
        self._table = np.maximum.accumulate(table, axis=1).astype(np.float32)

    def dry_balance(self, absorbed: float) -> float:
        """The degC at which ground under dry air gives off so many W/m2."""
        dry = self._table[0]
        return COLDEST_C + _STEP_K * float(np.interp(absorbed, dry, np.arange(dry.size)))

    def __call__(self, temperature: Array, humidity: Array) -> tuple[Array, Array]:
        """W/m2, and its rise for each K."""
        flux, slope = np.empty((2, *temperature.shape), np.float32)
        inputs = flat_input(temperature), flat_input(humidity)
        _look_up(self._table, *inputs, flux.reshape(-1), slope.reshape(-1))
        return flux, slope


def _emission(body: Body, fit: Constants, ground_k: Array, humidity: Array) -> Array:
    """W/m2, `(humidities, temperatures)`, by Schwarzschild's equation with no scattering."""
    suns = body.planet.solar_constant_w_m2 / EARTH_SOLAR_CONSTANT
    stratosphere_k = _STRATOSPHERE_K * max(suns / _WARMING_SUNS, 1) ** 0.25
    top_k = np.minimum(_STRATOSPHERE_SHARE * ground_k, stratosphere_k)
    if body.steam_bar:
        kelvin = np.geomspace(ground_k, np.minimum(top_k, _STRATOSPHERE_K), _STEAM_LAYERS)[:, None]
        dry, vapour = _steam_column(body, kelvin)
    else:
        kelvin = np.geomspace(ground_k, top_k, _LAYERS + 1)[:, None]  # at the layers' bounds
        dry, vapour = _moist_column(body, fit, kelvin, humidity)

    # Each layer's pressures in bar, and its gases in kg/m2. The last layer reaches to space.
    def middle(bounds: Array) -> Array:
        return np.concatenate([np.sqrt(bounds[1:] * bounds[:-1]), bounds[-1:] / 2])

    molar = _AIR_MOLAR + (_CO2_MOLAR - _AIR_MOLAR) * body.co2
    weight = -np.diff(dry + vapour, axis=0, append=0) * 1e5 / body.planet.gravity_m_s2
    dry, vapour = middle(dry), middle(vapour)
    moles = weight / (dry * molar + vapour * _WATER_MOLAR)
    water, co2 = moles * vapour * _WATER_MOLAR, moles * dry * body.co2 * _CO2_MOLAR
    layer_k = np.concatenate([(kelvin[1:] + kelvin[:-1]) / 2, kelvin[-1:]])
    broadening = dry * (1 + _CO2_BROADENING * body.co2) + vapour
    # Strong lines absorb as less than the first power of their width.
    broadening *= (body.climate.pressure_bar / EARTH_PRESSURE_BAR) ** (fit.broadening_power - 1)
    deep = 1 - _DEEP_CO2_BAR / (_DEEP_CO2_BAR + body.co2 * body.climate.pressure_bar)
    absorbers = (
        (water * broadening, _spectrum(_WATER_BANDS)),
        (co2 * broadening, _spectrum(_CO2_BANDS)),
        (co2 * dry * body.co2, fit.co2_collisions * _spectrum(_CO2_PAIR_BANDS)),
        (co2 * dry * body.co2, deep**2 * _spectrum(_DEEP_CO2_BANDS)),
        (water * vapour * (300 / layer_k) ** _CONTINUUM_COOLING, _spectrum(_CONTINUUM_BANDS)),
    )
    # From space down to the bottom of each layer.
    depth = sum(
        (_SLANT * np.cumsum(path[::-1], axis=0)[::-1, ..., None]).astype(np.float32)
        * strength.astype(np.float32)
        for path, strength in absorbers
    )
    # The stratosphere's emission, and as much as shows through of what each warmer layer adds.
    source = _planck(np.concatenate([kelvin[:1], layer_k]))
    added = (source[:-1] - source[1:]).astype(np.float32)
    return source[-1].sum(axis=-1) + (added * np.exp(-np.minimum(depth, 30))).sum(axis=(0, -1))


def _moist_column(
    body: Body, fit: Constants, kelvin: Array, humidity: Array
) -> tuple[Array, Array]:
    """The pressures in bar of the dry air and of the vapour at each level, over a sea."""
    saturated = vapour_pressure(kelvin)
    dry = _dry_pressure(body, kelvin, saturated * np.minimum(humidity / REFERENCE_HUMIDITY, 1))
    # Where vapour is much of the air, no dry air is left to sink, and all of it is saturated.
    steam = saturated[0] / (saturated[0] + fit.steam_ratio * body.climate.pressure_bar)
    upper = float(body.blend(fit.upper_humidity, fit.standing_humidity))
    return dry, saturated * humidity * (upper + (1 / REFERENCE_HUMIDITY - upper) * steam)


def _steam_column(body: Body, kelvin: Array) -> tuple[Array, Array]:
    """The same once the sea has boiled away: a dry adiabat, up to where the steam condenses."""
    vapour = body.steam_bar * (kelvin / kelvin[0]) ** _WATER_HEAT
    condensing = vapour_pressure(kelvin) < vapour
    vapour = np.minimum(vapour, vapour_pressure(kelvin))
    return _dry_pressure(body, kelvin, vapour * condensing), vapour


def _dry_pressure(body: Body, kelvin: Array, vapour: Array) -> Array:
    """Bar at each level of a moist adiabat, on which condensing vapour need not be a trace gas."""
    heat = _AIR_HEAT + (_CO2_HEAT - _AIR_HEAT) * body.co2
    dry = np.full(vapour.shape, body.climate.pressure_bar)
    for level in range(1, len(dry)):
        cooling = kelvin[level] / kelvin[level - 1]
        latent = CONDENSATION_K / np.sqrt(kelvin[level] * kelvin[level - 1])
        damp = vapour[level - 1] / dry[level - 1]
        for _ in range(2):  # the second time, with the vapour at the layer's middle
            power = (heat + (_WATER_HEAT + (latent - 1) * latent) * damp) / (1 + latent * damp)
            dry[level] = dry[level - 1] * cooling**power
            damp = np.sqrt(vapour[level] * vapour[level - 1] / (dry[level] * dry[level - 1]))
    return dry


def _spectrum(bands: tuple[tuple[float, float, float], ...]) -> Array:
    middle, width, strength = np.array(bands).T[..., None]
    return (strength * np.exp(-abs(_WAVENUMBERS - middle) / width)).sum(axis=0)


def _planck(kelvin: Array) -> Array:
    """W/m2 from a black body in each interval of the spectrum, along a new last axis."""
    shape = _WAVENUMBERS**3 * np.gradient(_WAVENUMBERS)
    shape = shape / np.expm1(np.minimum(_PLANCK_K_CM * _WAVENUMBERS / kelvin[..., None], 200))
    return shape * (STEFAN_BOLTZMANN * kelvin**4 / shape.sum(axis=-1))[..., None]


@kernel
def _look_up(table: Array, temperature: Array, humidity: Array, flux: Array, slope: Array) -> None:
    """`table` is `(humidities, temperatures)` in W/m2. The rest are flat: degC, 1, W/m2, W/m2/K."""
    rows, columns = table.shape
    zero, one = np.float32(0), np.uint64(1)
    last_x, last_y = np.float32(columns - 1.001), np.float32(rows - 1.001)
    for i in range(flux.size):
        x = (temperature[i] - np.float32(COLDEST_C)) * np.float32(1 / _STEP_K)
        x = min(max(x, zero), last_x)
        y = min(np.sqrt(max(humidity[i], zero)) * np.float32(rows - 1), last_y)
        row, column = np.uint64(np.int32(y)), np.uint64(np.int32(x))
        across, down = x - np.floor(x), y - np.floor(y)
        cooler = table[row, column] + (table[row + one, column] - table[row, column]) * down
        warmer = table[row, column + one]
        warmer += (table[row + one, column + one] - warmer) * down
        flux[i] = cooler + (warmer - cooler) * across
        slope[i] = (warmer - cooler) * np.float32(1 / _STEP_K)
