"""Graph2token (RICB equation 7): what the graph has learned of entities goes back to the words."""

import torch
from torch import Tensor, nn

from eaecli.model.bilstm import BiLSTM
from eaecli.model.spans import words_in


class Graph2Token(nn.Module):
    """Reads each word again, beside the mean of the candidates that cover it (zeros if none)."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.lstm = BiLSTM(2 * size, size // 2)

    def forward(self, states: Tensor, entities: Tensor, spans: Tensor, lengths: Tensor) -> Tensor:
        """`(B, N, size)` states and the `(S, size)` vectors of `spans` to `(B, N, size)`."""
        flat = states.flatten(0, 1)
        rows, words = words_in(spans)
        places = spans[rows, 0] * states.shape[1] + words
        sums = torch.zeros_like(flat).index_add(0, places, entities.index_select(0, rows))
        means = sums / places.bincount(minlength=len(flat)).clamp(min=1)[:, None]
        return self.lstm(torch.cat([states, means.view(states.shape)], dim=2), lengths)
