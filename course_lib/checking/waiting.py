"""Lets Run All carry on past a cell that calls an earlier function which is not here yet.

The shipped lessons ask `ready` first. An instructor's own cells, or those of 0.1.0, may not.
"""

import re
import sys
from functools import cache
from typing import Any

from course_lib import display


class NotBrought(LookupError):
    """Its message tells the student what to do."""


@cache
def let_cells_wait() -> None:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return
    # Each word of a cell that was cut short, since the names that it would have set are missing.
    reasons: dict[str | None, str] = {}

    def reason_for(error: BaseException | None) -> str | None:
        if isinstance(error, NameError):
            return reasons.get(error.name)
        return str(error) if isinstance(error, NotBrought) else None

    def show(
        shell: Any, kind: type, error: BaseException, traceback: Any, tb_offset: Any = None
    ) -> None:
        if reason := reason_for(error):
            display.note("This cell runs on your own code.", reason)
        else:
            shell.showtraceback((kind, error, traceback), running_compiled_code=True)

    def carry_on(result: Any) -> None:
        if reason := reason_for(result.error_in_exec):
            reasons.update(dict.fromkeys(re.findall(r"\w+", result.info.raw_cell), reason))
            result.error_in_exec = None

    shell.set_custom_exc((NotBrought, NameError), show)
    shell.events.register("post_run_cell", carry_on)
