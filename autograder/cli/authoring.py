"""Commands for preparing a course."""

import typer

app = typer.Typer()
