# %% [markdown]
# # 4. Checking a gradient
#
# **You have derived a gradient and coded it. It has the right shape, and the loss goes down. How do you know that it is right?**
#
# A wrong gradient rarely crashes. It usually points roughly downhill, so training still works, only worse, and you may spend a week blaming the data. So far `check` has told you the truth, but outside a course nobody holds the answer. Fortunately a gradient makes a claim that can be tested: *move the weights a little, and the loss will change by this much*. We can move the weights and see. This lesson turns that idea into a test that you can trust, both when it passes and when it fails.
#
# **By the end you can**
#
# - measure a gradient from values of the function alone,
# - choose the step, and say why smaller is not always better,
# - test every entry of a gradient with two calls of the loss,
# - tell a false alarm (a *false positive*) from a bug, and choose inputs that give bugs nowhere to hide.
#
# **You need** the loss, gradient and margin matrix of lessons 1 to 3, and derivatives of one variable. Allow 75 to 90 minutes.
#
# **From earlier lessons** some cells use `svm_loss_vectorized` (lesson 3). In a homework, such a cell may wait until you put your notebook of that lesson in the same folder as this one. No points depend on it.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
from collections.abc import Callable

import numpy as np

from course_lib.checking import check, hint, practice, ready, restore, score_card, solution
from course_lib.plots import gradient_check as plots
from course_lib.progress import progress
from course_lib.reference.vectorization import margin_matrix, svm_loss_vectorized
from course_lib.suspects import SUSPECTS, svm_loss
from course_lib.widgets.gradient_check import explore_kink

# %% [markdown]
# ## Two ways to measure a slope
#
# Take $f(x) = x^3$ at $x = 2$. Calculus says that the slope is $3x^2 = 12$. Suppose that we did not trust calculus. We could take a small **step** $h$, and divide the rise by the run. The **forward difference** steps to one side. The **central difference** steps to both, so its run is $2h$:
#
# $$\text{forward: } \frac{f(x + h) - f(x)}{h}, \qquad \text{central: } \frac{f(x + h) - f(x - h)}{2h}.$$
#
# | $h$ | $f(2 - h)$ | $f(2)$ | $f(2 + h)$ | forward | central |
# |---|---|---|---|---|---|
# | $1$ | $1$ | $8$ | $27$ | $19$ | $13$ |
# | $0.1$ | $6.859$ | $8$ | $9.261$ | $12.61$ | $12.01$ |
#
# Each estimate is the slope of a **chord** (or *secant*), a straight line through two points of the curve. Here are the chords for $h = 1$.

# %% tags=["experiment"]
plots.plot_chords()

# %% [markdown]
# The curve gets steeper as it goes, so the forward chord is too steep. The central chord covers a steeper part and a flatter part, and their errors nearly cancel.
#
# **Taylor's theorem** says how nearly. Close to $x$, a smooth function is its value, plus a correction for its slope $f'$, plus a smaller one for its bend $f''$, and so on. Write it for a step to each side. Only the odd powers of $h$ change sign:
#
# $$f(x + h) = f(x) + h f'(x) + \frac{h^2}{2} f''(x) + \frac{h^3}{6} f'''(x) + \dots$$
#
# $$f(x - h) = f(x) - h f'(x) + \frac{h^2}{2} f''(x) - \frac{h^3}{6} f'''(x) + \dots$$
#
# Subtract $f(x)$ from the first line, and divide by $h$:
#
# $$\frac{f(x + h) - f(x)}{h} = f'(x) + \frac{h}{2} f''(x) + \frac{h^2}{6} f'''(x) + \dots$$
#
# Now instead subtract the second line from the first. The terms in $f(x)$ and $f''(x)$ cancel, and leave $2h f'(x) + \frac{h^3}{3} f'''(x) + \dots$ Divide by $2h$:
#
# $$\frac{f(x + h) - f(x - h)}{2h} = f'(x) + \frac{h^2}{6} f'''(x) + \dots$$
#
# Whatever follows $f'(x)$ is the **truncation error**. It shrinks like $h$ for the forward difference, and like $h^2$ for the central one. Our cube has $f''(2) = 12$ and $f''' = 6$, so the errors should be $6h + h^2$ and $h^2$. For $h = 0.1$ that is $0.61$ and $0.01$, just as in the table. We will use central differences.
#
# ## One entry at a time
#
# Our loss depends on a whole matrix of numbers. Each entry of its gradient is a partial derivative: the slope when that one entry moves and all the others stay put. So we need one central difference per entry. For $f(a, b) = a^2 b$ at $(3, 2)$, with $h = 0.1$:
#
# | entry moved | $f$ above | $f$ below | central difference |
# |---|---|---|---|
# | $a$ | $f(3.1,\ 2) = 19.22$ | $f(2.9,\ 2) = 16.82$ | $2.4 / 0.2 = 12$ |
# | $b$ | $f(3,\ 2.1) = 18.9$ | $f(3,\ 1.9) = 17.1$ | $1.8 / 0.2 = 9$ |
#
# This measured result, $(12, 9)$, is the **numerical gradient**. The one that comes from calculus, here $(2ab, a^2)$, is the **analytic gradient**. Notice that $a$ is back at 3 in the second row.
#
# Three facts about NumPy will help you to code this.

