"""The settings of a model and of its training: defaults, then preset, then file, then flags."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

from eaecli import registry
from eaecli.errors import UsageError
from eaecli.formats.decoding import read_text
from eaecli.options import checked_options, checked_value

BUNDLED = Path(__file__).parent / "bundled"


@dataclass(frozen=True)
class Config:
    """Every key of a config file. docs/configuration.md describes them."""

    # Stages
    annotator: str = "auto"
    encoder: str = "transformer"
    finetune: bool = False
    structures: tuple[str, ...] = ()
    combiner: str = "gtn"
    candidates: str = "learned"
    entity_graph: bool = False
    graph2token: bool = True
    graph_backend: str = "torch"
    loss: str = "bce"
    merge: str = "string"
    spare_mergers: tuple[str, ...] = ("tmm",)
    # Network
    pool: bool = False
    passage_words: int = 1000
    reach: int | Literal["all"] = 150
    triggers: Literal["auto", "given", "find"] = "auto"
    seen_roles: bool = True
    per_candidate: bool = False
    position_size: int = 30
    type_size: int = 30
    trigger_size: int = 64
    projection: bool = True
    hidden: int = 128
    lstm_layers: int = 2
    residual: bool = True
    repeats: bool = False
    graph_heads: int = 2
    span_vector: Literal["ends", "mean", "both"] = "ends"
    document_vector: bool = True
    classifier_size: int = 256
    dropout: float = 0.25
    # Training
    seed: int = 0
    epochs: int | Literal["auto"] = "auto"
    batch_size: int = 4
    batch_words: int = 6000
    learning_rate: float = 1e-3
    encoder_learning_rate: float = 3e-5
    schedule: Literal["linear", "constant"] = "linear"
    weight_decay: float = 0.01
    averaging: float = 0.995
    document_loss: float = 1.0
    word_loss: float = 0.3
    keep_empty: float = 0.5
    word_noise: float = 0.0
    neurons: int = 0
    teachers: tuple[str, ...] = ()
    teacher_share: float = 0.5
    hint_loss: float = 0.0
    unlabelled: tuple[str, ...] = ()
    holdout: float = 0.15
    threshold: float | Literal["dev"] = "dev"
    trigger_threshold: float | Literal["dev"] = "dev"
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Components' own options, by component."""

    def updated(self, table: Mapping[str, Any]) -> "Config":
        """This config with the keys of a TOML-like table, each checked."""
        values: dict[str, Any] = {}
        options = dict(self.options)
        for written, value in table.items():
            key = written.replace("-", "_")
            if isinstance(value, Mapping):
                options[written] = {**options.get(written, {}), **checked_options(written, value)}
            elif key in _KINDS:
                values[key] = _in_range(key, checked_value(key, value, _KINDS[key]))
            else:
                close = get_close_matches(key, _KINDS, n=1)
                hint = f"did you mean {close[0]!r}?" if close else f"use {', '.join(_KINDS)}"
                raise UsageError(f"unknown key {written!r}; {hint}")
        if values.get("structures") == ("none",):
            values["structures"] = ()
        return replace(self, options=options, **values)

    def to_json(self) -> dict[str, Any]:
        """What `from_json` reads back."""
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Config":
        """A stored config. Its components are not imported, since not all may be needed."""
        values = {key: value for key, value in stored.items() if key != "options"}
        return replace(cls().updated(values), options=stored["options"])

    @property
    def encoder_parts(self) -> tuple[str, str]:
        """The encoder's component and its source. A bare model name means a transformer."""
        name, _, source = self.encoder.partition(":")
        is_model = "/" in name or (not source and "-" in name) or Path(self.encoder).is_dir()
        if is_model and name not in registry.names("encoders"):
            return "transformer", self.encoder
        return name, source

    @property
    def mergers(self) -> list[str]:
        """The model's own merger, then the spare ones."""
        return list(dict.fromkeys([self.merge, *self.spare_mergers]))

    def components(self) -> Iterator[tuple[str, str]]:
        """The stage and name of each component that this config uses."""
        if self.annotator != "auto":
            yield "annotators", self.annotator
        yield "encoders", self.encoder_parts[0]
        yield from (("structures", name) for name in self.structures)
        if self.structures:
            yield "combiners", self.combiner
        yield "candidates", self.candidates
        if self.entity_graph:
            yield "graph_backends", self.graph_backend
        yield "losses", self.loss
        yield from (("mergers", name) for name in self.mergers)

    def check(self) -> None:
        """Refuse unknown components, and settings that contradict each other."""
        unused = [("combiners", self.combiner), ("graph_backends", self.graph_backend)]
        for stage, name in [*self.components(), *unused]:
            registry.check(stage, name)
        if len(set(self.structures)) < len(self.structures):
            raise UsageError(f"a structure is named twice in {','.join(self.structures)}")
        for name in self.structures:
            if self.finetune and self.options.get(name, {}).get("senses") == "context":
                raise UsageError(f"--finetune needs {name}.senses=first: senses must not shift")
        if self.word_noise and not self.finetune:
            raise UsageError("word_noise needs --finetune: a frozen encoder reads each text once")
        if self.neurons and not (self.finetune and self.encoder_parts[0] == "transformer"):
            raise UsageError("neurons needs --finetune, and a transformer as the encoder")
        if self.unlabelled and not self.teachers:
            raise UsageError("unlabelled text is of use only with teachers")
        if self.hint_loss and not self.teachers:
            raise UsageError("hint_loss needs teachers: the hints come from the first one")
        if self.residual and not self.projection:
            raise UsageError("residual = true needs projection = true, to make the sizes agree")


