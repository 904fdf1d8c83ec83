"""`python -m eaecli` is the `eae` command."""

from eaecli.cli.app import main

main()
