import numpy as np
import pytest
import torch

import eaecli
from eaecli.config import resolve
from eaecli.errors import UsageError
from eaecli.model.framing import frame, units_in
from eaecli.training.hints import principal_parts, with_hints
from eaecli.workflows.train import train


@pytest.mark.parametrize("size", [2, 5, 7])
def test_hints_are_the_principal_components_of_all_rows(size):
    torch.manual_seed(0)
    rows = (torch.randn(40, 5) @ torch.randn(5, 5) + 3).half()
    centred = rows.double().numpy() - rows.double().numpy().mean(0)
    left, spreads, _ = np.linalg.svd(centred, full_matrices=False)
    expected = np.pad(left * spreads, ((0, 0), (0, 2)))[:, :size]
    parts = principal_parts(rows.split([1, 9, 30]), size)
    assert [len(part) for part in parts] == [1, 9, 30]
    assert torch.cat(parts).abs().numpy() == pytest.approx(abs(expected), abs=0.01)


def test_hints_draw_a_students_states_to_its_teachers(pooled_model, small, corpus, tmp_path):
    teacher = eaecli.load(pooled_model)
    units = units_in(frame(document, teacher.spec) for document in corpus)

    def distance(weight):
        settings = small | {"teachers": [str(pooled_model)], "hint_loss": weight, "hidden": 8}
        student = eaecli.load(train(output=tmp_path / str(weight), settings=settings).path).pipeline
        hinted = with_hints(units, teacher.pipeline, student.network.size)
        student.prepare(hinted, cache=False)
        states = [student.network.states(student.batch([unit]))[0] for unit in hinted]
        return (torch.cat(states) - torch.cat([unit.hints for unit in hinted])).square().mean()

    assert distance(5) < 0.7 * distance(0)


def test_hints_need_a_teacher():
    with pytest.raises(UsageError, match="needs teachers"):
        resolve(flags={"hint_loss": 0.1})
