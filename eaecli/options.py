"""Components' own options: the keyword-only parameters of their constructors.

They are set in a config table named after the component, or by `--set COMPONENT.KEY=VALUE`.
"""

import inspect
import math
import tomllib
from collections.abc import Iterable, Mapping
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from eaecli import registry
from eaecli.errors import UsageError

Options = Mapping[str, Mapping[str, Any]]
"""Option values by component name."""


def build(stage: str, name: str, options: Options, *arguments: Any) -> Any:
    """Construct a component from its stage's positional arguments and its own options."""
    return registry.load(stage, name)(*arguments, **resolved(stage, name, options))


def resolved(stage: str, name: str, options: Options) -> dict[str, Any]:
    """All of a component's options: the given ones, and the defaults of the rest."""
    given = options.get(name, {})
    return {key: given.get(key, known.default) for key, known in _parameters(stage, name).items()}


def checked_options(name: str, table: Mapping[str, Any]) -> dict[str, Any]:
    """One component's table, refused if a key is unknown or a value has the wrong type."""
    stages = [stage for stage in registry.STAGES if name in registry.names(stage)]
    if not stages:
        valid = sorted({name for stage in registry.STAGES for name in registry.names(stage)})
        raise UsageError(f"unknown component {name!r}; choose from {', '.join(valid)}")
    known = {key: p for stage in stages for key, p in _parameters(stage, name).items()}
    for key in table.keys() - known.keys():
        valid_keys = f"its options are {', '.join(known)}" if known else "it has no options"
        raise UsageError(f"unknown option '{name}.{key}'; {valid_keys}")
    return {
        key: checked_value(f"{name}.{key}", value, _kind(known[key]))
        for key, value in table.items()
    }


def parse_settings(settings: Iterable[str]) -> dict[str, Any]:
    """Turn each `KEY=VALUE` or `COMPONENT.KEY=VALUE` into what a config file would hold."""
    table: dict[str, Any] = {}
    for setting in settings:
        path, equals, text = (part.strip() for part in setting.partition("="))
        if not equals:
            raise UsageError(f"--set takes KEY=VALUE, not {setting!r}")
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:  # A string needs no quotes here.
            value = {"true": True, "false": False}.get(text.lower(), text)
        component, dot, key = path.partition(".")
        if not dot:
            table[path] = value
        elif isinstance(table.setdefault(component, {}), dict):
            table[component][key] = value
        else:
            raise UsageError(f"{component!r} is set both as a value and as a component")
    return table


def parse_options(settings: Iterable[str]) -> dict[str, dict[str, Any]]:
    """The `--set` values of a command that takes only components' options."""
    tables = parse_settings(settings)
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise UsageError(f"unknown option {name!r}; here --set takes COMPONENT.KEY=VALUE")
    return {name: checked_options(name, table) for name, table in tables.items()}


def checked_value(key: str, value: Any, kind: Any) -> Any:
    """`value` as the type `kind`. A list of names may also be written `a,b,c`."""
    union = get_origin(kind) in (Union, UnionType)
    for choice in get_args(kind) if union else [kind]:
        if get_origin(choice) is Literal:
            if value in get_args(choice):
                return value
        elif get_origin(choice) is tuple:
            items = value.replace(",", " ").split() if isinstance(value, str) else value
            if isinstance(items, list | tuple):
                return tuple(checked_value(key, item, get_args(choice)[0]) for item in items)
        elif choice is float:
            if type(value) in (int, float) and math.isfinite(value):
                return float(value)
        elif type(value) is (get_origin(choice) or choice):
            return value
    raise UsageError(f"{key} must be {_describe(kind)}, not {value!r}")


def _describe(kind: Any) -> str:
    if get_origin(kind) in (Union, UnionType, Literal):
        return " or ".join(_describe(choice) for choice in get_args(kind))
    words = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
    return "a list" if get_origin(kind) is tuple else words.get(kind, repr(kind))


def _parameters(stage: str, name: str) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(registry.load(stage, name), eval_str=True).parameters
    return {key: p for key, p in parameters.items() if p.kind is p.KEYWORD_ONLY}


def _kind(parameter: inspect.Parameter) -> Any:
    declared = parameter.annotation is not parameter.empty
    return parameter.annotation if declared else type(parameter.default)
