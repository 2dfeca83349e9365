"""Commands that run one notebook: here, or on Gradescope."""

import typer

app = typer.Typer()
