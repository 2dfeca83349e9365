"""What makes a stored key out of date, and what does not."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest

from autograder.lessons.evidence import code_digest
from autograder.lessons.helper_calls import record_helper_calls
from autograder.lessons.stored_keys import same_key, stored_key
from course_lib.checking.finding import visible_key
from course_lib.reference.regression import solve_regression_dual
from tests.shipped import exercises_of


def test_another_path_to_another_right_result_changes_nothing():
    exercises = {exercise.name: exercise for exercise in exercises_of("12_regression")}
    old = visible_key("solve_regression_dual")
    new, rng = deepcopy(old), np.random.default_rng(0)
    for case in new.cases:
        if case.inputs["K"].dtype == float:
            noise = rng.normal(0, 1e-15, case.inputs["K"].shape)
            case.inputs["K"] *= 1 + noise + noise.T
        case.expected["beta"] = solve_regression_dual(**case.inputs)
    new.helper_calls = record_helper_calls(new, exercises[new.name], [exercises["bias_limits"]])
    paths = [key.helper_calls["bias_limits"]["results"].keys() for key in (old, new)]
    assert paths[0] != paths[1]
    assert same_key(old, new)

    assert not same_key(old, replace(new, variants_of="other code"))
    new.helper_calls["bias_limits"]["results"] = {"another call": 0.0}
    assert not same_key(old, new)


@pytest.mark.parametrize(
    ("name", "description", "field", "entry", "factor"),
    [
        ("solve_regression_dual", "eight points", "expected", "beta", 1.1),
        ("wanted_biases", "six points", "expected", None, 1 + 1e-6),
        ("floors_and_ceilings", "a tiny cap", "inputs", "C", 2),
    ],
)
def test_another_value_is_a_change_however_small(name, description, field, entry, factor):
    new = deepcopy(visible_key(name))
    values = getattr(next(c for c in new.cases if c.description.startswith(description)), field)
    values[entry or next(iter(values))] *= factor
    assert not same_key(visible_key(name), new)


def test_other_calls_are_part_of_the_code():
    exercise = exercises_of("08_dual_solver")[0]
    assert code_digest(replace(exercise, other_calls=["pass"])) != code_digest(exercise)


def test_a_damaged_key_is_recorded_again(tmp_path):
    (tmp_path / "key.json").write_text("<<<<<<< HEAD")
    assert stored_key(tmp_path / "key.json") is None
