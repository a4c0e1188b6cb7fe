"""A drawing as a PDF page, whose layers a reader can turn off."""

from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_pdf import Verbatim
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.transforms import Affine2D

from worldgen.core.version import VERSION
from worldgen.render.vector.marks import Drawing, Text
from worldgen.render.vector.painter import Painter, check_letters, path_of

PIXELS_PER_INCH = 150
STYLE: Any = {"pdf.fonttype": 42, "pdf.use14corefonts": False}  # text that can be searched


class Plate(Artist):
    """A drawing, fitted into a box of a PDF figure: left, bottom, width and height, as shares."""

    def __init__(self, drawing: Drawing, box: tuple[float, ...], in_layers: bool = False) -> None:
        super().__init__()
        check_letters(drawing)
        self._drawing, self._box, self._in_layers = drawing, box, in_layers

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
                rows = np.asarray(picture.convert("RGBA"))[::-1]
                renderer.draw_image(renderer.new_gc(), left, bottom, rows, Affine2D().scale(*size))
            for mark in marks or []:
                if isinstance(mark, Text):
                    painter.draw_halo(mark, path_of(mark))
                    _write(painter, mark)
                else:
                    painter.draw(mark, path_of(mark))
            _put(renderer, "EMC")


def _write(painter: Painter, text: Text) -> None:
    renderer, runs = painter.renderer, list(text.runs())
    font = FontProperties(fname=text.font.path, size=text.size * painter.scale)
    starts = painter.transform.transform([(start.real, start.imag) for _, start, _ in runs])
    style = renderer.new_gc()
    style.set_foreground(text.colour)
    renderer.check_gc(style, style.get_rgb())  # or the colour would be lost with the state below
    _put(renderer, f"q 1 0 0 1 {starts[0, 0]:.3f} {starts[0, 1]:.3f} cm")
    # Letters that are spaced or turned one by one are still one name to a search.
    spelling = f"/Span <</ActualText <FEFF{text.text.encode('utf-16-be').hex()}>>> BDC"
    _put(renderer, spelling if len(runs) > 1 else "/Span BMC")
    for (piece, _, direction), (x, y) in zip(runs, starts - starts[0], strict=True):
        renderer.draw_text(style, x, y, piece, font, -np.angle(direction, deg=True))
    _put(renderer, "EMC Q")


def _put(renderer: Any, operators: str) -> None:
    renderer.file.output(Verbatim(operators.encode()))


def write_pdf(drawing: Drawing, path: Path) -> None:
    from pypdf import PdfWriter
    from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject

    def entries(**values: Any) -> DictionaryObject:
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    width, height = drawing.picture.size
    page = Figure((width / PIXELS_PER_INCH, height / PIXELS_PER_INCH), frameon=False)
    page.add_artist(Plate(drawing, (0, 0, 1, 1), in_layers=True))
    about = {"Creator": f"worldgen {VERSION}", "CreationDate": None}
    with matplotlib.rc_context({**STYLE, "savefig.bbox": None}):
        page.savefig(plain := BytesIO(), format="pdf", metadata=about)
    # matplotlib knows no layers, so they are declared afterwards (ISO 32000-1, 8.11).
    writer = PdfWriter(clone_from=plain)
    writer.pdf_header = "%PDF-1.5"
    groups = [
        writer._add_object(entries(Type=NameObject("/OCG"), Name=TextStringObject(name)))
        for name in ("picture", *drawing.layers)
    ]
    order = entries(Order=ArrayObject(groups[::-1]))
    writer.root_object.update(entries(OCProperties=entries(OCGs=ArrayObject(groups), D=order)))
    resources: Any = writer.pages[0]["/Resources"]
    resources.update(entries(Properties=entries(**{f"L{k}": g for k, g in enumerate(groups)})))
    writer.write(path)
