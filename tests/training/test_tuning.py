"""Adapters, teachers, and starting from a fine-tuned model."""

import shutil
from functools import partial

import pytest
import torch
from safetensors.torch import load_file

import eaecli
from eaecli.config import Config
from eaecli.errors import UsageError
from eaecli.formats.writing import write_documents
from eaecli.model.folder import ModelFolder
from eaecli.model.framing import frame
from eaecli.training.corpus import read_corpus
from eaecli.training.teachers import Teachers
from eaecli.workflows.train import train


@pytest.fixture(scope="module")
def adapted(small, tiny_bert, tmp_path_factory):
    settings = small | {"encoder": str(tiny_bert), "finetune": True, "transformer": {"rank": 2}}
    return train(output=tmp_path_factory.mktemp("adapted"), settings=settings)


def test_a_model_stores_only_the_adapters_and_they_have_learned(adapted):
    weights = load_file(adapted.path / "encoder.safetensors")
    assert all(2 in weight.shape and weight.any() for weight in weights.values())
    assert len(weights) == 2 * 6 * 2  # Layers, the linear maps of each, and their two factors.


def test_init_keeps_the_adapters_frozen_unless_asked(adapted, tmp_path):
    for name, finetune in (("kept", {}), ("tuned", {"finetune": True})):
        model = train(output=tmp_path / name, init=adapted.path, settings={"epochs": 1} | finetune)
        same = model.files["encoder.safetensors"] == adapted.files["encoder.safetensors"]
        assert same == (name == "kept")


def test_no_epochs_keep_the_weights_and_the_record(adapted, tmp_path):
    model = train(output=tmp_path / "again", init=adapted.path, settings={"epochs": 0})
    assert model.files == adapted.files
    assert model.spec.config == adapted.spec.config
    assert model.spec.training["history"] == adapted.spec.training["history"]
    with pytest.raises(UsageError, match="needs --init"):
        train(output=tmp_path / "none", settings={"epochs": 0})


def test_a_target_mixes_the_teachers_confidence_with_the_gold(pooled_model, corpus):
    teacher = eaecli.load(pooled_model, merge="none", threshold=0.02)
    teacher.spec.calibration = [1, 0]
    document = next(one for one in teacher.extract(corpus) if one.events)
    argument = document.events[0].arguments[0]
    [unit] = frame(document, teacher.spec).units
    span = unit.passage.words.covering(argument.start, argument.end)
    key = span, teacher.spec.roles.index(argument.role)
    twice = {"teachers": [str(pooled_model)] * 2, "teacher_share": 0.25}
    teacher.spec.config = teacher.spec.config.updated(twice)
    teachers = Teachers(teacher.spec, torch.device("cpu"))
    unit.labels = {key: 1}
    assert teachers.label([unit])[0].labels[key] == pytest.approx(
        0.75 + argument.score / 4, abs=1e-3
    )
    unit.labels, unit.labelled = {}, False
    assert teachers.label([unit])[0].labels[key] == pytest.approx(argument.score, abs=1e-3)


def test_a_student_trains_on_unlabelled_text_too(pooled_model, triggered_model, small, tmp_path):
    (text := tmp_path / "a.txt").write_text("Gunmen bombed the courthouse.")
    settings = small | {"teachers": [str(pooled_model)], "keep_empty": 1}
    alone = train(output=tmp_path / "alone", settings=settings)
    more = train(output=tmp_path / "more", settings=settings | {"unlabelled": [str(text)]})
    assert alone.files != more.files
    with pytest.raises(UsageError, match="without triggers"):
        train(output=tmp_path / "bad", settings=small | {"teachers": [str(triggered_model)]})


def test_no_epochs_keep_what_the_new_data_lacks_and_refuse_what_it_adds(
    triggered_model, pooled_model, corpus, tmp_path
):
    bombings = [one for one in corpus if [event.type for event in one.events] == ["bombing"]]
    write_documents(bombings[:3], data := tmp_path / "few.jsonl")
    again = partial(train, [data], [data], settings={"epochs": 0})
    old, new = (
        ModelFolder.open(triggered_model).spec,
        again(tmp_path / "a", init=triggered_model).spec,
    )
    assert (new.event_types, new.roles_by_type) == (old.event_types, old.roles_by_type)
    with pytest.raises(UsageError, match="not of the kind"):
        again(tmp_path / "b", init=pooled_model)
    data.write_text(data.read_text().replace('"Target"', '"Site"'))
    with pytest.raises(UsageError, match=r"cannot teach .* 'Site'"):
        again(tmp_path / "c", init=triggered_model)


def test_another_teacher_makes_other_data(pooled_model, adapted, tmp_path):
    config, prints = Config(teachers=(str(tmp_path),)), set()
    for teacher in (pooled_model, adapted.path):
        shutil.copytree(teacher, tmp_path, dirs_exist_ok=True)
        prints.add(read_corpus([], [], None, config).fingerprint())
    assert len(prints) == 2
