"""`eae plugins`."""

import json
from dataclasses import asdict

from eaecli.cli import flags
from eaecli.cli.terminal import console, printable


def plugins(as_json: flags.Json = False) -> None:
    """List every stage's components, with their packages."""
    from rich.table import Column, Table

    from eaecli.registry import listings

    if as_json:
        print(json.dumps([asdict(listing) for listing in listings()], indent=2))
        return
    names = (Column(name, no_wrap=True) for name in ("stage", "name", "package"))
    table = Table(*names, Column("what it does", overflow="fold"), box=None)
    for one in listings():
        cells = one.stage, one.name, one.package, one.error or one.summary
        table.add_row(*map(printable, cells), style="red" if one.error else None)
    console().print(table)
