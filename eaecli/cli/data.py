"""`eae data`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

app = Typer(help="Get the public data sets.", no_args_is_help=True)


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
