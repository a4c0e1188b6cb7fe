"""Drawings as PDF pages: matplotlib writes their marks, and pypdf adds pictures and layers."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_pdf import PdfPages, RendererPdf, Verbatim, pdfRepr
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.transforms import Affine2D
from PIL import Image
from pypdf import PdfWriter, generic

from worldgen.compute.threads import ahead_of_time
from worldgen.core.version import VERSION
from worldgen.render.output.png import deflated_rows
from worldgen.render.vector.fonts import Font
from worldgen.render.vector.marks import Drawing, Text
from worldgen.render.vector.painter import Painter, check_letters, path_of

PIXELS_PER_INCH = 150
# Text can be searched, and a page keeps its size.
_STYLE: Any = {
    "pdf.fonttype": 42,
    "pdf.use14corefonts": False,
    "savefig.bbox": None,
    "pdf.compression": 1,
}
_TURN_S = 1e-4
_STEPS, _RECORDED_SIZE = 50, 100  # to which a pixel is divided; and points
_known: WeakKeyDictionary[Any, dict[Any, Any]] = WeakKeyDictionary()  # operators, for each file


class Plate(Artist):
    """A drawing, fitted into a box of a PDF figure: left, bottom, width and height, as shares."""

    def __init__(self, drawing: Drawing, box: tuple[float, ...], in_layers: bool = False) -> None:
        super().__init__()
        check_letters(drawing)
        self._drawing, self._box, self._in_layers = drawing, box, in_layers
        self.picture = drawing.picture
        self.stand_in: str | None = None  # the name of the one pixel drawn for its picture

    def draw(self, renderer: Any) -> None:
        picture, page = self._drawing.picture, np.array(renderer.get_canvas_width_height())
        corner, room = np.reshape(self._box, (2, 2)) * page
        scale = min(room / picture.size)
        size = scale * np.array(picture.size)
        left, bottom = corner + (room - size) / 2
        to_page = Affine2D().translate(*self._drawing.corner).scale(scale, -scale)
        painter = Painter(renderer, to_page.translate(left, bottom + size[1]))

        for number, marks in enumerate([None, *self._drawing.layers.values()]):
            _put(renderer, f"/OC /L{number} BDC" if self._in_layers else "/Map BMC")
            if marks is None:
                # matplotlib takes longer to compress a picture than we do to draw it.
                is_opaque = picture.mode == "RGB"
                rows = np.full((1, 1, 4), 255, np.uint8) if is_opaque else np.asarray(picture)[::-1]
                renderer.draw_image(renderer.new_gc(), left, bottom, rows, Affine2D().scale(*size))
                if is_opaque:
                    self.stand_in = renderer.file.imageObject(rows).pdfRepr().decode()
            for mark in marks or []:
                if isinstance(mark, Text):
                    _write(painter, mark)
                else:
                    painter.draw(mark, path_of(mark))
            _put(renderer, "EMC")


def _write(painter: Painter, text: Text) -> None:
    renderer, file = painter.renderer, painter.renderer.file
    halo, letters = _operators(file, text)
    style = painter.style(text.halo, text.halo_width * _STEPS / painter.scale, text.halo_opacity)
    to_page = Affine2D((Affine2D().scale(1 / _STEPS) + painter.transform).get_matrix())
    matrix = " ".join(f"{part:.8f}" for part in to_page.to_values())
    if text.halo:
        renderer.check_gc(style)
        _put(renderer, f"q {matrix} cm {halo} S Q")
    style = renderer.new_gc()
    style.set_foreground(text.colour)
    renderer.check_gc(style, style.get_rgb())
    _put(renderer, f"q {matrix} cm {letters} Q")


def _operators(file: Any, text: Text) -> tuple[str, str]:
    """A text's outline and its letters, in `_STEPS`. They serve in any ink, on any page."""
    known = _known.setdefault(file, {})
    key = text.shown, text.font, text.size, text.tracking, text.baseline.tobytes()
    if key in known:
        return known[key]
    path, runs = path_of(text), list(text.runs())
    path.vertices = np.rint(np.multiply(path.vertices, _STEPS))
    outline = file.pathOperations(path, Affine2D(), simplify=False)[0].pdfRepr().decode()
    # Letters that are spaced or turned one by one are still one name to a search.
    spelling = f"/Span <</ActualText <FEFF{text.text.encode('utf-16-be').hex()}>>> BDC"
    letters = [spelling if len(runs) > 1 else "/Span BMC"]
    for piece, start, direction in runs:
        if (text.font, piece) not in known:
            known[text.font, piece] = _Recorder(file).shown(text.font, piece)
        at, way = start * _STEPS, direction * (text.size * _STEPS / _RECORDED_SIZE)
        turn = f"{way.real:.4f} {way.imag:.4f} {way.imag:.4f} {-way.real:.4f}"
        letters.append(f"q {turn} {at.real:.1f} {at.imag:.1f} cm {known[text.font, piece]} Q")
    return known.setdefault(key, (outline, "\n".join([*letters, "EMC"])))


