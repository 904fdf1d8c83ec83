import pytest

from eaecli.cache import cached


@pytest.fixture
def squares(tmp_path, monkeypatch):
    monkeypatch.setenv("EAE_CACHE", str(tmp_path))

    def squares(numbers, version=1):
        computed = []
        values = cached(
            "squares",
            numbers,
            key=lambda number: [version, number],
            compute=lambda missing: (computed.append(n) or n * n for n in missing),
            dump=lambda value: b"%d" % value,
            load=int,
        )
        assert values == [number**2 for number in numbers]
        return computed

    return squares


def test_only_what_is_missing_is_computed(squares):
    assert squares([2, 3, 2]) == [2, 3]
    assert squares([4, 3]) == [4]
    assert squares([4, 3], version=2) == [4, 3]


def test_a_damaged_entry_is_rebuilt(squares, tmp_path):
    squares([5])
    [entry] = (tmp_path / "squares").iterdir()
    entry.write_bytes(b"")
    assert squares([5]) == [5]
    assert squares([5]) == []


def test_an_unwritable_cache_only_warns(squares, tmp_path, caplog):
    (tmp_path / "squares").touch()
    assert squares([2, 3]) == [2, 3]
    assert caplog.text.count("EAE_CACHE") == 1
