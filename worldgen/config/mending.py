"""Rewrite as TOML what TOML forbids but can mean only one thing. Valid TOML keeps its meaning."""

import json
import re
import tomllib

_ONE_LINE_STRING = r""" "(?:\\.|[^"\\\n])*+"? | '[^'\n]*+'? """
_STRING_OR_COMMENT = rf"""
    "{{3}}(?:\\[\s\S]|[^\\])*?(?:"{{3,5}}|\\?\Z) | '{{3}}[\s\S]*?(?:'{{3,5}}|\Z)
    | {_ONE_LINE_STRING} | \#.*
"""
_TEXT = re.compile(_STRING_OR_COMMENT, re.VERBOSE)
# A line, or several if a string runs over them.
_LINE = re.compile(rf"(?:{_STRING_OR_COMMENT}|.)++", re.VERBOSE)
# Such as 0,71 or True or .5 or a word.
_BARE_VALUE = re.compile(
    rf"""(?P<key> (?:{_ONE_LINE_STRING}|[^=\#\[{{])++ =\s*+ )
    (?P<value> [^"'\[{{\#\u201c\u201e\u2018] [^\#"\n]*+ ) (?:\#.*)?""",
    re.VERBOSE,
)
_CURLY_STRING = re.compile(
    rf"""{_STRING_OR_COMMENT}
    | [\u201c\u201e\u2018] (?: (?P<text>.*?) [\u201d\u201c\u2019] (?=\s*+(?:[,\]}}\#]|$)) | .* )""",
    re.VERBOSE,
)
_PLAIN_SPACES = str.maketrans("\u00a0\u202f", "  ", "\u200b\ufeff")


def mended(text: str) -> str:
    """Each line keeps its number. Lines must end in a bare newline."""
    return _LINE.sub(lambda line: _mended_line(line[0]), text)


def _mended_line(line: str) -> str:
    syntax = _TEXT.sub("", line)
    if syntax != syntax.translate(_PLAIN_SPACES):
        line = line.translate(_PLAIN_SPACES)
    if bare := _BARE_VALUE.fullmatch(line):
        value = bare["value"].rstrip()
        return bare["key"] + (value if _is_toml(value) else _quoted(value))
    return _CURLY_STRING.sub(lambda s: s[0] if s["text"] is None else _quoted(s["text"]), line)


def _is_toml(value: str) -> bool:
    try:
        tomllib.loads(f"key = {value}")
    except ValueError:
        return False
    return True


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
