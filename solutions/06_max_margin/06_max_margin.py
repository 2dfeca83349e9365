# %% [markdown]
# # 6. The widest street
#
# **Many lines separate two classes without a single mistake. Which of them should we trust?**
#
# So far we have seen the SVM as a loss to be minimised. It was invented as a piece of geometry. This lesson starts again from that end, with two classes and points that we can draw, and arrives at a problem with exactly one answer. In lesson 9 the two views will turn out to be the same machine.
#
# **By the end you can**
#
# - measure the distance from a point to a boundary, and the margin of a classifier,
# - turn "find the widest street" into a problem that SciPy can solve,
# - say what theory promises about wide margins, and what it does not,
# - recognise a convex problem, and data on which this one has no answer.
#
# **You need** the scores of lesson 1, the dot product, and the length of a vector, $\|w\| = \sqrt{w^\top w}$. Allow 75 to 90 minutes.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import numpy as np
from scipy.optimize import minimize

from course_lib.checking import check, hint, practice, ready, restore, score_card, solution
from course_lib.playground.max_margin import play_boundary
from course_lib.plots import max_margin as plots

# %% [markdown]
# ## Two classes, many boundaries
#
# With two classes, one score is enough. We label the classes $y = +1$ and $y = -1$, and give a point $x$ the score
#
# $$f(x) = w^\top x + b,$$
#
# where $w^\top x$ is the dot product of $D$ weights with the $D$ features. We predict the sign of the score. The points that score 0 form the **boundary**, in full the *decision boundary*: a line when $D = 2$, a plane when $D = 3$, and in general a **hyperplane**. This time the bias $b$ stays apart from the weights. (A letter, as in $x_i$, picks a point. A digit, as in $x_1$, picks a coordinate.)
#
# The labels $\pm 1$ are chosen for a reason. A prediction is right when label and score have the same sign, so one test serves both classes: point $i$ is classified correctly exactly when $y_i f(x_i) > 0$. (That product is usually called the point's *functional margin*.) If some boundary gets every point right, the data is **separable**. Here are fourteen points, and three boundaries that do.

# %% tags=["experiment"]
negatives = [(3, 1), (0, 5), (0, 2), (1, 1), (1, 3), (2, 0), (-1, 3.5)]
positives = [(5, 5), (7, 4), (6, 6), (5, 7.5), (8, 3), (8, 6), (3.5, 8)]
X = np.array(negatives + positives, dtype=float)
y = np.repeat([-1.0, 1.0], 7)

candidates = {
    "A": (np.array([10.0, 0.0]), -33.0),
    "B": (np.array([1.0, 1.0]), -7.0),
    "C": (np.array([1.0, 3.0]), -16.0),
}
plots.plot_candidates(X, y, candidates)

# %% [markdown]
# All three have a **training error** of 0: that is the fraction of the training points that they get wrong. But we already know those labels. What matters is the **generalisation error**, the chance of getting a *new* point wrong. Lesson 5's test set was an estimate of it.
#
# The past says something about the future only if the two are connected. The usual assumption is that all points, old and new, are **independent and identically distributed** (i.i.d.): each is drawn from the same source, without regard to the others. New points will then tend to fall near old ones of their class. A square just to the right of $(3, 1)$ would fool line A, and one just above $(0, 5)$ would fool C. Line B leaves room for such surprises. Let us measure that room.
#
# ## The distance to a boundary
#
# Take $w = (3, 4)$ and $b = -10$. The point $x = (5, 5)$ scores $15 + 20 - 10 = 25$. How far is it from the boundary?
#
# First, $w$ is at a right angle to the boundary. For if $u$ and $v$ both lie on it, then $w^\top u + b = 0$ and $w^\top v + b = 0$. Subtracting gives $w^\top (u - v) = 0$, so $w$ is perpendicular to every direction within the boundary. The shortest way from $x$ to the boundary therefore runs along $w$. Here, stepping back by exactly one $w$ lands on $(2, 1)$, which scores $6 + 4 - 10 = 0$. The distance is the length of that step, $\sqrt{3^2 + 4^2} = 5$.

