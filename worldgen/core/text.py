"""Users' text: files as editors on any system save them, and names and numbers as typed."""

import re
from contextlib import suppress

from worldgen.core.errors import WorldgenError
from worldgen.core.files import PathLike, check_readable

_END_OF_FILE = "\x1a"  # which old Windows programs append
_ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"


def read_text(path: PathLike, what: str, most_bytes: int, cure: str) -> str:
    """A file in UTF-8, -16, -32 or Windows-1252. `cure` says what to give if it is not text."""
    from chardet import detect

    with check_readable(path, what).open("rb") as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise WorldgenError(
            f"{path} is too large for a {what} (over {most_bytes >> 20} MB). {cure}"
        )
    body = data.rstrip(_END_OF_FILE.encode())
    found = detect(body, max_bytes=most_bytes, include_encodings=_ENCODINGS)
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := data.decode(found["encoding"] or "utf-8")):
            return text.rstrip(_END_OF_FILE)
    raise WorldgenError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. {cure}")


def tidy_name(name: object) -> str:
    """A choice as we spell it: "Crust age" is crust_age, and "Köppen" is koppen."""
    return re.sub(r"[\s-]+", "_", str(name).strip().lower()).replace("ö", "o")


def read_number(text: str) -> int | float:
    """A decimal comma is allowed. Raises `ValueError` for what is no number at all."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        readings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise WorldgenError(f"{text}, which is ambiguous. Write {readings}.")
    try:
        return int(text)
    except ValueError:
        return float(re.sub(r"(?<=\d),(?=\d)", ".", text))
