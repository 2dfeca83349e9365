"""Load what the lesson imports, then run one job on standard input, or serve many by forking."""

import json
import os
import sys
from pathlib import Path

from .session import run_session, warm_up


def main() -> None:
    settings = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    if sys.argv[2] == "serve":
        from .server import serve

        serve(settings, [int(descriptor) for descriptor in sys.argv[3:]])
    else:
        requests, replies = os.dup(0), os.dup(1)
        discard = os.open(os.devnull, os.O_RDWR)
        os.dup2(discard, 0)
        os.dup2(discard, 1)
        warm_up(settings)
        run_session(settings, sys.argv[3], requests, replies)


main()