# %% tags=["experiment"]
print("every index of a (2, 2) array:", list(np.ndindex((2, 2))))

first = np.array([3.0, 2.0])
second = first
second[0] = 99
print("first, after a change to second:", first)

whole = np.array([3, 2])
whole[0] = 3.1
print("integers, after storing 3.1:", whole)


# %% [markdown]
# Give `np.ndindex` an array's shape, and it yields the position of every entry, as a tuple that works as an index. An assignment makes no copy, so `first` and `second` are one array with two names. And an array of integers silently drops fractions: it would swallow your step. The method `astype(float)` returns a new array of floats.
#
# ### Exercise 1: the numerical gradient
#
# Loops are welcome here. The check uses large steps as well as small ones, to see which difference you take.

# %% nbgrader={"grade": false, "grade_id": "numerical_gradient", "locked": false, "schema_version": 3, "solution": true, "task": false}
def numerical_gradient(f: Callable, x: np.ndarray, h: float = 1e-5) -> np.ndarray:
    """The gradient of f at x, estimated by one central difference per entry.

    f: takes an array shaped like x, and returns a number.
    x: an array with one axis or more, of float64 or of integers. You may change it while
        you work, but it must hold its original values when you return.
    h: the step. Each entry in turn moves h up and h down, while the others stay put.
    Returns an array of floats, shaped like x.
    """
    ### BEGIN SOLUTION
    point = x.astype(float)
    gradient = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        centre = point[index]
        point[index] = centre + h
        above = f(point)
        point[index] = centre - h
        below = f(point)
        point[index] = centre
        gradient[index] = (above - below) / (2 * h)
    return gradient
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_numerical_gradient", "locked": true, "points": 4.0, "schema_version": 3, "solution": false, "task": false}
check("numerical_gradient")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("numerical_gradient")
### END HIDDEN TESTS

# %% [markdown]
# ## How small should h be?
#
# Taylor's theorem says: the smaller the better. But a computer keeps only so many digits of each number. NumPy's usual type, **float64**, keeps about 16 significant digits. **Float32** keeps about 7, takes half the memory, and is the usual choice for training.
#
# ### Predict before you run
#
# We measure the slope of $x^3$ at $x = 2$ once more, by a central difference with $h = 10^{-8}$. This time the function stores its input as a float32 before cubing it. What number comes out?

# %% nbgrader={"grade": false, "grade_id": "prediction_tiny_step", "locked": false, "schema_version": 3, "solution": true, "task": false}
def prediction_tiny_step() -> float:
    """The central difference of x³ at x = 2, with h = 1e-8, when x is stored as float32."""
    ### BEGIN SOLUTION
    return 0
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_prediction_tiny_step", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("prediction_tiny_step")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("prediction_tiny_step")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("numerical_gradient", "prediction_tiny_step"):
    for kind in (np.float64, np.float32):
        slope = numerical_gradient(lambda x, kind=kind: kind(x[0]) ** 3, np.array([2.0]), 1e-8)
        print(f"{kind.__name__}: {np.ravel(slope)[0]:.3f}")

