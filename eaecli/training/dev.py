"""Score a network on the dev split, and set its threshold there."""

from statistics import fmean

from eaecli.document import Document
from eaecli.merge import Merger
from eaecli.metrics.evaluation import Report, evaluate
from eaecli.model.decoding import assemble, find_mentions
from eaecli.model.network import Network
from eaecli.model.spec import Spec
from eaecli.training.labels import Framed

THRESHOLDS = [step / 20 for step in range(1, 20)]


class DevRun:
    """One pass of the network over dev, which can be decoded at any threshold."""

    def __init__(self, network: Network, spec: Spec, dev: Framed) -> None:
        self.spec = spec
        self.gold = [document for document, _ in dev]
        fixed = spec.config.threshold
        self.thresholds = THRESHOLDS if fixed == "dev" else [fixed]
        network.eval()
        self.found = [find_mentions(network, spec, *framed, self.thresholds[0]) for framed in dev]

    def predictions(self, threshold: float, merger: Merger) -> list[Document]:
        """What extraction would give."""
        pairs = zip(self.gold, self.found, strict=True)
        return [assemble(self.spec, gold, found, threshold, merger) for gold, found in pairs]

    def report(self, threshold: float, merger: Merger) -> Report:
        """Their scores."""
        return evaluate(self.predictions(threshold, merger), self.gold)

    def f1(self, threshold: float, merger: Merger) -> float:
        return self.report(threshold, merger).f1

    def best_threshold(self, merger: Merger) -> float:
        """The one with the best F1, averaged with its neighbours', since dev sets are small."""
        scores = [self.f1(threshold, merger) for threshold in self.thresholds]

        def merit(i: int) -> tuple[float, float]:
            smoothed = fmean([scores[i], *scores[max(i - 1, 0) : i + 2]])
            return smoothed, -abs(self.thresholds[i] - 0.5)

        return self.thresholds[max(range(len(scores)), key=merit)]
