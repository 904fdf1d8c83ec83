"""Distillation: trained models label the texts for the one in training."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import torch

from eaecli.document import Span
from eaecli.errors import UsageError
from eaecli.model.folder import ModelFolder
from eaecli.model.inference import answers
from eaecli.model.pipeline import Pipeline
from eaecli.model.spec import Spec
from eaecli.model.units import Passage, Unit

_FLOOR = 0.01


class Teachers:
    """A span's target is the teachers' mean confidence, mixed with the gold where there is any."""

    def __init__(self, student: Spec, device: torch.device) -> None:
        folders = [ModelFolder.open(name) for name in student.config.teachers]
        for spec in (student, *(folder.spec for folder in folders)):
            if spec.triggered or spec.config.candidates == "gold" or spec.roles != student.roles:
                raise UsageError(
                    "teachers and their student must have the same roles, and read plain text "
                    "without triggers"
                )
        self.pipelines = [Pipeline.load(folder, device) for folder in folders]
        self.share = student.config.teacher_share

    def label(self, units: Sequence[Unit]) -> list[Unit]:
        """The units, with soft labels."""
        shares = [self.share if unit.labelled else 1.0 for unit in units]
        targets: list[dict[tuple[Span, int], float]] = [
            defaultdict(float, dict.fromkeys(unit.labels, 1 - share))
            for unit, share in zip(units, shares, strict=True)
        ]
        for teacher in self.pipelines:
            copies = prepared_for(teacher, units)
            found = answers(teacher.network, ([copy] for copy in copies), _FLOOR)
            for copy, share, own in zip(copies, shares, targets, strict=True):
                for span, role, score, _ in found[copy].scored:
                    own[span, role] += share * score / len(self.pipelines)
        return [replace(unit, labels=own) for unit, own in zip(units, targets, strict=True)]


def prepared_for(teacher: Pipeline, units: Sequence[Unit]) -> list[Unit]:
    """Copies of the units, with the teacher's own parses and vectors."""
    copies = [Unit(Passage(unit.passage.words)) for unit in units]
    teacher.prepare(copies, cache=True)
    return copies
