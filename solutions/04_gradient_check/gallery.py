import itertools

import numpy as np
from scipy.optimize import approx_fprime

from autograder.lessons.gallery import Gallery
from course_lib.reference.vectorization import margin_matrix

gallery = Gallery()
right, wrong = gallery.right, gallery.wrong
GRADIENT = "numerical_gradient"


def nudging(f, x, h, gradient):
    """Moves the entries of x itself, and puts them back by arithmetic."""
    entries = np.nditer(x, flags=["multi_index"], op_flags=["readwrite"])
    while not entries.finished:
        at = entries.multi_index
        x[at] += h
        up = f(x)
        x[at] -= 2 * h
        gradient[at] = (up - f(x)) / 2 / h
        x[at] += h
        entries.iternext()
    return gradient


def units(x):
    return np.eye(x.size).reshape(-1, *x.shape)


@right(GRADIENT)
def in_place_with_nditer(f, x, h=1e-5):
    x = np.asarray(x, float)
    return nudging(f, x, h, np.zeros_like(x))


@right(GRADIENT)
def through_flat(f, x, h=1e-5):
    x, out = x * 1.0, np.empty(x.shape)
    for i, old in enumerate(x.flatten()):
        values = []
        for new in (old - h, old + h):
            x.flat[i] = new
            values.append(f(x))
        x.flat[i], out.flat[i] = old, (values[1] - values[0]) / (2 * h)
    return out


@right(GRADIENT)
def on_two_copies(f, x, h=1e-5):
    out = np.zeros(x.shape)
    for at, _ in np.ndenumerate(x):
        up, down = np.array(x, float), np.array(x, float)
        up[at] += h
        down[at] -= h
        out[at] = 0.5 * (f(up) - f(down)) / h
    return out


@right(GRADIENT)
def with_unit_arrays(fun, point, eps=1e-4):
    rises = [fun(point + eps * e) - fun(point - eps * e) for e in units(point)]
    return np.reshape(rises, point.shape) / (2 * eps)


@right(GRADIENT)
def averages_both_sides(f, x, h=1e-5):
    middle, out = f(x), np.zeros(x.shape, order="F")
    for at in itertools.product(*map(range, x.shape)):
        step = np.zeros(x.shape)
        step[at] = h
        out[at] = ((f(x + step) - middle) / h + (middle - f(x - step)) / h) / 2
        print(at, out[at])
    return out.tolist()


@right(GRADIENT)
def fits_a_line(f, x, h=1e-5):
    heights = [[f(x + t * e) for e in units(x)] for t in (-h, h)]
    return np.polyfit([-h, h], heights, 1)[0].reshape(x.shape)


@wrong(GRADIENT, "steps_pile_up")
def copies_only_once(f, x, h=1e-5):
    up, down, out = x * 1.0, x * 1.0, np.zeros(x.shape)
    for at in np.ndindex(x.shape):
        up[at] += h
        down[at] -= h
        out[at] = (f(up) - f(down)) / (2 * h)
    return out


@wrong(GRADIENT, "aliased_points")
def moves_a_flattened_copy(f, x, h=1e-5):
    flat = x.flatten() * 1.0
    return nudging(lambda _: f(x), flat, h, np.zeros(x.size)).reshape(x.shape)


@wrong(GRADIENT, "integers_swallow_h")
def never_converts(f, x, h=1e-5):
    return nudging(f, x, h, np.zeros(x.shape))


@wrong(GRADIENT, "integers_swallow_h", score=3.5)
def integer_result(f, x, h=1e-5):
    return nudging(f, x.astype(float), h, np.zeros_like(x))


@wrong(GRADIENT, "integers_swallow_h", score=3.5)
def divides_integers_in_place(f, x, h=1e-5):
    out = np.zeros_like(x)
    out.flat = [f(x + h * e) - f(x - h * e) for e in units(x)]
    out /= 2 * h
    return out


@wrong(GRADIENT, "forward_difference", score=0)
def one_side(f, x, h=1e-5):
    out = np.zeros_like(x)
    out.flat = [(f(x + h * e) - f(x)) / h for e in units(x)]
    return out


@wrong(GRADIENT, "aliased_points")
def two_names(f, x, h=1e-5):
    out = np.zeros(x.shape)
    for at in np.ndindex(*x.shape):
        up = down = x.astype(float)
        up[at] += h
        down[at] -= h
        out[at] = (f(up) - f(down)) / (2 * h)
    return out


