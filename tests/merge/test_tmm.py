import pytest
import torch

from eaecli.errors import EaeError, UsageError
from eaecli.merge.matcher import Matcher
from eaecli.merge.tmm import TextMatchingMerger


def test_learns_aliases_and_carries_over_to_new_names(tmm, mentions):
    texts = "Shining Path", "houses", "Thomas Keller", "vehicle", "SENDERO", "Keller"
    assert [entity.strings for entity in tmm.merge(mentions(*texts))] == [
        ["Shining Path", "SENDERO"],
        ["houses"],
        ["Thomas Keller", "Keller"],
        ["vehicle"],
    ]
    assert len(tmm.merge(mentions("Maria Keller", "Keller", "Thomas Keller"))) == 2


def test_a_score_does_not_depend_on_earlier_pairs(tmm, hashed_encoder):
    pairs = [((f"x{i}", "vega"), ("vega",) * (1 + i % 3)) for i in range(40)]
    together, alone = (Matcher(tmm.matcher.weights, hashed_encoder().embed, 16) for _ in range(2))
    assert together(pairs) == [alone([(b, a)])[0] for a, b in pairs]


def test_fit_is_seeded_cached_and_saved_whole(gold, hashed_encoder, tmp_path, monkeypatch):
    def fit(cache, seed=1, salt=0):
        monkeypatch.setenv("EAE_CACHE", str(tmp_path / cache))
        merger = TextMatchingMerger(epochs=1)
        assert merger.fit(gold[:1], hashed_encoder(salt=salt), seed)
        return merger

    def scores(merger):
        return merger.matcher([(("houses",), ("vehicle",)), (("ana", "rey"), ("rey",))])

    state = torch.get_rng_state()
    fit("a").save(tmp_path / "tmm")
    loaded = TextMatchingMerger()
    loaded.load(tmp_path / "tmm", hashed_encoder())
    assert torch.equal(state, torch.get_rng_state())
    torch.rand(1)
    assert scores(fit("b")) == scores(loaded)
    assert scores(fit("a", seed=2)) != scores(loaded)
    assert scores(fit("a", salt=1)) != scores(loaded)
    monkeypatch.delattr("eaecli.merge.tmm.train")
    assert scores(fit("a")) == scores(loaded)


def test_gold_without_clusters_teaches_nothing(labelled, hashed_encoder, mentions):
    merger = TextMatchingMerger()
    assert not merger.fit([labelled(["bomb", "Bomb"], ["Ana Vega"])], hashed_encoder(), seed=0)
    with pytest.raises(EaeError, match="--merge string"):
        merger.merge(mentions("bomb"))


def test_the_threshold_comes_from_dev_unless_it_is_given(saved, hashed_encoder, tmp_path):
    free, fixed, loaded = (TextMatchingMerger(threshold=s) for s in ("dev", 0.25, "dev"))
    free.load(saved, hashed_encoder())
    free.calibrate(lambda: -abs(free.threshold - 0.61))
    free.save(tmp_path / "tmm")
    for merger in (fixed, loaded):
        merger.load(tmp_path / "tmm", hashed_encoder())
    fixed.calibrate(lambda: fixed.threshold)
    assert (loaded.threshold, fixed.threshold) == (0.6, 0.25)


def test_an_unusable_file_is_named(saved, hashed_encoder, tmp_path):
    (tmp_path / "cut").write_bytes(saved.read_bytes()[:1000])
    for path, size in [(tmp_path / "cut", 16), (tmp_path / "absent", 16), (saved, 8)]:
        with pytest.raises(EaeError, match=path.name):
            TextMatchingMerger().load(path, hashed_encoder(size))


@pytest.mark.parametrize("key, value", [("threshold", 1.0), ("apart", -0.1), ("epochs", 0)])
def test_bad_options_are_refused(key, value):
    with pytest.raises(UsageError, match=f"tmm.{key}"):
        TextMatchingMerger(**{key: value})
