"""Step the plates through their history (after Cortial, Peytavie, Galin and Guérin 2019).

The drift is chaotic, so all that feeds it must round alike on every processor: see `compute.exact`.
"""

from math import ceil

import numpy as np
from pydantic import ValidationInfo, field_validator

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.params import Params, param
from worldgen.core.stage import stage
from worldgen.sphere.geometry import rotate
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID
from worldgen.terrain.patterns import Pattern, landform_noise
from worldgen.terrain.tectonics.drift.accretion import accrete
from worldgen.terrain.tectonics.drift.breakup import (
    CRACKS,
    absorb_fragments,
    rift,
    settle_count,
    start_subduction,
    weld,
)
from worldgen.terrain.tectonics.drift.forces import update_motions
from worldgen.terrain.tectonics.drift.fronts import fill_forearcs, straighten_fronts
from worldgen.terrain.tectonics.drift.history import History
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere
from worldgen.terrain.tectonics.drift.meridian import NORTH, rotation_to_open_sea, turned
from worldgen.terrain.tectonics.drift.orogeny import build_mountains
from worldgen.terrain.tectonics.drift.parcels import Parcels
from worldgen.terrain.tectonics.drift.past import Past
from worldgen.terrain.tectonics.drift.rollback import random_arcs, roll_back, younger_arcs
from worldgen.terrain.tectonics.pieces import in_one_piece
from worldgen.terrain.tectonics.plates import PlateParams

NEW_TRENCH_MYR = 28.0  # the mean wait for old floor to start sinking
WEAKNESS, WEAK = Pattern("weakness", 5000, 1200), (-1.6, 1.6)  # where belts spread most readily
FINAL_STEPS, STRAIGHTEN_EVERY = 4, 6
LAST_TRENCHES = 3  # tried just before the final steps, so that some margins are active today
CELLS_PER_STEP = 4.0  # at the typical speed
SAME_ARCS_MYR = 20  # for this long before the present, the arcs are today's
CRUST_TODAY = [
    fields.DRIFTED_PLATE,
    fields.PLATE_ROTATION,
    fields.CONTINENT,
    fields.THICKNESS,
    fields.DRIFTED_AGE,
    fields.BELT_AGE,
    fields.FOLD,
    fields.PRESENT_PLACE,
]


class DriftParams(Params):
    """The plates' history."""

    duration_myr: float = param(
        200.0, ge=0, le=1000, help="Millions of years of drift. 0 keeps the starting crust."
    )
    myr_ago: float = param(
        0.0,
        ge=0,
        le=1000,
        help="Build the same planet as it was this long before the end of its drift, in the same "
        "frame of longitude. At most duration_myr.",
    )
    snapshots: int = param(
        0, ge=0, le=200, help="How many views of the history to store, for the drift animation."
    )

    @field_validator("myr_ago")
    @classmethod
    def _within_the_drift(cls, myr: float, info: ValidationInfo) -> float:
        if myr > (duration := info.data.get("duration_myr", myr)):
            raise ValueError(f"the drift lasts only {duration:g} Myr (drift.duration_myr)")
        return myr


