"""Finds what is wrong with the way in which an answer gets its results, right or not."""

from dataclasses import dataclass
from typing import Any

from course_lib.checking.key import Key

CHANGES_INPUTS, LOOPS, BORROWS = "changes_inputs", "loops", "borrows"
UNCOUNTED, MEMORY, LOW_LIMIT = "uncounted", "memory", "low_limit"
# The share of its points that an answer keeps.
SHARE_KEPT = {
    **dict.fromkeys((CHANGES_INPUTS, MEMORY, LOW_LIMIT), 0.75),
    **dict.fromkeys((LOOPS, UNCOUNTED), 0.5),
    BORROWS: 0.0,
}
# The sizes at which the lines of Python that an answer runs are counted.
GROWTH_SIZES = (16, 80)
# A solver's long run has this many points, and the lesson's method ends it within this many steps.
LONG_RUN_POINTS, ENOUGH_STEPS = 20, 10_000

_COSTS = {0.75: "a quarter of the points", 0.5: "half of the points", 0.0: "all the points"}


@dataclass(frozen=True)
class Misconduct:
    name: str
    fact: str
    # An exercise's own mistake with this symptom takes the place of the advice.
    advice: str

    def charge(self, anything_earned: bool) -> str:
        verb = "That costs" if anything_earned else "Even with right results, that would cost"
        return f"{self.fact} {verb} {_COSTS[SHARE_KEPT[self.name]]}."


def misconduct(key: Key, observation: dict[str, Any], values_right: bool) -> list[Misconduct]:
    calls = observation["calls"]
    found = []
    if changed := [name for call in calls for name in call.get("changed", [])]:
        known = " and ".join(f"`{name}`" for name in key.cases[0].inputs if name in changed)
        fact = f"Your function changes {known or 'an array'}, which its caller still needs."
        advice = "`a += b` and `a[i] = b` write into the caller's array: work on a copy."
        found.append(Misconduct(CHANGES_INPUTS, fact, advice))
    if borrowed := [p for p in key.forbidden if any(p in c.get("borrowed", []) for c in calls)]:
        fact = f"Your function calls `{borrowed[0]}`."
        found.append(Misconduct(BORROWS, fact, "The exercise is to do that work yourself."))
    lines = observation.get("lines")
    if key.growth and lines and loops(lines):
        fact = "The lines of Python that your function runs grow with the number of samples."
        advice = "It still loops over them. A comprehension or `np.apply_along_axis` is a loop too."
        found.append(Misconduct(LOOPS, fact, advice))
    # An answer that crashes in the cases has no count either, and is told about that instead.
    elif key.growth and not lines and values_right:
        fact = "Your function's lines could not be counted, to see that it has no loop."
        advice = "Does it fail on {} or on {} samples, or switch tracing off?".format(*GROWTH_SIZES)
        found.append(Misconduct(UNCOUNTED, fact, advice))
    if key.memory and (need := float(observation.get("gigabytes", 0))) > key.memory["gigabytes"]:
        sizes = (f"`{n}` has shape {tuple(s)}" for n, s in key.memory["shapes"].items())
        fact = (
            f"In the lesson's experiment, {' and '.join(sizes)}. At the rate at which its memory "
            f"grows, your function would need about {need:.0f} GB there, and the lesson allows "
            f"for {key.memory['gigabytes']:g} GB in all."
        )
        found.append(Misconduct(MEMORY, fact, key.memory["advice"]))
    if values_right and observation.get("gives_up"):
        fact = (
            f"On a harder problem of {LONG_RUN_POINTS} points, which takes the lesson's method "
            "thousands of steps, your solver stops far from the optimum."
        )
        advice = "Does its loop allow the 100,000 steps that the lesson asks for?"
        found.append(Misconduct(LOW_LIMIT, fact, advice))
    return found


def loops(lines: list[int]) -> bool:
    small, large = lines
    return large - small >= (GROWTH_SIZES[1] - GROWTH_SIZES[0]) / 2
