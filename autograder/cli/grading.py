"""Commands that write and read the gradebook."""

import typer

app = typer.Typer()
