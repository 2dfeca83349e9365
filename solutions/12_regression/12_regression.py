# %% [markdown]
# # 12. Regression
#
# **So far every answer was a class. If it is a number, can a few points still hold the whole solution?**
#
# Least squares listens to every point, and listens hardest to the worst. *Support vector regression* (SVR) ignores a point once it is close enough, and limits how hard any other may pull. It needs one new idea, and otherwise only tools that you own. So in this last lesson the roles change: we state the problem, and you derive its dual.
#
# **By the end you can**
#
# - derive the dual of a problem that you have not seen, and test each step with numbers,
# - tell from a point's multiplier where it lies,
# - extend SMO to regression, and agree with scikit-learn's `SVR`,
# - say what $\varepsilon$ and $C$ do, and in which units.
#
# **You need** the recipe of lesson 7, the solver of lesson 8, and slack and kernels from lesson 9. You need none of their code. Allow 90 to 120 minutes, and keep a pencil at hand.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import numpy as np

from course_lib.checking import check, hint, practice, ready, restore, score_card, solution
from course_lib.playground.regression import play_tube
from course_lib.plots import regression as plots

# %% [markdown]
# ## A tube in place of a street
#
# Each point $x_i$ now has a **target** $y_i$, which may be any number. The score $f(x) = w^\top x + b$ is our prediction, and $e_i = y_i - f(x_i)$ is its **error** (usually, *residual*). Choose a size of error that you do not care about, $\varepsilon$ (epsilon), and charge only for the excess. This is the **$\varepsilon$-insensitive loss**, $\max(0,\ |e_i| - \varepsilon)$.
#
# **By hand.** Our running example is three points on a line, numbered from 0, with $\varepsilon = 1$. Try $w = \tfrac12$ and $b = 2$.
#
# | $x_i$ | $y_i$ | $f(x_i)$ | error $e_i$ | loss |
# |---|---|---|---|---|
# | 1 | 1 | 2.5 | $-1.5$ | 0.5 |
# | 2 | 3.5 | 3 | $0.5$ | 0 |
# | 3 | 5 | 3.5 | $1.5$ | 0.5 |

# %% tags=["experiment"]
X_line, y_line = np.array([[1.0], [2.0], [3.0]]), np.array([1.0, 3.5, 5.0])
K_line = X_line @ X_line.T
plots.plot_tube_and_loss()


# %% [markdown]
# The points that cost nothing lie in a **tube**, which reaches $\varepsilon$ above and below the line. A classifier wants its points out of the street, and a regression wants them in the tube. The loss is two hinges, back to back, so each point gets two slacks: $\xi_i$ for being above the tube, and $\xi_i^*$ for being below it. In this lesson a star always means the lower edge, and never "optimal". The primal is
#
# $$\text{minimise} \quad \tfrac12\|w\|^2 + C \sum_i (\xi_i + \xi_i^*)$$
#
# $$\text{subject to} \quad y_i - f(x_i) \le \varepsilon + \xi_i, \qquad f(x_i) - y_i \le \varepsilon + \xi_i^*, \qquad \xi_i \ge 0, \qquad \xi_i^* \ge 0.$$
#
# A short $w$ used to mean a wide street. Now it means a *flat* function, which changes little when $x$ does. With $C = 2$, our line costs $\tfrac18 + 2 \cdot 1 = 2.125$. You can see a better one. The flattest tube that holds all three points has $f(1) = 2$ and $f(3) = 4$, so $w = 1$ and $b = 1$, at a cost of $\tfrac12$. The dual will prove that nothing beats it.
#
# ### Exercise 1: the slacks
#
# Return the least slacks that the points need. Whatever comes in pairs, we keep in an array of two rows: row 0 for the upper edge, and row 1 for the lower, starred one.

# %% nbgrader={"grade": false, "grade_id": "tube_slacks", "locked": false, "schema_version": 3, "solution": true, "task": false}
def tube_slacks(predictions: np.ndarray, y: np.ndarray, epsilon: float) -> np.ndarray:
    """The least slacks that each point needs.

    predictions: (N,) values of f.
    y: (N,) targets.
    epsilon: how far the tube reaches to either side of f, 0 or more.
    Returns a (2, N) array: in row 0 how far each target is above the tube, and in row 1 how
    far below it. No entry is negative.
    """
    ### BEGIN SOLUTION
    errors = y - predictions
    return np.maximum(0, np.array([errors, -errors]) - epsilon)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_tube_slacks", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("tube_slacks")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("tube_slacks")
### END HIDDEN TESTS