# %% [markdown]
# We have broken the method, by asking it to notice a change in the ninth digit of a number that has seven. The same thing happens more gently at any step. If $f$ is of size 1, each of its values carries a **rounding error** of about $\varepsilon$, which is $10^{-16}$ in float64 and $10^{-7}$ in float32. Subtracting two close values cancels their leading digits and keeps that error. Dividing by $h$ then magnifies it. So, leaving out constants,
#
# $$\text{error of a central difference} \approx \underbrace{h^2}_{\text{truncation}} + \underbrace{\varepsilon / h}_{\text{rounding}}.$$
#
# As $h$ shrinks, one term falls and the other rises. The sum is lowest about where they are equal: $h^2 = \varepsilon / h$, so $h = \varepsilon^{1/3}$. In float64 that is roughly $10^{-5}$, our default. For a forward difference the balance is $h = \varepsilon / h$, so $h = \sqrt{\varepsilon} = 10^{-8}$. Let us test this on $e^x$ at $x = 1$, where the true slope is $e$.

# %% tags=["experiment"]
if ready("numerical_gradient"):
    steps, one = np.logspace(-13, 0, 40), np.array([1.0])
    forward = (np.exp(1 + steps) - np.e) / steps - np.e
    central = [numerical_gradient(lambda x: np.exp(x[0]), one, h)[0] - np.e for h in steps]
    single = [
        numerical_gradient(lambda x: np.exp(np.float32(x[0])), one, h)[0] - np.e for h in steps
    ]
    plots.plot_error_against_step(steps, forward, np.ravel(central), np.ravel(single))


# %% [markdown]
# Each curve is a V, with a smooth right arm from truncation and a ragged left arm from rounding. In float64 the central difference gets the error down to about $10^{-11}$, near $h = 10^{-5}$ as we expected. The forward difference manages about $10^{-8}$. Float32 gets no further than about $10^{-5}$, and needs a far larger step to do it. Its flat top is where the step is lost altogether. **Check gradients in float64, even if you train in float32.**
#
# ## How close is close?
#
# The two gradients will never agree exactly. Is a difference of $0.001$ acceptable? Between $1000.001$ and $1000$, certainly. Between $0.002$ and $0.001$, it is a lost factor of 2. So we compare the difference with the size of the numbers, and call that the **relative error**:
#
# $$\frac{|a - b|}{|a| + |b|}.$$
#
# Our two examples give $5 \times 10^{-7}$ and $\tfrac13$. The error is 0 for equal numbers, and reaches its maximum of 1 when the signs differ or just one number is 0. If both are 0 they agree, and we define it as 0. For two arrays we take the error of each pair of entries and report the worst, since one wrong entry is a bug.
#
# In float64, an error below $10^{-6}$ is comfortable. Our **pass mark** (usually, the *tolerance*) is $10^{-4}$: anything above it needs an explanation. One caution: where the true slope is exactly 0, a speck of rounding error in either gradient gives a relative error of 1. Look at the two numbers before you blame the code.
#
# ### Exercise 2: the relative error
#
# Keep to the formula even for tiny entries. Only a pair of zeros is special.

# %% nbgrader={"grade": false, "grade_id": "relative_error", "locked": false, "schema_version": 3, "solution": true, "task": false}
def relative_error(a: np.ndarray, b: np.ndarray) -> float:
    """The largest relative error between an entry of a and the same entry of b.

    a, b: arrays of floats, of one shape. Entries may be as tiny as 1e-200.
        They must be left unchanged.
    Returns a number from 0 to 1. A pair of entries that are both 0 has error 0.
    """
    ### BEGIN SOLUTION
    size = np.abs(a) + np.abs(b)
    errors = np.abs(a - b) / np.where(size == 0, np.inf, size)
    return np.max(errors)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_relative_error", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("relative_error")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("relative_error")
### END HIDDEN TESTS

# %% [markdown]
# Now we can test lesson 3's gradient. `make_problem` draws random weights, samples and labels. `loss_of` fixes everything but the weights, which gives the function of one array that `numerical_gradient` expects.

