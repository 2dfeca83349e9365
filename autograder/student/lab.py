"""Opens JupyterLab on a student's work folder."""

import os
from pathlib import Path
from typing import Any

from jupyterlab.labapp import LabApp

_OPTIONS = [
    # The extension catalogue is on the network, which the course does not need.
    "--LabApp.extension_manager=readonly",
    # Containers often have no other user, and the server listens on localhost with a token.
    "--allow-root",
]
_NEWS = "@jupyterlab/apputils-extension:announcements"


def open_lab(folder: Path, options: list[str], first_page: str | None) -> None:
    """Runs until the student stops it. With no `first_page`, their last layout comes back."""
    os.chdir(folder)
    page = [f"--LabApp.default_url=/lab/tree/{first_page}"] if first_page else []
    server = LabApp.initialize_server([*_OPTIONS, *page, *options])
    server.web_app.settings["page_config_hook"] = _without_news
    server.start()


def _without_news(handler: Any, page: dict[str, Any]) -> dict[str, Any]:
    """Jupyter's offer of news would cover a corner of the first lesson."""
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), _NEWS]}
