"""Everything public has a numpydoc docstring that lists its arguments and its result."""

import inspect
import re

import pytest

import worldgen

METHODS = {
    f"World.{name}": member
    for name, member in vars(worldgen.World).items()
    if not name.startswith("_")
}
PUBLIC = {name: getattr(worldgen, name) for name in worldgen.__all__} | METHODS


def section(docstring, title):
    """The entries of one section: each unindented line, with the description under it."""
    found = re.search(rf"(?ms)^{title}\n-{{{len(title)}}}\n(.*?)(?=^\w[\w ]*\n-+$|\Z)", docstring)
    return dict(re.findall(r"(?m)^(\S.*)\n?((?:    .*\n?)*)", found[1])) if found else {}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_describes_every_argument_and_the_result(name):
    member = PUBLIC[name]
    docstring = inspect.cleandoc(member.__doc__)
    assert docstring.splitlines()[0].endswith(".")
    if not (inspect.isfunction(member) or member is worldgen.Field):
        return
    signature, entries = inspect.signature(member), section(docstring, "Parameters")
    assert all(" : " in entry and about.strip() for entry, about in entries.items())
    described = {n.lstrip("*") for entry in entries for n in entry.split(" : ")[0].split(", ")}
    assert described == signature.parameters.keys() - {"self"}
    if signature.return_annotation not in (None, signature.empty):
        assert any(section(docstring, "Returns").values())


def test_public_functions_live_in_the_api_and_check_their_arguments():
    for name in {name for name in worldgen.__all__ if name.islower()}:
        assert PUBLIC[name].__module__.startswith("worldgen.api."), name
        assert hasattr(PUBLIC[name], "__wrapped__"), name