@wrong(GRADIENT, "not_restored", "x_left_changed")
def leaves_a_trail(f, x, h=1e-5):
    out = np.zeros(x.shape)
    for i in range(x.size):
        x.flat[i] += h
        up = f(x)
        x.flat[i] -= 2 * h
        out.flat[i] = (up - f(x)) / (2 * h)
    return out


@wrong(GRADIENT)
def remembers_a_view(f, x, h=1e-5):
    x, out = x.astype(float), []
    for entry in np.nditer(x, op_flags=["readwrite"]):
        old = entry
        entry[...] = old + h
        up = f(x)
        entry[...] = old - h
        out.append((up - f(x)) / (2 * h))
    return np.reshape(out, x.shape)


@wrong(GRADIENT)
def passes_one_entry(f, x, h=1e-5):
    return np.reshape([(f(v + h) - f(v - h)) / (2 * h) for v in x.flat], x.shape)


@wrong(GRADIENT)
def stays_flat(f, x, h=1e-5):
    return with_unit_arrays(f, x, h).ravel()


@wrong(GRADIENT)
def two_axes_at_most(f, x, h=1e-5):
    out = np.zeros(x.shape)
    for at in np.ndindex(x.shape[:2]):
        step = np.zeros(x.shape)
        step[at] = h
        out[at] = (f(x + step) - f(x - step)) / (2 * h)
    return out


@wrong(GRADIENT)
def in_float32(f, x, h=1e-5):
    return nudging(f, x.astype(np.float32), h, np.zeros(x.shape))


@wrong(GRADIENT, score=0)
def asks_scipy(f, x, h=1e-5):
    sides = [approx_fprime(x.ravel(), lambda v: f(v.reshape(x.shape)), s) for s in (h, -h)]
    return np.mean(sides, axis=0).reshape(x.shape)


@right("prediction_tiny_step")
def nothing():
    return 0.0


@wrong("prediction_tiny_step", "exact_arithmetic")
def by_calculus():
    return 3 * 2**2


@right("relative_error")
def pair_by_pair(a, b):
    pairs = zip(a.flat, b.flat, strict=True)
    return max((abs(p - q) / (abs(p) + abs(q)) for p, q in pairs if p != q), default=0)


@right("relative_error")
def mends_nan(a, b):
    return np.nan_to_num(abs(a - b) / (abs(a) + abs(b))).max()


@right("relative_error")
def with_the_smallest_float_as_a_floor(a, b):
    return (abs(a - b) / np.maximum(np.finfo(float).tiny, abs(a) + abs(b))).max()


@wrong("relative_error", "padded_denominator")
def with_a_floor(a, b):
    return (abs(a - b) / np.maximum(1e-8, abs(a) + abs(b))).max()


@wrong("relative_error", "padded_denominator")
def with_a_very_low_floor(a, b):
    return (abs(a - b) / (abs(a) + abs(b)).clip(1e-30)).max()


@wrong("relative_error", "padded_denominator")
def adds_epsilon(a, b):
    return (abs(a - b) / (abs(a) + abs(b) + np.finfo(float).eps)).max()


@wrong("relative_error")
def skips_zeros_of_a(a, b):
    return (abs(a - b) / (abs(a) + abs(b)))[a != 0].max(initial=0)


@wrong("relative_error", "nothing_left")
def skips_nan(a, b):
    return np.nanmax(abs(a - b) / (abs(a) + abs(b)))


@wrong("relative_error")
def by_norms(a, b):
    return np.linalg.norm(a - b) / max(np.linalg.norm(a) + np.linalg.norm(b), 1e-30)


@wrong("relative_error")
def skips_any_zero(a, b):
    return (abs(a - b) / (abs(a) + abs(b)))[a * b != 0].max(initial=0)


@right("directional_derivative")
def along_a_line(f, x, v, h=1e-5):
    print(f(x))
    return np.diff([f(x + t * v) for t in (-h, h)]) / (2 * h)


@wrong("directional_derivative", "whole_gradient")
def by_every_entry(f, x, v, h=1e-5):
    return np.vdot(with_unit_arrays(f, x, h), v)


@right("count_kinks")
def by_signs(W, V, X, y, h):
    def terms(scores):
        return scores - np.choose(y, scores.T)[:, None] + 1

    return np.count_nonzero(terms(X @ W + h * X @ V) * terms(X @ W - h * X @ V) < 0)


@wrong("count_kinks")
def counts_samples(W, V, X, y, h):
    ends = [margin_matrix(X @ (W + t * V), y) > 0 for t in (h, -h)]
    return np.logical_xor(*ends).any(axis=1).sum()


@right("wrong_suspects")
def in_a_list():
    return ["f", "B", "C"]