# %% [markdown]
# ## Derive the dual
#
# Lesson 7's recipe has three steps.
#
# 1. Write each constraint as a *room* that must not be negative, and give it a *price*, its Lagrange multiplier. Subtract every price times its room from the objective. That is $L$.
# 2. Fix the prices, and find the slope of $L$ in each unknown of the primal.
# 3. Set those slopes to 0, and put what they say back into $L$. That is $D$.
#
# Each step is an exercise. Do it on paper first, and do not read ahead, since the text after an exercise uses its result.
#
# ### Exercise 2: the Lagrangian
#
# A point has four constraints, and so four prices. In the order of the primal, call them $\alpha_i$, $\alpha_i^*$, $\mu_i$ and $\mu_i^*$. Return $L$.
#
# **To check your formula,** take $w = \tfrac12$ and $b = 2$ again, with their least slacks and $C = 2$. Let $\alpha = (0, 1, 1)$ and $\alpha^* = (1, 0, 0)$, and let all six $\mu$ be $\tfrac12$. Then $L = 1.125$.

# %% nbgrader={"grade": false, "grade_id": "tube_lagrangian", "locked": false, "schema_version": 3, "solution": true, "task": false}
def tube_lagrangian(
    w: np.ndarray,
    b: float,
    xi: np.ndarray,
    alpha: np.ndarray,
    mu: np.ndarray,
    X: np.ndarray,
    y: np.ndarray,
    C: float,
    epsilon: float,
) -> float:
    """The Lagrangian of the regression problem, whether or not its constraints hold.

    w: (D,) weights. b: the bias.
    xi: (2, N) slacks, which may be any numbers. Row 0 is for the upper edge, row 1 the lower.
    alpha: (2, N) prices of the edges. mu: (2, N) prices of the constraints xi >= 0.
    X: (N, D) points. y: (N,) targets.
    C: the cost of one unit of slack. epsilon: the tube's reach to either side.
    Returns a number.
    """
    ### BEGIN SOLUTION
    errors = y - (X @ w + b)
    rooms = epsilon + xi - np.array([errors, -errors])
    return float(w @ w / 2 + C * xi.sum() - np.sum(alpha * rooms) - np.sum(mu * xi))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_tube_lagrangian", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("tube_lagrangian")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("tube_lagrangian")
### END HIDDEN TESTS

# %% [markdown]
# ### Exercise 3: its slopes
#
# Multiply out your $L$, and gather the terms in $w$, in $b$ and in each slack. Return the slopes. If you wonder why the function is given neither $b$ nor the slacks, your formulas will tell you.
#
# **To check your formulas,** use the same numbers. The slope in $w$ is $-3.5$, the slope in $b$ is $-1$, and the slope in $\xi_0$ is $1.5$.

# %% nbgrader={"grade": false, "grade_id": "tube_slopes", "locked": false, "schema_version": 3, "solution": true, "task": false}
def tube_slopes(
    w: np.ndarray, alpha: np.ndarray, mu: np.ndarray, X: np.ndarray, C: float
) -> tuple[np.ndarray, float, np.ndarray]:
    """The derivatives of that Lagrangian with respect to w, b and the slacks.

    w: (D,) weights.
    alpha, mu: (2, N) prices. Row 0 is for the upper edge, and row 1 for the lower.
    X: (N, D) points.
    C: the cost of one unit of slack.
    Returns (dw, db, dxi): a (D,) array, a number and a (2, N) array.
    """
    ### BEGIN SOLUTION
    beta = alpha[0] - alpha[1]
    return w - beta @ X, -beta.sum(), C - alpha - mu
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_tube_slopes", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("tube_slopes")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("tube_slopes")
### END HIDDEN TESTS

# %% [markdown]
# Outside a course nobody has a check ready for you, but you can make one. Here lesson 4's central differences test your slopes against your own Lagrangian.

# %% tags=["experiment"]
if ready("tube_slacks", "tube_lagrangian", "tube_slopes"):
    w, b, h = np.array([0.5]), 2.0, 1e-5
    xi = np.asarray(tube_slacks(X_line @ w + b, y_line, 1.0))
    alpha, mu = np.array([[0.0, 1, 1], [1, 0, 0]]), np.full((2, 3), 0.5)
    first = np.array([[1.0, 0, 0], [0, 0, 0]])

    def L(w=w, b=b, xi=xi):
        return tube_lagrangian(w, b, xi, alpha, mu, X_line, y_line, 2.0, 1.0)

    dw, db, dxi = tube_slopes(w, alpha, mu, X_line, 2.0)
    print(f"L = {L():.3f}")
    for name, derived, change in [
        ("w", dw[0], L(w=w + h) - L(w=w - h)),
        ("b", db, L(b=b + h) - L(b=b - h)),
        ("xi_0", dxi[0][0], L(xi=xi + h * first) - L(xi=xi - h * first)),
    ]:
        print(f"slope in {name:4}  derived {derived:6.3f}   measured {change / (2 * h):6.3f}")


