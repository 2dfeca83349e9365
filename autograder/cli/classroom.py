"""Commands between the LMS, the gradebook and the class."""

import typer

app = typer.Typer()
