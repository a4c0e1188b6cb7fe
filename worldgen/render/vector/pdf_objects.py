"""PDF objects from plain Python values, and a TrueType font embedded as a subset."""

import zlib
from io import BytesIO
from typing import Any

from fontTools.ttLib import TTFont
from pypdf import PdfWriter, generic

from worldgen.render.vector.fonts import Font

_GLYPH_UNITS = 1000  # to an em
_TO_UNICODE = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <ffff> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


def pdf_object(value: Any) -> Any:
    """A dictionary's keys become names, and so does a string that starts with a slash."""
    if isinstance(value, generic.PdfObject):
        return value
    if isinstance(value, dict):
        return generic.DictionaryObject({pdf_object(f"/{k}"): pdf_object(value[k]) for k in value})
    if isinstance(value, list):
        return generic.ArrayObject(map(pdf_object, value))
    if isinstance(value, str):
        return (generic.NameObject if value.startswith("/") else generic.TextStringObject)(value)
    return generic.NumberObject(value) if isinstance(value, int) else generic.FloatObject(value)


def indirect(writer: PdfWriter, value: Any) -> Any:
    """Add an object to a file, and give a reference to it."""
    added = pdf_object(value)
    added.indirect_reference = None  # so that its clone gets a number of its own
    return added.clone(writer).indirect_reference


def stream(writer: PdfWriter, data: bytes, *, is_deflated: bool = False, **entries: Any) -> Any:
    made = generic.StreamObject()
    made.set_data(data if is_deflated else zlib.compress(data, 1))
    made.update(pdf_object({"Filter": "/FlateDecode", **entries}))
    return indirect(writer, made)


class EmbeddedFont:
    """A Type 0 font (ISO 32000-1, 9.7), whose codes number its letters in their order of use."""

    def __init__(self, writer: PdfWriter, font: Font) -> None:
        self._writer, self._font, self._codes = writer, font, dict[str, int]()
        self.reference = indirect(writer, {"Type": "/Font", "Subtype": "/Type0"})

    def show(self, text: str) -> str:
        """The operator that sets a text, with its kerning shared among its letters."""
        excess = sum(map(self._font.width, text)) - self._font.width(text)
        gap = round(_GLYPH_UNITS * excess / max(len(text) - 1, 1))
        codes = (self._codes.setdefault(letter, len(self._codes) + 1) for letter in text)
        return f"[{f' {gap} '.join(f'<{code:04x}>' for code in codes)}] TJ"

    def embed(self) -> None:
        """Call this once all text is set."""
        writer, letters, file = self._writer, "".join(self._codes), self._font.subset(self._codes)
        face, name = TTFont(BytesIO(file)), f"/MAPAAA+{self._font.file}"
        head, glyph_names = face["head"], face.getBestCmap()
        box = [
            _GLYPH_UNITS * getattr(head, k) // head.unitsPerEm
            for k in ("xMin", "yMin", "xMax", "yMax")
        ]
        glyphs = [0, *(face.getGlyphID(glyph_names[ord(letter)]) for letter in letters)]
        descriptor = {
            "Type": "/FontDescriptor",
            "FontName": name,
            "Flags": 4,  # symbolic: it has letters outside the standard Latin set
            "FontBBox": box,
            "ItalicAngle": face["post"].italicAngle,
            "Ascent": 800,
            "Descent": -200,
            "CapHeight": 700,
            "StemV": 80,
            "FontFile2": stream(writer, file, Length1=len(file)),
        }
        descendant = {
            "Type": "/Font",
            "Subtype": "/CIDFontType2",
            "BaseFont": name,
            "CIDSystemInfo": {"Registry": "Adobe", "Ordering": "Identity", "Supplement": 0},
            "FontDescriptor": indirect(writer, descriptor),
            "W": [1, [round(_GLYPH_UNITS * self._font.width(letter)) for letter in letters]],
            "CIDToGIDMap": stream(writer, b"".join(glyph.to_bytes(2) for glyph in glyphs)),
        }
        spellings = "\n".join(
            f"1 beginbfchar\n<{code:04x}> <{letter.encode('utf-16-be').hex()}>\nendbfchar"
            for letter, code in self._codes.items()
        )
        entries = {
            "BaseFont": name,
            "Encoding": "/Identity-H",
            "DescendantFonts": [indirect(writer, descendant)],
            "ToUnicode": stream(writer, _TO_UNICODE.format(spellings).encode()),
        }
        self.reference.get_object().update(pdf_object(entries))