# %% tags=["experiment"]
def make_problem(rng, N=20, D=6, C=4, weight_size=1.0, feature_size=1.0):
    W = weight_size * rng.normal(size=(D, C))
    return W, feature_size * rng.normal(size=(N, D)), rng.integers(C, size=N)


def loss_of(X, y, reg):
    return lambda W: np.asarray(svm_loss_vectorized(W, X, y, reg)[0], float).item()


def gradient_of(W, X, y, reg):
    return np.asarray(svm_loss_vectorized(W, X, y, reg)[1], float)


def describe(error):
    return "below 1e-6" if error < 1e-6 else f"{np.asarray(error).item():.2g}"


W, X, y = make_problem(np.random.default_rng(0))
if ready("numerical_gradient", "relative_error", "svm_loss_vectorized"):
    measured = np.asarray(numerical_gradient(loss_of(X, y, 0.5), W))
    print("relative error:", describe(relative_error(gradient_of(W, X, y, 0.5), measured)))


# %% [markdown]
# All 24 entries agree. Two independent routes have led to the same matrix.
#
# ## Every entry at once
#
# That took 48 calls of the loss. The classifier of lesson 5 has 30,730 weights, and would take 61,460. The classic shortcut is the **sampled check** (or *sparse gradient check*): test ten entries chosen at random. But a bug that touches only the bias row spoils 10 entries of those 30,730, and such a check would find it about once in 300 tries.
#
# It is better to move all the weights at once. Choose a **direction** $V$, an array shaped like $W$, and walk along it: $u(t) = L(W + tV)$. This is a function of one number. Entry $W_{dj}$ moves at the rate $V_{dj}$, and each unit that it moves changes the loss by $\partial L / \partial W_{dj}$. The chain rule adds up these effects:
#
# $$u'(0) = \sum_{d,\,j} \frac{\partial L}{\partial W_{dj}}\, V_{dj}.$$
#
# This is the **directional derivative**. We can measure the left side by one central difference of $u$, and compute the right side from the analytic gradient. For $a^2 b$ at $(3, 2)$ along $(1, -2)$, the gradient claims $12 \cdot 1 + 9 \cdot (-2) = -6$. With $h = 0.1$ we measure $(f(3.1,\ 1.8) - f(2.9,\ 2.2)) / 0.2 = (17.298 - 18.502) / 0.2 = -6.02$.
#
# If $V$ is random, every entry of the gradient takes part, and its errors are most unlikely to cancel. The price is that a failure does not say *which* entry is wrong, and that a slight error in one entry is diluted by the rest. So keep test problems small, and go entry by entry once you know that there is something to find.
#
# ### Exercise 3: the slope along a direction

# %% nbgrader={"grade": false, "grade_id": "directional_derivative", "locked": false, "schema_version": 3, "solution": true, "task": false}
def directional_derivative(f: Callable, x: np.ndarray, v: np.ndarray, h: float = 1e-5) -> float:
    """The slope of f at x along v, by a central difference that calls f only twice.

    f: takes an array shaped like x, and returns a number.
    x: an array of floats, of any shape. It must hold its original values when you return.
    v: the direction, shaped like x. Use it as it is, whatever its length.
    h: the step. The two points lie h times v to either side of x.
    Returns a number.
    """
    ### BEGIN SOLUTION
    ahead, behind = f(x + h * v), f(x - h * v)
    return (ahead - behind) / (2 * h)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_directional_derivative", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("directional_derivative")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("directional_derivative")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("directional_derivative", "svm_loss_vectorized"):
    V = np.random.default_rng(1).normal(size=W.shape)
    dW = gradient_of(W, X, y, 0.5)
    spoiled = dW.copy()
    spoiled[5, 2] = 0
    slope = np.asarray(directional_derivative(loss_of(X, y, 0.5), W, V)).item()
    print(f"measured                      {slope:.5f}")
    print(f"claimed by the gradient       {np.sum(dW * V):.5f}")
    print(f"claimed with one entry wrong  {np.sum(spoiled * V):.5f}")

