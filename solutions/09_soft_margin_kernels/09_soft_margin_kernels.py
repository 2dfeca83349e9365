# %% [markdown]
# # 9. Soft margins and kernels
#
# **Real classes overlap, and real boundaries bend. How much of our machine must we rebuild?**
#
# Almost none of it. In lesson 8 we capped the multipliers, just to make the solver stop. That cap turns out to be the hinge loss of lesson 1, seen from the other side, and it deals with overlap. The solver also never looked at a point, only at a matrix of dot products. Hand it a different matrix, and the boundary bends.
#
# **By the end you can**
#
# - derive the cap $C$ from a primal that lets points into the street,
# - tell from a point's multiplier where it stands,
# - convert between `reg` and $C$, and reach one optimum by descent and by the dual,
# - train a machine with a polynomial or an RBF kernel, and choose its settings.
#
# **You need** gradient descent (lesson 2), validation data (lesson 5), and lessons 6 to 8. Allow 90 minutes. The section on Newton's method is optional.
#
# **From earlier lessons** some cells use `dual_objective` (lesson 7), and `solve_dual` and `recover_bias` (lesson 8). In a homework, such a cell may wait until you put your notebook of that lesson in the same folder as this one. No points depend on it.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
from functools import cache

import numpy as np

from course_lib.checking import check, hint, practice, ready, restore, score_card, solution
from course_lib.data import load_cifar10_or_digits
from course_lib.playground.soft_margin_kernels import play_kernels
from course_lib.plots import soft_margin_kernels as plots
from course_lib.progress import progress
from course_lib.reference.dual_solver import recover_bias, solve_dual
from course_lib.reference.lagrangian_kkt import dual_objective

# %% [markdown]
# ## Slack is the hinge
#
# As before, labels are $\pm 1$ and the score is $f(x) = w^\top x + b$. The hard margin demands $y_i f(x_i) \ge 1$ of every point, so a single stray point can make it impossible. Let us allow point $i$ to fall short by an amount $\xi_i \ge 0$ (xi), its **slack** (in full, *slack variable*), and charge $C$ for each unit. This is the **soft margin**:
#
# $$\text{minimise} \quad \tfrac12\|w\|^2 + C \sum_i \xi_i \qquad \text{subject to} \quad y_i f(x_i) \ge 1 - \xi_i, \quad \xi_i \ge 0.$$
#
# Slack is a shortfall, so do not confuse it with lesson 7's room to spare. The letter $C$ is no accident, as you will see.
#
# **By hand,** take lesson 8's four overlapping points, with $w = \tfrac12$, $b = -1$ and $C = 1$.
#
# | $x_i$ | $y_i$ | $f(x_i)$ | $y_i f(x_i)$ | slack needed | where it stands |
# |---|---|---|---|---|---|
# | $0$ | $-1$ | $-1$ | $1$ | $0$ | on its edge |
# | $1$ | $+1$ | $-0.5$ | $-0.5$ | $1.5$ | on the wrong side |
# | $2$ | $-1$ | $0$ | $0$ | $1$ | on the boundary |
# | $4$ | $+1$ | $1$ | $1$ | $0$ | on its edge |
#
# The objective is $\tfrac12 \cdot \tfrac14 + 1 \cdot (1.5 + 1) = 2.625$.

# %% tags=["experiment"]
x_mixed, y_mixed = np.array([0.0, 1.0, 2.0, 4.0]), np.array([-1.0, 1.0, -1.0, 1.0])
plots.plot_slack(x_mixed, y_mixed, w=0.5, b=-1.0)


# %% [markdown]
# You have met the shape on the right. The constraints say that $\xi_i$ is at least $1 - y_i f(x_i)$, and at least 0. Slack has a cost, so no point takes more than it must: $\xi_i$ is the larger of the two. **Slack is the hinge loss.** Put that in, and the constraints are gone:
#
# $$P(w, b) = \tfrac12\|w\|^2 + C \sum_i \max\big(0,\ 1 - y_i f(x_i)\big).$$
#
# A slack between 0 and 1 means a point in the street, but still classified correctly. Above 1, it is misclassified. So the total slack is never less than the number of training errors.
#
# ### Exercise 1: the slacks
#
# Return the least slack that each point needs.

