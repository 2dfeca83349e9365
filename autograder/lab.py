"""Opens JupyterLab on a student's work folder."""

import os
from pathlib import Path

from jupyterlab.labapp import LabApp

_QUIET = [
    # The course needs no network, so neither should its first screen.
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    # Containers often have no other user, and the server listens on localhost with a token.
    "--allow-root",
]


def open_lab(folder: Path, options: list[str], first_page: str | None) -> None:
    """Runs until the student stops it. With no `first_page`, their last layout comes back."""
    os.chdir(folder)
    page = [f"--LabApp.default_url=/lab/tree/{first_page}"] if first_page else []
    LabApp.launch_instance([*_QUIET, *page, *options])
