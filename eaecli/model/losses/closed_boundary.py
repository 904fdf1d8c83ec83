"""RICB 3.3: a sphere around each role, with everything else left to scatter outside."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import relu, softplus

from eaecli.errors import UsageError

_STRIDE = 10.0
"""Scales the centres. They start close together, and Adam's steps are too short to part them."""


class ClosedBoundary(nn.Module):
    """A sphere for each role; a span inside it fills the role (RICB 3.3).

    Equation 9 as printed can only shrink the spheres, so the defaults depart from it. To have it
    as printed: `radius_weight=1, reduction="mean", hinge="max", dimensions=0`.
    """

    exclusive = False

    def __init__(
        self,
        size: int,
        roles: int,
        *,
        mu: float = 0.1,
        radius: float = 2.0,
        radius_weight: float = 0.01,
        reduction: Literal["sum", "mean"] = "sum",
        hinge: Literal["softplus", "max"] = "softplus",
        dimensions: int = 64,
    ) -> None:
        """The spheres lie in a learned space of `dimensions`, or with 0 in that of the vectors."""
        super().__init__()
        if min(mu, radius_weight, dimensions) < 0 or radius <= 0:
            raise UsageError("closed-boundary's options cannot be negative, nor its radius 0")
        self.mu, self.radius_weight, self.reduction = mu, radius_weight, reduction
        self.hinge = hinge
        self.space = nn.Linear(size, dimensions, bias=False) if dimensions else nn.Identity()
        self.places = nn.Parameter(torch.zeros(roles, dimensions or size))
        self.radii = nn.Parameter(torch.full((roles,), radius))

    @property
    def centres(self) -> Tensor:
        """`(roles, dimensions)`."""
        return _STRIDE * self.places

    @torch.no_grad()
    def start(self, vectors: Tensor, targets: Tensor) -> None:
        """Put each centre at the mean of its role's vectors."""
        counts = targets.sum(0).clamp(min=1)
        self.places.copy_(targets.T @ self.space(vectors) / counts[:, None] / _STRIDE)

    def forward(self, vectors: Tensor, targets: Tensor) -> Tensor:
        """Equation 9, summed over the roles."""
        distances, radii = self._squared_distances(vectors), self.radii**2
        loss = self.radius_weight * radii
        for members, excess in (
            (targets, distances - radii),
            (1 - targets, (1 + self.mu) * radii - distances),
        ):
            total = (members * (relu(excess) if self.hinge == "max" else softplus(excess))).sum(0)
            loss = loss + total / (members.sum(0).clamp(min=1) if self.reduction == "mean" else 1)
        return loss.sum()

    def confidences(self, vectors: Tensor) -> Tensor:
        """Above one half exactly inside the sphere, which is the paper's decision rule."""
        return (self.radii**2 - self._squared_distances(vectors)).sigmoid()

    def _squared_distances(self, vectors: Tensor) -> Tensor:
        points = self.space(vectors)
        lengths = (points**2).sum(1, keepdim=True) + (self.centres**2).sum(1)
        return lengths - 2 * points @ self.centres.T
