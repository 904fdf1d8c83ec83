"""A teacher's word states as targets for its student's (FitNets, Romero et al. 2015).

Few spans fill a role, so labels say little of most words. A hint says something of each.
"""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn.functional import pad

from eaecli.model.inference import for_each_unit
from eaecli.model.pipeline import Pipeline
from eaecli.model.units import Batch, Unit
from eaecli.training.teachers import prepared_for


def with_hints(units: Sequence[Unit], teacher: Pipeline, size: int) -> list[Unit]:
    """The units, with the teacher's states brought to the student's `size`."""

    def states(batch: Batch) -> list[Tensor]:
        rows = teacher.network.states(batch).half().cpu()
        return [own[: len(unit)] for own, unit in zip(rows, batch.units, strict=True)]

    copies = prepared_for(teacher, units)
    found = for_each_unit(states, teacher.network, ([copy] for copy in copies))
    hints = principal_parts([found[copy] for copy in copies], size)
    return [replace(unit, hints=own) for unit, own in zip(units, hints, strict=True)]


def principal_parts(matrices: Sequence[Tensor], size: int) -> list[Tensor]:
    """Each matrix's rows along the `size` directions in which all their rows vary most."""
    mean = torch.stack([one.float().sum(0) for one in matrices]).sum(0) / sum(map(len, matrices))
    scatter = mean.new_zeros(len(mean), len(mean))
    for one in matrices:
        scatter.addmm_((one - mean).T, one - mean)
    directions = torch.linalg.eigh(scatter).eigenvectors.flip(1)
    directions = pad(directions, (0, size - len(mean)))  # Cut, or filled with zeros.
    return [((one - mean) @ directions).half() for one in matrices]
