import math

import pytest
import torch
from torch.nn.functional import conv1d, gelu
from torch.testing import assert_close

from eaecli.merge.matcher import batch_of
from eaecli.merge.re2 import HIDDEN, Alignment, Convolution, Fusion, Re2

LENGTHS = [2, 3, 1, 4]
OWNER = torch.arange(4).repeat_interleave(torch.tensor(LENGTHS))
PAIRS = [
    (("eln",), ("army", "of", "national", "liberation")),
    (("ana", "vega"), ("vega",)),
    (("houses",), ("internationalisations",)),
]


@pytest.fixture
def x():
    torch.manual_seed(0)
    return torch.randn(sum(LENGTHS), 7)


@pytest.fixture
def network(x):
    return Re2(16).eval()


def layer(dense, vector):
    return gelu(dense[1].weight @ vector + dense[1].bias)


def test_alignment_is_attention_over_the_other_string(x):
    align = Alignment(7).eval()
    strings, expected = x.split(LENGTHS), []
    for mine, other in [(0, 1), (1, 0), (2, 3), (3, 2)]:
        for a in strings[mine]:
            e = [layer(align.project, a) @ layer(align.project, b) for b in strings[other]]
            weights = [torch.exp(e_j / math.sqrt(HIDDEN)) for e_j in e]
            total = sum(w * b for w, b in zip(weights, strings[other], strict=True))
            expected.append(total / sum(weights))
    assert_close(align(x, OWNER), torch.stack(expected))


def test_fusion_mixes_three_comparisons(x):
    fuse, aligned, expected = Fusion(7).eval(), torch.randn_like(x), []
    for a, b in zip(x, aligned, strict=True):
        first = layer(fuse.views[0], torch.cat([a, b]))
        second = layer(fuse.views[1], torch.cat([a, a - b]))
        third = layer(fuse.views[2], torch.cat([a, a * b]))
        expected.append(layer(fuse.mix, torch.cat([first, second, third])))
    assert_close(fuse(x, aligned), torch.stack(expected))


def test_convolution_is_torchs_on_each_string(x):
    convolve = Convolution(7).eval()
    linear = convolve.kernel[1]
    kernel = linear.weight.view(HIDDEN, 3, 7).transpose(1, 2)
    expected = [gelu(conv1d(s.T, kernel, linear.bias, padding=1)).T for s in x.split(LENGTHS)]
    assert_close(convolve(x, OWNER), torch.cat(expected))


def test_batched_equals_single_in_either_order(network, hashed_encoder):
    embed = hashed_encoder().embed
    single = torch.cat([network(batch_of([(b, a)], embed)) for a, b in PAIRS])
    assert_close(network(batch_of(PAIRS, embed)), single, atol=1e-4, rtol=1e-4)


def test_every_parameter_gets_a_gradient(network, hashed_encoder):
    network(batch_of(PAIRS, hashed_encoder().embed)).sum().backward()
    assert [name for name, p in network.named_parameters() if not p.grad.any()] == []


def test_half_precision_weights_fit_the_size_limit():
    assert 2 * sum(p.numel() for p in Re2(768).parameters()) < 3_400_000