# %% [markdown]
# Two calls of the loss confirm the right gradient to every digit shown, and expose a single wrong entry.
#
# ## When correct code fails
#
# Taylor's theorem needs a smooth function, and the hinge $\max(0, z)$ has a kink at $z = 0$. At $z = 0.25$ its slope is 1. But with $h = 0.5$ the central difference is $(0.75 - 0) / 1 = 0.75$, because part of the chord lies over the flat side. **Move the sliders:** when exactly is the measurement wrong, and how wrong can it get?

# %% tags=["experiment"]
explore_kink()


# %% [markdown]
# It is wrong whenever the kink lies inside the shaded step, by up to $\tfrac12$, and it is exact otherwise. With $h = 10^{-5}$ that may seem a remote risk. But the loss has a hinge for every sample and every rival, and if a feature has size 60, as a pixel might, then moving its weight by $h$ moves a score by $60h$.
#
# Let us measure the risk. We run the classic sampled check on our *correct* gradient, for 100 random problems with 200 samples, 10 classes and features of size 60. A run fails if any of its ten entries has a relative error above $10^{-4}$. To test one entry, we use a direction that is 1 there and 0 elsewhere.

# %% tags=["experiment"]
def sampled_problem(seed):
    rng = np.random.default_rng(seed)
    W, X, y = make_problem(rng, N=200, D=30, C=10, weight_size=0.002, feature_size=60)
    directions = np.eye(W.size)[rng.choice(W.size, 10, replace=False)]
    return W, X, y, directions.reshape(10, *W.shape)


def error_along(directions, f, dW, W, h=1e-5):
    claimed = [np.sum(dW * V) for V in directions]
    measured = [directional_derivative(f, W, V, h) for V in directions]
    return relative_error(np.ravel(claimed), np.ravel(measured))


def sampled_check(W, X, y, directions):
    return error_along(directions, loss_of(X, y, 0.5), gradient_of(W, X, y, 0.5), W)


problems = [sampled_problem(seed) for seed in range(100)]
if ready("relative_error", "directional_derivative", "svm_loss_vectorized"):
    errors = np.ravel([sampled_check(*problem) for problem in problems])
    print(f"correct code failed {np.sum(errors > 1e-4)} of {len(errors)} runs")


# %% [markdown]
# Correct code failed in 30 of the 100 runs. A test that cries wolf so often teaches people to ignore it, or to loosen it until real bugs pass too.
#
# We can do better, because we can *know* whether a step crossed a kink. Along the line $W + tV$, each shortfall $z = s_j - s_y + 1$ is a straight-line function of $t$, so it changes sign at most once. If a rival is a violation at both ends of the step, or at neither, then its hinge was smooth all the way between.
#
# ### Exercise 4: count the kinks
#
# Count the (sample, rival) pairs that are a violation at one end of the step and not at the other. At each end, the violations are the rivals whose shortfall is above 0, as in lesson 3's margin matrix.

# %% nbgrader={"grade": false, "grade_id": "count_kinks", "locked": false, "schema_version": 3, "solution": true, "task": false}
def count_kinks(W: np.ndarray, V: np.ndarray, X: np.ndarray, y: np.ndarray, h: float) -> int:
    """How many hinges a central difference at W, along V, crosses at their kink (Δ = 1).

    W, V: (D, C) weights, and a direction. They must be left unchanged.
    X, y: (N, D) samples and (N,) labels.
    h: the step. The two ends lie h times V to either side of W.
    Returns the number of (sample, rival) pairs that are a violation at one end only.
    A rival that is exactly at its kink may count as a violation, or not.
    """
    ### BEGIN SOLUTION
    rows = np.arange(len(y))
    ends = [X @ (W + h * V), X @ (W - h * V)]
    # A true class is marked at both ends, so it is never counted.
    ahead, behind = (np.maximum(0, s - s[rows, y, None] + 1) > 0 for s in ends)
    return int(np.sum(ahead != behind))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_count_kinks", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("count_kinks")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("count_kinks")
### END HIDDEN TESTS

