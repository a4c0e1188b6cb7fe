from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import file_size_limit
from worldgen import WorldgenError
from worldgen.serve.studio.document import Change
from worldgen.serve.studio.journal import Journal


def seed(number, gesture=""):
    return Change(label=f"Seed {number}", gesture=gesture, settings={"seed": number})


def started(path):
    Path(path).unlink(missing_ok=True)
    journal = Journal(Path(path))
    journal.record(seed(0))
    return journal


def seeds_by_undoing(journal):
    seeds = [journal.document.settings["seed"]]
    while journal.undo_label:
        journal.record("undo")
        seeds.insert(0, journal.document.settings["seed"])
    return seeds


@given(st.lists(st.sampled_from(["undo", "redo", "reopen"]) | st.integers(1, 99), max_size=20))
def test_undo_and_redo_walk_a_list_however_often_the_file_is_reopened(actions):
    journal, seeds, place = started("journal"), [0], 0
    for action in actions:
        if action == "reopen":
            journal = Journal(Path("journal"))
        elif isinstance(action, int):
            journal.record(seed(action))
            seeds, place = [*seeds[: place + 1], action], place + 1
        elif 0 <= (to := place + (1 if action == "redo" else -1)) < len(seeds):
            journal.record(action)
            place = to
        else:
            with pytest.raises(WorldgenError, match=f"nothing to {action}"):
                journal.document_after(action)
        assert journal.document.settings == {"seed": seeds[place]}
    assert seeds_by_undoing(journal) == seeds[: place + 1]


def test_one_drag_is_one_step():
    journal = started("journal")
    for number, gesture in enumerate("aaabb", 1):
        journal.record(seed(number, gesture))
    assert seeds_by_undoing(Journal(Path("journal"))) == [0, 3, 5]


def test_a_crash_in_any_byte_of_a_line_loses_only_that_line():
    journal = started("journal")
    whole = Path("journal").stat().st_size
    journal.record(Change(label="Ünïcode", settings={"seed": 1}))
    written = Path("journal").read_bytes()
    for size in range(whole, len(written)):
        Path("journal").write_bytes(written[:size])
        Journal(Path("journal")).record(seed(2))
        assert seeds_by_undoing(Journal(Path("journal"))) == [0, 2]


def test_a_full_disk_refuses_the_change_and_keeps_the_rest():
    journal = started("journal")
    size = Path("journal").stat().st_size
    with file_size_limit(size + 5), pytest.raises(WorldgenError, match="Can't save"):
        journal.record(seed(1))
    journal.record(seed(2))
    assert seeds_by_undoing(Journal(Path("journal"))) == [0, 2]


@pytest.mark.parametrize("line", [b"{", b'"undo"', b'{"label":"","settings":{"stages.os":"x"}}'])
def test_a_damaged_line_is_named_and_nothing_is_overwritten(line):
    started("journal")
    Path("journal").write_bytes(damaged := Path("journal").read_bytes() + line + b"\n")
    with pytest.raises(WorldgenError, match="Line 2 of journal is damaged"):
        Journal(Path("journal"))
    assert Path("journal").read_bytes() == damaged
