import sys

import pytest

from fluency_desktop.audio import devices


def test_a_sound_system_that_does_not_start_is_explained(tmp_path, monkeypatch):
    """As on a Windows whose audio service is off."""
    (tmp_path / "sounddevice.py").write_text("class PortAudioError(Exception): ...\nraise PortAudioError")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    with pytest.raises(devices.DeviceError, match="does not start"):
        devices.microphones()


def test_a_sound_system_that_stops_is_found_again(monkeypatch):
    class Sound:
        PortAudioError, is_working, is_started = RuntimeError, False, True

        def _terminate(self):
            if not self.is_started:
                raise self.PortAudioError
            self.is_started = False

        def _initialize(self):
            if not self.is_working:
                raise self.PortAudioError
            self.is_started = True

    monkeypatch.setitem(sys.modules, "sounddevice", sound := Sound())
    with pytest.raises(devices.DeviceError, match="does not start"):
        devices.rescan()
    sound.is_working = True
    devices.rescan()
    assert sound.is_started