@stage(
    reads=[
        fields.START_PLATE,
        fields.START_ROTATION,
        fields.START_CONTINENT,
        fields.START_THICKNESS,
        fields.START_AGE,
        fields.START_BELT_AGE,
        fields.START_FOLD,
    ],
    writes=[
        *CRUST_TODAY,
        fields.HISTORY_TIME,
        fields.HISTORY_ELEVATION,
        fields.HISTORY_PLATE,
    ],
    stream="continental_drift",
)
def continental_drift(
    drift: DriftParams,
    plates: PlateParams,
    rng: np.random.Generator,
    noise: Noise,
    start_plate: Array,
    start_rotation: Array,
    start_continent: Array,
    start_thickness: Array,
    start_age: Array,
    start_belt_age: Array,
    start_fold: Array,
) -> dict[str, Array]:
    """Move the plates step by step, as they part, sink, collide, break and weld."""
    noise, speed = landform_noise(noise), plates.radians_per_myr
    start = start_plate, start_continent, start_thickness, start_age, start_belt_age, start_fold
    parcels = Parcels(DRIFT_GRID.points.reshape(3, -1).copy(), *(part.flatten() for part in start))
    shell = Lithosphere(parcels, start_rotation)
    weakness, cracks = smoothstep(WEAKNESS(noise), *WEAK), CRACKS(noise)

    steps = ceil(drift.duration_myr * speed / (CELLS_PER_STEP * DRIFT_GRID.spacing))
    myr = drift.duration_myr / max(steps, 1)
    until_myr, built_myr, past = drift.duration_myr - drift.myr_ago, 0.0, None
    last_step = min(ceil(until_myr / myr), steps) if steps else 0
    history = History(drift.snapshots, last_step)
    for step in range(steps):
        if step < last_step:
            history.record(step, shell, drift.duration_myr - step * myr)
        if drift.myr_ago and step == max(last_step - 1, 0):
            past = Past(shell, until_myr - step * myr, until_myr - built_myr)
        if past:
            past.follow(shell, myr)
        shell.advance(myr)
        absorb_fragments(shell)
        contacts = shell.contacts()
        if (steps - step) % 2:  # a front rides on its upper plate, so belts can take longer steps
            build_mountains(shell, contacts, weakness, noise.radius_km, myr * min(step + 1, 2))
            built_myr = (step + 1) * myr
        if step % STRAIGHTEN_EVERY == (steps - 1) % STRAIGHTEN_EVERY:
            straighten_fronts(shell, contacts)
            accrete(shell, weakness)
        # Motions hold in the final steps, or new boundaries would lack their landforms.
        if steps - step > FINAL_STEPS:
            update_motions(shell, contacts, speed, myr, rng)
            if steps - step > 2 * FINAL_STEPS:
                weld(shell, contacts)
            rift(shell, plates.majors, speed, rng, cracks)
            due = rng.random() < myr / NEW_TRENCH_MYR
            for _ in range(LAST_TRENCHES if steps - step == FINAL_STEPS + 1 else due):
                start_subduction(shell, speed, rng, cracks)
        elif steps - step == FINAL_STEPS // 2:
            settle_count(shell, plates.count, speed, rng, cracks)
    if steps:
        fill_forearcs(shell, shell.contacts(), noise.radius_km)
        roll_back(shell, arcs := list(random_arcs(shell, rng, noise)), noise)
    settle_count(shell, plates.count, speed, rng, cracks)
    angle = rotation_to_open_sea(shell.continent) if steps else 0.0

    if past:
        shell = past.shell
        _finish_fronts(shell, weakness, noise.radius_km, past.unbuilt_myr)
        if drift.myr_ago < SAME_ARCS_MYR:
            roll_back(shell, list(younger_arcs(shell, arcs, drift.myr_ago)), noise)
        else:
            roll_back(shell, list(random_arcs(shell, rng, noise)), noise)
        settle_count(shell, plates.count, speed, rng, cracks)
    history.record(last_step, shell, drift.myr_ago)
    crust = crust_today(shell, angle)
    if past:
        tracers = rotate(past.tracers, NORTH, angle).reshape(DRIFT_GRID.points.shape)
        crust["present_place"] = turned(tracers, angle)
    return crust | history.fields(_numbers(shell), angle)


def _finish_fronts(shell: Lithosphere, weakness: Array, radius_km: float, myr: float) -> None:
    """Do to a past lithosphere what the last step does to the present's."""
    absorb_fragments(shell)
    contacts = shell.contacts()
    build_mountains(shell, contacts, weakness, radius_km, myr)
    straighten_fronts(shell, contacts)
    accrete(shell, weakness)
    fill_forearcs(shell, shell.contacts(), radius_km)


def crust_today(shell: Lithosphere, angle: float = 0.0) -> dict[str, Array]:
    """The fields that the drift hands on, turned east by this angle."""
    now = shell.parcels.take(turned(shell.top.reshape(DRIFT_GRID.shape), angle))
    number = _numbers(shell)
    living = np.argsort(number)[: np.count_nonzero(shell.areas)]
    return {
        "drifted_plate": in_one_piece(number[now.plate]),
        "plate_rotation": rotate(shell.rotation[:, living], NORTH, angle),
        "continent": now.continent,
        "thickness": now.thickness,
        "drifted_age": now.age,
        "belt_age": now.belt_age,
        "fold": now.fold,
        "present_place": DRIFT_GRID.points,
    }


def _numbers(shell: Lithosphere) -> Array:
    """Each plate's place by size, from the largest."""
    return np.argsort(np.argsort(-shell.areas, kind="stable"))
