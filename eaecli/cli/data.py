"""`eae data`."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from eaecli.cli import flags
from eaecli.cli.terminal import printable, show_table

if TYPE_CHECKING:
    from eaecli.workflows.check import Findings

app = Typer(help="Get the public data sets, and check your own.", no_args_is_help=True)


@app.command()
def get(
    name: Annotated[str, Argument(metavar="muc4|rams|wikievents", help="The data set.")],
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="DIR", help="The data set gets a folder in this one."),
    ] = Path("data"),
) -> None:
    """Download a data set from its publisher, and list its files. Those already there are kept."""
    from eaecli.workflows.download import download

    print(*download(name, output), sep="\n")


@app.command()
def check(
    paths: Annotated[list[str], Argument(metavar="FILE...", help="Each one is a split.")],
    as_json: flags.Json = False,
    format: flags.Format = None,
    settings: flags.Settings = None,
) -> None:
    """Count labels. Name mentions not in their text, repeated ids, and documents in two splits."""
    from eaecli.options import parse_options
    from eaecli.workflows.check import check

    findings = check(paths, format, parse_options(settings or []))
    if as_json:
        print(json.dumps(findings.to_json(), indent=2))
    else:
        _show(findings)
    raise Exit(1 if findings.problems else 0)


def _show(findings: "Findings") -> None:
    splits, names = findings.splits, [split.name for split in findings.splits]
    sizes = [
        Counter({"all": s.documents, "without arguments": s.without_arguments}) for s in splits
    ]
    for title, heading, columns in (
        ("Documents", "", sizes),
        ("Events", "type", [split.types for split in splits]),
        ("Arguments", "role", [split.roles for split in splits]),
    ):
        if keys := sorted(set[str]().union(*columns)):
            rows = ([key, *(str(column[key]) for column in columns)] for key in keys)
            show_table(title, [heading, *names], rows)
    for problem in findings.problems:
        print(printable(problem.message))
    count = len(findings.problems)
    print(f"{count or 'No'} problem{'s' * (count != 1)}.")