# %% [markdown]
# In your slopes for $w$ and $b$, a point's two prices appear only as their difference. We call it the point's **pull** (usually, its *dual coefficient*):
#
# $$\beta_i = \alpha_i - \alpha_i^*.$$
#
# Setting the slopes to 0 should now give you
#
# $$w = \sum_i \beta_i x_i, \qquad \sum_i \beta_i = 0, \qquad \alpha_i + \mu_i = \alpha_i^* + \mu_i^* = C.$$
#
# The weights are again a sum of the points, and the pulls must balance. No $\mu$ is negative, so the last equations cap every $\alpha_i$ and $\alpha_i^*$ at $C$, as in lesson 9. At prices that break the balance or the last equations, $L$ is a sloping line in $b$ or in a slack, and has no lowest value.
#
# ### Exercise 4: the dual objective
#
# Put these equations into your $L$, until $w$, $b$, the slacks and $\mu$ have all gone, and the points appear only through $K_{ij} = x_i^\top x_j$.
#
# **To check your formula,** take $\alpha = (0, \tfrac14, \tfrac12)$ and $\alpha^* = (\tfrac12, \tfrac14, 0)$, which give $D = 0$. With both prices of the middle point lowered to 0, $D = \tfrac12$.

# %% nbgrader={"grade": false, "grade_id": "tube_dual", "locked": false, "schema_version": 3, "solution": true, "task": false}
def tube_dual(alpha: np.ndarray, K: np.ndarray, y: np.ndarray, epsilon: float) -> float:
    """The lowest value of that Lagrangian over w, b and the slacks.

    alpha: (2, N) prices at which there is a lowest value. Row 0 is for the upper edge, and
        row 1 for the lower. Both prices of a point may be positive.
    K: (N, N) Gram matrix.
    y: (N,) targets.
    epsilon: the tube's reach to either side.
    Returns a number.
    """
    ### BEGIN SOLUTION
    beta = alpha[0] - alpha[1]
    return float(beta @ y - epsilon * alpha.sum() - beta @ K @ beta / 2)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_tube_dual", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("tube_dual")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("tube_dual")
### END HIDDEN TESTS

# %% [markdown]
# If the substitution was right, then $L$ at the best $w$ equals $D$, whatever $b$ and the slacks are. So we try random ones.

# %% tags=["experiment"]
if ready("tube_lagrangian", "tube_dual"):
    rng = np.random.default_rng(0)
    for shared in (0.5, 0.125, 0.0):
        alpha = np.array([[0, shared, 0.5], [0.5, shared, 0]])
        w, b, xi = (alpha[0] - alpha[1]) @ X_line, rng.normal(), rng.normal(size=(2, 3))
        lowest = tube_lagrangian(w, b, xi, alpha, 2 - alpha, X_line, y_line, 2.0, 1.0)
        dual = tube_dual(alpha, K_line, y_line, 1.0)
        print(f"both middle prices {shared:.3f}:   L = {lowest:6.3f}   D = {dual:6.3f}")


