"""Lets Run All carry on past a cell that calls an earlier function which is not here yet.

The shipped lessons ask `ready` first. An instructor's own cells, or those of 0.1.0, may not.
A cell also waits for a solver that has passed its check, and gives up on a still harder problem.
"""

import re
import sys
import traceback
from functools import cache
from typing import Any

from course_lib import display

SOLVERS = frozenset({"solve_dual", "solve_regression_dual"})


class NotBrought(LookupError):
    """Its message tells the student what to do."""


def gave_up(error: BaseException | None) -> str | None:
    """What to change, if a student's solver raised this on reaching its limit."""
    if type(error) is not RuntimeError:
        return None
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if not frames or frames[-1].f_globals.get("__name__") != "__main__":
        return None
    if (name := frames[-1].f_code.co_name) not in SOLVERS:
        return None
    return (
        f"Your `{name}` gave up. This problem may need many more steps than those of its check, "
        "so let its loop run for 100,000 steps. If it comes from another notebook, change it "
        "there, save, and restart this one's kernel. With `C=np.inf` and classes that overlap, no "
        "limit is enough."
    )


def running_shell() -> Any:
    """IPython's, or None. IPython is slow to import, so this does not."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


@cache
def let_cells_wait() -> None:
    if (shell := running_shell()) is None:
        return
    # Each word of a cell that was cut short, since the names that it would have set are missing.
    reasons: dict[str | None, str] = {}

    def reason_for(error: BaseException | None) -> str | None:
        if isinstance(error, NameError):
            return reasons.get(error.name)
        return str(error) if isinstance(error, NotBrought) else gave_up(error)

    def show(
        shell: Any, kind: type, error: BaseException, trace: Any, tb_offset: Any = None
    ) -> None:
        if reason := reason_for(error):
            display.note("This cell runs on your own code.", reason)
        else:
            shell.showtraceback((kind, error, trace), running_compiled_code=True)

    def carry_on(result: Any) -> None:
        if reason := reason_for(result.error_in_exec):
            reasons.update(dict.fromkeys(re.findall(r"\w+", result.info.raw_cell), reason))
            result.error_in_exec = None

    shell.set_custom_exc((NotBrought, NameError, RuntimeError), show)
    shell.events.register("post_run_cell", carry_on)