# %% tags=["experiment"]
def kinks_crossed(W, X, y, directions):
    return sum(count_kinks(W, V, X, y, 1e-5) for V in directions)


if ready("relative_error", "directional_derivative", "count_kinks", "svm_loss_vectorized"):
    errors = np.ravel([sampled_check(*problem) for problem in problems])
    kinks = np.ravel([kinks_crossed(*problem) for problem in progress(problems, "Counting")])
    print(
        f"crossed a kink: {np.sum(kinks > 0)} runs, of "
        f"which {np.sum(errors[kinks > 0] > 1e-4)} failed"
    )
    print(
        f"crossed none:   {np.sum(kinks == 0)} runs, of "
        f"which {np.sum(errors[kinks == 0] > 1e-4)} failed"
    )
    plots.plot_false_alarms(errors, kinks, 1e-4)


# %% [markdown]
# Every false alarm crossed a kink. So the remedy is to keep the strict pass mark, and throw away any measurement that crossed one. Here is the finished tool, for a loss `f` and its claimed gradient `dW` at `W`. It draws five random directions, scaled down so that they cross few kinks, and keeps those that cross no kink. With three or more, it returns their worst error. Otherwise it tries again with a shorter step. If that never works, it says so: having no evidence is not a pass.

# %% tags=["experiment"]
def careful_check(f, dW, W, X, y):
    rng = np.random.default_rng(0)
    for h in (1e-5, 1e-6, 1e-7, 1e-8):
        directions = rng.normal(size=(5, *W.shape)) / np.sqrt(W.size)
        clean = [V for V in directions if count_kinks(W, V, X, y, h) == 0]
        if len(clean) >= 3:
            return error_along(clean, f, dW, W, h)
    raise RuntimeError("W is on or beside a kink. Try other weights.")


if ready("relative_error", "directional_derivative", "count_kinks", "svm_loss_vectorized"):
    errors = [
        careful_check(loss_of(X, y, 0.5), gradient_of(W, X, y, 0.5), W, X, y)
        for W, X, y, _ in problems
    ]
    print(f"correct code failed {np.sum(np.ravel(errors) > 1e-4)} of {len(problems)} runs")

# %% [markdown]
# The same 100 problems now raise no false alarm.
#
# ## When wrong code passes
#
# The opposite error is worse. Let us plant a bug on purpose: a gradient that forgets the penalty altogether. We test it with three values of `reg`.

# %% tags=["experiment"]
if ready("relative_error", "directional_derivative", "count_kinks", "svm_loss_vectorized"):
    forgetful = gradient_of(W, X, y, 0.0)
    for reg in (0, 1e-8, 1):
        error = careful_check(loss_of(X, y, reg), forgetful, W, X, y)
        print(f"reg = {reg:<6} relative error {describe(error)}")


# %% [markdown]
# The missing term is $2\,\text{reg}\,W$. With `reg = 0` it really is zero, and with a tiny `reg` it is lost beside the gradient of the data loss. Only the last test sees it. Tiny weights shrink that term just as well, and they have a blind spot of their own: every rival is then a violation, so the flat side of the hinge is never tried.
#
# A check tests only the code that affects the result. The settings that are good for training are often poor for testing, so choose inputs for which every term matters.
#
# ## The hunt
#
# `SUSPECTS` holds six functions, A to F. Each takes `(W, X, y, reg)` and claims to return the gradient of our loss, which `svm_loss` computes from the same arguments. At least one is right and at least one is wrong. Their author tested them with the settings below, and was content. Change the settings and run the cell again, until you are sure of each.

# %% tags=["experiment"]
def try_suspects(weight_size, reg):
    W, X, y = make_problem(np.random.default_rng(2), weight_size=weight_size)
    for letter, gradient in SUSPECTS.items():
        error = careful_check(lambda W: svm_loss(W, X, y, reg), gradient(W, X, y, reg), W, X, y)
        print(letter, describe(error))


if ready("relative_error", "directional_derivative", "count_kinks"):
    try_suspects(weight_size=0.0001, reg=0.00001)