# %% [markdown]
# They agree. The last value, $\tfrac12$, is also the cost of the line $w = 1$, $b = 1$. The duality gap is 0, so that line is optimal.
#
# ## One number for each point
#
# All three trials had the same pulls, and $D$ rose as the middle point's prices fell. That is no accident. Lowering both prices of a point by $t$ leaves its pull alone, and gains $2 \varepsilon t$. So we may as well lower them until one is 0, and then $\alpha_i + \alpha_i^* = |\beta_i|$. That leaves one unknown for each point, and the **dual of regression**:
#
# $$\text{maximise} \quad \sum_i \beta_i y_i - \varepsilon \sum_i |\beta_i| - \tfrac12 \beta^\top K \beta \qquad \text{subject to} \quad \sum_i \beta_i = 0, \quad -C \le \beta_i \le C.$$
#
# Predictions need only dot products too, so any kernel may take their place: $f(x) = \sum_i \beta_i\, k(x_i, x) + b$. For the training points, that is `K @ beta + b`.
#
# Complementary slackness says where each point lies. If $\beta_i > 0$, the upper edge has a price, and so no room: $e_i = \varepsilon + \xi_i$. If $\beta_i < C$, then $\mu_i > 0$, so $\xi_i = 0$ and $e_i \le \varepsilon$. The lower edge is the mirror image.
#
# | pull | kind | error | the point is |
# |---|---|---|---|
# | $\beta_i = C$ | capped | $e_i \ge \varepsilon$ | on the upper edge, or above it |
# | $0 < \beta_i < C$ | free | $e_i = \varepsilon$ | on the upper edge |
# | $\beta_i = 0$ | idle | $-\varepsilon \le e_i \le \varepsilon$ | in the tube, or on an edge |
# | $-C < \beta_i < 0$ | free | $e_i = -\varepsilon$ | on the lower edge |
# | $\beta_i = -C$ | capped | $e_i \le -\varepsilon$ | on the lower edge, or below it |
#
# Points above pull the curve up, and points below pull it down. **A point strictly inside the tube has $\beta_i = 0$,** and drops out of $f$. The support vectors are the points that pull.
#
# ## Floors and ceilings again
#
# As in lesson 8, ask each point which bias it wants. The curve would pass exactly through point $i$ with the bias
#
# $$b_i = y_i - \sum_k \beta_k K_{ik}, \qquad \text{and so} \qquad e_i = b_i - b.$$
#
# Each row of the table is therefore a demand on $b$. For an idle point, $-\varepsilon \le b_i - b \le \varepsilon$ says that $b$ is at least $b_i - \varepsilon$, its **floor**, and at most $b_i + \varepsilon$, its **ceiling**. Feasible pulls are optimal when one $b$ suits everyone: when the **violation**, highest floor minus lowest ceiling, is not positive.
#
# **By hand.** At $\beta = 0$ our points are all idle, and $b_i = y_i$. The floors are $(0, 2.5, 4)$ and the ceilings $(2, 4.5, 6)$, so the violation is $4 - 2 = 2$.
#
# ### Exercise 5: the limits on the bias
#
# Work out the floor and the ceiling for the table's other four rows, and return them for every point. Allow for rounding, as in lesson 8.
#
# **To check your formulas,** take $\beta = (-\tfrac12, 0, \tfrac12)$, so that the $b_i$ are $(0, 1.5, 2)$. With $C = 2$, the floors are $(1, 0.5, 1)$ and the ceilings $(1, 2.5, 1)$. With $C = \tfrac12$, the first ceiling becomes $\infty$ and the last floor $-\infty$.

