"""A loss."""

from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from eaecli.errors import UsageError


class FocalLoss(nn.Module):
    """Binary cross-entropy that gives less weight to easy candidates."""

    exclusive = False

    def __init__(self, size: int, roles: int, *, gamma: float = 2.0) -> None:
        super().__init__()
        if gamma < 0:
            raise UsageError(f"focal.gamma must be 0 or more, not {gamma}")
        self.gamma = gamma
        self.linear = nn.Linear(size, roles)
        nn.init.constant_(self.linear.bias, -4.0)  # Few candidates fill any one role.

    def forward(self, vectors: Tensor, targets: Tensor) -> Tensor:
        """The sum of -(1 - p)^gamma log p, where p is the probability of the right answer."""
        margins = self.linear(vectors) * (2 * targets - 1)
        weights = (self.gamma * logsigmoid(-margins)).exp()  # In logs, for a finite gradient.
        return -(weights * logsigmoid(margins)).sum()

    def confidences(self, vectors: Tensor) -> Tensor:
        return self.linear(vectors).sigmoid()
