"""How soon input past each limit is refused."""

from tests.drills.test_limits import refusals


def test_each_is_refused_quickly(tmp_path, loops):
    seconds = {name: spent for name, (_, spent) in refusals(tmp_path).items()}
    print("".join(f"\n{name}: {spent:.2f} s of processor time" for name, spent in seconds.items()))
    assert [name for name, spent in seconds.items() if loops(spent) > 200] == []