# %% nbgrader={"grade": false, "grade_id": "bias_limits", "locked": false, "schema_version": 3, "solution": true, "task": false}
def bias_limits(
    beta: np.ndarray, K: np.ndarray, y: np.ndarray, C: float, epsilon: float
) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and the highest bias that each point accepts, given its pull.

    beta: (N,) feasible pulls. One within 1e-8 * abs(beta).max() of -C, 0 or C counts as
        being exactly there.
    K: (N, N) Gram matrix.
    y: (N,) targets.
    C: the cap, positive and finite. epsilon: the tube's reach to either side, 0 or more.
    Returns (floors, ceilings), two (N,) arrays. A point that sets no floor has -np.inf, and
    one that sets no ceiling has np.inf.
    """
    ### BEGIN SOLUTION
    wanted = y - K @ beta
    dust = 1e-8 * np.abs(beta).max()
    floors = np.where(beta < -dust, wanted + epsilon, wanted - epsilon)
    ceilings = np.where(beta > dust, wanted - epsilon, wanted + epsilon)
    can_rise, can_fall = beta < C - dust, beta > dust - C
    return np.where(can_rise, floors, -np.inf), np.where(can_fall, ceilings, np.inf)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_bias_limits", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("bias_limits")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("bias_limits")
### END HIDDEN TESTS

# %% [markdown]
# ## The solver
#
# To keep the balance, raise $\beta_i$ by $t > 0$ and lower $\beta_j$ by $t$. Without the term in $\varepsilon$, the gain would be lesson 8's, $t\,(b_i - b_j) - \tfrac12 \eta t^2$, with the curvature $\eta = K_{ii} + K_{jj} - 2K_{ij}$. That term costs $\varepsilon t$ for a pull that moves away from 0, and refunds $\varepsilon t$ for one that moves towards it. Those are just the $\pm\varepsilon$ in your limits. So, *as long as neither pull passes through 0,*
#
# $$\text{gain}(t) = t\,(\text{floor}_i - \text{ceiling}_j) - \tfrac12 \eta\, t^2, \qquad \text{with its top at} \quad t = \frac{\text{floor}_i - \text{ceiling}_j}{\eta}.$$
#
# The highest floor and the lowest ceiling are again the steepest pair.
#
# **By hand.** At $\beta = 0$ they are $i = 2$ and $j = 0$, with $\eta = 9 + 1 - 6 = 4$. So $t = \tfrac24$, and $\beta = (-\tfrac12, 0, \tfrac12)$. You have just seen its limits: $b = 1$ suits everyone, and we have arrived in one step.
#
# What if a pull does reach 0? Start from $\beta = (-\tfrac14, \tfrac14, 0)$ instead, and try $i = 2$, $j = 1$. Their floor and ceiling are 3.25 and 2, and $\eta = 1$, so the top is at $t = 1.25$. But $\beta_1$ reaches 0 at $t = \tfrac14$.

# %% tags=["experiment"]
plots.plot_kinked_gain()


# %% [markdown]
# There its refund turns into a cost, and the slope drops by $2\varepsilon$. Going on to the parabola's top would leave us worse off than we began. The cure is simple: **a pull that comes to 0 stops there,** just as it stops at a cap. If it ought to change sign, a later step will take it on from 0.
#
# ### Exercise 6: solve the dual
#
# Extend your SMO. Start from zeros, and move the steepest pair until the violation is at most `tol`. Clip $t$ before you move either pull. Points may coincide, so replace an $\eta$ below $10^{-12}$ by $10^{-12}$. Allow 100,000 steps, or 5,000 for each point, and then raise `RuntimeError`.
#
# Write the whole loop here, with `bias_limits` as its helper. Any method of your own that finds feasible and optimal pulls can pass, but a ready-made solver, from scikit-learn, `scipy.optimize` or `course_lib`, earns nothing.

# %% nbgrader={"grade": false, "grade_id": "solve_regression_dual", "locked": false, "schema_version": 3, "solution": true, "task": false}
def solve_regression_dual(
    K: np.ndarray, y: np.ndarray, C: float, epsilon: float, tol: float = 1e-3
) -> np.ndarray:
    """Maximise the dual of regression subject to -C <= beta <= C and beta.sum() == 0.

    K: (N, N) Gram matrix. Points may coincide.
    y: (N,) targets, which may be integers.
    C: the cap, positive and finite. epsilon: the tube's reach to either side, 0 or more.
    tol: the largest KKT violation that counts as solved.
    Returns the (N,) optimal pulls, beta. Raises RuntimeError if it has to give up.
    """
    ### BEGIN SOLUTION
    beta = np.zeros(len(y))
    for _ in range(5_000 * len(y)):
        floors, ceilings = bias_limits(beta, K, y, C, epsilon)
        i, j = np.argmax(floors), np.argmin(ceilings)
        violation = floors[i] - ceilings[j]
        if violation <= tol:
            return beta
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        rise = -beta[i] if beta[i] < 0 else C - beta[i]
        fall = beta[j] if beta[j] > 0 else C + beta[j]
        t = min(violation / curvature, rise, fall)
        beta[i] += t
        beta[j] -= t
    raise RuntimeError("SMO found no optimum. Try a lower cap C, or a larger tol.")
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_solve_regression_dual", "locked": true, "points": 6, "schema_version": 3, "solution": false, "task": false}
check("solve_regression_dual")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("solve_regression_dual")
### END HIDDEN TESTS

# %% [markdown]
# ## The bias
#
# A free point lies on an edge, so its floor and its ceiling are the same, and fix $b$. But there may be none. The pulls may all be capped or 0, and then a whole interval of biases is optimal.
#
# ### Exercise 7: the bias
#
# Return a bias that suits every point. Remember that a solver may leave a violation of up to `tol`.

# %% nbgrader={"grade": false, "grade_id": "regression_bias", "locked": false, "schema_version": 3, "solution": true, "task": false}
def regression_bias(
    beta: np.ndarray, K: np.ndarray, y: np.ndarray, C: float, epsilon: float
) -> float:
    """The bias b that goes with optimal pulls.

    beta: (N,) pulls that are optimal, to within a solver's tol. One within
        1e-8 * abs(beta).max() of -C, 0 or C counts as being exactly there.
    K: (N, N) Gram matrix.
    y: (N,) targets.
    C: the cap, positive and finite. epsilon: the tube's reach to either side, 0 or more.
    Returns a number. Where a whole interval of biases is optimal, any of them will do.
    """
    ### BEGIN SOLUTION
    floors, ceilings = bias_limits(beta, K, y, C, epsilon)
    return float(np.max(floors) + np.min(ceilings)) / 2
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_regression_bias", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("regression_bias")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("regression_bias")
### END HIDDEN TESTS

# %% [markdown]
# ## A curve, and a second opinion
#
# Here are 30 noisy points of a wave. The RBF kernel lets the tube bend, and your solver does not need to know.

# %% tags=["experiment"]
from sklearn.metrics import pairwise

X = np.linspace(-3, 3, 30)[:, None]
y = np.sin(1.5 * X[:, 0]) + np.random.default_rng(0).normal(0, 0.25, 30)
K = pairwise.rbf_kernel(X, X, gamma=1.0)


def fit(C, epsilon):
    """The wave's pulls, and a function that predicts at new points."""
    beta = np.asarray(solve_regression_dual(K, y, C, epsilon, 1e-6))
    b = regression_bias(beta, K, y, C, epsilon)
    return beta, lambda X_new: beta @ pairwise.rbf_kernel(X, X_new, gamma=1.0) + b


