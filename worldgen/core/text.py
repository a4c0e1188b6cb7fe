"""Users' text: files as editors on any system save them, and names and numbers as typed."""

import logging
import re
from json import detect_encoding

from worldgen.core.errors import WorldgenError
from worldgen.core.files import PathLike, check_readable

_END_OF_FILE = "\x1a"  # which old Windows programs append

# The decoder complains of an empty file.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_text(path: PathLike, what: str, most_bytes: int, cure: str) -> str:
    """A file in UTF-8, -16, -32 or Windows-1252. `cure` says what to give if it is not text."""
    from bs4.dammit import UnicodeDammit

    with check_readable(path, what).open("rb") as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise WorldgenError(
            f"{path} is too large for a {what} (over {most_bytes >> 20} MB). {cure}"
        )
    # The first that fits is taken. A statistical guess would misread some short UTF-8 files.
    text = UnicodeDammit(data, [detect_encoding(data), "cp1252", "latin-1"]).unicode_markup or ""
    if "\0" in text:
        raise WorldgenError(f"{path} is not text. {cure}")
    return text.rstrip(_END_OF_FILE)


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