_KINDS = {known.name: known.type for known in fields(Config) if known.name != "options"}
_PART_OF = {"combiner": "structures"} | dict.fromkeys(
    ["graph2token", "graph_backend"], "entity_graph"
)
_MAY_BE_ZERO = {"seed", "position_size", "type_size", "classifier_size", "weight_decay"}
_MAY_BE_ZERO |= {"averaging", "document_loss", "word_loss", "keep_empty", "dropout", "threshold"}
_MAY_BE_ZERO |= {"trigger_size", "word_noise", "hint_loss", "neurons", "epochs"}
_SHARES = ["dropout", "averaging", "holdout", "word_noise", "teacher_share"]
_SHARES += ["threshold", "trigger_threshold"]
_BELOW = dict.fromkeys(_SHARES, 1) | {"seed": 2**32}


def _in_range(key: str, value: Any) -> Any:
    if type(value) in (int, float):
        if value < 0 or (value == 0 and key not in _MAY_BE_ZERO):
            raise UsageError(f"{key} must be {'at least' if key in _MAY_BE_ZERO else 'above'} 0")
        if key in _BELOW and value >= _BELOW[key]:
            raise UsageError(f"{key} must be below {_BELOW[key]}")
    return value


def of_training(config: Config) -> dict[str, Any]:
    """The settings that suited one training's data and machine, which `--init` does not inherit."""
    keys = ["epochs", "batch_size", "batch_words", "learning_rate", "averaging"]
    keys += ["finetune", "encoder_learning_rate", "word_noise", "neurons"]
    keys += ["teachers", "hint_loss", "unlabelled"]
    return {key: getattr(config, key) for key in keys}


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file's table."""
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path}: {error}") from error
    except RecursionError:
        raise UsageError(f"{path}: it is nested too deeply") from None


def resolve(
    preset: str | None = None,
    file: Path | None = None,
    flags: Mapping[str, Any] | None = None,
    base: Config | None = None,
) -> Config:
    """The defaults (or `base`), then a preset, then a config file, then flags.

    The file may name its own `preset`, which the argument overrides.
    """
    table = read_toml(file) if file else {}
    named = table.pop("preset", None)
    config = base or Config()
    if preset := preset or named:
        presets = {path.stem: path for path in sorted((BUNDLED / "presets").glob("*.toml"))}
        if str(preset) not in presets:
            raise UsageError(f"unknown preset {preset!r}; choose from {', '.join(presets)}")
        config = config.updated(read_toml(presets[preset]))
    try:
        config = config.updated(table)
    except UsageError as error:
        raise UsageError(f"{file}: {error}") from error
    config = config.updated(flags or {})
    config.check()
    _check_effect(flags or {}, config)
    return config


def _check_effect(flags: Mapping[str, Any], config: Config) -> None:
    """Refuse a flag that would change nothing, lest its result be taken for a finding."""
    used = {name for _, name in config.components()}
    used.update(registry.names("readers"), registry.names("annotators"))
    for key, value in flags.items():
        if isinstance(value, Mapping) and key not in used:
            raise UsageError(f"the options of {key!r} would have no effect, since it is not in use")
        if value and key in _PART_OF and not getattr(config, _PART_OF[key]):
            flag, needed = (name.replace("_", "-") for name in (key, _PART_OF[key]))
            raise UsageError(f"--{flag} would have no effect without --{needed}")
