"""An instructor's own exercise is excused a wrong helper without a list of calls."""

from dataclasses import replace

import numpy as np

from autograder.lessons.helper_calls import record_helper_calls
from course_lib.checking.finding import visible_key
from course_lib.checking.recorded import look_up, seal
from course_lib.reference.vectorization import margin_matrix
from tests.checking.notebooks import EXERCISES

KEY = visible_key("margin_matrix")


def worst_margins(scores, y):
    ### BEGIN SOLUTION
    own = np.eye(scores.shape[1], dtype=bool)[y]
    return np.where(own, 0, scores - scores[own][:, None] + 1).max(axis=1)
    ### END SOLUTION


def own_scores(scores, y):
    ### BEGIN SOLUTION
    return (scores * np.eye(scores.shape[1])[y]).sum(axis=1)
    ### END SOLUTION


def recorded(reference):
    exercise = replace(EXERCISES["margin_matrix"], reference=reference)
    names = ("l2_penalty", "true_class_scores", "margin_matrix", "coefficient_matrix")
    return record_helper_calls(KEY, exercise, [EXERCISES[name] for name in names])


def test_helpers_with_the_same_parameters_are_recorded():
    records = recorded(worst_margins)
    assert records.keys() == {"true_class_scores", "margin_matrix"}
    for case in KEY.cases:
        arguments = tuple(case.inputs.values())
        found = look_up(seal(records["margin_matrix"]), arguments, {})
        assert np.array_equal(found, margin_matrix(*arguments))


def test_a_helper_that_is_the_answer_is_not_recorded():
    assert recorded(own_scores).keys() == {"margin_matrix"}