# %% nbgrader={"grade": false, "grade_id": "slacks", "locked": false, "schema_version": 3, "solution": true, "task": false}
def slacks(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The least slack that each point needs.

    w: (D,) weights.
    b: the bias.
    X: (N, D) points.
    y: (N,) labels, each -1 or +1.
    Returns an (N,) array.
    """
    ### BEGIN SOLUTION
    return np.maximum(0, 1 - y * (X @ w + b))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_slacks", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("slacks")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("slacks")
### END HIDDEN TESTS

# %% [markdown]
# ### Exercise 2: the objective
#
# Return $P(w, b)$. You may call `slacks`.

# %% nbgrader={"grade": false, "grade_id": "soft_margin_objective", "locked": false, "schema_version": 3, "solution": true, "task": false}
def soft_margin_objective(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, C: float
) -> float:
    """The primal objective P of the soft margin.

    w: (D,) weights.
    b: the bias.
    X: (N, D) points.
    y: (N,) labels, each -1 or +1.
    C: the cost of one unit of slack, positive and finite.
    Returns a number.
    """
    ### BEGIN SOLUTION
    return 0.5 * (w @ w) + C * np.sum(slacks(w, b, X, y))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_soft_margin_objective", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("soft_margin_objective")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("soft_margin_objective")
### END HIDDEN TESTS

# %% [markdown]
# ## The cap is the soft margin
#
# Now find the dual, by lesson 7's recipe. Each point has two constraints, so it gets two prices. The first constraint has room $r_i = y_i f(x_i) - 1 + \xi_i$, and price $\alpha_i \ge 0$. The second has room $\xi_i$, and price $\mu_i \ge 0$ (mu). Subtract each price times its room:
#
# $$L = \tfrac12\|w\|^2 + C \sum_i \xi_i - \sum_i \alpha_i \big(y_i f(x_i) - 1 + \xi_i\big) - \sum_i \mu_i \xi_i.$$
#
# Gather the three terms that hold $\xi_i$:
#
# $$L = \underbrace{\tfrac12\|w\|^2 - \sum_i \alpha_i \big(y_i f(x_i) - 1\big)}_{\text{lesson 7's Lagrangian}} + \sum_i (C - \alpha_i - \mu_i)\, \xi_i.$$
#
# The new part has no $w$ or $b$ in it, so stationarity still gives $w = \sum_i \alpha_i y_i x_i$ and $\sum_i \alpha_i y_i = 0$. The slope with respect to $\xi_i$ must be 0 as well:
#
# $$C - \alpha_i - \mu_i = 0, \qquad \text{so} \qquad \mu_i = C - \alpha_i.$$
#
# That wipes out the new part, and leaves the same dual objective $D(\alpha)$ as before. Only one trace remains. A price cannot be negative, and $\mu_i \ge 0$ says $\alpha_i \le C$. **The soft margin's dual is the hard margin's, with a cap.** It makes sense: nobody pays more than $C$ to enforce a constraint that can be bought off for $C$.
#
# If so, lesson 8's solver has been minimising $P$ all along, and its best $D$ must equal the least $P$. Is that our 2.625? Here `fit` runs the solver, and returns the multipliers and the bias.

# %% tags=["experiment"]
def fit(K, y, C):
    alpha = np.asarray(solve_dual(K, y, C, 1e-6))
    return alpha, recover_bias(alpha, K, y, C)


X_mixed = x_mixed[:, None]
K_mixed = X_mixed @ X_mixed.T
if ready("solve_dual", "recover_bias", "dual_objective", "soft_margin_objective"):
    alpha, b = fit(K_mixed, y_mixed, C=1.0)
    w = (alpha * y_mixed) @ X_mixed
    print(f"alpha = {alpha.round(3)}   w = {w.round(3)}   b = {b:.3f}")
    print(f"dual   D = {np.asarray(dual_objective(alpha, K_mixed, y_mixed)).item():.3f}")
    print(f"primal P = {soft_margin_objective(w, b, X_mixed, y_mixed, 1.0):.3f}")


# %% [markdown]
# No $P$ can be below a feasible $D$, and here the two meet. That proves that the street of our hand example is the best one.
#
# ## Three kinds of point
#
# Complementary slackness now speaks twice for each point, once for each price:
#
# $$\alpha_i\, r_i = 0 \qquad \text{and} \qquad (C - \alpha_i)\, \xi_i = 0.$$
#
# If $\alpha_i < C$, the second equation forces $\xi_i = 0$, so the point is on its edge or behind it. If $\alpha_i > 0$, the first forces $r_i = 0$, so $y_i f(x_i) = 1 - \xi_i$: the point is on its edge or short of it. If both hold, it is exactly on its edge.
#
# | kind | multiplier | $y_i f(x_i)$ | its part in the answer |
# |---|---|---|---|
# | 0, **idle** | $\alpha_i = 0$ | $\ge 1$ | none: it could be deleted |
# | 1, **free** | $0 < \alpha_i < C$ | $= 1$ | holds an edge in place, and gives $b$ |
# | 2, **capped** | $\alpha_i = C$ | $\le 1$ | pushes as hard as it is allowed to |
#
# Free and capped points are the support vectors, usually called *free* and *bounded support vectors*. Idle points are *non-support vectors*. In the hand example, the outer two are free, and the two with slack are capped. Read the table from left to right only: a point that is exactly on its edge can be of any kind.
#
# ### Exercise 3: the kinds
#
# Return each point's kind, as 0, 1 or 2. Allow for rounding, as the docstring says. The picture that follows uses your answer on 40 overlapping points, at three values of $C$.

# %% nbgrader={"grade": false, "grade_id": "point_kinds", "locked": false, "schema_version": 3, "solution": true, "task": false}
def point_kinds(alpha: np.ndarray, C: float) -> np.ndarray:
    """The kind of each point: 0 if it is idle, 1 if it is free, 2 if it is capped.

    alpha: (N,) multipliers. One within 1e-8 * alpha.max() of 0 or of C counts as being on
        that bound.
    C: the cap on every multiplier, which may be np.inf.
    Returns an (N,) array of whole numbers.
    """
    ### BEGIN SOLUTION
    dust = 1e-8 * alpha.max()
    kinds = np.ones(len(alpha), dtype=int)
    kinds[alpha <= dust] = 0
    kinds[alpha >= C - dust] = 2
    return kinds
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_point_kinds", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("point_kinds")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("point_kinds")
### END HIDDEN TESTS

# %% tags=["experiment"]
y = np.repeat([1.0, -1.0], 20)
X = np.random.default_rng(3).normal(size=(40, 2)) + np.outer(y, [1.0, 0.6])
K = X @ X.T

if ready("solve_dual", "recover_bias", "point_kinds"):
    fits = {}
    for C in (0.04, 0.25, 10):
        alpha, b = fit(K, y, C)
        fits[C] = ((alpha * y) @ X, b, point_kinds(alpha, C))
    plots.plot_kinds(X, y, fits)


# %% [markdown]
# When slack is cheap, the street is wide, and most points are capped and share the work. When it is dear, the street narrows and fewer points decide it. The ringed points, which are the free ones, lie exactly on the dashed edges. Notice too that a capped point need not be misclassified. Many are merely in the street.
#
# ## Two roads to one optimum
#
# In lessons 1 to 5 we minimised a mean hinge loss plus a penalty. For two classes, one weight vector and an unpenalised bias, that is
#
# $$J(w, b) = \frac1N \sum_i \max\big(0,\ 1 - y_i f(x_i)\big) + \text{reg}\,\|w\|^2.$$
#
# It has the same ingredients as $P$, in other amounts. Divide it by $2\,\text{reg}$, which does not move its minimum:
#
# $$\frac{J(w, b)}{2\,\text{reg}} = \frac{1}{2\,\text{reg}\,N} \sum_i \max\big(0,\ 1 - y_i f(x_i)\big) + \tfrac12\|w\|^2.$$
#
# This *is* $P$, provided that
#
# $$\boxed{C = \frac{1}{2\,\text{reg}\,N}.}$$
#
# A strong penalty is a low cap. For our 40 points, `reg = 0.05` means $C = 0.25$, the middle picture above. (Lesson 1's loss, run on two classes, keeps two columns, which settle at $\pm w/2$. Their squares add up to $\tfrac12\|w\|^2$, so it needs twice the `reg` to do the same.)
#
# So gradient descent, which knows nothing of multipliers, should find the dual's street. It needs the gradient of $J$. A point without slack is on the flat part of its hinge, and adds nothing. For a point with slack, the hinge is $1 - y_i w^\top x_i - y_i b$, whose slope is $-y_i x_i$ with respect to $w$, and $-y_i$ with respect to $b$. Take the mean, and add the penalty's slope:
#
# $$\nabla_w J = -\frac1N \sum_{i:\ \xi_i > 0} y_i x_i + 2\,\text{reg}\,w, \qquad \frac{\partial J}{\partial b} = -\frac1N \sum_{i:\ \xi_i > 0} y_i.$$
#
# ### Exercise 4: the gradient
#
# Return both parts of the gradient of $J$.

# %% nbgrader={"grade": false, "grade_id": "binary_hinge_gradient", "locked": false, "schema_version": 3, "solution": true, "task": false}
def binary_hinge_gradient(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[np.ndarray, float]:
    """The gradient of J: the mean hinge loss, plus reg times the squared length of w.

    w: (D,) weights, as floats.
    b: the bias, which is not penalised.
    X: (N, D) points.
    y: (N,) labels, each -1 or +1.
    reg: the penalty's strength, 0 or more.
    Returns (dw, db): a (D,) array and a number. At a kink, any subgradient will do.
    """
    ### BEGIN SOLUTION
    short = np.asarray(slacks(w, b, X, y)) > 0
    slopes = -y * short / len(y)
    dw = slopes @ X + 2 * reg * w
    db = np.sum(slopes)
    return dw, db
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_binary_hinge_gradient", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("binary_hinge_gradient")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("binary_hinge_gradient")
### END HIDDEN TESTS

# %% tags=["experiment"]
reg = 0.05
C = 1 / (2 * reg * len(y))
print(f"reg = {reg}, so C = {C}")

if ready(
    "solve_dual", "recover_bias", "dual_objective",
    "soft_margin_objective", "binary_hinge_gradient",
):
    alpha, b_dual = fit(K, y, C)
    w_dual, best_dual = (alpha * y) @ X, np.asarray(dual_objective(alpha, K, y)).item()
    print(f"the dual:  w = {w_dual.round(3)}   b = {b_dual:.3f}   D = {best_dual:.3f}")

    w, b, objectives = np.zeros(2), 0.0, []
    for step in range(5000):
        dw, db = binary_hinge_gradient(w, b, X, y, reg)
        rate = 10 / (step + 10)  # a decaying step, to settle at the kinks
        w, b = w - rate * np.ravel(dw), b - rate * db
        objectives.append(soft_margin_objective(w, b, X, y, C))
    print(f"descent:   w = {w.round(3)}   b = {b:.3f}   P = {objectives[-1]:.3f}")
    plots.plot_two_roads(objectives, best_dual)

# %% [markdown]
# Two algorithms with no step in common agree on $w$, $b$ and the objective, to three decimals. On the right, the gap jitters as points cross their kinks, but it keeps shrinking. The first half of this course and the second have been about one machine.
#
# Each road has its use. Descent never builds an $N \times N$ matrix, so it suits large data sets. The dual tells you when it has finished, and it can do what comes next.
#
# ## The kernel trick
#
# Slack forgives a few stray points, but cannot rescue a boundary of the wrong shape. Put negative points at $-1$, $0$ and $1$, and positive ones at $\pm 2$. No single cut separates them. So give each point a second feature, its square. A rule that makes new features from old is a **feature map**, written $\varphi$ (phi). Here $\varphi(x) = (x, x^2)$.

# %% tags=["experiment"]
plots.plot_lift()


# %% [markdown]
# The straight boundary $x^2 = 2.5$ on the right is the pair of cuts $x = \pm 1.58$ on the left. The trouble is the cost. A CIFAR-10 image has 3,072 features, and their products in pairs number 4.7 million.
#
# But the dual does not need the features. It needs only their dot products. For points in the plane, try the map
#
# $$\varphi(x) = \big(1,\ \sqrt2\,x_1,\ \sqrt2\,x_2,\ x_1^2,\ x_2^2,\ \sqrt2\,x_1 x_2\big),$$
#
# where $x_1$ and $x_2$ are, for the moment, the two coordinates of one point. Multiply it, entry by entry, with the same map of another point $z$, and add up:
#
# $$\varphi(x)^\top \varphi(z) = 1 + 2\,(x_1 z_1 + x_2 z_2) + \big(x_1^2 z_1^2 + x_2^2 z_2^2 + 2\,x_1 z_1 x_2 z_2\big).$$
#
# The first bracket is $x^\top z$, and the second is its square. So the whole is $1 + 2\,x^\top z + (x^\top z)^2 = (x^\top z + 1)^2$. For $x = (1, 2)$ and $z = (3, 1)$, the long way gives $1 + 6 + 4 + 9 + 4 + 12 = 36$. The short way gives $(5 + 1)^2 = 36$, without ever forming a feature.
#
# A function $k(x, z)$ that equals $\varphi(x)^\top \varphi(z)$ for some feature map is a **kernel**. The **kernel trick** is to fill the Gram matrix with $K_{ij} = k(x_i, x_j)$, and solve as usual. The plain dot product is the **linear kernel**. Ours is a **polynomial kernel**, whose general form is
#
# $$k(x, z) = (\gamma\, x^\top z + c)^p.$$
#
# With $c > 0$, its features are all the products of up to $p$ coordinates. The scale $\gamma > 0$ (gamma) and the constant $c$ set how much the long products count against the short ones.
#
# ### Exercise 5: the polynomial kernel
#
# Return the kernel between every row of `X` and every row of `Z`. As in scikit-learn, $p$ is called `degree` and $c$ is `coef0`.

# %% nbgrader={"grade": false, "grade_id": "polynomial_kernel", "locked": false, "schema_version": 3, "solution": true, "task": false}
def polynomial_kernel(
    X: np.ndarray, Z: np.ndarray, degree: int = 3, gamma: float = 1.0, coef0: float = 1.0
) -> np.ndarray:
    """The polynomial kernel between every row of X and every row of Z.

    X: (N, D) points.
    Z: (M, D) points.
    degree: the power, p.
    gamma: the scale of the dot product.
    coef0: the constant, c.
    Returns an (N, M) array: entry (i, j) compares X[i] with Z[j].
    """
    ### BEGIN SOLUTION
    return (gamma * (X @ Z.T) + coef0) ** degree
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_polynomial_kernel", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("polynomial_kernel")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("polynomial_kernel")
### END HIDDEN TESTS

# %% tags=["experiment"]
X_xor = np.array([[1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0]])
y_xor = np.array([1.0, 1.0, -1.0, -1.0])
x1, x2 = X_xor.T
phi = np.column_stack([np.ones(4), 2**0.5 * x1, 2**0.5 * x2, x1**2, x2**2, 2**0.5 * x1 * x2])

if ready("solve_dual", "recover_bias", "polynomial_kernel"):
    K_xor = np.asarray(polynomial_kernel(X_xor, X_xor, 2))
    print("the kernel equals the features' dot products:", np.allclose(K_xor, phi @ phi.T))
    alpha, b = fit(K_xor, y_xor, C=np.inf)
    print("alpha =", alpha.round(3))
    print("weights of the six features:", ((alpha * y_xor) @ phi).round(3) + 0.0)


# %% [markdown]
# XOR, which no straight line can separate, now has a hard margin. We built the features only to look inside. All the weight is on the last one, so the score is $-0.707 \cdot \sqrt2\,x_1 x_2 = -x_1 x_2$, and the boundary is the two axes. In lesson 6 we had to think of that product ourselves.
#
# Not every formula is a kernel. Whatever the points $x_i$ and the numbers $v_i$, the sum $\sum_i \sum_j v_i v_j K_{ij}$ is the squared length of $\sum_i v_i \varphi(x_i)$, so it must never be negative. This test is **Mercer's condition**, and a symmetric $k$ that always passes it is a kernel. A matrix that passes is called *positive semidefinite*. It also ensures that none of SMO's parabolas opens upwards.
#
# ## The RBF kernel
#
# The most used kernel of all is the **radial basis function** (RBF):
#
# $$k(x, z) = \exp\big(-\gamma\,\|x - z\|^2\big).$$
#
# It measures likeness: 1 for equal points, fading to 0 for distant ones. Our $x = (1, 2)$ and $z = (3, 1)$ have squared distance $4 + 1 = 5$, so $\gamma = 0.2$ gives $e^{-1} = 0.368$.
#
# Where are its features? Multiply out the square:
#
# $$\|x - z\|^2 = \|x\|^2 + \|z\|^2 - 2\,x^\top z, \qquad \text{so} \qquad k(x, z) = e^{-\gamma\|x\|^2}\; e^{-\gamma\|z\|^2}\; e^{2\gamma\, x^\top z}.$$
#
# The first two factors only rescale each point's features. By the series $e^u = 1 + u + u^2/2! + \dots$, the third is a sum of polynomial kernels of *every* degree. So this $\varphi$ has infinitely many entries. We could never write it down, and we never need to.
#
# ### Exercise 6: the RBF kernel
#
# Return the kernel between every row of `X` and every row of `Z`. Loops pass the check, but make the pictures below slow. The expanded square shows a way to do without them.

# %% nbgrader={"grade": false, "grade_id": "rbf_kernel", "locked": false, "schema_version": 3, "solution": true, "task": false}
def rbf_kernel(X: np.ndarray, Z: np.ndarray, gamma: float = 1.0) -> np.ndarray:
    """The RBF kernel between every row of X and every row of Z.

    X: (N, D) points.
    Z: (M, D) points.
    gamma: how fast the kernel falls with the squared distance.
    Returns an (N, M) array: entry (i, j) compares X[i] with Z[j].
    """
    ### BEGIN SOLUTION
    squared_distances = (X**2).sum(axis=1)[:, None] + (Z**2).sum(axis=1) - 2 * (X @ Z.T)
    # Rounding can leave the distance from a point to itself just below zero.
    return np.exp(-gamma * np.maximum(squared_distances, 0))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_rbf_kernel", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("rbf_kernel")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("rbf_kernel")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("rbf_kernel"):
    plots.plot_bumps(rbf_kernel)


# %% [markdown]
# Seen from one point, the kernel is a bump. It has fallen to 0.368 at a distance of $1/\sqrt\gamma$, which you can think of as the point's **reach**; the usual words are *bandwidth* and *length scale*. Since it depends on distances, features in very different units should be brought to one scale first.
#
# ## Scoring new points
#
# The weights $w = \sum_i \alpha_i y_i \varphi(x_i)$ are as long as $\varphi$, so we cannot store them. But the score of a new point $z$ is once more made of dot products:
#
# $$f(z) = w^\top \varphi(z) + b = \sum_i \alpha_i y_i\, \varphi(x_i)^\top \varphi(z) + b = \sum_i \alpha_i y_i\, k(x_i, z) + b.$$
#
# It is a vote. Each support vector votes for its own label, with its multiplier times its likeness to $z$. Say that a positive point with $\alpha = 2$ has likeness 0.5, a negative one with $\alpha = 2$ has likeness 0.1, and $b = -0.3$. Then $f(z) = 1 - 0.2 - 0.3 = 0.5$. Idle points have no vote, and can be thrown away after training.
#
# ### Exercise 7: the scores
#
# Return the scores of $M$ new points. Mind which way round `K_new` is.

# %% nbgrader={"grade": false, "grade_id": "kernel_scores", "locked": false, "schema_version": 3, "solution": true, "task": false}
def kernel_scores(
    alpha: np.ndarray,
    b: float,
    K_new: np.ndarray,
    y: np.ndarray,
) -> np.ndarray:
    """The scores of M new points, from a machine that was trained on N points.

    alpha: (N,) multipliers.
    b: the bias.
    K_new: (N, M) kernel values: entry (i, j) compares training point i with new point j.
    y: (N,) training labels, each -1 or +1.
    Returns an (M,) array of scores, not of labels.
    """
    ### BEGIN SOLUTION
    return (alpha * y) @ K_new + b
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_kernel_scores", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("kernel_scores")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("kernel_scores")
### END HIDDEN TESTS

# %% [markdown]
# ## C against γ
#
# We now have a complete kernel machine, with two settings. Here it learns two noisy moons from 80 points, and is judged on 1,000 others. The solid line is the boundary, the dashed lines are the street's edges, and support vectors are filled.

# %% tags=["experiment"]
X_moons, y_moons = plots.moons(80, seed=0)
validation = plots.moons(1000, seed=1)


def train_rbf(C, gamma):
    alpha, b = fit(np.asarray(rbf_kernel(X_moons, X_moons, gamma)), y_moons, C)

    def score(Z):
        return kernel_scores(alpha, b, np.asarray(rbf_kernel(X_moons, Z, gamma)), y_moons)

    return alpha, score


if ready("solve_dual", "recover_bias", "rbf_kernel", "kernel_scores"):
    plots.plot_settings(train_rbf, (X_moons, y_moons), validation)

# %% [markdown]
# $\gamma$ says how sharply the boundary *can* bend, and $C$ says how hard it *tries*. At the top left, the bumps are wide and slack is cheap. The boundary is nearly straight, and poor even on the training points: it **underfits**. At the bottom right, it wraps itself round single points. It gets all of them right, but only 86% of new ones: it **overfits**. The best of the six, at 91%, lies in between.
#
# **Before you move the sliders,** decide: if you lower $\gamma$, which way must $C$ go to keep much the same boundary? And at $\gamma = 100$, how many points will be support vectors? Then drag one point deep into the other class, and see what it takes to win it back, with each kernel.

# %% tags=["experiment"]
if ready(
    "solve_dual", "recover_bias", "polynomial_kernel", "rbf_kernel",
    "kernel_scores", "slacks", "point_kinds",
):
    play_kernels(
        X_moons, y_moons, validation,
        solver=(solve_dual, recover_bias), kernels=(polynomial_kernel, rbf_kernel),
        kernel_scores=kernel_scores, slacks=slacks, point_kinds=point_kinds,
    )


# %% [markdown]
# Wide bumps need large multipliers to build a bend, so a lower $\gamma$ wants a higher $C$: compare the top middle and bottom left of the six pictures. That is why the two are searched together, on a grid. At $\gamma = 100$ nearly every point is a support vector, because few are within reach of another. A stray point can pull no harder than $C$. A straight street gives it up, while narrow bumps and a high $C$ can build it an island of its own.
#
# ## Break it: bumps that are too narrow
#
# ### Predict before you run
#
# Take that to the limit. We train on **30 positive and 10 negative** points, all different, with $C = 10$. We make $\gamma$ so large that the kernel between any two different points is 0. Every training point then turns out to be a free support vector. What *score* does a new point get, if its kernel with all 40 is 0 too? Give a number. It helps to write down the score of a training point first.

# %% nbgrader={"grade": false, "grade_id": "prediction_narrow_bumps", "locked": false, "schema_version": 3, "solution": true, "task": false}
def prediction_narrow_bumps() -> float:
    """A new point's score, after training on 30 positives and 10 negatives."""
    ### BEGIN SOLUTION
    return 0.5
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_prediction_narrow_bumps", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("prediction_narrow_bumps")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("prediction_narrow_bumps")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready(
    "solve_dual", "recover_bias", "rbf_kernel", "kernel_scores", "prediction_narrow_bumps"
):
    labels = np.repeat([1.0, -1.0], [30, 10])
    points = np.vstack([X_moons[y_moons > 0][:30], X_moons[y_moons < 0][:10]])
    alpha, b = fit(np.asarray(rbf_kernel(points, points, 1e6)), labels, C=10)
    for name, Z, truth in [("training", points, labels), ("validation", *validation)]:
        K_new = np.asarray(rbf_kernel(points, Z, 1e6))
        scores = np.ravel(kernel_scores(alpha, b, K_new, labels))
        right = np.mean(np.sign(scores) == truth)
        print(f"{name:10} accuracy {right:4.0%}   first scores {scores[:4].round(2)}")

