"""spaCy as an annotator. It is imported only when something is parsed."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.metadata import distributions, version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from eaecli.annotate.annotations import Annotations
from eaecli.annotate.spelling import spaces
from eaecli.cache import file_digest
from eaecli.errors import EaeError, UsageError
from eaecli.words import Words


class SpacyAnnotator:
    """spaCy's tagger, parser and entity recogniser: small and quick."""

    resolves = False

    def __init__(self, needs: frozenset[str], *, model: str = "en_core_web_sm") -> None:
        """`model` is an installed pipeline's name, or a pipeline's folder."""
        if not model.strip():
            raise UsageError("spacy.model must name a spaCy pipeline or its folder")
        self.model = model

    def missing(self) -> str | None:
        download = f"python -m spacy download {self.model}"
        if not find_spec("spacy"):
            return f"pip install 'spacy>=3.8,<4' && {download}"
        if self._installed() or Path(self.model, "config.cfg").is_file():
            return None
        if not self.model.isidentifier():
            raise EaeError(f"{self.model}: not the folder of a spaCy pipeline")
        return download

    def identity(self) -> object:
        model = self._installed() or [
            file_digest(path) for path in sorted(Path(self.model).rglob("*")) if path.is_file()
        ]
        return [version("spacy"), self.model, model]

    def __call__(self, texts: Sequence[Words]) -> Iterator[Annotations]:
        for doc in self._pipeline.pipe(map(self._doc, texts)):
            if not (doc.has_annotation("DEP") and doc.has_annotation("POS")):
                raise EaeError(f"the spaCy pipeline {self.model} does not both tag and parse")
            yield Annotations(
                heads=[token.head.i for token in doc],
                relations=[token.dep_ for token in doc],
                tags=[token.pos_ for token in doc],
                lemmas=[token.lemma_ or token.text for token in doc],
                entities=[(entity.start, entity.end, entity.label_) for entity in doc.ents],
            )

    def _installed(self) -> str | None:
        """The version of the model's package."""
        return next((package.version for package in distributions(name=self.model)), None)

    def _doc(self, words: Words) -> Any:
        """The parser keeps to sentence starts that are set, and adds none where one is denied."""
        from spacy.tokens import Doc

        starts = [i == start for start, end in words.sentences for i in range(start, end)]
        return Doc(self._pipeline.vocab, words.forms, spaces(words), sent_starts=starts)

    @cached_property
    def _pipeline(self) -> Any:
        import spacy

        try:
            return spacy.load(self.model)
        except Exception as error:  # Loading runs the package's own code.
            raise EaeError(f"cannot load the spaCy pipeline {self.model}: {error}") from error
