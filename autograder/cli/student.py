"""Commands for taking the course."""

import typer

app = typer.Typer()