if ready("solve_regression_dual", "regression_bias"):
    plots.plot_pulls(X, y, fit(C=1.0, epsilon=0.2), C=1.0, epsilon=0.2)

# %% [markdown]
# The hollow points could all be deleted, and the curve would stay. On the right is our table, as a staircase. With a squared error, each pull would be proportional to its error: a sloping line, with no level part in the middle and no limit at the ends.
#
# `SVR` solves the same problem, with LIBSVM. Optimal pulls need not be unique, so we compare predictions, at 200 points along the wave.

# %% tags=["experiment"]
from sklearn.svm import SVR

if ready("solve_regression_dual", "regression_bias"):
    X_new = np.linspace(-3, 3, 200)[:, None]
    for C, epsilon in [(1.0, 0.2), (10.0, 0.2), (1.0, 0.5)]:
        beta, curve = fit(C, epsilon)
        svr = SVR(C=C, epsilon=epsilon, gamma=1.0, tol=1e-6).fit(X, y)
        print(
            f"C = {C:<4} epsilon = {epsilon}   support vectors: yours {np.sum(abs(beta) > 1e-8):2},"
            f" SVR's {len(svr.support_):2}   largest difference "
            f"{np.abs(curve(X_new) - svr.predict(X_new)).max():.3f}"
        )

# %% [markdown]
# Two programs, one curve. Now take hold of it. **Before you drag anything,** guess: as the tube widens, will more points hold the curve, or fewer? And if you lift one point far above the rest, how far will the curve follow?

# %% tags=["experiment"]
if ready("solve_regression_dual", "regression_bias"):
    kernel = pairwise.rbf_kernel
    play_tube(X, y, solve_regression_dual, regression_bias, kernel, C=1, epsilon=0.2, gamma=1)


# %% [markdown]
# A wider tube tends to need fewer points. An idle point can wander about inside it, and nothing moves. A lifted point takes the curve along until its pull reaches $C$, and then leaves it behind. Raise $C$, and the curve follows further.
#
# ## Break it: a tube wider than the targets
#
# Fewer support vectors make a smaller and quicker model, so it is tempting to go on widening.
#
# ### Predict before you run
#
# Our three points have the targets 1, 3.5 and 5. What is the smallest $\varepsilon$ at which they have no support vector at all? Take $C = 2$.

# %% nbgrader={"grade": false, "grade_id": "prediction_flat_epsilon", "locked": false, "schema_version": 3, "solution": true, "task": false}
def prediction_flat_epsilon() -> float:
    """The smallest epsilon at which the targets 1, 3.5 and 5 have no support vector."""
    ### BEGIN SOLUTION
    return 2.0
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_prediction_flat_epsilon", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("prediction_flat_epsilon")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("prediction_flat_epsilon")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("solve_regression_dual", "regression_bias", "prediction_flat_epsilon"):
    for epsilon in np.arange(1.0, 3.0, 0.5):
        beta = np.asarray(solve_regression_dual(K_line, y_line, 2.0, epsilon, 1e-6))
        print(f"epsilon = {epsilon}   beta = {beta.round(3) + 0}")
    plots.plot_widening(X, y, {epsilon: fit(1.0, epsilon) for epsilon in (0.05, 0.7, 1.5)})

# %% [markdown]
# The curve flattens as the tube widens. Once a level tube can hold every target, $w = 0$ costs nothing, and nothing can beat that. The solver finds no violation at the start, and returns at once. It raises no error, and the model predicts one number for every input.
#
# This happens in practice, because $\varepsilon$ is in the units of $y$. `SVR`'s default is 0.1, so if your targets run from 0.01 to 0.15, you get the right-hand picture. Standardise the targets as well as the features. Then try an $\varepsilon$ near the size of the noise, and choose it with $C$ and $\gamma$ by cross-validation, as in lesson 11.

