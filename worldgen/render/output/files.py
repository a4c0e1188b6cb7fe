"""Write pictures and animations."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from worldgen.core.errors import WorldgenError
from worldgen.core.files import PathLike, atomic_write, check_writable
from worldgen.render.output.png import write_png

_JPEG = {"format": "jpeg", "quality": 92, "subsampling": 0}
_TIFF = {"format": "tiff", "compression": "tiff_adobe_deflate"}
_STILL: dict[str, dict[str, Any]] = {
    ".png": {},
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".webp": {"format": "webp", "quality": 90},
    ".tif": _TIFF,
    ".tiff": _TIFF,
}
_ANIMATED = (".gif", ".webp")
_WEBP_SIDE = 16383


def check_output(path: PathLike, suffixes: Sequence[str], what: str) -> Path:
    if Path(path).suffix.lower() not in suffixes:
        raise WorldgenError(
            f"Can't write {what} to {path}. End its name with {' or '.join(suffixes)}."
        )
    return check_writable(path)


def check_picture(
    path: PathLike, side: int, *, animated: bool, transparent: bool, also: Sequence[str] = ()
) -> None:
    """Refuse, before the drawing, a file that could not hold it. A still may `also` end so."""
    kind = (_ANIMATED, "an animation") if animated else ([*_STILL, *also], "a still picture")
    suffix = check_output(path, *kind).suffix.lower()
    if transparent and suffix in (".jpg", ".jpeg", ".gif"):
        raise WorldgenError(f"{suffix} can't hold a soft transparent edge. Use .webp, or .png.")
    _check_side(suffix, side)


def save_picture(image: Image.Image, path: PathLike) -> None:
    suffix = Path(path).suffix.lower()
    _check_side(suffix, max(image.size))
    with atomic_write(path) as partial:
        if suffix == ".png":
            with partial.open("wb") as file:
                write_png(file, image)
        else:
            image.save(partial, **_STILL[suffix])


def save_animation(frames: Sequence[Image.Image], frame_ms: Sequence[int], path: PathLike) -> None:
    suffix = Path(path).suffix.lower()
    _check_side(suffix, max(frames[0].size))
    if suffix == ".gif":
        frames = _in_one_palette(frames)
    options: dict[str, Any] = {"quality": 85, "method": 3} if suffix == ".webp" else {}
    with atomic_write(path) as partial:
        frames[0].save(
            partial, save_all=True, append_images=frames[1:], duration=frame_ms, loop=0, **options
        )


def _check_side(suffix: str, side: int) -> None:
    if suffix == ".webp" and side > _WEBP_SIDE:
        raise WorldgenError(f"WebP holds at most {_WEBP_SIDE} pixels a side. Use .png or .jpg.")


def _in_one_palette(frames: Sequence[Image.Image]) -> list[Image.Image]:
    """With a palette of its own for each frame, flat colours would flicker."""
    samples, side = frames[:: max(len(frames) // 8, 1)], 256
    sheet = Image.new("RGB", (side, side * len(samples)))
    for index, frame in enumerate(samples):
        sheet.paste(frame.resize((side, side), Image.Resampling.NEAREST), (0, side * index))
    palette = sheet.quantize(255, kmeans=2)
    return [frame.quantize(palette=palette) for frame in frames]
