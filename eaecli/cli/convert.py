"""`eae convert`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from eaecli.cli import flags
from eaecli.errors import log


def convert(
    paths: Annotated[
        list[str],
        Argument(metavar="PATH...", help="Files, folders or patterns; - is standard input."),
    ],
    to: Annotated[
        str,
        Option(metavar="NAME", help="native, label-studio (tasks) or label-studio-config (XML)."),
    ] = "native",
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
    format: flags.Format = None,
    settings: flags.Settings = None,
) -> None:
    """Turn documents into our layout, or into tasks to correct in Label Studio."""
    from eaecli.options import parse_options
    from eaecli.workflows.convert import convert

    count = convert(paths, output, to=to, format=format, options=parse_options(settings or []))
    if output:
        log.info("Wrote %s from %d document%s.", output, count, "s" * (count != 1))