# %% tags=["experiment"]
plots.plot_distance()


# %% [markdown]
# In general we step back by some number $p$ of copies of $w$. The point where we land, the *foot*, must score 0:
#
# $$0 = w^\top (x - p\,w) + b = f(x) - p\,\|w\|^2, \qquad \text{so} \qquad p = \frac{f(x)}{\|w\|^2}.$$
#
# Take care: $p$ is not the distance. It counts copies of $w$, and each copy has length $\|w\|$. So the **signed distance** is
#
# $$p\,\|w\| = \frac{f(x)}{\|w\|}.$$
#
# It is positive on the side that $w$ points to, and negative on the other. In our example $p = 25/25 = 1$, and the distance is $25/5 = 5$.
#
# ### Exercise 1: signed distances
#
# Return the signed distance of every row of `X`.

# %% nbgrader={"grade": false, "grade_id": "signed_distances", "locked": false, "schema_version": 3, "solution": true, "task": false}
def signed_distances(w: np.ndarray, b: float, X: np.ndarray) -> np.ndarray:
    """How far each point is from the boundary: positive on the side that w points to.

    w: (D,) weights, not all zero. They must be left unchanged.
    b: the bias.
    X: (N, D) points, one per row.
    Returns an (N,) array.
    """
    ### BEGIN SOLUTION
    return (X @ w + b) / np.linalg.norm(w)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_signed_distances", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("signed_distances")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("signed_distances")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("signed_distances"):
    points = np.array([[5.0, 5.0], [2.0, 1.0], [0.0, 0.0]])
    for k in (1, 100):
        distances = signed_distances(k * np.array([3.0, 4.0]), k * -10.0, points)
        print(f"w and b times {k:<3}  distances {np.round(distances, 3) + 0.0}")


# %% [markdown]
# Our point is 5 away, its foot is on the boundary, and the origin lies 2 away on the negative side. Multiplying $w$ and $b$ by 100 multiplies every score by 100, but leaves the distances alone. In lesson 1 a classifier could improve its leads by shouting. Distances cannot be fooled in that way.
#
# ## The margin and the street
#
# Multiply a point's signed distance by its label, and the result is positive exactly when the point is on its own side. The **margin** $\rho$ (rho) of a boundary, in full its *geometric margin*, is the smallest of these numbers:
#
# $$\rho = \min_i \frac{y_i f(x_i)}{\|w\|}.$$
#
# For line A the worst points are $(3, 1)$, which gives $(-1)(-3)/10 = 0.3$, and $(3.5, 8)$, which gives $2/10 = 0.2$. Its margin is $0.2$.
#
# Think of the boundary as the centre line of a **street**, which we widen on both sides until it touches a point. The margin is the distance from the centre line to either **edge**, so the street's width is $2\rho$. Books call the edges the *margin hyperplanes*, and many say "the margin" for the whole street. (Lesson 1's margin $\Delta$ was a difference of scores. This one is a distance.)
#
# ### Exercise 2: the margin
#
# Return the margin of any boundary, even one that makes mistakes. You may call `signed_distances`.

# %% nbgrader={"grade": false, "grade_id": "geometric_margin", "locked": false, "schema_version": 3, "solution": true, "task": false}
def geometric_margin(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray) -> float:
    """The margin of a boundary on a data set. It is negative if a point is on the wrong side.

    w: (D,) weights, not all zero.
    b: the bias.
    X: (N, D) points, one per row.
    y: (N,) labels, each -1 or +1. Both occur.
    Returns a number.
    """
    ### BEGIN SOLUTION
    return float(np.min(y * signed_distances(w, b, X)))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_geometric_margin", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("geometric_margin")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("geometric_margin")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("geometric_margin"):
    for name, (weights, bias) in candidates.items():
        print(f"line {name}: margin {geometric_margin(weights, bias, X, y):.2f}")

# %% [markdown]
# B wins, with 1.41 against 0.20 and 0.32. Can you beat it? Drag the diamonds below to slide and turn the boundary, and your `geometric_margin` will keep the score. **Before you start,** guess how many points the widest street will touch.

# %% tags=["experiment"]
if ready("geometric_margin"):
    play_boundary(X, y, geometric_margin)


# %% [markdown]
# While only one class touches the street, sliding it gains room. Once both do, only turning can help. Here it jams at a margin of 2, against three points, and the other eleven have no say.
#
# ## Fixing the scale
#
# Dragging will not do for 3,072 features. We need a problem that a computer can solve, and "maximise a minimum of fractions" is an awkward one. It also has endless answers, since $(w, b)$ and $(100w, 100b)$ are the same boundary.
#
# The second trouble cures the first. As the scale is ours to choose, let us choose it so that the nearest point scores exactly $\pm 1$:
#
# $$\min_i\ y_i f(x_i) = 1.$$
#
# A separating $(w, b)$ with this scale is in **canonical form**. The edges of the street are now the lines $f(x) = +1$ and $f(x) = -1$, and the numerator of the margin is 1:
#
# $$\rho = \frac{1}{\|w\|}.$$
#
# **By hand.** Put a negative point at $x = 0$ and a positive one at $x = 4$, on a line. The classifier $f(x) = 3x - 6$ has its boundary at 2 and scores them $-6$ and $+6$. Dividing by 6 gives the canonical form, $w = \tfrac12$ and $b = -1$. The margin is $1/\tfrac12 = 2$, which is indeed the distance from 2 to either point.
#
# You may read that the margin is $1/\|w\|^2$. That would be 4 here, and is plainly too much. It is our $p$ again: the step from the boundary to the positive edge is $p\,w$ with $p = +1/\|w\|^2 = 4$, and four copies of $\tfrac12$ have length 2.
#
# ### Exercise 3: canonical form
#
# Rescale a separating classifier so that it is in canonical form. Its boundary must not move.

# %% nbgrader={"grade": false, "grade_id": "canonical_form", "locked": false, "schema_version": 3, "solution": true, "task": false}
def canonical_form(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, float]:
    """The same classifier, scaled so that the smallest of label times score is exactly 1.

    w: (D,) weights, as floats. They must be left unchanged.
    b: the bias. With w, it classifies every point correctly.
    X: (N, D) points, one per row.
    y: (N,) labels, each -1 or +1. Both occur.
    Returns (w, b): the new (D,) weights and the new bias.
    """
    ### BEGIN SOLUTION
    smallest = np.min(y * (X @ w + b))
    return w / smallest, b / smallest
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_canonical_form", "locked": true, "points": 1.0, "schema_version": 3, "solution": false, "task": false}
check("canonical_form")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("canonical_form")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("canonical_form"):
    for name, (weights, bias) in candidates.items():
        length = np.linalg.norm(canonical_form(weights, bias, X, y)[0])
        print(f"line {name}: canonical ‖w‖ = {length:.2f}, and 1/‖w‖ = {1 / length:.2f}")


# %% [markdown]
# The last column repeats the three margins. In canonical form, the widest street is the one with the shortest $w$. Its centre line is usually called the *maximum-margin hyperplane*.
#
# ## The primal problem
#
# Making $1/\|w\|$ large is the same as making $\|w\|$ small, or $\tfrac12\|w\|^2$ small. The square removes a square root, and the half will cancel when we differentiate. So we want to
#
# $$\text{minimise} \quad \tfrac12 \|w\|^2 \qquad \text{subject to} \quad y_i\,(w^\top x_i + b) \ge 1 \quad \text{for every } i.$$
#
# This is the **primal problem** of the **hard-margin** SVM: *primal*, because lesson 7 derives a second problem from it, and *hard*, because no point may enter the street. The function to be minimised is the **objective**, the $N$ inequalities are **constraints**, and a $(w, b)$ that meets them all is **feasible**.
#
# The constraints say "at least 1", where canonical form said that the smallest *equals* 1. Nothing is lost. If the smallest were 2, we could halve $w$ and $b$, stay feasible, and lower the objective. So the optimum is canonical by itself. Notice also that $b$ is not in the objective. The width of a street does not depend on how far it is from the origin.
#
# SciPy's `minimize` solves problems of this kind. It varies one flat vector of unknowns, from a starting guess that need not be feasible. A constraint of type `"ineq"` is a function whose results must all be **0 or more**. Here is another problem in that form: find the point nearest to $(3, 2)$ with $v_0 + v_1 \le 3$ and $v_1 \ge 0.5$.