# %% [markdown]
# With the author's settings, all six pass.
#
# ### Exercise 5: name the wrong ones
#
# Return their letters in one string, as in `return "XYZ"`. For the pleasure of it, print a wrong one's result beside the numerical gradient, and see whether you can tell what the bug is. `SUSPECTS["A"]` is function A.

# %% nbgrader={"grade": false, "grade_id": "wrong_suspects", "locked": false, "schema_version": 3, "solution": true, "task": false}
def wrong_suspects() -> str:
    """The letters of all the suspects whose gradient is wrong, in one string."""
    ### BEGIN SOLUTION
    return "BCF"
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_wrong_suspects", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("wrong_suspects")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("wrong_suspects")
### END HIDDEN TESTS

# %% [markdown] nbgrader={"grade": false, "grade_id": "question_trusting_a_check", "locked": true, "schema_version": 3, "solution": false, "task": false}
# ### In your own words
#
# A colleague checks ten entries of an SVM gradient, in float64 with `reg = 0`. Nine have relative errors near $10^{-9}$, and one has $3 \times 10^{-3}$. They say: "That one is just noise. I will raise the pass mark to $10^{-2}$, and then the whole gradient is verified."
#
# What is the likely cause of the odd entry, and how would you confirm it? Why is the gradient not verified, even if you do? Answer in four to six sentences. *(3 points)*
#
# === BEGIN MARK SCHEME ===
#
# - 1 point: the step probably crossed a kink; rounding error in float64 is far smaller.
#   - Feedback: Names the likely cause of the odd entry.
# - 1 point: a way to confirm it, such as comparing the violations at the two ends, or repeating with a smaller step or other weights, instead of loosening the pass mark.
#   - Feedback: Gives a way to confirm that cause.
# - 1 point: `reg = 0` leaves the penalty's gradient untested, or ten entries leave the others untested, with a remedy for the one that is named.
#   - Feedback: Says what the check leaves untested, and how to test it.
#
# === END MARK SCHEME ===

# %% [markdown] nbgrader={"grade": true, "grade_id": "written_trusting_a_check", "locked": false, "points": 3, "schema_version": 3, "solution": true, "task": false}
# ### BEGIN SOLUTION
#
# The error is far too large for rounding in float64, so that step probably crossed a kink. I would compare the violations at its two ends: if they differ, the measurement should be replaced, and if they do not, I would look for a bug. A looser pass mark would only let real bugs through as well. Even then, `reg = 0` makes the penalty's gradient vanish, so any mistake in it is unseen, and ten entries say little about the others. I would repeat the check along random directions, with `reg` and the weights near 1.
#
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - A central difference has a truncation error like $h^2$ and a rounding error like $\varepsilon / h$. Use float64, and $h$ near $10^{-5}$.
# - Compare gradients by their relative error.
# - One random direction tests every entry, for two calls of the loss.
# - A step across a kink makes correct code fail. Detect it and measure again.
# - A tiny `reg` or tiny weights make wrong code pass. Test where every term matters.
# - A check shows that the gradient matches the loss. Whether the loss is the one that you meant is a separate question, for examples worked by hand.
#
# | symbol | in code | meaning | usually called |
# |---|---|---|---|
# | $h$ | `h` | the step of a difference | step size of a finite difference, often $\epsilon$ |
# | | | the slope of a chord | secant slope, difference quotient |
# | $\varepsilon$ | | the rounding error of a number of size 1 | machine epsilon |
# | $V$ | `V`, `v` | a direction | perturbation |
# | $10^{-4}$ | | the pass mark | tolerance |
# | | `sampled_check` | testing a few random entries | sparse gradient check |
#
# We have a fast gradient, and good reason to trust it. Lesson 5 puts it to work on photographs.

# %% [markdown]
# ### With pencil and paper
#
# An exam has no computer. Each run of this cell sets a small problem with fresh numbers, on a central difference, a relative error, a slope along a direction, and a difference across a kink. Answer with `practice.answer("...")`.

# %% tags=["experiment", "nbval-ignore-output"]
practice("04")


