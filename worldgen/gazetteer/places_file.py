"""The user's own names: a CSV with the columns name, lat and lon, and maybe kind."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError, WorldgenWarning
from worldgen.core.files import PathLike
from worldgen.core.text import read_text
from worldgen.gazetteer.feature import FORMS, KINDS, Feature
from worldgen.sphere.geometry import from_lat_lon, to_lat_lon

MOST_BYTES, LONGEST_NAME = 4_000_000, 80
_HEADER_WITHIN = 30  # lines
_HEADINGS = {
    "name": "name",
    "lat": "lat",
    "latitude": "lat",
    "lon": "lon",
    "long": "lon",
    "lng": "lon",
    "longitude": "lon",
    "kind": "kind",
}
_AXES = {"lat": ("N", "S", 90), "lon": ("E", "W", 360)}
_NUMBER = r"(\d+(?:\.\d*)?|\.\d+)"
_ANGLE = re.compile(
    rf"([-+NSEW]?) ?{_NUMBER}(E[-+]?\d\d?)?"
    rf" ?(?:(?:°|DEG) ?(?:{_NUMBER} ?['\u2032\u2019] ?"
    rf"(?:{_NUMBER} ?(?:[\"\u201d]|['\u2032]{{2}}) ?)?)?)?"
    r"([NSEW]?)"
)
_TOTALS = ("total", "totals", "grand total", "sum")
_FORMULA = ("=", "+", "-", "@")  # a spreadsheet would run a cell that starts so


class Place(NamedTuple):
    name: str  # empty to leave a feature unnamed
    point: Array
    kind: str | None  # None if the file has no such column


def read_places(path: PathLike) -> list[Place]:
    text = read_text(
        path, "places file", MOST_BYTES, "Give a CSV of names, as a spreadsheet saves."
    )
    delimiter, header_row, header = _find_header(text, path)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    places, strange = [], set()
    try:
        for row in islice(reader, header_row + 1, None):
            if "".join(row).strip() and list(map(_heading, row)) != header:
                place = _place(row, header)
                if place.kind not in (*KINDS, None):
                    strange.add(place.kind)
                    place = place._replace(kind="town")
                places.append(place)
    except (csv.Error, WorldgenError) as error:
        raise WorldgenError(f"{path}, line {reader.line_num}: {error}") from None
    if strange:
        shown = ", ".join(sorted(map(repr, strange))[:5])
        _warn(f"{path} has kinds that are drawn as towns: {shown}. Ours are {', '.join(KINDS)}.")
    if places and places[-1].name.lower() in _TOTALS and places[-1].kind in ("town", None):
        _warn(f"{path} ends in the row {places.pop().name!r}, which is left out as a sum.")
    if not any(place.name or place.kind in FORMS for place in places):
        _warn(f"{path} has no names in it.")
    return places


def _warn(message: str) -> None:
    warnings.warn(message, WorldgenWarning, stacklevel=3)


def places_text(features: Iterable[Feature]) -> str:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(["name", "lat", "lon", "kind"])
    for feature in features:
        name = "'" * feature.name.startswith(_FORMULA) + feature.name
        lat, lon = to_lat_lon(feature.point.astype(float))
        writer.writerow([name, f"{lat:.4f}", f"{lon:.4f}", feature.kind])
    return text.getvalue()


def _find_header(text: str, path: PathLike) -> tuple[str, int, list[str]]:
    """The delimiter, the header's row, and what each column holds. A title may stand above."""
    top = [line[:10_000] for line in islice(io.StringIO(text, newline=""), _HEADER_WITHIN)]
    for delimiter in ",;\t|":
        for number, row in enumerate(csv.reader(top, delimiter=delimiter, skipinitialspace=True)):
            header = list(map(_heading, row))
            if {"name", "lat", "lon"} <= set(header):
                if twice := [name for name in header if name and header.count(name) > 1]:
                    raise WorldgenError(f"{path} has two columns for {twice[0]}. Rename one.")
                return delimiter, number, header
    raise WorldgenError(
        f"{path} has no header with the columns name, lat and lon. Save it as CSV, and make its "
        "first line: name,lat,lon"
    )


def _heading(cell: str) -> str:
    """What a column holds, whatever its case or the unit in brackets. Empty for any other."""
    return _HEADINGS.get(re.sub(r"[(\[].*|_deg$|[\W_]", "", cell.strip().lower()), "")


def _place(row: list[str], header: list[str]) -> Place:
    if "".join(row[len(header) :]).strip():
        raise WorldgenError(
            "It has more cells than the header. Put quotes round a name or a number with a comma."
        )
    cells = {column: _tidy(cell) for column, cell in zip(header, row, strict=False)}
    name = re.sub(r"^'(?=[-=+@])", "", cells.get("name", ""))
    if len(name) > LONGEST_NAME:
        raise WorldgenError(
            f"The name {name[:20]!r}... has over {LONGEST_NAME} letters. Shorten it, or close its "
            "quotes."
        )
    point = from_lat_lon(*(_degrees(cells.get(axis, ""), axis) for axis in _AXES))
    kind = cells.get("kind", "").lower() or "town"
    return Place(name, point, kind if "kind" in header else None)


def _tidy(cell: str) -> str:
    """On one line, with accents joined to their letters, and no control or invisible marks."""
    cell = re.sub("[\u200b\ufeff\u00ad\ufffe\uffff]", "", unicodedata.normalize("NFC", cell))
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", cell).split())


def _degrees(text: str, axis: str) -> float:
    """No angle reaches a thousand, so a comma can only be a decimal mark."""
    positive, negative, most = _AXES[axis]
    plain = unicodedata.normalize("NFKC", text.replace("º", "°")).upper().removeprefix("'")
    match = _ANGLE.fullmatch(re.sub("[\u2212\u2010-\u2014]", "-", plain).replace(",", "."))
    if match:
        before, whole, exponent, minutes, seconds, after = match.groups("")
        parts = float(whole + exponent), float(minutes or 0), float(seconds or 0)
        degrees, side = parts[0] + parts[1] / 60 + parts[2] / 3600, before + after
        if side in ("", "+", "-", positive, negative) and degrees <= most and max(parts[1:]) < 60:
            return -degrees if side in ("-", negative) else degrees
    swapped = " Are lat and lon swapped?" if match and axis == "lat" else ""
    raise WorldgenError(
        f"{axis} is {text[:40]!r}. Give degrees from -{most} to {most}, as in -12.5 or "
        f"12.5 {negative}.{swapped}"
    )
