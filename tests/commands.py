import subprocess
import sys


def run(module, *arguments, cwd, code=0, **options):
    """Runs `python -m module`, checks its exit code, and returns all that it printed."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr
