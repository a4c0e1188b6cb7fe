"""Each against a studio of the test's own."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from threading import Event

import pytest

from tests.serve.studio.driving import running
from worldgen import WorldgenError
from worldgen.serve.studio import app, guard, open_studio, session

CHANGE = {"label": "Test", "settings": {"seed": 2}}
POSTS = "change", "upload", "thumbnail", "reading", "download/make", "download/cancel"


@pytest.fixture
def studio():
    """It builds nothing, since nothing asks for its state, and it must save nothing."""
    with running() as client:
        before = Path("outputs/studio/journal.jsonl").read_bytes()
        yield client
        assert Path("outputs/studio/journal.jsonl").read_bytes() == before


def test_every_address_needs_this_runs_token(studio):
    token = studio.parts.path.strip("/")
    assert len(token) >= 22 and studio.ask("").status == 200
    for start in ("/", "/wrong/", f"/{token[:-1]}/", f"/{token}x/", "/%C3%A9/"):
        for path in ("", "state", "forms", "main.js", "globe/code/viewer.js"):
            answer = studio.ask(start + path)
            assert answer.status == 403 and token not in answer.text
        assert {studio.ask(start + path, CHANGE).status for path in POSTS} == {403}
    with running(output=Path("second")) as second:
        assert second.ask(studio.parts.path).status == 403


def test_a_change_needs_our_own_origin(studio):
    port = studio.parts.port
    for origin in (None, "null", "http://site.invalid", f"http://127.0.0.1:{port + 1}"):
        assert {studio.ask(path, CHANGE, Origin=origin).status for path in POSTS} == {403}
    assert not Path("outputs/studio/files").exists()


def test_another_host_name_is_refused(studio):
    assert studio.ask("", Host="site.invalid").status == 400
    assert (
        studio.ask("change", CHANGE, Host="site.invalid", Origin="http://site.invalid").status
        == 400
    )


def test_no_other_page_can_read_frame_or_learn_the_address(studio):
    answer = studio.ask("", Origin="http://localhost:1")
    assert answer.getheader("Access-Control-Allow-Origin") is None
    assert "frame-ancestors 'none'" in answer.getheader("Content-Security-Policy")
    assert answer.getheader("Referrer-Policy") == "same-origin"


def test_the_page_can_name_no_file_and_no_code(studio):
    Path("mine.py").write_text("open('ran', 'w')")
    secret = str(Path("mine.py").absolute())
    changes = [
        *({"settings": {key: secret}} for key in ("sketch.file", "heightmap.file", "sketch.edits")),
        *({"settings": {key: "stage mine"}} for key in ("history", "stages.mine", "Sketch.File")),
        *({"base": base} for base in (secret, "mine.py", "world.h5")),
        *({"pictures": [{"file": f, "role": "planet"}]} for f in (secret, "../../../mine.py")),
    ]
    for change in changes:
        for path in ("change", "thumbnail"):
            assert studio.ask(path, {"label": "Test", **change}).status == 400, change
    for kind, name in (("glb", "texture"), ("map", "places"), ("map", "output"), ("stl", "path")):
        answer = studio.ask("download/make", {"kind": kind, "options": {name: secret}})
        assert answer.status == 400 and "Unknown option" in answer.text
    for path in ("files/../../../mine.py", "downloads/../journal.jsonl", "places?file=" + secret):
        assert studio.ask(path).status in (400, 404)
    assert not Path("ran").exists()


def test_an_upload_stays_in_the_studios_folder_and_is_never_a_page(studio):
    for name in ("../../../up.html", "/up.html", "..%5Cup.html", "..", "", "a%00b", "%C3%A9" * 300):
        kept = studio.json(f"upload?name={name}", b"<script></script>")
        assert Path("outputs/studio/files", kept).resolve().parents[1].name == "files"
    assert [each.name for each in (*Path().glob("*"), *Path().glob("*/*"))] == ["outputs", "studio"]
    answer = studio.ask("files/" + studio.json("upload?name=up.html", b"<script></script>"))
    assert answer.getheader("Content-Type") == "image/png"
    assert answer.getheader("X-Content-Type-Options") == "nosniff"


def test_uploads_and_messages_are_bounded(studio, monkeypatch):
    for path, limit in (("upload", guard.MAX_UPLOAD_BYTES), ("change", guard.MAX_MESSAGE_BYTES)):
        answer = studio.ask(path, b"", Content_Length=str(limit + 1))
        assert answer.status == 413 and f"{limit >> 20} MB" in answer.text
    monkeypatch.setattr(app, "MAX_UPLOAD_BYTES", 1000)
    assert studio.ask("upload", iter([bytes(600), bytes(600)])).status == 413  # of no stated length
    assert not Path("outputs/studio/files").exists()


def test_the_queue_of_changes_is_bounded(studio, monkeypatch):
    release = Event()

    def slow_refusal(*_):
        release.wait(60)
        raise WorldgenError("No.")

    monkeypatch.setattr(session, "plan_for", slow_refusal)
    with ThreadPoolExecutor(session.MAX_WAITING + 1) as pool:
        asked = [pool.submit(studio.ask, "change", CHANGE) for _ in range(session.MAX_WAITING + 1)]
        first = next(as_completed(asked)).result()
        release.set()
    assert first.status == 503
    assert [each.result().status for each in asked].count(400) == session.MAX_WAITING


def test_a_folder_has_one_studio_and_nobody_elses_files(studio, cli):
    assert "Another studio has outputs/studio open" in cli("studio").err
    Path("novel").mkdir()
    Path("novel/world.h5").write_text("Chapter 1")
    with pytest.raises(WorldgenError, match="has other files"), open_studio(None, Path("novel")):
        pass
    assert [*Path("novel").iterdir()] == [Path("novel/world.h5")]
