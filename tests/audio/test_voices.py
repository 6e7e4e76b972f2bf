import hashlib
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from fluency_desktop.audio.voices import REVISION, VOICES, Voice, VoiceError, VoiceStore

NETWORK, SETTINGS = bytes(range(256)) * 4000, b"{}"


@pytest.fixture
def store(tmp_path):
    return VoiceStore(tmp_path / "voices")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """The folder that a hub of our own serves a small voice from."""
    digests = tuple(hashlib.sha256(content).hexdigest() for content in (NETWORK, SETTINGS))
    monkeypatch.setitem(VOICES, "american", Voice("American", "en_US-test-low", len(NETWORK), digests))
    folder = tmp_path / f"hub/rhasspy/piper-voices/resolve/{REVISION}/en/en_US/test/low"
    folder.mkdir(parents=True)
    (folder / "en_US-test-low.onnx").write_bytes(NETWORK)
    (folder / "en_US-test-low.onnx.json").write_bytes(SETTINGS)
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    ) as server:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield folder
        server.shutdown()


def test_a_download_reports_its_progress_and_installs_the_voice(hub, store):
    steps = []
    store.download("american", lambda done, total: steps.append(done / total))
    assert store.best("british").read_bytes() == NETWORK
    assert len(steps) > 2
    assert steps[-1] == 1


def test_every_voice_comes_from_a_commit_and_not_from_a_branch():
    for voice in VOICES.values():
        assert all(re.search("/resolve/[0-9a-f]{40}/", voice.address(file)) for file in voice.files)


def test_a_download_that_is_cut_short_leaves_nothing(hub, store):
    (hub / "en_US-test-low.onnx").write_bytes(NETWORK[:-1])
    with pytest.raises(VoiceError, match="cut short"):
        store.download("american", lambda *_: None)
    assert not list(store.folder.iterdir())


def test_a_hub_without_the_voice_is_explained(hub, store):
    (hub / "en_US-test-low.onnx.json").unlink()
    with pytest.raises(VoiceError, match="could not be downloaded"):
        store.download("american", lambda *_: None)
    assert store.best("american") is None


def test_a_voice_is_taken_from_a_folder(hub, store):
    assert store.take_from(hub.parent, check=lambda _: None) == ["american"]
    assert store.installed("american").read_bytes() == NETWORK


def test_a_folder_without_a_voice_says_what_to_look_for(tmp_path, store):
    with pytest.raises(VoiceError, match=r"\.onnx\.json"):
        store.take_from(tmp_path, check=lambda _: None)
