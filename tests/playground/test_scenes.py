"""The playgrounds' Python side, driven by the events that the browser sends."""

import json
import sys
import threading
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.path import Path
from scipy.optimize import linprog
from sklearn.svm import SVC, SVR

from course_lib.playground import guard, widget
from course_lib.playground.geometry import separable
from course_lib.playground.scene import MAX_POINTS
from course_lib.plots.style import BLUE, RED
from tests.playground.cells import CELLS, SET_UP


def opened(lesson, **replaced):
    """The widget that a lesson's cell shows, with some of the student's functions replaced."""
    names, shown = {}, []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(widget, "render", lambda *drawing: (b"", ""))
        patch.setattr(widget, "show_live", lambda playground, *rest: shown.append(playground))
        exec(SET_UP, names)
        exec(CELLS[lesson], names | replaced)
    return shown[0]


def send(playground, *events):
    playground._handle_custom_msg({"ticket": "t", "events": events}, [])
    return playground.frame


def readings(frame):
    return {reading["name"]: reading["value"] for reading in frame["readings"]}


def choose(playground, name, option):
    index = playground.frame["settings"][name]["options"].index(option)
    return send(playground, {"do": "set", "name": name, "index": index})


def move(point, *to):
    return {"do": "move", "point": point, "to": to}


def filled(frame):
    return {dot["id"] for dot in frame["points"] if dot["filled"]}


def paths(frame, colour):
    return [
        p for shape in frame["shapes"] if shape["pen"]["colour"] == colour for p in shape["paths"]
    ]


def test_descent_plays_and_feels_a_moved_sample():
    playground = opened("02")
    assert playground.frame["pace"] is None
    frame = send(playground, {"do": "play"}, *40 * [{"do": "tick"}])
    assert frame["pace"]
    assert readings(frame)["With a violation"] == "17 of 90"
    assert Path(paths(frame, BLUE)[0]).contains_point((0, 2))
    idle = min(set(range(30)) - filled(frame))
    assert idle in filled(send(playground, move(idle, 2, -1)))
    assert readings(send(playground, {"do": "play"}, {"do": "tick"}))["Step"] == "40"


def test_boundary_shows_the_students_margin():
    def place(playground, pivot, tip):
        handles = {"slide": pivot, "turn": tip}
        return send(playground, *({"do": "drag", "handle": h, "to": p} for h, p in handles.items()))

    playground = opened("06")
    frame = place(playground, (2.5, 5), (4.9, 6.8))
    assert readings(frame)["Margin ρ"] == "2.00"
    assert sum(dot["ringed"] for dot in frame["points"]) == 3
    frame = place(playground, (2.5, 5), (1.5, 5))
    assert "wrong side" in frame["sentence"]
    assert readings(frame)["Your best"] == "2.00"
    assert readings(opened("06", geometric_margin=lambda *_: 0.77).frame)["Margin ρ"] == "0.77"


def test_newcomer_gets_a_price_or_breaks_a_frozen_solution():
    playground = opened("07")
    assert filled(send(playground, move(14, 8, 1))) == {0, 1, 7}
    assert 14 in filled(send(playground, move(14, 6, 1)))
    send(playground, {"do": "reset"})
    choose(playground, "solution", "frozen")
    frame = send(playground, move(14, 6, 1))
    assert frame["sentence"].endswith("What fails: primal feasibility.")
    np.testing.assert_allclose(paths(frame, RED), [[(6, 1), (7.28, 1.96)]], atol=0.01)
    frame = send(playground, move(14, 10, 1), move(7, 6, 5))
    assert frame["sentence"].endswith("stationarity, complementary slackness.")


def test_smo_plays_to_the_optimum_and_goes_on_after_a_move():
    playground = opened("08")
    for event in ({"do": "play"}, move(0, -0.1, 0)):
        frame = send(playground, event)
        assert frame["pace"]
        while frame["pace"]:
            frame = send(playground, {"do": "tick"})
        scene = playground.scene
        peer = SVC(kernel="linear", C=1e6, tol=1e-6).fit(scene.X, scene.y)
        assert frame["sentence"].startswith("Solved")
        assert filled(frame) == set(peer.support_)
        np.testing.assert_allclose(scene.weights(), peer.coef_[0], atol=0.01)


def test_smo_takes_the_pair_that_is_picked():
    playground = opened("08")
    frame = send(playground, {"do": "restart"}, *({"do": "pick", "point": p} for p in (3, 20)))
    assert filled(frame) == {3, 20}
    frame = send(playground, {"do": "restart"}, *({"do": "pick", "point": p} for p in (3, 4)))
    assert frame["sentence"] == "That pair did not move: they want the same bias."


@pytest.mark.parametrize(
    ("kernel", "options"),
    [
        ("linear", {"kernel": "linear"}),
        ("cubic", {"kernel": "poly", "gamma": 0.3, "coef0": 1}),
        ("RBF", {"gamma": 1}),
    ],
)
def test_kernel_machine_agrees_with_scikit_learn(kernel, options):
    playground = opened("09")
    frame, scene = choose(playground, "kernel", kernel), playground.scene
    peer = SVC(C=3, **options).fit(scene.X, scene.y)
    assert len(filled(frame) ^ set(peer.support_)) <= 1
    boundary = np.vstack(frame["shapes"][-1]["paths"])
    assert np.abs(peer.decision_function(boundary)).max() < 0.1
    edge_ends = np.array(paths(frame, RED))[:, 1]
    np.testing.assert_allclose(np.abs(peer.decision_function(edge_ends)), 1, atol=0.05)


