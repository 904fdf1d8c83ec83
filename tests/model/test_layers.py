import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from eaecli.model.bilstm import BiLSTM
from eaecli.model.dropout import Dropout
from eaecli.model.spans import mean_over, memory_and_rule


@given(st.lists(st.integers(1, 7), min_size=1, max_size=4))
def test_the_padded_bilstm_is_torchs_on_each_row_alone(lengths):
    torch.manual_seed(0)
    ours, theirs = BiLSTM(3, 4, layers=2), nn.LSTM(3, 4, 2, bidirectional=True)
    for lstms, suffix in ((ours.forwards, ""), (ours.backwards, "_reverse")):
        for layer, lstm in enumerate(lstms):
            for name, weight in lstm.named_parameters():
                getattr(theirs, f"{name[:-1]}{layer}{suffix}").data.copy_(weight)
    inputs = torch.randn(len(lengths), max(lengths), 3)
    for states, row, n in zip(ours(inputs, torch.tensor(lengths)), inputs, lengths, strict=True):
        torch.testing.assert_close(states[:n], theirs(row[:n])[0])


def test_span_vectors_are_those_of_ricb_equation_1():
    states, spans = torch.randn(2, 6, 8), torch.tensor([[0, 1, 4], [1, 5, 6]])
    rows = zip(spans, *memory_and_rule(states, spans), mean_over(states, spans), strict=True)
    for (unit, start, end), memory, rule, mean in rows:
        d = states[unit]
        assert torch.equal(memory, torch.cat([d[start][4:], d[end - 1][:4]]))
        assert torch.equal(rule, torch.cat([d[start][:4], d[end - 1][4:]]))
        torch.testing.assert_close(mean, d[start:end].mean(0))


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout, ones = Dropout(0.25), torch.ones(50_000, 8)
    dropped = dropout(ones)
    torch.testing.assert_close((dropped == 0).float().mean(0), ones[0] / 4, atol=0.01, rtol=0)
    assert abs(dropped.mean() - 1) < 0.01
    assert dropout.eval()(ones) is ones