# %% [markdown]
# A perfect training score, and no better than a coin on new points. Each training point sits on a private spike that carries it to its own edge. Everywhere else the score is just the bias, so every new point is given to the larger class. The machine has become a look-up table. A kernel that can separate anything proves nothing by separating your data.
#
# ## Cats against dogs
#
# Now for real data: two of the most easily confused classes in CIFAR-10. The Gram matrix grows as $N^2$, so we train on only 800 images, and keep another 800 for validation. Without CIFAR-10, a banner appears and the cells tell the digit 3 from the digit 5, which is far easier. The numbers in the text are for CIFAR-10, and no points depend on them.
#
# A sensible $\gamma$ depends on how far apart the points are. So we centre the pixels, and scale them until the mean squared distance between two training images is 1. Then $\gamma = 1$ gives a typical pair a likeness near $e^{-1}$, and we can search around it.

# %% tags=["experiment", "dataset"]
data = load_cifar10_or_digits().shuffled()
classes = data.class_names[3], data.class_names[5]


def two_classes(images, labels):
    keep = np.isin(labels, [3, 5])
    return images[keep], np.where(labels[keep] == 3, 1.0, -1.0)


images, labels = two_classes(data.train_images, data.train_labels)
test_images, y_test = two_classes(data.test_images, data.test_labels)
n = min(800, len(labels) // 2)
y_train, y_val = labels[:n], labels[n : 2 * n]
mean, spread = images[:n].mean(axis=0), np.sqrt(2 * images[:n].var(axis=0).sum())
X_train, X_val, X_test = (
    ((part - mean) / spread).reshape(len(part), -1)
    for part in (images[:n], images[n : 2 * n], test_images)
)
print(f"{data.name}, {classes[0]} against {classes[1]}")
print(f"{n:,} training, {n:,} validation and {len(y_test):,} test images")

# %% [markdown]
# With 3,072 features, some correct ways of writing `rbf_kernel` would need over 15 GB of memory, so here scikit-learn fills in the matrices. The solver is still lesson 8's, and the scores are yours.

# %% tags=["experiment", "dataset"]
from sklearn.metrics import pairwise_kernels

kernels = {"linear": {"metric": "linear"}}
kernels |= {f"RBF, γ = {gamma}": {"metric": "rbf", "gamma": gamma} for gamma in (1, 3, 10)}


def accuracy(machine, K_new, truth):
    return np.mean(np.sign(kernel_scores(*machine, K_new, y_train)) == truth)


@cache  # the next cell needs these too
def train_all():
    machines, results = {}, {}
    for name, options in progress(kernels.items(), "Training"):
        K_train, K_val = (pairwise_kernels(X_train, Z, **options) for Z in (X_train, X_val))
        for C in (0.1, 0.3, 1):
            machine = machines[name, C] = fit(K_train, y_train, C)
            on_training = accuracy(machine, K_train, y_train)
            results[name, C] = on_training, accuracy(machine, K_val, y_val)
    return machines, results


if ready("solve_dual", "recover_bias", "kernel_scores"):
    plots.plot_accuracies(data.name, train_all()[1])

# %% [markdown]
# On CIFAR-10, training accuracy can be pushed all the way to 100%, while validation accuracy never passes 64%. The bottom right corner is well on its way to the look-up table. At the bottom left, the bumps are narrow and weak as well, so the bias outvotes them. We choose the best linear and the best RBF machine by the right-hand table, and only then open the test set.

# %% tags=["experiment", "dataset", "photographs"]
if ready("solve_dual", "recover_bias", "kernel_scores"):
    machines, results = train_all()
    for family in ("linear", "RBF"):
        tried = [(name, C) for name, C in results if name.startswith(family)]
        name, C = max(tried, key=lambda setting: results[setting][1])
        alpha, b = machines[name, C]
        K_test = pairwise_kernels(X_train, X_test, **kernels[name])
        print(
            f"{data.name}, {name}, C = {C}: "
            f"test accuracy {accuracy((alpha, b), K_test, y_test):.1%}, "
            f"{np.sum(alpha > 1e-8)} support vectors"
        )
    scores = np.ravel(kernel_scores(alpha, b, K_test, y_train))  # the RBF machine's
    plots.plot_extremes(data.name, test_images, y_test, scores, classes)

# %% [markdown]
# On CIFAR-10 the linear machine gets 58.7% and the RBF machine 59.7%, where a coin would get 50%. With 2,000 test images, each figure is uncertain by about 2 points, so the kernel has made no clear difference. Of the 800 training images, 740 are the RBF machine's support vectors: few are safely behind its edge.
#
# The pictures suggest why. The RBF machine's surest cats are dark shapes, and its surest dogs are pale ones in the middle of the frame. So a black dog passes for a cat, and a pale cat for a dog. Our kernel calls two images alike when they have similar colours in the same places, and that has little to do with being a cat. The solver found the optimum. What it lacked was a good measure of likeness.

# %% [markdown] nbgrader={"grade": false, "grade_id": "question_memorised", "locked": true, "schema_version": 3, "solution": false, "task": false}
# ### In your own words
#
# A colleague trains an RBF machine on 500 points, with $C = 1000$ and $\gamma = 50$. It gets 100% on them, 496 are support vectors, and validation accuracy is 54%. "The margin must be too soft," they say. "I will raise $C$ to a million." The largest multiplier is 1.3.
#
# What will raising $C$ change, and why? What has really gone wrong, and what would you do about it? Answer in four to six sentences. *(3 points)*
#
# === BEGIN MARK SCHEME ===
#
# - 1 point: nothing changes. No multiplier is at the cap (no point has slack), so the same solution meets the KKT conditions for any higher C.
#   - Feedback: Says what raising C changes, with a reason drawn from the multipliers.
# - 1 point: γ is too large. Each bump reaches little but its own point, so the machine memorises, and new points score about b.
#   - Feedback: Identifies what has gone wrong, and how it leads to these numbers.
# - 1 point: lower γ (or rescale the features), and choose it together with C on validation data, not on training or test data.
#   - Feedback: Proposes a remedy, and says on which data to judge it.
#
# === END MARK SCHEME ===

# %% [markdown] nbgrader={"grade": true, "grade_id": "written_memorised", "locked": false, "points": 3, "schema_version": 3, "solution": true, "task": false}
# ### BEGIN SOLUTION
#
# Raising $C$ will change nothing. The largest multiplier is far below the cap, so no point has slack, and the same solution meets the KKT conditions under any higher cap. The fault is $\gamma$: the bumps are so narrow that each point must hold itself up, which is why nearly all are support vectors. A new point is out of reach of them all, and scores about $b$. I would lower $\gamma$ to around one over the typical squared distance between points, and search a grid of $\gamma$ and $C$ from there, judging by validation accuracy.
#
# ### END SOLUTION

# %% [markdown]
# ## Going further: Newton's method on the KKT conditions
#
# SMO takes many cheap steps. Could we take a few expensive ones, and solve the KKT conditions directly? Write $Q_{ij} = y_i y_j K_{ij}$, so that $y_i f(x_i) = (Q\alpha)_i + y_i b$. Treat the rooms $r$ and slacks $\xi$ as unknowns too. The conditions are the definition of room, balance, and complementary slackness twice, with $\tau$ (tau) standing for 0:
#
# $$Q\alpha + y\,b - 1 + \xi = r, \qquad y^\top \alpha = 0, \qquad \alpha_i\, r_i = \tau, \qquad (C - \alpha_i)\, \xi_i = \tau,$$
#
# with none of $\alpha_i$, $C - \alpha_i$, $r_i$ and $\xi_i$ negative. "One of these two is zero" is a sharp corner, and hard to aim at. A small $\tau > 0$ rounds it off, and keeps all four strictly positive. We shrink $\tau$ as we go. This is an **interior-point method**.
#
# **Newton's method** solves equations by replacing them with linear ones, solving those, and repeating. Only the last two of ours are not linear. Let $\alpha$ change by $d$, and call the other unknowns' new values $b'$, $r'$ and $\xi'$. Then $(\alpha_i + d_i)\, r_i' = \alpha_i r_i' + d_i r_i + d_i (r_i' - r_i)$. The last term is a product of two small changes, so we drop it. Setting the rest to $\tau$, and doing the same for $\xi$, gives
#
# $$r_i' = \frac{\tau - r_i d_i}{\alpha_i}, \qquad \xi_i' = \frac{\tau + \xi_i d_i}{C - \alpha_i}.$$
#
# Put these into the first condition, and move the terms in $d$ and $b'$ to the left:
#
# $$(Qd)_i + \Big(\frac{r_i}{\alpha_i} + \frac{\xi_i}{C - \alpha_i}\Big) d_i + y_i b' = 1 - (Q\alpha)_i + \frac{\tau}{\alpha_i} - \frac{\tau}{C - \alpha_i}, \qquad y^\top d = -y^\top \alpha.$$
#
# These are $N + 1$ linear equations in $N + 1$ unknowns. We solve them, and go as far towards their answer as keeps everything positive. Here it is on the 40 points of the two roads.

# %% tags=["experiment"]
N, C, Q = len(y), 0.25, np.outer(y, y) * K
alpha, b, r, xi = np.full(N, C / 2), 0.0, np.ones(N), np.ones(N)

for step in range(1, 13):
    mu = C - alpha
    tau = 0.1 * (alpha @ r + mu @ xi) / (2 * N)  # a tenth of the products' present mean
    system = np.block([[Q + np.diag(r / alpha + xi / mu), y[:, None]], [y, 0]])
    right_side = np.append(1 - Q @ alpha + tau / alpha - tau / mu, -y @ alpha)
    unknowns = np.linalg.solve(system, right_side)
    d, db = unknowns[:N], unknowns[N] - b
    dr, dxi = (tau - r * d) / alpha - r, (tau + xi * d) / mu - xi
    fastest_fall = np.max([-d / alpha, d / mu, -dr / r, -dxi / xi])
    t = 0.99 / max(fastest_fall, 0.99)  # the whole step, or 99% of the way to a bound
    alpha, b, r, xi = alpha + t * d, b + t * db, r + t * dr, xi + t * dxi
    if step % 2 == 0:
        w = (alpha * y) @ X
        print(f"step {step:2}   tau = {tau:.0e}   w = {w.round(3)}   b = {b:.3f}")

# %% [markdown]
# A third road, and the same optimum. Descent was given 5,000 steps, and this took eight. Towards the end, $\tau$ falls about tenfold with each one. Such methods seldom need more than a few dozen steps, almost whatever the size of the problem, but each step solves a system whose cost grows as $N^3$. Good solvers choose their method to suit the data. Lesson 11 puts a finished one to work.
#
# ## Summary
#
# - Slack lets a point fall short of its edge, at a cost of $C$ per unit. The least slack is the hinge loss, and in the dual its cost becomes the cap.
# - Idle points are on or behind their edge, free ones are on it, and capped ones are on it or short of it.
# - With $C = 1/(2\,\text{reg}\,N)$, descent on the hinge and the dual reach one optimum.
# - A kernel is a dot product of features that we never compute. Training and scoring need nothing else.
# - $\gamma$ sets each point's reach, and $C$ its greatest strength. Choose them together, on validation data.
#
# | symbol | in code | shape | meaning | usually called |
# |---|---|---|---|---|
# | $\xi$ | `slacks` | $(N,)$ | how far each point falls short of its edge, in units of score | slack variables, hinge losses |
# | $C$ | `C` | number | the cost of slack, and the cap on $\alpha$ | penalty or regularisation parameter |
# | $P$, $J$ | | number | the primal objective, and the same in the scale of lessons 1 to 5 | $C$-SVC's primal; the regularised empirical risk |
# | $\varphi(x)$ | | any length | the features of $x$ | feature map |
# | $k(x, z)$ | | number | the kernel, $\varphi(x)^\top \varphi(z)$ | kernel function, Mercer kernel |
# | $\gamma$ | `gamma` | number | the kernel's scale; an RBF bump's reach is $1/\sqrt\gamma$ | kernel parameter; reach is *bandwidth*, and $\gamma = 1/(2\sigma^2)$ |
# | | `point_kinds` | $(N,)$ | idle, free or capped | non-support vector; free support vector; bounded support vector |
#
# A kernel is only as good as its idea of likeness. Lesson 10 learns a better one from the images themselves.

# %% [markdown]
# ### With pencil and paper
#
# Each run of the next cell sets a fresh problem: a soft-margin objective, a point's kind, $C$ from `reg`, a kernel's value or a new point's score. Answer with `practice.answer(...)`. It earns no points.

# %% tags=["experiment", "nbval-ignore-output"]
practice("09")


# %% [markdown]
# ## Challenge
#
# *The formula for this one is not on the page. It counts only if your instructor has given it points.*
#
# Any measure of likeness can fill a matrix, but not every one is a kernel. To prove that one is not, it is enough to show some points, and one vector $v$, for which Mercer's sum $\sum_i \sum_j v_i v_j K_{ij} = v^\top K v$ is negative.
#
# **By hand.** Call two numbers alike, with $k = 1$, if they differ by at most 1, and let $k = 0$ otherwise. The points 0, 1 and 2 give
#
# $$K = \begin{pmatrix} 1 & 1 & 0 \\ 1 & 1 & 1 \\ 0 & 1 & 1 \end{pmatrix}.$$
#
# No entry is negative, and any two of the points pass the test. But $v = (1, -1, 1)$ gives $3 - 4 = -1$. No features have these dot products.
#
# That $v$ was a lucky guess, and among many points guessing is hopeless. Find a method that never misses. Turn "is the sum ever negative?" into a minimisation that has an answer, and treat it by lesson 7's recipe. You will arrive at an equation from linear algebra, which `np.linalg` can solve. To check it: among vectors of length 1, the lowest sum for the matrix above is $1 - \sqrt2 = -0.414$.

# %% nbgrader={"grade": false, "grade_id": "mercer_witness", "locked": false, "schema_version": 3, "solution": true, "task": false}
def mercer_witness(K: np.ndarray) -> np.ndarray | None:
    """A vector that proves that K is not the Gram matrix of any features, if there is one.

    K: (N, N) symmetric matrix. Its entries may be tiny or huge.
    Returns an (N,) vector v whose sum v @ K @ v is negative, or None if there is none.
    Rounding is no proof: for v of length 1, the sum must be below -1e-9 * abs(K).max().
    """
    ### BEGIN SOLUTION
    values, vectors = np.linalg.eigh(K)  # in ascending order
    return vectors[:, 0] if values[0] < -1e-9 * np.abs(K).max() else None
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_mercer_witness", "locked": true, "points": 0, "schema_version": 3, "solution": false, "task": false}
check("mercer_witness")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("mercer_witness")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("mercer_witness"):
    products, distances = X @ X.T, np.linalg.norm(X[:, None] - X, axis=2)
    likenesses = {
        "exp(−distance)": np.exp(-distances),
        "exp(−distance³)": np.exp(-(distances**3)),
        "1 within distance 1": 1.0 * (distances <= 1),
        "tanh(dot product)": np.tanh(products),
    }
    for name, matrix in likenesses.items():
        v = mercer_witness(matrix)
        verdict = "no proof on these points" if v is None else "no kernel"
        print(f"{name:20} {verdict}")

# %% [markdown]
# Three plausible measures fail on the 40 points of the two roads. The last is the *sigmoid kernel*, which libraries offer in spite of that. On such a matrix the dual need not be a convex problem, and a solver may stop at a local optimum. The first measure is a true kernel, the *Laplacian*, but your function has not shown that. One vector can convict a function, while passing on 40 points proves nothing about the next 40.

# %% tags=["experiment"]
score_card("09_soft_margin_kernels")

# %% [markdown]
# ## Further reading
#
# - C. Cortes and V. Vapnik, "Support-vector networks", *Machine Learning* 20, 1995. The soft margin.
# - B. Boser, I. Guyon and V. Vapnik, "A training algorithm for optimal margin classifiers", COLT, 1992. The widest street meets the kernel trick.
# - B. Schölkopf and A. Smola, *Learning with Kernels*, MIT Press, 2002. Which functions are kernels, and what else they can do.
# - J. Nocedal and S. Wright, *Numerical Optimization*, second edition, Springer, 2006, chapter 16. Interior-point methods for problems like ours.