class _Recorder:
    """Stands in for a PDF file, whose fonts it uses, and keeps what would be written to it."""

    def __init__(self, file: Any) -> None:
        self._file, self._written = file, list[bytes]()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def output(self, *objects: Any) -> None:
        self._written += map(pdfRepr, objects)

    def shown(self, font: Font, text: str) -> str:
        """The operators that set a text at the origin."""
        renderer = RendererPdf(self, 72, 1, 1)
        properties = FontProperties(fname=font.path, size=_RECORDED_SIZE)
        renderer.check_gc(style := renderer.new_gc(), style.get_rgb())
        self._written.clear()  # of the colour, which is the caller's to choose
        renderer.draw_text(style, 0, 0, text, properties, 0)
        return b" ".join(self._written).decode("latin-1")


def _put(renderer: Any, operators: str) -> None:
    renderer.file.output(Verbatim(operators.encode("latin-1")))


def document_of(pages: Iterable[Figure], title: str | None = None) -> PdfWriter:
    about = {"Creator": f"worldgen {VERSION}", "CreationDate": None} | (
        {"Title": title} if title else {}
    )
    pictures = {}
    with (
        _short_turns(),
        matplotlib.rc_context(_STYLE),
        PdfPages(plain := BytesIO(), metadata=about) as pdf,
    ):
        for page in pages:
            pdf.savefig(page)
            for plate in page.artists:
                if isinstance(plate, Plate) and plate.stand_in:
                    pictures[plate.stand_in] = ahead_of_time(partial(_packed, plate.picture))
    writer = PdfWriter(clone_from=plain)
    resources: Any = writer.pages[0]["/Resources"]  # which all the pages share
    for name, packed in pictures.items():
        _fill_in(resources["/XObject"][name], *packed())
    return writer


@contextmanager
def _short_turns() -> Iterator[None]:
    """matplotlib never lets go of the interpreter, so a thread that paints must take it."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_TURN_S)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


def _packed(picture: Image.Image) -> tuple[tuple[int, int], bytes]:
    return picture.size, b"".join(deflated_rows(picture))


def _fill_in(image: generic.StreamObject, size: tuple[int, int], rows: bytes) -> None:
    width, height, bits, colours, png_rows = map(generic.NumberObject, (*size, 8, 3, 15))
    generic.StreamObject.set_data(image, rows)  # as they are
    image.update(
        _entries(
            Width=width,
            Height=height,
            BitsPerComponent=bits,
            ColorSpace=generic.NameObject("/DeviceRGB"),
            Filter=generic.NameObject("/FlateDecode"),
            DecodeParms=_entries(Predictor=png_rows, Colors=colours, Columns=width),
        )
    )


def write_pdf(drawing: Drawing, path: Path) -> None:
    """One page, whose layers a reader can turn off."""
    width, height = drawing.picture.size
    page = Figure((width / PIXELS_PER_INCH, height / PIXELS_PER_INCH), frameon=False)
    page.add_artist(Plate(drawing, (0, 0, 1, 1), in_layers=True))
    writer = document_of([page])
    # matplotlib knows no layers, so they are declared afterwards (ISO 32000-1, 8.11).
    writer.pdf_header, groups = "%PDF-1.5", generic.ArrayObject()
    for name in ("picture", *drawing.layers):
        group = _entries(Type=generic.NameObject("/OCG"), Name=generic.TextStringObject(name))
        group.indirect_reference = None  # so its clone gets a number of its own
        groups.append(group.clone(writer).indirect_reference)
    order = _entries(Order=generic.ArrayObject(groups[::-1]))
    writer.root_object.update(_entries(OCProperties=_entries(OCGs=groups, D=order)))
    resources: Any = writer.pages[0]["/Resources"]
    resources.update(_entries(Properties=_entries(**{f"L{k}": g for k, g in enumerate(groups)})))
    writer.write(path)


def _entries(**values: Any) -> generic.DictionaryObject:
    return generic.DictionaryObject({generic.NameObject(f"/{k}"): v for k, v in values.items()})
