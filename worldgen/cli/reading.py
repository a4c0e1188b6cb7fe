"""Tell the user how their drawing was read."""

from pathlib import Path
from typing import TYPE_CHECKING

from worldgen.cli.progress import say
from worldgen.core.files import atomic_write

if TYPE_CHECKING:
    from worldgen.dataset import Dataset
    from worldgen.imports.sketch.reading import Reading

READING = "reading.png"


def say_reading(reading: "Reading") -> None:
    say("The sketch is read as follows. To change a meaning, set sketch.colours.")
    for name, meaning, share in reading.colours:
        say(f"  {name:<11} {meaning:<9} {share:6.1%}")
    for note in reading.notes:
        say(f"  {note}")


def save_reading(reading: "Reading", world: "Dataset", folder: Path) -> tuple[str, ...]:
    """Write reading.png. Returns its remarks on how far the painted rain is from the climate's."""
    from worldgen.imports.sketch.key import reading_image

    remarks = _rain_remarks(world)
    with atomic_write(folder / READING) as partial:
        reading_image(reading, remarks).save(partial, compress_level=3)
    return remarks


def _rain_remarks(world: "Dataset") -> tuple[str, ...]:
    import numpy as np

    if "rain_factor" not in world:
        return ()
    factor, rain, area = (
        world[name] for name in ("rain_factor", "annual_precipitation", "cell_area")
    )
    remarks = []
    for kind, cells in (("desert", factor < 0.9), ("forest", factor > 1.1)):
        if cells.any():
            now, natural = (
                np.average(mm[cells], weights=area[cells]) for mm in (rain, rain / factor)
            )
            remarks.append(
                f"At the painted {kind}, {area[cells].sum():,.0f} sq km get {now:,.0f} mm "
                f"of rain a year, where the climate would give {natural:,.0f} mm."
            )
    return tuple(remarks) or ("The climate suits the painted deserts and forests as it is.",)