# %% tags=["experiment"]
def squared_distance(v):
    return (v[0] - 3) ** 2 + (v[1] - 2) ** 2


def spare(v):
    return np.array([3 - v[0] - v[1], v[1] - 0.5])


found = minimize(
    squared_distance, np.zeros(2), method="SLSQP", constraints={"type": "ineq", "fun": spare}
)
print("success:", found.success, "  best point:", found.x.round(3))


# %% [markdown]
# The answer is $(2, 1)$, where the first constraint just holds. `"SLSQP"` names a method that suits small, smooth problems with constraints. When it fails, SciPy raises no error. It sets `success` to `False`, and still hands you an `x`.
#
# ### Exercise 4: solve the primal
#
# Use `minimize` to find the widest street, for any number of features. If there is none, `raise ValueError("...")` with a message of your own. The check allows for an optimiser's small errors. Keep to `"SLSQP"`, and give it one number for each point: with only their minimum, or with another method, SciPy can stop short of the optimum. A ready-made SVM, such as scikit-learn's, earns no points.

# %% nbgrader={"grade": false, "grade_id": "solve_primal", "locked": false, "schema_version": 3, "solution": true, "task": false}
def solve_primal(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """The boundary with the widest street, in canonical form.

    X: (N, D) points, one per row. They must be left unchanged. If there is a street, its
        margin is between 0.001 and 25, which suits SciPy's default tolerances.
    y: (N,) labels, each -1 or +1. Both occur.
    Returns (w, b): the (D,) weights and the bias.
    Raises ValueError if no boundary separates the classes.
    """

    ### BEGIN SOLUTION
    def objective(v: np.ndarray) -> float:
        return v[:-1] @ v[:-1] / 2

    def room(v: np.ndarray) -> np.ndarray:
        return y * (X @ v[:-1] + v[-1]) - 1

    start = np.zeros(X.shape[1] + 1)
    result = minimize(
        objective, start, method="SLSQP", constraints={"type": "ineq", "fun": room}
    )
    if not result.success:
        raise ValueError("SciPy found no boundary that separates the classes.")
    return result.x[:-1], float(result.x[-1])
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_solve_primal", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("solve_primal")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("solve_primal")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("solve_primal"):
    w, b = solve_primal(X, y)
    print(f"w = {np.round(w, 2)}, b = {np.round(b, 2)}, ‖w‖ = {np.linalg.norm(w):.2f}")
    plots.plot_street(X, y, w, b)


# %% [markdown]
# The best possible margin is 2, with $w = (0.4, 0.3)$ and $b = -2.5$. Three points touch the street: two on one edge and one on the other, like a plank wedged between three posts. They are called **support vectors**. The other eleven seem to play no part, and lesson 7 will prove that they do not.
#
# ## Why a wide street helps
#
# ### Predict before you run
#
# Suppose that our coordinates were in centimetres, and we convert them to millimetres, so that every entry of `X` is multiplied by 10. We solve the primal again. The length $\|w\|$ was 0.5. What will it be now?

# %% nbgrader={"grade": false, "grade_id": "prediction_stretched_weights", "locked": false, "schema_version": 3, "solution": true, "task": false}
def prediction_stretched_weights() -> float:
    """The length of the optimal w, which was 0.5, once every coordinate is multiplied by 10."""
    ### BEGIN SOLUTION
    return 0.05
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_prediction_stretched_weights", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("prediction_stretched_weights")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("prediction_stretched_weights")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("solve_primal", "prediction_stretched_weights"):
    for k in (1, 10):
        length = np.linalg.norm(solve_primal(k * X, y)[0])
        radius = np.linalg.norm(k * (X - X.mean(axis=0)), axis=1).max()
        print(
            f"X times {k:<2}  ‖w‖ = {length:.2f}  margin "
            f"{1 / length:4.1f}  radius {radius:4.1f}"
        )

# %% [markdown]
# The street grew with the data, and so did the radius of a circle around all the points. We have a wider margin, and certainly no better classifier. A margin can be called wide only in comparison with the size of the data. Theory agrees, and to see how, we need a way to measure what a family of classifiers can do.
#
# A family **shatters** a set of points if, however we label them, some member of the family gets every label right. Lines shatter the corners of a triangle:

# %% tags=["experiment"]
plots.plot_shattering()


# %% [markdown]
# No four points in the plane can be shattered by lines. Either one lies within the triangle of the others, and cannot be cut off from them, or they form two crossing diagonals, which cannot be parted. The size of the largest set that a family can shatter is its **VC dimension** $h$, after Vapnik and Chervonenkis. It measures the family's **capacity**. For lines $h = 3$, and for hyperplanes in $D$ dimensions $h = D + 1$.
#
# High capacity is a danger. If a family can fit *any* labels, then fitting ours is no evidence that it has learnt anything. Vapnik and Chervonenkis made this exact. For $N$ i.i.d. points, with high probability,
#
# $$\text{generalisation error} \ \le\ \text{training error} + \text{a term that grows with } h/N.$$
#
# With $D = 3072$ pixels that looks grim. But look at the triangle again. Its corners lie on a circle of radius 1, and its streets have margin 0.75. Had we insisted on a margin of 0.8, six of the eight labellings would have been impossible. *Demanding a margin removes capacity.* We quote Vapnik's result without proof. If all the data lies in a ball of radius $R$ (that is, within $R$ of some centre), the classifiers that keep a margin of at least $\rho$ have
#
# $$h \ \le\ \min\left(\left\lceil \frac{R^2}{\rho^2} \right\rceil,\ D\right) + 1,$$
#
# where $\lceil \cdot \rceil$ rounds up to a whole number. For $R = 1$, $\rho = 0.3$ and 3,072 features, $R^2/\rho^2 = 11.1$ rounds up to 12, and $h \le 13$.
#
# ### Exercise 5: the capacity bound
#
# Return the right-hand side of that inequality.

# %% nbgrader={"grade": false, "grade_id": "capacity_bound", "locked": false, "schema_version": 3, "solution": true, "task": false}
def capacity_bound(R: float, rho: float, D: int) -> int:
    """The upper bound on the VC dimension of classifiers that keep a margin of rho.

    R: the radius of a ball that holds the data.
    rho: the margin, above 0.
    D: the number of features.
    Returns a whole number.
    """
    ### BEGIN SOLUTION
    return int(min(np.ceil((R / rho) ** 2), D)) + 1
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_capacity_bound", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("capacity_bound")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("capacity_bound")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("capacity_bound"):
    for D in (2, 3072):
        wide, thin = capacity_bound(1.0, 0.5, D), capacity_bound(1.0, 0.01, D)
        print(f"D = {D:<4}  bound {wide:.0f} for ρ = 0.5, and {thin:.0f} for ρ = 0.01")
    plots.plot_bound(capacity_bound)


# %% [markdown]
# With 3,072 features, widening the margin from 0.01 to 0.5 brings the bound down from 3,073 to 5. With two features it is 3 both times.
#
# So the slogan "a wider margin lowers the VC dimension, and with it the error" claims too much. A wider margin lowers *a bound*, and not always. Only the ratio $R/\rho$ counts. And the theorem is about a margin fixed *before* seeing the data, while ours is measured afterwards; covering that takes a more careful theory. Treat the bound as a good reason to try wide streets, and then test them.
#
# Here is such a test. We draw eight training points from two square patches, and fit both the widest street and a randomly chosen boundary that also has no training error. We score both on 2,000 new points, and repeat 40 times.

# %% tags=["experiment"]
def draw_sample(rng, n):
    labels = np.resize([-1.0, 1.0], n)
    return rng.uniform(-1, 1, (n, 2)) + np.outer(labels, [1.1, 0]), labels


if ready("solve_primal"):
    rng = np.random.default_rng(0)
    X_new, y_new = draw_sample(rng, 2000)
    errors = []
    for _ in range(40):
        X_old, y_old = draw_sample(rng, 8)
        guesses = ((rng.normal(size=2), rng.normal()) for _ in range(100_000))
        lucky = next((u, c) for u, c in guesses if np.all(np.sign(X_old @ u + c) == y_old))
        fits = [solve_primal(X_old, y_old), lucky]
        errors.append([np.mean(np.sign(X_new @ u + c) != y_new) for u, c in fits])
    widest, other = np.transpose(errors)
    print(f"mean error: widest street {widest.mean():.1%}, random separator {other.mean():.1%}")
    print(f"the widest street did better in {np.sum(widest < other)} of 40 trials")

# %% [markdown]
# Neither classifier makes a training error, yet the widest street makes about half as many mistakes on new points: 4.3% against 8.5%. It does not win every trial. It is a good bet, and no guarantee.
#
# ## One valley
#
# SciPy only ever looks at the neighbourhood of its current guess. So it finds a **local optimum**, which no small step improves. Why can we trust that to be the **global** one, the best street of all?
#
# A function is **convex** if the straight **chord** between any two points of its graph never passes below the graph. Our objective, a bowl, is convex. The feasible set is convex too, which means that it holds the whole segment between any two of its members: if two classifiers both give $y_i f(x_i) \ge 1$, so does any weighted average of them.
#
# Now suppose that we stand at a feasible point, and a better one exists somewhere. The segment towards it is feasible, and along it the objective stays on or below a falling chord. So even the tiniest step that way is an improvement. In a convex problem, **a local optimum is a global one**. Our bowl is strictly curved, so the best $w$ is also unique.
#
# Neural networks, which chain many scores together with bends in between, have no such guarantee. It is sometimes said that they have local optima *because they minimise the training error*. That is not the reason. Below, two models with one weight each minimise the same training error, here a sum of squared misses, on the same two points. One predicts $wx$. The other is a single neuron, which bends that through an S-shaped curve and predicts $\tanh(wx)$.

# %% tags=["experiment"]
inputs, targets = np.array([0.5, 5.0]), np.array([0.8, 0.0])
plots.plot_valleys(
    linear=lambda weight: np.sum((weight * inputs - targets) ** 2),
    neuron=lambda weight: np.sum((np.tanh(weight * inputs) - targets) ** 2),
)

# %% [markdown]
# Both minimise a training error, but only the neuron has a second, worse valley, near $w = 2.2$. A descent that starts on the right ends there. The cause is that its objective is not convex.
#
# ## Break it: XOR
#
# Everything so far assumed that a street exists. Take the four corners $(\pm 1, \pm 1)$, and label a corner positive when its two signs differ. This pattern is called **XOR**, for "exclusive or". The four constraints are
#
# | positive corners | negative corners |
# |---|---|
# | $w_1 - w_2 + b \ge 1$ | $w_1 + w_2 + b \le -1$ |
# | $-w_1 + w_2 + b \ge 1$ | $-w_1 - w_2 + b \le -1$ |
#
# Adding the left column cancels the weights, and gives $2b \ge 2$. Adding the right column gives $2b \le -2$. No $(w, b)$ is feasible, so the primal has no answer at all, not even a poor one. Let us try it, and then try again with a third feature, the product $x_1 x_2$.

# %% tags=["experiment"]
X_xor = np.array([[1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0]])
y_xor = np.array([1.0, 1.0, -1.0, -1.0])

if ready("solve_primal"):
    for features in (X_xor, np.column_stack([X_xor, X_xor.prod(axis=1)])):
        try:
            outcome = f"w = {np.round(solve_primal(features, y_xor)[0], 2) + 0.0}"
        except ValueError:
            outcome = "no street"
        print(f"{features.shape[1]} features: {outcome}")

# %% [markdown]
# In the plane there is no street. With the extra feature there is one, and it uses that feature alone. A flat boundary among new features is a curved one among the old, and a **kernel** is a cheap way to get very many new features. The other remedy is a **soft margin**, which lets points into the street at a price. That makes four kinds of SVM:
#
# | | hard margin: no point in the street | soft margin: points may pay to enter |
# |---|---|---|
# | **linear** | separable data (lessons 6 to 8) | overlapping classes (lessons 1 to 5, and 9) |
# | **kernel** | a clean, curved boundary (lesson 9) | curved and overlapping (lesson 9) |

# %% [markdown] nbgrader={"grade": false, "grade_id": "question_wider_margin", "locked": true, "schema_version": 3, "solution": false, "task": false}
# ### In your own words
#
# A colleague has a separable data set with 50 features. They multiply every feature by 100, train a hard-margin SVM again, and report: "The margin is 100 times wider, so the VC dimension is lower, so we are sure to make fewer mistakes on new data."
#
# What really happens to the predictions and to the capacity bound? And if they had found a real way to lower the bound, would "sure to make fewer mistakes" follow? Answer in three to five sentences. *(2 points)*
#
# === BEGIN MARK SCHEME ===
#
# - 1 point: the radius R grows by 100 along with the margin, so R/ρ and the bound are unchanged, and so are the predictions.
#   - Feedback: Says what the change of units does to the predictions and to the capacity bound, and why.
# - 1 point: the result is only an upper bound (holding with high probability, for i.i.d. data and a margin fixed beforehand), so lowering it does not guarantee a lower actual error.
#   - Feedback: Explains what a lower bound does and does not promise about new data.
#
# === END MARK SCHEME ===

# %% [markdown] nbgrader={"grade": true, "grade_id": "written_wider_margin", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# ### BEGIN SOLUTION
#
# The new classifier is the old one in other units: $w$ is divided by 100, every score is as before, and no prediction changes. The radius $R$ has grown by the same factor as the margin, so $R/\rho$ and the bound do not move either. Even a truly lower bound would only be a lower ceiling on the error, for i.i.d. data and a margin chosen in advance. The actual error may lie far below both ceilings and could go either way, so it has to be measured on held-out data.
#
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - A score divided by $\|w\|$ is a signed distance. The margin is the distance of the point that is worst off.
# - In canonical form the street's edges score $\pm 1$, and its margin is $1/\|w\|$.
# - The widest street minimises $\tfrac12\|w\|^2$ subject to $y_i(w^\top x_i + b) \ge 1$. The problem is convex, and has an answer only if the data is separable.
# - A margin that is wide *relative to the data* limits capacity, however many features there are.
#
# | symbol | in code | shape | meaning | usually called |
# |---|---|---|---|---|
# | $y$ | `y` | $(N,)$ | labels, $-1$ or $+1$ | class labels, targets |
# | $w$, $b$ | `w`, `b` | $(D,)$, number | the weights and the bias | normal vector; intercept or offset |
# | $\rho$ | `rho` | number | the margin, half the street's width | geometric margin |
# | $R$ | `R` | number | the radius of a ball around the data | radius of the enclosing ball |
# | $h$ | | number | the VC dimension | VC dimension |
# | $f(x)$ | | number | the score | decision function |
# | $y_i f(x_i)$ | | number | label times score | functional margin |
# | $f(x) = \pm 1$ | | | the street's edges | margin hyperplanes |
#
# Three points held our street in place. Lesson 7 works out how hard each of them pushes.

# %% [markdown]
# ### With pencil and paper
#
# An exam would ask for these by hand. The next cell sets a problem with fresh numbers each time that you run it: a signed distance, a margin, a canonical form or a capacity bound. Answer in a new cell, as in `practice.answer("1/8")`, to see the working. It earns no points.

# %% tags=["experiment", "nbval-ignore-output"]
practice("06")

# %% [markdown]
# ## Challenge
#
# *The formula for this one is not on the page. It counts only if your instructor has given it points.*
#
# There is a second way to the widest street, which never searches among boundaries. Stretch a rubber band around each class. What it encloses is the class's **convex hull**: all weighted averages of its points, with shares that are not negative and add up to 1.

# %% tags=["experiment"]
plots.plot_hulls(X, y)


# %% [markdown]
# An average of points that all score at least 1 also scores at least 1. So a street that keeps out the points keeps out both hulls, and cannot be wider than the shortest bridge between them. Call that bridge's ends $u$, in the positive hull, and $v$, in the negative one. The widest street is exactly that wide: were any point of a hull inside the street that the bridge spans, moving $u$ or $v$ a little towards it would shorten the bridge.
#
# Work out the rest in two steps, without `solve_primal`. First state the search for $u$ and $v$ as a problem for `minimize`. (A constraint of type `"eq"` is a function whose results must be exactly 0, and `constraints` may be a list.) Then derive the canonical $w$ and $b$ from $u$ and $v$ alone.
#
# **To check your formula,** take a positive point at $(5, 1)$, and negative points at $(1, 0)$ and $(1, 3)$. Then $u = (5, 1)$, and $v = (1, 1)$, which is not a data point. The street has $w = (0.5, 0)$ and $b = -1.5$.

# %% nbgrader={"grade": false, "grade_id": "street_from_hulls", "locked": false, "schema_version": 3, "solution": true, "task": false}
def street_from_hulls(
    X: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """The nearest points of the two classes' convex hulls, and the street between them.

    X: (N, D) separable points, one per row. Only one pair of hull points is nearest, and
        they are between 0.4 and 10 apart.
    y: (N,) labels, each -1 or +1. Both occur.
    Returns (u, v, w, b): the (D,) nearest points of the positive and of the negative hull,
    and the widest street's (D,) weights and bias, in canonical form.
    """
    ### BEGIN SOLUTION
    classes = np.array([y > 0, y < 0], dtype=float)
    plus, minus = classes[:, :, None] * X
    shares = minimize(
        lambda shares: np.sum((shares @ (plus - minus)) ** 2),
        (classes / classes.sum(axis=1, keepdims=True)).sum(axis=0),
        method="SLSQP",
        bounds=[(0, None)] * len(y),
        constraints={"type": "eq", "fun": lambda shares: classes @ shares - 1},
    ).x
    u, v = shares @ plus, shares @ minus
    w = 2 * (u - v) / np.sum((u - v) ** 2)
    return u, v, w, float(-w @ (u + v) / 2)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_street_from_hulls", "locked": true, "points": 0, "schema_version": 3, "solution": false, "task": false}
check("street_from_hulls")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("street_from_hulls")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("street_from_hulls"):
    found = street_from_hulls(X, y)
    print("u = {}, v = {}, w = {}, b = {}".format(*(np.round(part, 2) for part in found)))
    plots.plot_hulls(X, y, found)

# %% [markdown]
# It is the primal's street again. The point $v = (1.8, 2.6)$ is 0.6 of $(3, 1)$ and 0.4 of $(0, 5)$, and $u$ is all of $(5, 5)$, so only the three support vectors have a share. Keep those numbers in mind: lesson 7's multipliers come in the same proportions.

# %% tags=["experiment"]
score_card("06_max_margin")

# %% [markdown]
# ## Further reading
#
# - B. Boser, I. Guyon and V. Vapnik, "A training algorithm for optimal margin classifiers", COLT, 1992. The paper that introduced the SVM.
# - C. Burges, "A tutorial on support vector machines for pattern recognition", *Data Mining and Knowledge Discovery* 2, 1998. Shattering, and a frank account of what the bounds do not prove.
# - V. Vapnik, *The Nature of Statistical Learning Theory*, Springer, 1995. The source of the capacity bound.
