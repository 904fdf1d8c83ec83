"""A bidirectional LSTM over padded batches."""

import torch
from torch import Tensor, nn

from eaecli.model.dropout import Dropout


class BiLSTM(nn.Module):
    """`(B, N, inputs)` to `(B, N, 2 * hidden)`: the forward state, then the backward one.

    A packed LSTM trains twelve times slower on a CPU. So each direction is a plain LSTM, and the
    backward one reads each row reversed within its own length: padding always comes last, and
    never reaches a real word's state.
    """

    def __init__(self, inputs: int, hidden: int, layers: int = 1, dropout: float = 0.0) -> None:
        super().__init__()
        sizes = [inputs] + [2 * hidden] * (layers - 1)
        self.forwards = nn.ModuleList(nn.LSTM(size, hidden, batch_first=True) for size in sizes)
        self.backwards = nn.ModuleList(nn.LSTM(size, hidden, batch_first=True) for size in sizes)
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """`lengths` is `(B,)`. What comes out at padded positions has no meaning."""
        count, longest, _ = states.shape
        positions = torch.arange(longest, device=states.device)
        rows = torch.arange(count, device=states.device)[:, None] * longest
        mirror = (rows + (lengths[:, None] - 1 - positions) % longest).flatten()

        def reverse(tensor: Tensor) -> Tensor:
            return tensor.flatten(0, 1).index_select(0, mirror).view(count, longest, -1)

        for layer, (ahead, back) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            states = self.dropout(states) if layer else states
            states = torch.cat([ahead(states)[0], reverse(back(reverse(states))[0])], dim=-1)
        return states
