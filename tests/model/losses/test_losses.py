import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from eaecli.model.losses.closed_boundary import ClosedBoundary
from eaecli.model.losses.cross_entropy import BinaryCrossEntropy, Softmax

AS_PRINTED = {"radius_weight": 1, "reduction": "mean", "hinge": "max", "dimensions": 0}
SEEDS = st.integers(0, 1000)


def sample(seed, **options):
    """A loss over three roles, and twelve candidates with both classes in each role."""
    torch.manual_seed(seed)
    vectors, targets = torch.randn(12, 4), (torch.rand(12, 3) < 0.3).float()
    targets[0], targets[1] = 1, 0
    loss = ClosedBoundary(4, 3, radius=2.0, **options)
    loss.start(vectors, targets)
    return loss, vectors, targets


@given(SEEDS, st.floats(0, 2))
def test_equation_9_as_printed(seed, mu):
    loss, vectors, targets = sample(seed, mu=mu, **AS_PRINTED)
    expected = 0
    for c, r, fills in zip(loss.centres, loss.radii, targets.T, strict=True):
        members, universum = vectors[fills == 1], vectors[fills == 0]
        expected += r**2
        expected += sum(max(0, (e - c).norm() ** 2 - r**2) for e in members) / len(members)
        outside = (max(0, (1 + mu) * r**2 - (e - c).norm() ** 2) for e in universum)
        expected += sum(outside) / len(universum)
    torch.testing.assert_close(loss(vectors, targets), expected)


@given(SEEDS)
def test_centres_start_at_the_means_and_the_sphere_decides(seed):
    loss, vectors, targets = sample(seed, dimensions=6)
    points = loss.space(vectors)
    for role, (c, r) in enumerate(zip(loss.centres, loss.radii, strict=True)):
        torch.testing.assert_close(c, points[targets[:, role] == 1].mean(0))
        inside = [bool((e - c).norm() ** 2 - r**2 < 0) for e in points]
        assert (loss.confidences(vectors)[:, role] > 0.5).tolist() == inside


@pytest.mark.parametrize(("options", "grows"), [(AS_PRINTED, False), ({"dimensions": 0}, True)])
def test_only_the_default_can_grow_a_sphere_that_is_too_small(options, grows):
    loss = ClosedBoundary(2, 1, radius=0.5, **options)
    loss(torch.tensor([[1.0, 0], [0, 1], [9, 9]]), torch.tensor([[1.0], [1], [0]])).backward()
    assert bool(loss.radii.grad < 0) == grows


def test_softmax_is_the_negative_log_likelihood_over_the_roles_and_none():
    loss, vectors = Softmax(4, 2), torch.randn(2, 4)
    first, second = loss.confidences(vectors).tolist()
    expected = -math.log(first[1]) - math.log(1 - sum(second))
    assert loss(vectors, torch.tensor([[0.0, 1], [0, 0]])).item() == pytest.approx(expected, 1e-4)


@pytest.mark.parametrize("kind", [BinaryCrossEntropy, ClosedBoundary])
def test_a_span_can_learn_two_roles(kind):
    torch.manual_seed(0)
    loss, vectors, targets = kind(3, 2), torch.eye(3), torch.tensor([[1.0, 1], [1, 0], [0, 0]])
    optimizer = torch.optim.Adam(loss.parameters(), 0.05)
    for _ in range(200):
        optimizer.zero_grad()
        loss(vectors, targets).backward()
        optimizer.step()
    assert torch.equal(loss.confidences(vectors).round(), targets)
