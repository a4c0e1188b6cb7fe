import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from worldgen.core.text import read_text

UNICODE = "utf-8", "utf-8-sig", "utf-16", "utf-32"
WORDS = st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=12)


@pytest.fixture
def read(tmp_path):
    def from_bytes(data):
        (tmp_path / "file").write_bytes(data)
        return read_text(tmp_path / "file", "list", 1 << 20, "")

    return from_bytes


@given(WORDS)
@example("Ñandú façade")
def test_short_text_in_any_script_is_read_exactly(read, word):
    text = f"name\n{word}\n"
    assert {read(text.encode(encoding)) for encoding in UNICODE} == {text}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_so_is_a_list_in_utf_16_with_no_byte_order_mark(read, encoding):
    text = "name,lat,lon\nთბილისი,41.7,44.8\n東京,35.7,139.7\n"
    assert read(text.encode(encoding)) == text


def test_one_accent_at_the_end_of_a_long_file_decides_its_encoding(read):
    text = "Ash,1,2\n" * 100_000 + "Malmö,3,4\n"
    assert read(text.encode()) == read(text.encode("cp1252")) == text


@pytest.mark.parametrize("text", ["# é\nseed=1\n", "# ±½ ²§¤¶ °°\nseed=1", "Œuvre, “5 €”"])
def test_so_is_windows_1252(read, text):
    assert read(text.encode("cp1252")) == read(text.encode("cp1252") + b"\x1a") == text


@pytest.mark.parametrize("encoding", UNICODE)
def test_an_empty_file_is_empty_text(read, encoding):
    assert read("".encode(encoding)) == ""