@right("wrong_suspects")
def in_words():
    return "C, B and F."


@wrong("wrong_suspects", "hinge_untested")
def raised_only_reg():
    return {"F", "B"}


@wrong("wrong_suspects")
def one_too_many():
    return "BCEF"


@wrong(GRADIENT)
def takes_ravel_for_a_view(f, x, h=1e-5):
    x = x.astype(float)
    return nudging(lambda _: f(x), x.ravel(), h, np.zeros(x.size)).reshape(x.shape)


@wrong(GRADIENT)
def squeezes_one_entry(f, x, h=1e-5):
    out = on_two_copies(f, x, h)
    return out.item() if out.size == 1 else out


@wrong("directional_derivative")
def steps_along_a_unit_direction(f, x, v, h=1e-5):
    length = np.linalg.norm(v)
    step = h * length * (v / length)
    return (f(x + step) - f(x - step)) / (2 * h)


@wrong("directional_derivative")
def stores_the_step_like_v(f, x, v, h=1e-5):
    step = np.empty_like(v)
    step[...] = h * v
    return (f(x + step) - f(x - step)) / (2 * h)


@right("count_kinks")
def counts_the_kink_as_a_violation(W, V, X, y, h):
    ends = [X @ (W + t * V) for t in (h, -h)]
    ahead, behind = (s + 1 >= np.choose(y, s.T)[:, None] for s in ends)
    return (ahead ^ behind).sum()


@wrong("count_kinks")
def wants_a_clear_violation(W, V, X, y, h):
    ahead, behind = (margin_matrix(X @ (W + t * V), y) > 1e-6 for t in (h, -h))
    return (ahead != behind).sum()


CHECKER = "gradient_is_right"


def chords(f, x, h):
    """The slopes of the chords behind and ahead of x, for each entry."""
    return [np.array([(f(x + t * e) - f(x)) / t for e in units(x)]) for t in (-h, h)]


@right(CHECKER)
def between_long_chords(f, x, claimed):
    behind, ahead = chords(f, x, 1e-3)
    return np.all((behind - 1e-8 < claimed.ravel()) & (claimed.ravel() < ahead + 1e-8))


@right(CHECKER)
def between_short_chords(f, x, claimed):
    behind, ahead = chords(f, x, 1e-8)
    return int(np.allclose(claimed.ravel().clip(behind, ahead), claimed.ravel(), atol=0.005))


@right(CHECKER)
def never_above_the_function(f, x, claimed):
    steps = 1e-4 * np.r_[units(x), -units(x)]
    return all(f(x) + np.vdot(claimed, step) <= f(x + step) + 1e-9 for step in steps)


@right(CHECKER)
def central_unless_there_is_a_kink(f, x, claimed):
    for low, high, slope in zip(*chords(f, x, 1e-6), claimed.flat, strict=True):
        smooth = high - low < 1e-4
        if not (
            abs((low + high) / 2 - slope) < 1e-3 if smooth else low - 1e-3 < slope < high + 1e-3
        ):
            return False
    return True


@wrong(CHECKER, "alarm_at_kink")
def hopes_that_a_short_step_is_enough(f, x, claimed):
    return any(np.allclose(with_unit_arrays(f, x, h), claimed, atol=1e-4) for h in (1e-5, 1e-9))


@wrong(CHECKER, "alarm_at_kink")
def accepts_either_side(f, x, claimed):
    return np.isclose(chords(f, x, 1e-6), claimed.ravel(), atol=1e-3).any(axis=0).all()


@wrong(CHECKER, "missed_at_kink")
def skips_the_kinks(f, x, claimed):
    behind, ahead = chords(f, x, 1e-5)
    return np.allclose(*np.array([ahead, claimed.ravel()])[:, ahead - behind < 1e-4], atol=1e-3)


@wrong(CHECKER, "missed_at_kink")
def along_random_directions(f, x, claimed):
    steps = 1e-5 * np.random.default_rng(0).normal(size=(5, *x.shape))
    return all(f(x) + np.vdot(claimed, v) <= f(x + v) + 1e-10 for v in np.r_[steps, -steps])


@wrong(CHECKER, "missed_when_smooth")
def looks_only_ahead(f, x, claimed):
    return np.all(claimed.ravel() < chords(f, x, 1e-5)[1] + 1e-4)


@wrong(CHECKER, "missed_when_smooth", "missed_at_kink", "missed_nan", score=0)
def trusts_everyone(f, x, claimed):
    return True


@wrong(CHECKER, score=0)
def returns_the_error(f, x, claimed):
    return np.abs(with_unit_arrays(f, x) - claimed).max()
