"""Easier tasks that are trained beside the main one, to shape the word states."""

from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from eaecli.config import Config
from eaecli.model.spans import words_in
from eaecli.model.units import Batch


class SideTasks(nn.Module):
    """Which roles does a unit have, which is each word a part of, and what are its hints?"""

    def __init__(self, config: Config, size: int, roles: int) -> None:
        super().__init__()
        self.config, self.roles = config, roles
        self.of_unit = nn.Linear(size, roles) if config.document_loss else None
        self.of_word = nn.Linear(size, roles) if config.word_loss else None
        if self.of_word:
            nn.init.constant_(self.of_word.bias, -5.0)  # Few words are in any one role.

    def forward(self, states: Tensor, pooled: Tensor, batch: Batch) -> Tensor:
        """Their weighted losses, summed over the batch. `pooled` is `(B, size)`."""
        units, roles = batch.labels[:, 0], batch.labels[:, 3]
        loss = states.new_zeros(())
        if self.of_unit:
            errors = _errors(self.of_unit(pooled), units * self.roles + roles, batch.targets)
            loss = loss + self.config.document_loss * errors.sum()
        if self.of_word:
            rows, words = words_in(batch.labels[:, :3])
            places = (units[rows] * states.shape[1] + words) * self.roles + roles[rows]
            errors = _errors(self.of_word(states), places, batch.targets[rows])
            loss = loss + self.config.word_loss * (errors.sum(2) * batch.mask).sum()
        if hints := [unit.hints for unit in batch.units if unit.hints is not None]:
            wanted = pad_sequence(hints, batch_first=True).to(states)
            errors = (states - wanted).square().sum(2) * batch.mask
            scale = wanted.square().sum() / batch.lengths.sum()
            loss = loss + self.config.hint_loss * errors.sum() / scale.clamp(min=1e-6)
        return loss


def _errors(logits: Tensor, places: Tensor, values: Tensor) -> Tensor:
    """The target is the greatest of the values for a place in the flattened logits."""
    flat = logits.new_zeros(logits.numel())
    targets = flat.scatter_reduce_(0, places, values, "amax").view_as(logits)
    return binary_cross_entropy_with_logits(logits, targets, reduction="none")
