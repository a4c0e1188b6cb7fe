"""Drawings as PDF pages (ISO 32000-1). matplotlib writes any charts, and pypdf the file."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image
from pypdf import PageObject, PdfWriter

from worldgen.compute.arrays import Array
from worldgen.core.version import VERSION
from worldgen.render.output.png import deflated_rows
from worldgen.render.vector.fonts import is_right_to_left, needs_shaping
from worldgen.render.vector.marks import Drawing, Mark, Shape, Text
from worldgen.render.vector.painter import check_letters, path_of
from worldgen.render.vector.pdf_objects import EmbeddedFont, indirect, pdf_object, stream

PIXELS_PER_INCH = 150
_POINTS_PER_INCH = 72
_UNITS = 50  # to a pixel, so that coordinates can be whole numbers
_CURVE_UNITS = 4  # to a pixel, when a letter's curves are flattened to about half a unit
# A chart's text can be searched, and its page keeps its size.
_CHART_STYLE: Any = {"pdf.fonttype": 42, "pdf.use14corefonts": False, "savefig.bbox": None}


class Plate(Artist):
    """A drawing under all else on a figure, in a box: left, bottom, width and height, as shares."""

    def __init__(self, drawing: Drawing, box: tuple[float, ...]) -> None:
        super().__init__()
        self.drawing, self.box = drawing, box


def write_pdf(drawing: Drawing, path: Path) -> None:
    """One page, whose layers a reader can turn off."""
    document = _Document(PdfWriter())
    size = np.array(drawing.picture.size) * _POINTS_PER_INCH / PIXELS_PER_INCH
    page = document.writer.add_blank_page(*size.tolist())
    document.underlay(page, [Plate(drawing, (0, 0, 1, 1))], layered=True)
    document.finished().write(path)


def charts_of(figures: Iterable[Figure]) -> BytesIO:
    """A PDF of all that the figures hold but their plates, which may be added later."""
    from matplotlib.backends.backend_pdf import PdfPages

    with (
        matplotlib.rc_context(_CHART_STYLE),
        PdfPages(charts := BytesIO(), metadata={"CreationDate": None}) as to,
    ):
        for figure in figures:
            to.savefig(figure, facecolor="none", edgecolor="none")
    return charts


def document_of(figures: Sequence[Figure], charts: BytesIO, title: str) -> PdfWriter:
    document = _Document(PdfWriter(clone_from=charts))
    for page, figure in zip(document.writer.pages, figures, strict=True):
        plates = [artist for artist in figure.artists if isinstance(artist, Plate)]
        document.underlay(page, plates, background=figure.get_facecolor())
    document.writer.add_metadata({"/Title": title})
    return document.finished()


class _Document:
    def __init__(self, writer: PdfWriter) -> None:
        self.writer, self._fonts = writer, dict[str, EmbeddedFont]()
        self._texts: dict[Hashable, tuple[str, str]] = {}  # several maps may have the same names
        self._resources = defaultdict[str, dict[str, Any]](dict)  # of the page being drawn

    def underlay(
        self,
        page: PageObject,
        plates: Sequence[Plate],
        background: Any = None,
        layered: bool = False,
    ) -> None:
        """Draw plates beneath what a page already holds."""
        size, self._resources = np.array(page.mediabox.upper_right, float), defaultdict(dict)
        parts = [f"q {_rgb(background)} rg 0 0 {_numbers(*size)} re f Q"] if background else []
        for plate in plates:
            parts += self._plate(plate, size, layered)
        above = page.get_contents()
        content = "\n".join([*parts, ""]).encode() + (b"" if above is None else above.get_data())
        # matplotlib's pages share one dictionary of resources, so each page gets a copy.
        shared: Any = page["/Resources"]
        merged = {kind[1:]: shared[kind] for kind in shared}
        for kind, ours in self._resources.items():
            merged[kind] = {name[1:]: each for name, each in merged.get(kind, {}).items()} | ours
        page.update(pdf_object({"Resources": merged, "Contents": stream(self.writer, content)}))

    def finished(self) -> PdfWriter:
        for font in self._fonts.values():
            font.embed()
        self.writer.pdf_header = "%PDF-1.5"
        self.writer.add_metadata({"/Creator": f"worldgen {VERSION}"})
        return self.writer

    def _plate(self, plate: Plate, page_size: Array, layered: bool) -> Iterator[str]:
        drawing = plate.drawing
        check_letters(drawing)
        (corner, room), pixels = np.reshape(plate.box, (2, 2)) * page_size, drawing.picture.size
        scale = min(room / pixels)
        (width, height), unit = scale * np.array(pixels), scale / _UNITS
        left, bottom = corner + (room - (width, height)) / 2
        x, y = left + scale * drawing.corner[0], bottom + height - scale * drawing.corner[1]
        image = self._resource("XObject", self._image(drawing.picture))
        layers = {"picture": [f"{_numbers(width, 0, 0, height, left, bottom)} cm {image} Do"]}
        for name, marks in drawing.layers.items():
            to_page = f"{_numbers(unit, 0, 0, -unit, x, y)} cm 1 J 1 j"
            layers[name] = [to_page, *(f"q {self._mark(mark)} Q" for mark in marks)]
        groups = self._optional_content(layers) if layered else {}
        for name, operators in layers.items():
            yield f"/OC {groups[name]} BDC q" if layered else "/Map BMC q"
            yield from operators
            yield "Q EMC"

    def _optional_content(self, names: Iterable[str]) -> dict[str, str]:
        """Declare layers, from the lowest (section 8.11)."""
        groups = {k: indirect(self.writer, {"Type": "/OCG", "Name": k}) for k in names}
        listed = list(groups.values())
        properties = {"OCGs": listed, "D": {"Order": listed[::-1]}}
        self.writer.root_object.update(pdf_object({"OCProperties": properties}))
        return {name: self._resource("Properties", group) for name, group in groups.items()}

    def _resource(self, kind: str, value: Any, name: str = "") -> str:
        name = f"Map{name or len(self._resources[kind])}"
        self._resources[kind][name] = value
        return f"/{name}"

    def _image(self, picture: Image.Image) -> Any:
        entries: dict[str, Any] = {"Subtype": "/Image", "BitsPerComponent": 8}
        if picture.mode == "RGBA":
            entries["SMask"] = self._image(picture.getchannel("A"))
            picture = picture.convert("RGB")
        channels, (width, height) = len(picture.mode), picture.size
        entries["ColorSpace"] = "/DeviceRGB" if channels == 3 else "/DeviceGray"
        entries["DecodeParms"] = {"Predictor": 15, "Colors": channels, "Columns": width}
        rows = b"".join(deflated_rows(picture))
        return stream(self.writer, rows, is_deflated=True, Width=width, Height=height, **entries)

    def _mark(self, mark: Mark) -> str:
        if isinstance(mark, Shape):
            return self._shape(mark, _path(mark.lines))
        if mark.font.file not in self._fonts:
            self._fonts[mark.font.file] = EmbeddedFont(self.writer, mark.font)
        font, is_shaped = self._fonts[mark.font.file], needs_shaping(mark.shown)
        key = mark.text, mark.shown, mark.font, mark.size, mark.tracking, mark.baseline.tobytes()
        if key not in self._texts:
            self._texts[key] = _path(_outlines(mark)), "\n".join(_letters(mark, font))
        (outlines, letters), parts = self._texts[key], []
        if mark.halo:
            halo = Shape([], mark.halo, mark.halo_width, opacity=mark.halo_opacity)
            parts.append(f"q {self._shape(halo, outlines)} Q")
        if is_shaped:  # its glyphs are not its letters', so it is outlines over invisible text
            parts.append(f"{self._shape(Shape([], fill=mark.colour), outlines)} 3 Tr")
        name = self._resource("Font", font.reference, mark.font.file)
        return "\n".join([*parts, f"{_rgb(mark.colour)} rg BT {name} 1 Tf {letters} ET"])

    def _shape(self, shape: Shape, path: str) -> str:
        paint = {(True, True): "B", (True, False): "S", (False, True): "f", (False, False): "n"}
        parts = [f"{_rgb(shape.fill)} rg"] if shape.fill else []
        if shape.stroke:
            parts.append(f"{_rgb(shape.stroke)} RG {shape.width * _UNITS:.1f} w")
        if shape.dashes:
            parts.append(f"[{_numbers(*(_UNITS * part for part in shape.dashes))}] 0 d")
        if (percent := round(100 * shape.opacity)) < 100:
            state = {"CA": percent / 100, "ca": percent / 100}
            parts.append(f"{self._resource('ExtGState', state, f'Opacity{percent}')} gs")
        operator = paint[bool(shape.stroke), bool(shape.fill)]
        return "\n".join([*parts, path, operator]) if path else ""


def _path(lines: Sequence[Array]) -> str:
    places = np.concatenate([np.empty(0, complex), *lines])
    xy = np.rint(_UNITS * places.view(float)).astype(int).tolist()
    return "\n".join("%d %d m" + " %d %d l" * (line.size - 1) for line in lines) % tuple(xy)


def _letters(text: Text, font: EmbeddedFont) -> Iterator[str]:
    # Letters that are spaced or turned one by one are still one name to a search.
    runs, spelling = list(text.runs()), text.text.encode("utf-16-be").hex()
    yield f"/Span <</ActualText <FEFF{spelling}>>> BDC" if len(runs) > 1 else "/Span BMC"
    for piece, start, direction in runs:
        at, way = _UNITS * start, _UNITS * text.size * direction
        matrix = _numbers(way.real, way.imag, way.imag, -way.real, at.real, at.imag)
        # A PDF holds letters in the order in which they stand, from the left.
        yield f"{matrix} Tm {font.show(piece[::-1] if is_right_to_left(piece) else piece)}"
    yield "EMC"


def _outlines(text: Text) -> list[Array]:
    path = path_of(text)
    path.vertices = _CURVE_UNITS * np.asarray(path.vertices)
    return [np.asarray(ring) @ [1, 1j] / _CURVE_UNITS for ring in path.to_polygons()]


def _rgb(colour: Any) -> str:
    return _numbers(*to_rgb(colour))


def _numbers(*values: float) -> str:
    return " ".join(f"{value:.8f}".rstrip("0").rstrip(".") for value in values)
