"""Opens JupyterLab on a student's work folder, at the course's own page."""

import os
from pathlib import Path
from typing import Any

from jupyter_server import serverapp
from jupyterlab.labapp import LabApp

from autograder.student.front_page import ADDRESS, add_front_page

_OPTIONS = [
    f"--LabApp.default_url=/{ADDRESS}",
    # The server's log would push what `start` says off the screen.
    "--Application.log_level=WARN",
    # The course's page asks JupyterLab to go to a cell.
    "--LabApp.expose_app_in_browser=True",
    # The extension catalogue is on the network, which the course does not need.
    "--LabApp.extension_manager=readonly",
    # Containers often have no other user, and the server listens on localhost with a token.
    "--allow-root",
    "--ServerApp.jpserver_extensions=jupyterlab=True",
    *(
        f"--ServerApp.jpserver_extensions=nbgrader.server_extensions.{name}=False"
        for name in ("assignment_list", "course_list", "formgrader", "validate_assignment")
    ),
]
# Jupyter's offer of news would cover a corner of the lesson. nbgrader's menus are the instructor's.
_UNWANTED = ["@jupyterlab/apputils-extension:announcements", "@jupyter/nbgrader"]


def takes_no_value(option: str) -> bool:
    return option.lstrip("-") in {*LabApp.flags, *serverapp.flags}


def open_lab(folder: Path, options: list[str]) -> None:
    """Runs until the student stops it."""
    os.chdir(folder)
    # A root in the student's own Jupyter settings would hide the lessons.
    server = LabApp.initialize_server([*_OPTIONS, f"--ServerApp.root_dir={folder}", *options])
    server.web_app.settings["page_config_hook"] = _for_students
    add_front_page(server.web_app, folder)
    server.start()


def _for_students(handler: Any, page: dict[str, Any]) -> dict[str, Any]:
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), *_UNWANTED]}
