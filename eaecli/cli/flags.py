"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Set an option, as in string.threshold=90."),
]
Format = Annotated[
    str | None,
    Option("--format", metavar="NAME", help="The input's layout. By default it is recognised."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Device = Annotated[str, Option(metavar="auto|cpu|cuda", help="Where the network runs.")]
Jobs = Annotated[int, Option(min=1, metavar="N", help="Worker processes.")]
TypeConstrained = Annotated[
    bool,
    Option("--type-constrained", help="Keep only the roles and counts that --schema allows."),
]
SchemaFile = Annotated[
    Path | None, Option("--schema", metavar="FILE", help="Each event type's roles.")
]
