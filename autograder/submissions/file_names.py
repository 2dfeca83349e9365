"""What a file's name says: that it is clutter, or that it may be a notebook."""

CLUTTER = {"__macosx", "__pycache__", "course_lib", "site-packages", "thumbs.db", "desktop.ini"}


def is_clutter(name: str) -> bool:
    if name.casefold() in CLUTTER or name.startswith(("._", ".~")):
        return True
    # Some people have a full stop for a first name, and Moodle starts their folder with it.
    may_be_work = name == ".." or is_named_notebook(name) or "_assignsubmission_" in name
    return name.startswith(".") and not may_be_work


def is_named_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def may_be_notebook(name: str) -> bool:
    """Browsers and mail programs rename notebooks, so these are judged by their content."""
    return "ipynb" in name.lower() or name.lower().endswith((".json", ".txt")) or "." not in name
