"""What a run may leave behind, and how its scratch folder is measured and emptied."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

MOST_ENTRIES = 1000
MOST_THREADS = 64


def overfull(folder: Path, most_bytes: int) -> bool:
    """A folder that cannot be measured counts as too full."""
    pending, entries, size = [str(folder)], 0, 0
    while pending:
        try:
            with os.scandir(pending.pop()) as listing:
                for entry in listing:
                    entries += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if entries > MOST_ENTRIES or size > most_bytes:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return False


def empty(folder: Path) -> None:
    """Unlike `shutil.rmtree`, this copes with any depth: it lifts each subfolder to the top."""
    pending = [folder]
    while pending:
        current = pending.pop()
        for path in list(current.iterdir()):
            if path.is_symlink() or not path.is_dir():
                path.unlink()
            else:
                path.chmod(0o700)
                pending.append(path.rename(folder / os.urandom(8).hex()))
        if current != folder:
            current.rmdir()


def remove(folder: Path) -> None:
    with suppress(OSError):
        empty(folder)
    shutil.rmtree(folder, ignore_errors=True)
