"""A drawing as one SVG file, in layers that Inkscape knows, with its fonts inside."""

import warnings
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenWarning
from worldgen.render.output.png import png_bytes
from worldgen.render.vector.fonts import SANS, Font, is_right_to_left
from worldgen.render.vector.marks import Drawing, Shape, Text, distances_along
from worldgen.render.vector.painter import missing_letter

_NAMESPACES = {
    "xmlns": "http://www.w3.org/2000/svg",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
    "xmlns:inkscape": "http://www.inkscape.org/namespaces/inkscape",
}
_STEPS = 20  # to which a pixel is divided
_PICTURE_BYTES = 6_000_000  # in one image: libxml2 refuses an attribute of over 10 MB


def write_svg(drawing: Drawing, path: Path) -> None:
    if cause := missing_letter(drawing):
        warnings.warn(
            f"{cause} The SVG leaves it to your own fonts.", WorldgenWarning, stacklevel=2
        )
    (width, height), (left, top) = drawing.picture.size, drawing.corner
    root = Element("svg", _NAMESPACES, viewBox=f"{-left} {-top} {width} {height}")
    _set(root, width=width, height=height, fill="none")
    _set(root, stroke_linecap="round", stroke_linejoin="round")
    definitions = SubElement(root, "defs")
    SubElement(definitions, "style").text = "\n".join(_font_faces(drawing))
    _add_picture(_layer(root, "picture"), drawing)
    for name, marks in drawing.layers.items():
        layer = _layer(root, name)
        for mark in marks:
            if isinstance(mark, Shape):
                _add_shape(layer, mark)
            else:
                _add_text(layer, mark, definitions)
    ElementTree(root).write(path, "utf-8", xml_declaration=True)


def _layer(root: Element, name: str) -> Element:
    attributes = {"inkscape:groupmode": "layer", "inkscape:label": name}
    return SubElement(root, "g", attributes, id=name.replace(" ", "-"))


def _add_picture(layer: Element, drawing: Drawing) -> None:
    picture, (left, top) = drawing.picture, drawing.corner
    rows = _PICTURE_BYTES // (len(picture.mode) * picture.width)
    for start in range(0, picture.height, rows):
        # Strips overlap, or a hairline would show between them.
        strip = picture.crop((0, start, picture.width, min(start + rows + 2, picture.height)))
        image = SubElement(layer, "image", {"xlink:href": _data_url("image/png", png_bytes(strip))})
        _set(image, x=-left, y=start - top, width=strip.width, height=strip.height)


def _add_shape(layer: Element, shape: Shape) -> None:
    path = SubElement(layer, "path", d="".join(map(_path_data, shape.lines)))
    _set(path, fill=shape.fill, opacity=shape.opacity if shape.opacity < 1 else None)
    if shape.stroke:
        _set(path, stroke=shape.stroke, stroke_width=shape.width)
        _set(path, stroke_dasharray=" ".join(f"{part:.2f}" for part in shape.dashes) or None)


def _add_text(layer: Element, text: Text, definitions: Element) -> None:
    element = holder = SubElement(layer, "text")
    # Times has the widths of STIX, and stands in where a program ignores embedded fonts.
    others = "Verdana, sans-serif" if text.font == SANS else "'Times New Roman', Times, serif"
    _set(element, font_family=f"'{text.font.family}', {others}", font_size=text.size)
    _set(element, font_style="italic" if text.font.italic else None)
    _set(element, font_weight="bold" if text.font.bold else None, fill=text.colour)
    _set(element, letter_spacing=text.tracking or None)
    if text.halo:
        _set(element, stroke=text.halo, stroke_width=text.halo_width, paint_order="stroke")
        _set(element, stroke_opacity=text.halo_opacity)
    # Programs disagree on whether the last letter is spaced, so spaced text is set from its start.
    _set(element, text_anchor=None if text.tracking else "middle")
    baseline, lead = text.baseline, text.length / 2 if text.tracking else 0
    if baseline.size == 2:
        angle = np.angle(baseline[1] - baseline[0], deg=True)
        x, y = baseline.real.mean(), baseline.imag.mean()
        _set(element, x=x - lead, y=y)
        _set(element, transform=f"rotate({angle:.2f} {x:.2f} {y:.2f})" if angle else None)
    else:
        name = f"baseline-{len(definitions)}"
        SubElement(definitions, "path", id=name, d=_path_data(baseline, 10 * _STEPS))
        holder = SubElement(element, "textPath", {"xlink:href": f"#{name}"})
        _set(holder, startOffset=distances_along(baseline)[-1] / 2 - lead)
    # A program that ignores embedded fonts fits its own into this length. Inkscape 1.2 reads it on
    # the text and browsers on the path; Inkscape would stretch right-to-left text without end.
    if not is_right_to_left(text.text):
        for each in (element, holder):
            _set(each, textLength=text.length + text.tracking, lengthAdjust="spacingAndGlyphs")
    holder.text = text.shown


def _set(element: Element, **values: object) -> None:
    for name, value in values.items():
        if value is not None:
            text = f"{round(value, 2):g}" if isinstance(value, float) else str(value)
            element.set(name.replace("_", "-"), text)


def _path_data(line: Array, per_pixel: int = _STEPS) -> str:
    """A line as its first place and the steps from there, which are shorter to write."""
    steps = np.diff(np.round(line * per_pixel), prepend=0) / per_pixel
    x, y, *rest = (f"{number + 0:g}" for number in steps.astype(complex).view(float).tolist())
    return f"M{x} {y}l{' '.join(rest)}{'z' * bool(line[0] == line[-1])}"


def _font_faces(drawing: Drawing) -> Iterator[str]:
    letters: dict[Font, set[str]] = defaultdict(set)
    for text in drawing.texts():
        letters[text.font].update(text.shown)
    for font, used in letters.items():
        yield (
            f"@font-face {{ font-family: '{font.family}'; "
            f"font-style: {'italic' if font.italic else 'normal'}; "
            f"font-weight: {'bold' if font.bold else 'normal'}; "
            f"src: url({_data_url('font/woff', font.subset(used, 'woff'))}) }}"
        )


def _data_url(kind: str, file: bytes) -> str:
    return f"data:{kind};base64,{b64encode(file).decode()}"
