import pytest

from fluency_desktop.errors import FluencyError
from fluency_desktop.library.classes.pin import TeacherPin


def test_a_pin_is_stored_salted_and_hashed(tmp_path):
    pin, stored = TeacherPin(tmp_path), set()
    for _ in range(2):
        pin.set("24680")
        stored.add(pin.path.read_text())
    assert len(stored) == 2
    assert "24680" not in "".join(stored)
    assert pin.matches("２４６８０")
    assert not pin.matches("24681")


def test_a_short_pin_is_refused(tmp_path):
    with pytest.raises(FluencyError, match="at least 4"):
        TeacherPin(tmp_path).set("12")


def test_a_damaged_pin_opens_nothing(tmp_path):
    pin = TeacherPin(tmp_path)
    pin.path.write_text("")
    assert pin.is_set
    with pytest.raises(FluencyError, match="damaged"):
        pin.matches("1234")