# %% [markdown]
# ## Challenge
#
# *The formula for this one is not on the page. It counts only if your instructor has given it points.*
#
# `careful_check` works because `count_kinks` knows our loss from the inside, and it gives up when $W$ is on a kink. Build a checker with neither weakness. It gets a function `f` that it can only call, a point, and a claimed gradient, and it says whether the claim is right. It is graded on claims that you have not seen, some right and some subtly wrong.
#
# You know one thing about `f`. Like our loss it is **convex**, which means that it bends only upwards: as you walk along any straight line, its slope never falls. At a kink, an entry of the claim is right if it is a subgradient, as in lesson 2, when that entry alone moves. Start as this lesson did, by drawing chords. What can they tell you for certain, wherever the kinks are?
#
# **To check your rule,** take $f(a, b) = \max(0, a) + 3 \max(0,\ a + b)$. At $(10^{-7},\ 1)$ the claim $(4, 3)$ is right, although the central difference with $h = 10^{-5}$ gives $(3.505,\ 3)$. At $(0, 1)$ the claims $(3, 3)$, $(3.2,\ 3)$ and $(4, 3)$ are all right, while $(4.1,\ 3)$ and $(3.5,\ 2.9)$ are wrong.

# %% nbgrader={"grade": false, "grade_id": "gradient_is_right", "locked": false, "schema_version": 3, "solution": true, "task": false}
def gradient_is_right(f: Callable, x: np.ndarray, claimed: np.ndarray) -> bool:
    """Whether every entry of `claimed` is a slope, or at a kink a subgradient, of f at x.

    f: a convex function, which takes an array shaped like x and returns a number below 1000.
        Any number of its kinks may lie on x, or as close beside it as you can imagine.
    x: an array of floats, with one axis or more. It must hold its original values on return.
    claimed: an array shaped like x, with entries from -10 to 10. If it is right, it is
        accurate to 1e-9. If not, then some entry is nan, or misses by more than 0.01 every
        slope that f has while that entry of x moves by up to 0.001.
    Returns True or False.
    """
    ### BEGIN SOLUTION
    # The slope of a convex function never falls, so it lies between the chords on either side.
    h, slack = 1e-5, 1e-6
    middle = f(x)
    for index in np.ndindex(x.shape):
        step = np.zeros(x.shape)
        step[index] = h
        backward = (middle - f(x - step)) / h
        forward = (f(x + step) - middle) / h
        if not backward - slack <= claimed[index] <= forward + slack:
            return False
    return True
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_gradient_is_right", "locked": true, "points": 0, "schema_version": 3, "solution": false, "task": false}
check("gradient_is_right")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("gradient_is_right")
### END HIDDEN TESTS

# %% tags=["experiment"]
def on_kinks():
    W, X, y = make_problem(np.random.default_rng(0))
    W, X = W.round(), X.round()  # with whole numbers, many leads are exactly 1
    f, measured = loss_of(X, y, 0.5), numerical_gradient(loss_of(X, y, 0.5), W)
    for name, reg in {"the right gradient": 0.5, "with half the penalty": 0.25}.items():
        dW = gradient_of(W, X, y, reg)
        error = describe(relative_error(dW, np.asarray(measured)))
        print(f"{name:22} relative error {error:5} your verdict {gradient_is_right(f, W, dW)}")


if ready("numerical_gradient", "relative_error", "gradient_is_right", "svm_loss_vectorized"):
    on_kinks()

# %% [markdown]
# The central difference condemns both gradients, and your checker tells them apart. It pays for knowing so little with calls of the loss for every entry, so keep its problems small. Nor can it see an error that is smaller than the jump in slope at a kink. For that, test at a second point.

# %% tags=["experiment"]
score_card("04_gradient_check")

# %% [markdown]
# ## Further reading
#
# - J. Nocedal and S. Wright, *Numerical Optimization*, second edition, Springer, 2006, section 8.1. Finite differences and the choice of step.
# - D. Goldberg, "What every computer scientist should know about floating-point arithmetic", *ACM Computing Surveys* 23, 1991. Where rounding error comes from.
# - L. Bottou, "Stochastic gradient descent tricks", in *Neural Networks: Tricks of the Trade*, second edition, Springer, 2012. Practical advice, gradient checks included.
