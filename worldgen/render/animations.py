"""Animations: the spin, the seasons and the continents' drift."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from worldgen.compute.progress import in_turn
from worldgen.compute.sharing import sharing
from worldgen.core.errors import WorldgenError, unknown
from worldgen.core.files import PathLike
from worldgen.core.limits import check_memory, check_range
from worldgen.dataset import Dataset
from worldgen.render.cartography.view import spin_of
from worldgen.render.history import past_worlds
from worldgen.render.layers import has_months
from worldgen.render.layers.layer import MONTH_NAMES
from worldgen.render.output.files import save_animation

MOST_FRAMES = 720
_TURN_MS, _MONTH_MS, _DRIFT_MS, _PAUSE_MS = 9000, 450, 6000, 2000
_SHORTEST_MS = 20  # browsers slow down any frame that is shorter
_FRAME_BYTES, _ENCODER_BYTES = 6.5, 24  # for each pixel; measured on GIF and WebP
_MARGINS = 1.4  # a frame's area with a title and a legend, over that without
_TRIAL_SIDE = 128  # pixels

Options = dict[str, Any]


class _Shot(NamedTuple):
    world: Dataset | None
    changes: Options
    ms: float


def animate(
    draw: Callable[..., Image.Image],
    world: Dataset | None,
    kind: str,
    count: int | None,
    path: PathLike,
    options: Options,
) -> None:
    """Write a GIF or WebP of `draw`, which is `draw_map` or `draw_globe`, with its options."""
    kinds = {"spin": _spin, "seasons": _seasons, "drift": _drift}
    if kind.lower() not in kinds:
        raise unknown("animation", kind, kinds)
    if count is not None:
        check_range("The number of frames", count, 2, MOST_FRAMES)
    total, frames = kinds[kind.lower()](world, count, options)
    images: list[Image.Image] = []
    durations = []

    def draw_frame(_index: int) -> None:
        frame = next(frames)
        if not images:
            _check_room(draw, frame.world, options | frame.changes, total)
        images.append(draw(frame.world, **(options | frame.changes)))
        durations.append(max(10 * round(frame.ms / 10), _SHORTEST_MS))  # GIF counts in tens

    with sharing():
        in_turn(draw_frame, range(total))
    save_animation(images, durations, path)


def _check_room(
    draw: Callable[..., Image.Image], world: Dataset | None, options: Options, frames: int
) -> None:
    """A small trial gives the frames' shape, where a whole frame could take minutes."""
    side = "width" if "width" in options else "size"
    scale = max(options[side] / _TRIAL_SIDE, 1)
    plain = {side: min(options[side], _TRIAL_SIDE), "title": None, "legend": False}
    trial = draw(world, **(options | plain))
    margins = _MARGINS if options.get("title") or options.get("legend") else 1
    pixels = trial.width * trial.height * scale**2 * margins
    needed = pixels * (frames * _FRAME_BYTES + _ENCODER_BYTES)
    check_memory(needed, "This animation", "Choose a smaller size, or fewer frames.")


Plan = tuple[int, Iterator[_Shot]]


def _spin(world: Dataset | None, count: int | None, options: Options) -> Plan:
    if options.get("region"):
        raise WorldgenError("A region can't spin. Leave the region out.")
    count = count or 90
    # Seen from a fixed place in space, the longitude below falls as a planet turns eastwards.
    step = -360 / count * (1 if world is None else spin_of(world))

    def frame(index: int) -> _Shot:
        changes: Options = {"lon": ((options["lon"] or 0) + index * step) % 360}
        if sun := options.get("sun"):
            changes["sun"] = sun[0], (sun[1] + index * step) % 360
        return _Shot(world, changes, _TURN_MS / count)

    return count, map(frame, range(count))


def _seasons(world: Dataset | None, count: int | None, options: Options) -> Plan:
    if count is not None or options["month"] is not None:
        raise WorldgenError("The seasons are twelve frames. Leave out the frames and the month.")
    if not (options["clouds"] or (has_months(options["layer"]) and not options["texture"])):
        raise WorldgenError(
            "This picture is the same all year. Choose the layer satellite, temperature, "
            "precipitation, winds or currents."
        )
    return len(MONTH_NAMES), (
        _Shot(world, {"month": month, "title": _captioned(options, name)}, _MONTH_MS)
        for month, name in enumerate(MONTH_NAMES, 1)
    )


def _drift(world: Dataset | None, count: int | None, options: Options) -> Plan:
    layer = options["layer"].lower()
    if (
        world is None
        or layer not in ("relief", "plates")
        or options["texture"]
        or options["clouds"]
    ):
        raise WorldgenError("The past has only the layers relief and plates, with no clouds.")
    times, worlds = past_worlds(world, count)
    durations = np.diff(times, append=times[-1]) * (-_DRIFT_MS / max(times[0] - times[-1], 1e-9))
    durations[-1] = _PAUSE_MS
    captions = [f"{time:.0f} million years ago" if time else "Today" for time in times]
    return len(times), (
        _Shot(past, {"title": _captioned(options, caption)}, ms)
        for past, caption, ms in zip(worlds, captions, durations, strict=True)
    )


def _captioned(options: Options, caption: str) -> str:
    return f"{options['title']}: {caption}" if options["title"] else caption