# %% [markdown] nbgrader={"grade": false, "grade_id": "question_outlier_and_units", "locked": true, "schema_version": 3, "solution": false, "task": false}
# ### In your own words
#
# You have fitted an SVR to lengths in metres. One training point lies strictly above the tube, and a typing error then makes its target 100 metres larger still. Use the KKT conditions to say what happens to the curve when you fit again.
#
# A colleague converts all the targets to millimetres. What must they do to $\varepsilon$ and to $C$, to get the same curve in the new unit? Argue from the primal or the dual. Write four to six sentences in all. *(3 points)*
#
# === BEGIN MARK SCHEME ===
#
# - 1 point: the point's pull is already $C$, which asks only that its error be at least $\varepsilon$. That still holds, and no other point's condition involves this target, so the old $\beta$ and $b$ are still optimal and the curve stays.
#   - Feedback: Says what the typing error does to the curve, and proves it by the KKT conditions.
# - 1 point: $\varepsilon$ is multiplied by 1,000, since it is an error in the units of $y$.
#   - Feedback: Says what the new unit means for $\varepsilon$, and why.
# - 1 point: $C$ is multiplied by 1,000 too, with a reason: every pull must grow 1,000 times, and so must their cap; or $\|w\|^2$ grows a million times and the slacks only 1,000 times.
#   - Feedback: Works out from the primal or the dual what the new unit means for $C$.
#
# === END MARK SCHEME ===

# %% [markdown] nbgrader={"grade": true, "grade_id": "written_outlier_and_units", "locked": false, "points": 3, "schema_version": 3, "solution": true, "task": false}
# ### BEGIN SOLUTION
#
# A point strictly above the tube has $\beta_i = C$, and its condition is only that $e_i \ge \varepsilon$. A larger target still meets that, and appears in no other point's condition, so the old $\beta$ and $b$ remain optimal and the curve does not move. In millimetres the same curve has $w$, $b$ and every error 1,000 times larger, so $\varepsilon$ must be 1,000 times larger for the tube to hold the same points. The slacks then grow 1,000 times, but $\tfrac12\|w\|^2$ grows a million times. To keep the two terms in the same proportion, $C$ must be multiplied by 1,000 as well.
#
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - Regression ignores errors up to $\varepsilon$, pays $C$ for each unit beyond, and otherwise prefers a flat function.
# - The recipe that gave the classifier's dual gives this one. A point's two prices merge into one pull, from $-C$ to $C$, and the pulls balance.
# - A point strictly inside the tube does not pull, and one outside it pulls with exactly $C$, however far out it is.
# - SMO needs two changes: the floors and ceilings move by $\varepsilon$, and a step stops where a pull reaches 0.
# - If $2\varepsilon$ covers the range of the targets, the model is a constant.
#
# | symbol | in code | shape | meaning | usually called |
# |---|---|---|---|---|
# | $\varepsilon$ | `epsilon` | number | the tube's reach to either side | half-width of the $\varepsilon$-tube |
# | $e_i$ | | number | the error, $y_i - f(x_i)$ | residual |
# | $\xi$, $\xi^*$ | `xi` | $(2, N)$ | how far above the tube, and how far below | slack variables |
# | $\alpha$, $\alpha^*$ | `alpha` | $(2, N)$ | the prices of the two edges | Lagrange multipliers; some texts star the other edge |
# | $\beta$ | `beta` | $(N,)$ | the pulls, $\alpha - \alpha^*$ | dual coefficients; `dual_coef_` holds those that are not 0 |
# | $C$ | `C` | number | the cost of slack, and the cap on $\lvert\beta_i\rvert$ | penalty parameter; the box constraint |
# | | `floors`, `ceilings` | $(N,)$ | each point's limits on $b$ | $-y_i \nabla_i f(\alpha)$ over $I_\text{up}$ and $I_\text{low}$, in LIBSVM's notation |
# | | | | idle, free or capped | non-support vector; free support vector; bounded support vector |
#
# The course began with one hinge, and ends with two. On the way you have followed a loss downhill, turned constraints into prices, and written the solver that finds them. When you meet a problem that is in no book, you know what to do: work a tiny case by hand, derive one step at a time, and let numbers check each step.

# %% [markdown]
# ### With pencil and paper
#
# Each run of the next cell sets a fresh problem: a tube's objective, the dual of two points, one step of the solver, or the bias. Answer with `practice.answer(...)`. It earns no points.

# %% tags=["experiment", "nbval-ignore-output"]
practice("12")


# %% [markdown]
# ## Challenge
#
# *The formula for this one is not on the page. It counts only if your instructor has given it points.*
#
# Sometimes there are no labels and no targets, only examples of what is normal, such as readings from a healthy machine. Put a ball around them, and call whatever falls outside it a **novelty**. Lesson 7's smallest ball needs two repairs for that. One stray point can inflate it, so we allow slack. And data is seldom round, so we put the ball around a kernel's features $\varphi(x)$. With a centre $c$ and a squared radius $s$,
#
# $$\text{minimise} \quad s + C \sum_i \xi_i \qquad \text{subject to} \quad \|\varphi(x_i) - c\|^2 \le s + \xi_i, \quad \xi_i \ge 0.$$
#
# This is *support vector data description*. Do for it all that we did for the tube: derive the dual, find a feasible start, adapt SMO, and recover $s$. Then write a new point's squared distance from $c$ with kernel values alone. As before, the solver must be your own.
#
# **To check your formulas,** take $x = (0, 2, 3, 10)$ with plain dot products, and $C = 0.4$. The best prices are $(0.4, 0.2, 0, 0.4)$, and $s = 5.76$. The new point 7 has a squared distance of 6.76, so it is a novelty.

