"""`eae extract`."""

import sys
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from eaecli.cli import flags
from eaecli.cli.terminal import console, printable
from eaecli.document import Document, Event
from eaecli.errors import EaeError, UsageError, log
from eaecli.workflows.load import DEFAULT_MODEL


def extract(
    paths: Annotated[
        list[str] | None,
        Argument(metavar="PATH...", help="Files, folders or patterns; - is standard input."),
    ] = None,
    model: Annotated[
        str, Option(metavar="NAME|DIR", help="A bundled model, or a trained one's folder.")
    ] = DEFAULT_MODEL,
    merge: Annotated[
        str | None, Option(metavar="NAME", help="tmm, string, exact or none. Default: the model's.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help=".json, .jsonl, or .jsonlines for RAMS."),
    ] = None,
    threshold: Annotated[
        float | None, Option(metavar="P", help="The least confidence. Default: the model's.")
    ] = None,
    type_constrained: flags.TypeConstrained = False,
    schema: flags.SchemaFile = None,
    format: flags.Format = None,
    settings: flags.Settings = None,
    device: flags.Device = "auto",
    jobs: flags.Jobs = 1,
) -> None:
    """Find events' arguments. Shows tables on a terminal, and writes JSON Lines into a pipe."""
    from eaecli.formats.paths import check_not_an_input
    from eaecli.formats.writing import output_layout, write_documents
    from eaecli.progress import progress
    from eaecli.workflows import extract as workflow

    if not paths and sys.stdin.isatty():
        raise UsageError("name the files or folders to read, or pipe a text in")
    paths = paths or ["-"]
    output_layout(output)
    check_not_an_input(output, paths)
    failures = []

    def report(error: EaeError) -> None:
        failures.append(error)
        log.error("%s", error)

    results = workflow.extract(
        paths,
        model,
        settings=flags.table_of(settings, merge=merge, threshold=threshold),
        schema=flags.schema_file(type_constrained, schema),
        format=format,
        device=device,
        jobs=jobs,
        on_error=report,
    )
    first = list(islice(results, 1))
    if failures and not first:  # An earlier output stays as it is.
        raise Exit(1)
    documents = chain(first, results)
    if output:
        write_documents(progress(documents, "Extracting"), output)
    elif sys.stdout.isatty():
        _show(documents)
    else:
        write_documents(documents, None)
    raise Exit(1 if failures else 0)


def _show(documents: Iterable[Document]) -> None:
    from rich.table import Column, Table

    out = console()
    for document in documents:
        if not document.events:
            out.print(f"{printable(document.id)}: nothing found\n", style="dim")
        for event in document.events:
            table = Table(
                Column("role", style="cyan", overflow="fold"),
                Column("argument", style="bold", overflow="fold"),
                Column("confidence", justify="right"),
                Column("also as", overflow="fold"),
            )
            for argument in event.arguments:
                others = "; ".join(text for text in argument.strings if text != argument.text)
                cells = argument.role, argument.text, f"{argument.score:.2f}", others
                table.add_row(*map(_cell, cells))
            out.print(_cell(_heading(document, event)), style="bold")
            out.print(table, "")


def _heading(document: Document, event: Event) -> str:
    return f"{document.id}: {event.type} ({event.trigger.text})" if event.trigger else document.id


def _cell(text: str) -> str:
    return printable(" ".join(text.split()))
