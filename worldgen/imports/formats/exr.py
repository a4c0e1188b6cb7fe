"""OpenEXR, through the format's own library."""

from pathlib import Path

import numpy as np

from worldgen.core.errors import unknown
from worldgen.imports.formats.description import DESCRIPTION_KEY
from worldgen.imports.formats.source import Source, Unfit, check_size, needs_extra


def read_exr(path: Path, name: str | None = None) -> Source:
    try:
        import OpenEXR
    except ImportError:
        raise needs_extra("is OpenEXR", "exr") from None
    header = OpenEXR.File(str(path), header_only=True).header()
    first, last = header["dataWindow"]
    columns, rows = (int(high) - int(low) + 1 for low, high in zip(first, last, strict=True))
    check_size((rows, columns), 4 * len(header["channels"]))
    if not np.array_equal(header["dataWindow"], header["displayWindow"]):
        raise Unfit("has a data window that is not its whole frame. Save it uncropped.")
    file = OpenEXR.File(str(path), separate_channels=True)
    if not file.parts:
        raise ValueError("its pixels can't be read")
    channels = {key: channel.pixels for key, channel in file.channels().items()}
    if name and name not in channels:
        raise unknown("heightmap.variable", name, channels)

    names = [name] if name else [key for key in channels if key != "A"] or ["A"]
    if {"R", "G", "B"} <= set(names):
        # Engines keep heights in the red channel, and may leave the others empty.
        names = ["R", "G", "B"] if channels["G"].any() or channels["B"].any() else ["R"]
    elif len(names) > 1:
        raise Unfit(
            f"has several channels: {', '.join(names)}. "
            "Name the heights with --set heightmap.variable=NAME."
        )
    if "A" in channels and "A" not in names:
        names.append("A")
    pixels = np.dstack([channels[key] for key in names])
    return Source(pixels, description=str(header.get(DESCRIPTION_KEY, "")))