# %% nbgrader={"grade": false, "grade_id": "novelty_ball", "locked": false, "schema_version": 3, "solution": true, "task": false}
def novelty_ball(
    K: np.ndarray, K_new: np.ndarray, k_self: np.ndarray, C: float
) -> tuple[np.ndarray, float]:
    """Fit the ball that may leave points out, and measure new points against it.

    K: (N, N) Gram matrix of the training points, which may coincide.
    K_new: (N, M) kernel values between the training points and M new ones.
    k_self: (M,) kernel values of each new point with itself.
    C: the cost of one unit of slack, with 1 / N < C < 1.
    Returns (distances, s): the new points' (M,) squared distances from the centre, and the
    squared radius, each right to within 0.001. Where a whole interval of s is optimal, any of
    them will do.
    """
    ### BEGIN SOLUTION
    alpha = np.full(len(K), 1 / len(K))
    for _ in range(2_000 * len(K)):
        centre = alpha @ K @ alpha
        # Each point wants the s that would put it on the rim.
        wanted = np.diag(K) - 2 * K @ alpha + centre
        floors = np.where(alpha < C - 1e-12, wanted, -np.inf)
        ceilings = np.where(alpha > 1e-12, wanted, np.inf)
        i, j = floors.argmax(), ceilings.argmin()
        violation = floors[i] - ceilings[j]
        if violation <= 1e-6:
            return k_self - 2 * alpha @ K_new + centre, float(floors[i] + ceilings[j]) / 2
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        t = min(violation / (2 * curvature), C - alpha[i], alpha[j])
        alpha[i] += t
        alpha[j] -= t
    raise RuntimeError("SMO found no smallest ball.")
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_novelty_ball", "locked": true, "points": 0, "schema_version": 3, "solution": false, "task": false}
check("novelty_ball")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("novelty_ball")
### END HIDDEN TESTS

# %% [markdown]
# Here are 57 points in a ring, and three strays. **Before you run it,** decide from your dual how many of the 60 can lie outside the ball when $C = 0.08$.

# %% tags=["experiment"]
if ready("novelty_ball"):
    angles = np.linspace(0, 2 * np.pi, 57, endpoint=False)
    radii = np.random.default_rng(1).normal(2, 0.15, (57, 1))
    ring = np.vstack([radii * np.c_[np.cos(angles), np.sin(angles)], [[3, 3], [-3.3, 2], [2, -3.4]]])

    def plain(Z):
        return novelty_ball(ring @ ring.T, ring @ Z.T, (Z**2).sum(axis=1), 0.08)

    def curved(Z):
        K_ring, K_new = (pairwise.rbf_kernel(ring, other, gamma=0.5) for other in (ring, Z))
        return novelty_ball(K_ring, K_new, np.ones(len(Z)), 0.08)

    plots.plot_novelty(ring, {"Dot products": plain, "RBF": curved})

# %% [markdown]
# A point outside the ball is capped, and the prices add up to 1, so at most $1/C$ points are left out: here, no more than twelve. Both balls leave out the three strays. But the plain one also cuts off some of the ring, and finds its middle perfectly normal, though no point has ever been there. The kernel's ball, seen from the plane, has a hole. With the RBF kernel, this is the boundary that scikit-learn's `OneClassSVM` finds with `nu` $= 1/(NC)$.

# %% tags=["experiment"]
score_card("12_regression")

# %% [markdown]
# ## Further reading
#
# - A. Smola and B. Schölkopf, "A tutorial on support vector regression", *Statistics and Computing* 14, 2004. The same derivation, with other losses and solvers.
# - C.-C. Chang and C.-J. Lin, "LIBSVM: a library for support vector machines", *ACM Transactions on Intelligent Systems and Technology* 2, 2011. It keeps both prices, and hands all $2N$ to the classifier's solver.
# - B. Schölkopf, A. Smola, R. Williamson and P. Bartlett, "New support vector algorithms", *Neural Computation* 12, 2000. $\nu$-SVR, in which the tube finds its own width.
# - D. Tax and R. Duin, "Support vector data description", *Machine Learning* 54, 2004. The challenge's ball.
