"""The command that gets CIFAR-10."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def data(
    copy: Annotated[
        Path | None,
        typer.Argument(
            help="A copy to use instead of downloading: the binary or Python release, "
            "as a folder or an archive."
        ),
    ] = None,
) -> None:
    """Download and verify CIFAR-10 (170 MB)."""
    from course_lib.data import cifar10

    source = cifar10.install(copy) if copy else cifar10.cached_copy()
    images = cifar10.load_cifar10(source)
    count = len(images.train_labels) + len(images.test_labels)
    typer.echo(f"CIFAR-10 is ready: {count:,} images in {source}")