def test_tube_agrees_with_scikit_learn_and_can_be_too_wide():
    playground = opened("12")
    frame = send(playground, {"do": "drag", "handle": "lower", "by": (0, -0.1)})
    x, y = playground.scene.X.T
    peer = SVR(C=3, epsilon=0.3, gamma=1).fit(x[:, None], y)
    assert filled(frame) == set(peer.support_)
    curve = np.array(frame["shapes"][-2]["paths"][0])
    np.testing.assert_allclose(curve[:, 1], peer.predict(curve[:, :1]), atol=0.02)
    frame = send(playground, {"do": "drag", "handle": "upper", "by": (0, 9)})
    assert frame["sentence"].startswith("Every β is 0")


@pytest.mark.parametrize("lesson", ["06", "07", "08"])
def test_inseparable_points_get_a_sentence(lesson):
    playground = opened(lesson)
    scene = playground.scene
    middle = scene.X[scene.y > 0].mean(axis=0).tolist()
    frame = send(playground, {"do": "add", "label": -1, "to": middle})
    assert frame["sentence"].startswith("No straight line separates")
    assert not send(playground, {"do": "delete", "point": scene.ids[-1]})["trouble"]


@pytest.mark.parametrize("lesson", ["02", "06", "07", "08", "09"])
def test_an_empty_class_gets_a_sentence(lesson):
    playground = opened(lesson)
    ones = np.flatnonzero(playground.scene.y == 1).tolist()
    frame = send(playground, *({"do": "delete", "point": point} for point in ones))
    assert frame["sentence"].startswith(("There is no point of class +1", "There is no sample of"))
    frame = send(playground, *({"do": "delete", "point": p} for p in playground.scene.ids))
    assert frame["sentence"].startswith("There are no points left")
    assert not send(playground, {"do": "reset"})["trouble"]


def spins():
    while True:
        try:
            print("again")
        except Exception:
            continue


def sleeps():
    while True:
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("fault", "sentence"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError: division by zero."),
        (sys.exit, "raised SystemExit."),
        (lambda: None, "did not return a number."),
        (lambda: np.ones(3), "did not return a number."),
        (lambda: np.log(-np.ones(1)), "returned a value that is infinite or not a number."),
        (spins, "took too long on these points, so it was stopped."),
        (sleeps, "took too long on these points, so it was stopped."),
    ],
)
def test_faulty_code_gets_a_sentence_and_play_goes_on(fault, sentence, monkeypatch, capsys):
    def geometric_margin(w, b, X, y):
        X[:] = 0
        return fault() if len(y) == 13 else np.array([[0.5]])

    playground = opened("06", geometric_margin=geometric_margin)
    with monkeypatch.context() as patch:
        patch.setattr(guard, "CLOCK_SECONDS" if fault is sleeps else "CPU_SECONDS", 0.3)
        frame = send(playground, {"do": "delete", "point": 0})
    assert frame["sentence"] == f"`geometric_margin` {sentence}"
    assert len(frame["points"]) == 13
    assert len(frame["handles"]) == 2
    assert not send(playground, {"do": "delete", "point": 1})["trouble"]
    assert capsys.readouterr() == ("", "")


def test_a_cell_that_runs_meanwhile_still_prints(capsys):
    with guard.guarded():
        print("dropped")
        cell = threading.Thread(target=print, args=["kept"])
        cell.start()
        cell.join()
    assert capsys.readouterr().out == "kept\n"


def test_points_are_limited():
    frame = send(opened("06"), *MAX_POINTS * [{"do": "add", "label": 1, "to": (8, 8)}])
    assert len(frame["points"]) == MAX_POINTS
    assert f"at most {MAX_POINTS}" in frame["sentence"]


@pytest.mark.parametrize("X", [np.ones((14, 3)), np.full((14, 2), np.nan), np.ones((3, 2))])
def test_unusable_points_are_refused(X):
    with pytest.raises(ValueError, match="A playground needs"):
        opened("06", X=X)


@pytest.mark.parametrize("lesson", CELLS)
@settings(max_examples=4)
@given(seed=st.integers(0, 10**6))
def test_any_session_gives_frames_that_can_be_sent(lesson, seed):
    playground, rng = opened(lesson), np.random.default_rng(seed)
    first = playground.frame
    # Whole numbers make points coincide, line up, and leave the window.
    for to in rng.integers(-3, 6, (12, 2)).tolist():
        events = [{"do": kind} for kind in [*first["buttons"], "look"]] + [move(0, *to)]
        events += playground.stage["tools"]
        events += [{"do": "drag", "handle": dot["id"], "by": to} for dot in first["handles"]]
        events += [{"do": "set", "name": n, "index": rng.integers(2)} for n in first["settings"]]
        frame = send(playground, {"to": to, "point": rng.integers(6)} | rng.choice(events))
        json.dumps(frame, allow_nan=False)
        assert frame["sentence"]
        assert "`" not in frame["sentence"], "a model answer was blamed"
    again = send(playground, {"do": "reset"})
    assert [dot["at"] for dot in again["points"]] == [dot["at"] for dot in first["points"]]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=7))
def test_separable_agrees_with_a_linear_program(points):
    X, y = np.array(points, float), np.resize([1, -1], len(points))
    rows = -y[:, None] * np.c_[X, np.ones(len(X))]
    assert (
        separable(X, y) == linprog([0, 0, 0], rows, -np.ones(len(X)), bounds=(None, None)).success
    )
