"""Stanza as an annotator. It is imported only when its models are looked for."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.metadata import version
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from typing import Any

from eaecli.annotate.annotations import COREFERENCE, Annotations
from eaecli.errors import EaeError
from eaecli.words import Words

_PROCESSORS = "tokenize,pos,lemma,depparse,ner"
"""Without `mwt`, which would cut the given words further."""


class StanzaAnnotator:
    """Stanza's neural tagger, parser and entity recogniser, and its coreference on request."""

    def __init__(self, needs: frozenset[str], *, neural_coreference: bool = False) -> None:
        self.resolves = neural_coreference and COREFERENCE in needs
        self.processors = _PROCESSORS + ",coref" * self.resolves

    def missing(self) -> str | None:
        try:
            present = all(path.is_file() for path in self._models())
        except (OSError, ValueError, KeyError):  # Its list of resources is absent or damaged.
            present = False
        return None if present and (not self.resolves or find_spec("peft")) else self._command

    def identity(self) -> object:
        return [version("stanza"), sorted(self._models().values())]

    def download(self) -> None:
        """Get the parsing models."""
        import stanza

        try:
            stanza.download("en", processors=self.processors, verbose=False)
        except Exception as error:  # Two HTTP libraries, the disk and a checksum can all fail.
            raise EaeError(
                f"cannot download Stanza's English models ({type(error).__name__}); "
                f"with a network connection, run: {self._command}"
            ) from error

    def __call__(self, texts: Sequence[Words]) -> Iterator[Annotations]:
        for words in texts:
            sentences = [words.forms[start:end] for start, end in words.sentences]
            yield annotations_of(self._pipeline(sentences))

    @property
    def _command(self) -> str:
        """Only building a pipeline fetches the transformer under the coreference model."""
        install, call = ("pip install peft && ", "Pipeline") if self.resolves else ("", "download")
        code = f"import stanza; stanza.{call}('en', processors='{self.processors}')"
        return f'{install}python -c "{code}"'

    def _models(self) -> dict[Path, str]:
        """The files that the pipeline reads, with their published checksums."""
        from stanza.resources import common

        folder = common.DEFAULT_MODEL_DIR
        resources = common.load_resources_json(folder)
        defaults = dict.fromkeys(self.processors.split(","), "default")
        listed = common.maintain_processor_list(
            resources, "en", None, defaults, maybe_add_mwt=False
        )
        models = common.flatten_processor_list(common.add_dependencies(resources, "en", listed))
        return {
            Path(folder, "en", kind, f"{name}.pt"): resources["en"][kind][name]["md5"]
            for kind, name in models
        }

    @cached_property
    def _pipeline(self) -> Any:
        import stanza

        try:
            return stanza.Pipeline(
                "en",
                stanza.resources.common.DEFAULT_MODEL_DIR,
                processors=self.processors,
                tokenize_pretokenized=True,
                coref_use_zeros=False,  # A dropped pronoun is no span of words.
                download_method=None,
                verbose=False,
            )
        except Exception as error:  # A damaged file can fail in any way.
            raise EaeError(
                f"cannot load Stanza's models: {error}; to get them again, run: {self._command}"
            ) from error


def annotations_of(document: Any) -> Annotations:
    """Read a `stanza.Document` in which each token is one word. Its ids count from 1."""
    sentences = document.sentences
    starts = list(accumulate((len(sentence.words) for sentence in sentences), initial=0))
    placed = list(zip(starts, sentences, strict=False))
    words = [word for sentence in sentences for word in sentence.words]
    return Annotations(
        heads=[at + (word.head or word.id) - 1 for at, s in placed for word in s.words],
        relations=[word.deprel for word in words],
        tags=[word.upos for word in words],
        lemmas=[word.lemma or word.text for word in words],
        entities=[
            (at + entity.words[0].id - 1, at + entity.words[-1].id, entity.type)
            for at, sentence in placed
            for entity in sentence.ents
        ],
        chains=[
            [
                (starts[m.sentence] + m.start_word, starts[m.sentence] + m.end_word)
                for m in chain.mentions
            ]
            for chain in document.coref or []
            if len(chain.mentions) > 1
        ],
    )
