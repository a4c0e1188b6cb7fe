"""The user's own names: a CSV with the columns name, lat and lon, and maybe kind."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError, WorldgenWarning
from worldgen.core.files import PathLike
from worldgen.core.text import read_text
from worldgen.gazetteer.feature import FORMS, KINDS, SETTLEMENTS, Feature
from worldgen.sphere.geometry import from_lat_lon, to_lat_lon

MOST_BYTES, LONGEST_NAME = 4_000_000, 80
_HEADER_WITHIN = 30  # lines
_DELIMITERS = ",;\t|"
# The headings under which each column may stand. Of those that a file has, the first counts.
_HEADINGS = {
    "name": ("name", "burg", "placename", "place", "town", "city", "settlement", "label", "title"),
    "lat": ("lat", "wkt", "geometry", "y"),
    "lon": ("lon", "wkt", "geometry", "x"),
    "kind": ("kind",),
    "capital": ("capital",),
    "population": ("population", "pop"),
}
_SPELLINGS = {"latitude": "lat", "longitude": "lon", "long": "lon", "lng": "lon", "wktgeom": "wkt"}
_AXES = {"lat": ("N", "S", 90), "lon": ("E", "W", 360)}
_NUMBER = r"(\d+(?:\.\d*)?|\.\d+)"
_MINUTE, _SECOND = r"['\u2032\u2019M]", r"(?:[\"\u201d]|['\u2032]{2})"
_ANGLE = re.compile(
    rf"([-+NSEW]?) ?{_NUMBER}(E[-+]?\d\d?)?"
    rf"(?:(?: ?(?:°|DEG|D|:) ?| )(?:{_NUMBER}"
    rf"(?:(?: ?(?:{_MINUTE}|:) ?| )(?:{_NUMBER} ?{_SECOND}?)?)?)?)?"
    r" ?([NSEW]?)"
)
_WKT_POINT = re.compile(r"(?:MULTI)?POINT ?Z?M? ?\(+ ?(?P<lon>\S+) (?P<lat>[^ )]+)[^,]*\)", re.I)
_YES = ("capital", "yes", "true", "1", "y", "x", "primary")
_TOTALS = ("total", "totals", "grand total", "sum")
_FORMULA = ("=", "+", "-", "@")  # a spreadsheet would run a cell that starts so


@dataclass(frozen=True, eq=False)
class Place:
    name: str  # empty to leave a feature unnamed
    point: Array
    kind: str | None  # None if the file has no such column
    population: float = 0  # or 0 if it is not given


class _Table(NamedTuple):
    delimiter: str
    header_line: int
    header: list[str]
    columns: dict[str, int]  # where each of `_HEADINGS` that the file has stands


def read_places(path: PathLike) -> list[Place]:
    text = read_text(
        path, "places file", MOST_BYTES, "Give a CSV of names, as a spreadsheet saves."
    )
    table, lines = _find_table(text, path), io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=table.delimiter, skipinitialspace=True)
    places, strange = [], set()
    try:
        for row in islice(reader, table.header_line + 1, None):
            if "".join(row).strip() and _folded(row) != _folded(table.header):
                place = _place(row, table)
                if place.kind not in (*KINDS, None):
                    strange.add(place.kind)
                    place = replace(place, kind="town")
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


def _folded(row: list[str]) -> str:
    return "".join(row).casefold()


def _warn(message: str) -> None:
    warnings.warn(message, WorldgenWarning, stacklevel=3)


def as_text(cell: str) -> str:
    """A cell of a CSV that no spreadsheet takes for a formula."""
    return "'" * cell.startswith(_FORMULA) + cell


def places_text(features: Iterable[Feature | Place]) -> str:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(["name", "lat", "lon", "kind"])
    for feature in features:
        lat, lon = to_lat_lon(feature.point.astype(float))
        writer.writerow([as_text(feature.name), f"{lat:.4f}", f"{lon:.4f}", feature.kind])
    return text.getvalue()


def _find_table(text: str, path: PathLike) -> _Table:
    """A title may stand above the header."""
    top = [line[:10_000] for line in islice(io.StringIO(text, newline=""), _HEADER_WITHIN)]
    rows = {mark: [*csv.reader(top, delimiter=mark, skipinitialspace=True)] for mark in _DELIMITERS}
    for delimiter in _DELIMITERS:
        for line, header in enumerate(rows[delimiter]):
            if {"name", "lat", "lon"} <= set(columns := _columns(header, path)):
                # A header that was typed in afterwards may have commas above rows with tabs.
                counts = {mark: [*map(len, rows[mark][line + 1 :][:1])] for mark in _DELIMITERS}
                fits = (mark for mark in delimiter + _DELIMITERS if counts[mark] == [len(header)])
                return _Table(next(fits, delimiter), line, header, columns)
    first: list[str] = max((each[0] for each in rows.values() if each), key=len, default=[])
    raise WorldgenError(
        f"{path} has no header with the columns name, lat and lon. Add a first line that names "
        f"each column, in the file's order, such as: {_likely_header(first)}"
    )


def _columns(header: list[str], path: PathLike) -> dict[str, int]:
    """A heading counts whatever its case, or the unit in brackets after it."""
    plain = [re.sub(r"[(\[].*|_deg$|[\W_]", "", cell.strip().lower()) for cell in header]
    plain, columns = [_SPELLINGS.get(word, word) for word in plain], {}
    for column, headings in _HEADINGS.items():
        if heading := next((each for each in headings if each in plain), None):
            if plain.count(heading) > 1 and heading in ("name", "lat", "lon", "kind"):
                raise WorldgenError(f"{path} has two columns for {column}. Rename one.")
            columns[column] = plain.index(heading)
    return columns


def _likely_header(row: list[str]) -> str:
    """The first text is taken for the name, and two angles side by side for lat and lon."""
    is_angle = [bool(_ANGLE.fullmatch(_plain_angle(cell))) for cell in row]
    names = [k for k, cell in enumerate(row) if cell.strip() and not is_angle[k]]
    pairs = [k for k in range(len(row) - 1) if is_angle[k] and is_angle[k + 1]]
    if not (names and pairs):
        return "name,lat,lon"
    lat = max(pairs, key=lambda k: not row[k].isdigit())  # a whole number is likelier an id
    known = {names[0]: "name", lat: "lat", lat + 1: "lon"}
    return ",".join(known.get(k, "other") for k in range(len(row)))


def _place(row: list[str], table: _Table) -> Place:
    if "".join(row[len(table.header) :]).strip():
        raise WorldgenError(
            "It has more cells than the header. Put quotes round a name or a number with a comma."
        )
    cells = {column: _tidy(row[k]) for column, k in table.columns.items() if k < len(row)}
    name = re.sub(r"^'(?=[-=+@])", "", cells.get("name", ""))
    if len(name) > LONGEST_NAME:
        raise WorldgenError(
            f"The name {name[:20]!r}... has over {LONGEST_NAME} letters. Shorten it, or close its "
            "quotes."
        )
    if wkt := _WKT_POINT.fullmatch(cells.get("lat", "")):
        cells |= wkt.groupdict()
    point = from_lat_lon(*(_degrees(cells.get(axis, ""), axis) for axis in _AXES))
    kind = cells.get("kind", "").lower() or ("town" if "kind" in table.columns else None)
    if cells.get("capital", "").lower() in _YES and kind in (None, *SETTLEMENTS):
        kind = "capital"
    # Marks between groups of three digits are dropped, and any other ends the number.
    count = re.match(r"\d{1,3}([., ]\d{3})+(?!\d)|\d{1,12}", cells.get("population", ""))
    return Place(name, point, kind, float(re.sub(r"\D", "", count[0])) if count else 0)


def _tidy(cell: str) -> str:
    """On one line, with accents joined to their letters, and no control or invisible marks."""
    cell = re.sub("[\u200b\ufeff\u00ad\ufffe\uffff]", "", unicodedata.normalize("NFC", cell))
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", cell).split())


def read_position(text: str) -> Array | None:
    """The point that "LAT,LON" stands for, or None if the text is not two angles."""
    parts = text.split(",")
    if len(parts) != 2 or not all(_ANGLE.fullmatch(_plain_angle(part)) for part in parts):
        return None
    return from_lat_lon(*(_degrees(part, axis) for part, axis in zip(parts, _AXES, strict=True)))


def _plain_angle(text: str) -> str:
    """No angle reaches a thousand, so a comma can only be a decimal mark."""
    plain = unicodedata.normalize("NFKC", text.replace("º", "°")).upper().strip().removeprefix("'")
    return re.sub("[\u2212\u2010-\u2014]", "-", plain).replace(",", ".")


def _degrees(text: str, axis: str) -> float:
    positive, negative, most = _AXES[axis]
    match = _ANGLE.fullmatch(_plain_angle(text))
    if match:
        before, whole, exponent, minutes, seconds, after = match.groups("")
        parts = float(whole + exponent), float(minutes or 0), float(seconds or 0)
        degrees, side = parts[0] + parts[1] / 60 + parts[2] / 3600, before + after
        is_sexagesimal = max(parts[1:]) < 60 and not (minutes and "." in whole)
        if side in ("", "+", "-", positive, negative) and degrees <= most and is_sexagesimal:
            return -degrees if side in ("-", negative) else degrees
    swapped = " Are lat and lon swapped, or in pixels or metres?" if match and axis == "lat" else ""
    raise WorldgenError(
        f"{axis} is {text[:40]!r}. Give degrees from -{most} to {most}, as in -12.5 or "
        f"12.5 {negative}.{swapped}"
    )
