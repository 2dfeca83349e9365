# %% [markdown]
# # 7. The Lagrangian and the KKT conditions
#
# **Three points out of fourteen held the widest street in place. How hard does each one push, and why do the others not matter?**
#
# In lesson 6, SciPy handed us an answer and no explanation. Here we get the explanation, from one idea: *replace each constraint by a price*. It leads to a second form of the SVM, the *dual*, on which the next two lessons are built. We try the idea on a problem with one unknown first. After that, the SVM needs only the same steps with more letters.
#
# **By the end you can**
#
# - write the Lagrangian of a problem with constraints, and say what its multipliers mean,
# - derive the dual of the SVM, and solve it by hand for two points,
# - prove that an answer is optimal, with the duality gap or the four KKT conditions,
# - recover $w$, $b$ and the margin from the multipliers.
#
# **You need** lesson 6, and to know that a smooth function has slope 0 at its lowest point. No knowledge of Lagrange multipliers is assumed. Allow 90 minutes, and keep a pencil at hand.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import numpy as np

from course_lib.black_box import find_optimum
from course_lib.checking import check, hint, practice, ready, restore, score_card, solution
from course_lib.playground.lagrangian_kkt import play_newcomer
from course_lib.plots import lagrangian_kkt as plots

# %% [markdown]
# ## A price in place of a wall
#
# Here is the small problem:
#
# $$\text{minimise} \quad x^2 \qquad \text{subject to} \quad x \ge 3.$$
#
# You can see the answer: $x = 3$, at a cost of 9. But the usual method fails. The slope there is 6, not 0. We stopped because we hit a wall.
#
# So take the wall away, and charge for trespassing instead. Call $x - 3$ the **room** that the constraint has (usually, its *slack* or *surplus*): positive on the allowed side, negative beyond the wall. Choose a price $\alpha \ge 0$ (alpha), and subtract price times room from the cost:
#
# $$L(x, \alpha) = x^2 - \alpha\,(x - 3).$$
#
# Negative room now costs a fine, and positive room earns a reward. $L$ is called the **Lagrangian**, and the usual name of a price is a **Lagrange multiplier**, or *dual variable*. With no wall, we can set the slope to 0:
#
# $$2x - \alpha = 0, \qquad \text{so} \qquad x = \frac{\alpha}{2}.$$
#
# Put that back in, to find the lowest value of $L$ at this price. We call it the **dual objective**:
#
# $$D(\alpha) = \frac{\alpha^2}{4} - \alpha\left(\frac{\alpha}{2} - 3\right) = 3\alpha - \frac{\alpha^2}{4}.$$
#
# (This $D$ is a function, and has nothing to do with the number of features.) Let us confirm both formulas by brute force, trying thousands of values of $x$ at each of four prices.

# %% tags=["experiment"]
xs = np.linspace(-2, 8, 10_001)
for price in (0, 2, 6, 8):
    values = xs**2 - price * (xs - 3)
    print(
        f"α = {price}: lowest L is {values.min():.2f}, at x = {xs[values.argmin()]:.2f}.   "
        f"The formulas give {3 * price - price**2 / 4:.2f} and {price / 2:.2f}."
    )
plots.plot_prices()

# %% [markdown]
# At a price of 2, trespassing is cheap, and $x$ settles at 1. At 8, the reward lures it out to 4. At exactly $\alpha = 6$ it settles at 3 of its own accord. **The right price does the job of the wall.** That price equals the slope with which the cost pressed against the wall, so a multiplier measures how hard a constraint pushes back.
#
# Now look at the right-hand panel. $D$ never passes 9, and the right price is the one at which $D$ is *highest*. Neither fact is an accident.
#
# ### Who moves first?
#
# Think of a game. You choose $x$ to make $L$ small. An opponent chooses $\alpha \ge 0$ to make it large.
#
# **If you move first** and trespass, the opponent raises the price without limit. If you stay on the allowed side, a price could only reward you, so the best that they can do is $\alpha = 0$, and $L = x^2$. You therefore face the original problem, the **primal**. Its value is written $\min_x \max_\alpha L$, with the first mover on the left, and it is 9.
#
# **If the opponent moves first,** you reply with the best $x$, and the result is $D(\alpha)$. So they choose the price that maximises $D$. This is the **dual problem**, and its value is $\max_\alpha \min_x L$.
#
# To compare the two, take any allowed $x$ and any $\alpha \ge 0$:
#
# $$D(\alpha) \ \le\ L(x, \alpha) \ \le\ x^2.$$
#
# The first step holds because $D(\alpha)$ is the lowest that $L$ gets at this price. The second holds because price times room is not negative, and $L$ subtracts it. So *every dual value is a floor under every feasible primal value*, or in the usual words a *lower bound*. This is **weak duality**, and the argument works for any problem.
#
# Here the highest floor touches the minimum: $D'(\alpha) = 3 - \alpha/2$ is 0 at $\alpha = 6$, and $D(6) = 9$. When the two values are equal, we have **strong duality**. It can fail in general. But it holds whenever the objective is convex, the constraints are linear, and the primal has a solution. That is the one theorem that we take on trust, and it covers the SVM on separable data.
#
# Let us play both games on a table of $L$. A maximum along each row is the opponent's reply, and a minimum down each column is yours.

# %% tags=["experiment"]
table = xs[::10, None] ** 2 - np.arange(0, 1000) * (xs[::10, None] - 3)  # rows: x, columns: α
print(f"min over x of max over α: {table.max(axis=1).min():.2f}")
print(f"max over α of min over x: {table.min(axis=0).max():.2f}")
plots.plot_saddle()

# %% [markdown]
# Both orders of play give 9. They meet at $(x, \alpha) = (3, 6)$, a **saddle point**: the bottom of the solid valley, and the top of the dashed arch. Neither player can gain by moving alone: another $x$ climbs the valley's side, and another price changes nothing while the room is 0.
#
# What if the wall is not in the way? With the constraint $x \ge -1$, the room is $x + 1$, and $L = x^2 - \alpha\,(x + 1)$. It is again lowest at $x = \alpha/2$, where it equals $D(\alpha) = -\alpha - \alpha^2/4$.

# %% tags=["experiment"]
for price in (0, 1, 2):
    lowest = np.min(xs**2 - price * (xs + 1))
    print(
        f"α = {price}: lowest L is {lowest:5.2f}.   The "
        f"formula gives {-price - price**2 / 4:5.2f}."
    )


# %% [markdown]
# This $D$ only falls, so the best price is 0. The answer $x = 0$ has room to spare, and a wall that nobody leans on does not push.
#
# ## One price for every point
#
# The SVM's primal minimises $\tfrac12\|w\|^2$, with one constraint for each point. The room of point $i$ is
#
# $$r_i = y_i\,(w^\top x_i + b) - 1.$$
#
# It is 0 on the point's own edge of the street, positive behind that edge, and negative inside the street or across it. Each constraint gets its own price $\alpha_i \ge 0$, and as before we subtract price times room:
#
# $$L(w, b, \alpha) = \tfrac12\|w\|^2 - \sum_i \alpha_i r_i.$$
#
# **By hand.** Take lesson 6's two points on a line: $x = 0$ is negative and $x = 4$ is positive. Try $w = 1$ and $b = -0.5$, with the prices $\alpha = (1, 0.5)$.
#
# | $x_i$ | $y_i$ | score | room $r_i$ | price $\alpha_i$ | $\alpha_i r_i$ |
# |---|---|---|---|---|---|
# | $0$ | $-1$ | $-0.5$ | $0.5 - 1 = -0.5$ | $1$ | $-0.5$ |
# | $4$ | $+1$ | $3.5$ | $3.5 - 1 = 2.5$ | $0.5$ | $1.25$ |
#
# So $L = 0.5 - (-0.5 + 1.25) = -0.25$.
#
# ### Exercise 1: the Lagrangian
#
# Return $L$ for any $w$, $b$ and $\alpha$, whether or not the constraints hold.

# %% nbgrader={"grade": false, "grade_id": "lagrangian", "locked": false, "schema_version": 3, "solution": true, "task": false}
def lagrangian(
    w: np.ndarray, b: float, alpha: np.ndarray, X: np.ndarray, y: np.ndarray
) -> float:
    """The Lagrangian of the hard-margin problem, at any w, b and alpha.

    w: (D,) weights, as floats.
    b: the bias.
    alpha: (N,) multipliers, one per point.
    X: (N, D) points, one per row.
    y: (N,) labels, each -1 or +1.
    Returns a number.
    """
    ### BEGIN SOLUTION
    room = y * (X @ w + b) - 1
    return float(w @ w / 2 - alpha @ room)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_lagrangian", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("lagrangian")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("lagrangian")
### END HIDDEN TESTS

# %% [markdown]
# ## Minimising over w and b
#
# Our next step in the small problem was to fix the price and set the slope to 0. To prepare, multiply out one price times its room: $\alpha_i r_i = \alpha_i y_i\, w^\top x_i + \alpha_i y_i\, b - \alpha_i$. Subtracting these for every $i$ gives three sums:
#
# $$L = \tfrac12\|w\|^2 - \sum_i \alpha_i y_i\, w^\top x_i - \sum_i \alpha_i y_i\, b + \sum_i \alpha_i.$$
#
# Neither $w$ nor $b$ depends on $i$, so each can move in front of its sum:
#
# $$L = \tfrac12\|w\|^2 - w^\top \Big(\sum_i \alpha_i y_i x_i\Big) - b \sum_i \alpha_i y_i + \sum_i \alpha_i. \qquad (1)$$
#
# Take one weight, $w_d$. In the first term it appears as $\tfrac12 w_d^2$, with slope $w_d$. In the second it is multiplied by entry $d$ of the bracket, so that entry is the slope. Stacking these for all $d$ gives the gradient. The bias appears in the third term alone. So
#
# $$\nabla_w L = w - \sum_i \alpha_i y_i x_i, \qquad \frac{\partial L}{\partial b} = -\sum_i \alpha_i y_i.$$
#
# In the hand example the three sums of (1) are $0 + 0.5 \cdot 4 = 2$, then $-1 + 0.5 = -0.5$, then $1.5$. So (1) gives $0.5 - 2 - 0.25 + 1.5 = -0.25$, and the slopes are $1 - 2 = -1$ and $0.5$. Your function and lesson 4's central differences can check all three.

# %% tags=["experiment"]
X_two, y_two = np.array([[0.0], [4.0]]), np.array([-1.0, 1.0])


def on_two_points(w, b, alpha):
    return lagrangian(np.array([w]), b, np.array(alpha), X_two, y_two)


if ready("lagrangian"):
    h, prices = 0.001, [1.0, 0.5]
    in_w = (on_two_points(1 + h, -0.5, prices) - on_two_points(1 - h, -0.5, prices)) / (2 * h)
    in_b = (on_two_points(1.0, -0.5 + h, prices) - on_two_points(1.0, -0.5 - h, prices)) / (
        2 * h
    )
    print(f"L = {on_two_points(1.0, -0.5, prices):.2f}, slope in w {in_w:.2f}, in b {in_b:.2f}")


# %% [markdown]
# All three numbers agree with ours. Setting both slopes to 0 gives the two equations of **stationarity**:
#
# $$w = \sum_i \alpha_i y_i x_i, \qquad \sum_i \alpha_i y_i = 0.$$
#
# The first says that the best weights are a weighted sum of the training points. Positive points pull $w$ towards themselves and negative points push it away, each as strongly as its price. We write $w_\alpha$ for this sum.
#
# The second has no $b$ in it, so it is a demand on the prices: the two classes' totals must be equal. We call such prices **balanced**; books say that they meet the dual's *equality constraint*. If the **imbalance** $\sum_i \alpha_i y_i$ is not 0, then $L$ is a sloping straight line in $b$, like the one of slope 0.5 that we just measured, and you could drive it down for ever. The opponent wants $L$ high, and so chooses only balanced prices.
#
# ### Exercise 2: weights from multipliers
#
# Return $w_\alpha$.

# %% nbgrader={"grade": false, "grade_id": "weights_from_alpha", "locked": false, "schema_version": 3, "solution": true, "task": false}
def weights_from_alpha(alpha: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The weights at which the Lagrangian is lowest, for the given multipliers.

    alpha: (N,) multipliers. They must be left unchanged.
    X: (N, D) points, one per row.
    y: (N,) labels, each -1 or +1.
    Returns a (D,) array.
    """
    ### BEGIN SOLUTION
    return (alpha * y) @ X
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_weights_from_alpha", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("weights_from_alpha")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("weights_from_alpha")
### END HIDDEN TESTS

# %% [markdown]
# Let us test both equations on lesson 6's fourteen points. Until you write a solver in lesson 8, `find_optimum` will supply the optimal $w$, $b$ and $\alpha$. Treat it as a black box.

# %% tags=["experiment"]
negatives = [(3, 1), (0, 5), (0, 2), (1, 1), (1, 3), (2, 0), (-1, 3.5)]
positives = [(5, 5), (7, 4), (6, 6), (5, 7.5), (8, 3), (8, 6), (3.5, 8)]
X = np.array(negatives + positives, dtype=float)
y = np.repeat([-1.0, 1.0], 7)
w, b, alpha = find_optimum(X, y)

print(f"total price: negatives {alpha[y < 0].sum():.3f}, positives {alpha[y > 0].sum():.3f}")
if ready("weights_from_alpha"):
    print("weights from α:", np.round(weights_from_alpha(alpha, X, y), 3))
plots.plot_street(X, y, w, b, alpha)

# %% [markdown]
# The prices balance, and they rebuild lesson 6's weights: $0.125\,(5, 5) - 0.075\,(3, 1) - 0.05\,(0, 5) = (0.4, 0.3)$. The lone positive point pushes as hard as the two negative ones together. The other eleven prices are 0, and we shall soon see why.
#
# ## The dual problem
#
# Next, as in the small problem, we put the best reply back into $L$. Take equation (1) term by term, with $w = w_\alpha$ and balanced prices.
#
# | term of (1) | becomes | because |
# |---|---|---|
# | $\tfrac12 \lVert w \rVert^2$ | $\tfrac12 \lVert w_\alpha \rVert^2$ | $w = w_\alpha$ |
# | $-w^\top \sum_i \alpha_i y_i x_i$ | $-\lVert w_\alpha \rVert^2$ | the sum is $w_\alpha$ too |
# | $-b \sum_i \alpha_i y_i$ | $0$ | the prices balance |
# | $\sum_i \alpha_i$ | $\sum_i \alpha_i$ | it has no $w$ or $b$ |
#
# A half minus a whole leaves minus a half, so
#
# $$D(\alpha) = \sum_i \alpha_i - \tfrac12\|w_\alpha\|^2. \qquad (2)$$
#
# To write out $\|w_\alpha\|^2$, multiply the sum by itself. The second copy needs its own index, $j$, because every term meets every term:
#
# $$\|w_\alpha\|^2 = \Big(\sum_i \alpha_i y_i x_i\Big)^{\!\top} \Big(\sum_j \alpha_j y_j x_j\Big) = \sum_i \sum_j \alpha_i \alpha_j\, y_i y_j\, x_i^\top x_j.$$
#
# The dot products $K_{ij} = x_i^\top x_j$ form the $N \times N$ **Gram matrix**, $K = XX^\top$. We have reached the **dual problem of the SVM**:
#
# $$\text{maximise} \quad D(\alpha) = \sum_i \alpha_i - \tfrac12 \sum_i \sum_j \alpha_i \alpha_j\, y_i y_j\, K_{ij} \qquad \text{subject to} \quad \alpha_i \ge 0, \quad \sum_i \alpha_i y_i = 0.$$
#
# Both $w$ and $b$ have gone. The points appear only through their dot products, which is the opening for lesson 9's kernels.
#
# **Two points, by hand.** Slide our pair along to $x = 1$ and $x = 5$, so that no dot product is 0. Balance makes both prices the same number $a$. The double sum has four terms, with dot products 1, 5, 5 and 25. In the middle two the labels differ, so $y_i y_j = -1$:
#
# $$D = 2a - \tfrac12 a^2\,(1 - 5 - 5 + 25) = 2a - 8a^2.$$
#
# Its slope, $2 - 16a$, is 0 at $a = \tfrac18$. Then $w = -a + 5a = \tfrac12$, as in lesson 6. (Sliding both points changes only $b$, so 0 and 4 have these prices too.) And $D = \tfrac14 - \tfrac18 = \tfrac18$, which equals $\tfrac12 w^2$: strong duality. If the substitution was right, your Lagrangian at $w_\alpha = 4a$ must equal $2a - 8a^2$, whatever $b$ is.

# %% tags=["experiment"]
if ready("lagrangian"):
    for a in (0.05, 0.125, 0.15):
        weights, prices = np.array([4 * a]), np.array([a, a])
        values = [
            lagrangian(weights, bias, prices, X_two + 1, y_two) for bias in (-5.0, 0.0, 7.0)
        ]
        print(
            f"a = {a:<5}  2a − 8a² = {2 * a - 8 * a**2:.3f}   L for three biases:",
            np.round(values, 3),
        )


# %% [markdown]
# It does, and the highest of the three values is at $a = \tfrac18$.
#
# ### Exercise 3: the dual objective
#
# Return $D(\alpha)$ from the Gram matrix. Just evaluate the formula: there is no need to test the constraints.

# %% nbgrader={"grade": false, "grade_id": "dual_objective", "locked": false, "schema_version": 3, "solution": true, "task": false}
def dual_objective(alpha: np.ndarray, K: np.ndarray, y: np.ndarray) -> float:
    """The value that the dual problem maximises.

    alpha: (N,) multipliers. They must be left unchanged.
    K: (N, N) Gram matrix, without labels.
    y: (N,) labels, each -1 or +1.
    Returns a number.
    """
    ### BEGIN SOLUTION
    signed = alpha * y
    return float(alpha.sum() - signed @ K @ signed / 2)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_dual_objective", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("dual_objective")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("dual_objective")
### END HIDDEN TESTS

# %% tags=["experiment"]
K = X @ X.T
if ready("lagrangian", "weights_from_alpha", "dual_objective"):
    print(f"primal optimum: {np.sum(w**2) / 2:.5f}")
    for k in (0.5, 0.9, 1, 1.1, 2.5):
        prices = k * alpha
        reply = np.array(weights_from_alpha(prices, X, y))
        value = np.asarray(dual_objective(prices, K, y)).item()
        print(
            f"{k:<3} times the optimal α:  D {value:8.5f}   "
            f"equation (2) {prices.sum() - np.sum(reply**2) / 2:8.5f}   "
            f"L at the best w {lagrangian(reply, 0.0, prices, X, y):8.5f}"
        )


# %% [markdown]
# On the fourteen points too, the three ways to $D$ agree. Every dual value is a floor under the primal optimum of 0.125, and the best prices reach it.
#
# ## The duality gap
#
# Weak duality has a practical use. Suppose that you hold a feasible $(w, b)$, and balanced prices $\alpha \ge 0$. The unknown optimum lies between their two objectives. So the **duality gap**
#
# $$\text{gap} = \tfrac12\|w\|^2 - D(\alpha)$$
#
# is the most that you could still gain. If it is 0, you have *proved* that both are optimal, however you found them. For the points 0 and 4, $w = 1$ and $b = -1$ are feasible, with rooms $(0, 2)$. The prices $(0.2, 0.2)$ give $D = 0.4 - 0.32 = 0.08$. The gap is $0.5 - 0.08 = 0.42$.
#
# ### Exercise 4: the gap
#
# Return the duality gap. You may call `dual_objective`. Not every argument has to be used.

# %% nbgrader={"grade": false, "grade_id": "duality_gap", "locked": false, "schema_version": 3, "solution": true, "task": false}
def duality_gap(
    w: np.ndarray, b: float, alpha: np.ndarray, X: np.ndarray, y: np.ndarray
) -> float:
    """The primal objective of (w, b) minus the dual objective of alpha.

    w: (D,) weights. They need not be the weights that alpha describes.
    b: the bias. With w, it meets every constraint of the primal.
    alpha: (N,) multipliers that meet the constraints of the dual.
    X: (N, D) points, one per row.
    y: (N,) labels, each -1 or +1.
    Returns a number.
    """
    ### BEGIN SOLUTION
    return w @ w / 2 - dual_objective(alpha, X @ X.T, y)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_duality_gap", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("duality_gap")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("duality_gap")
### END HIDDEN TESTS

# %% [markdown]
# What is the gap made of? Go down from the primal objective to $D$ in two steps, by way of $L$. The first step is $\tfrac12\|w\|^2 - L = \sum_i \alpha_i r_i$, by the definition of $L$. Now for the second. With balanced prices, equation (1) reads $L = \tfrac12\|w\|^2 - w^\top w_\alpha + \sum_i \alpha_i$. Subtract equation (2), and the sums of prices cancel:
#
# $$L - D = \tfrac12\|w\|^2 - w^\top w_\alpha + \tfrac12\|w_\alpha\|^2 = \tfrac12\|w - w_\alpha\|^2.$$
#
# The last equality is $u^2 - 2uv + v^2 = (u - v)^2$, for vectors. Adding the two steps,
#
# $$\text{gap} = \tfrac12\|w - w_\alpha\|^2 + \sum_i \alpha_i r_i. \qquad (3)$$
#
# In the example $w_\alpha = 0.2 \cdot 4 = 0.8$, so the two parts should be $\tfrac12 (1 - 0.8)^2 = 0.02$ and $0.2 \cdot 0 + 0.2 \cdot 2 = 0.4$.

# %% tags=["experiment"]
if ready("lagrangian", "dual_objective", "duality_gap"):
    gap = duality_gap(np.array([1.0]), -1.0, np.array([0.2, 0.2]), X_two, y_two)
    middle = on_two_points(1.0, -1.0, [0.2, 0.2])
    floor = dual_objective(np.array([0.2, 0.2]), X_two @ X_two.T, y_two)
    gap, floor = np.asarray(gap).item(), np.asarray(floor).item()
    print(f"L − D = {middle - floor:.2f}, primal − L = {0.5 - middle:.2f}, your gap {gap:.2f}")
    print(
        "gap at the fourteen points' optimum below 1e-6:",
        abs(duality_gap(w, b, alpha, X, y)) < 1e-6,
    )


# %% [markdown]
# They are, and they add up to 0.42. At the optimum the gap closes.
#
# ## The four KKT conditions
#
# Look at equation (3) again. No term in it can be negative: one is a square, and each of the others is a price times a room. At the optimum, strong duality says that they add up to 0. So *every one of them* is 0. That gives $w = w_\alpha$ once more, and something new, called **complementary slackness**:
#
# $$\alpha_i\, r_i = 0 \quad \text{for every } i.$$
#
# A constraint with room to spare (a *slack* or *inactive* one) has no price. Collect everything that we have used, and you have the **Karush–Kuhn–Tucker (KKT) conditions**. A computer meets them only roughly, so beside each stands its **residual**: the size of its worst violation, or 0 if there is none.
#
# | condition | it says | its residual |
# |---|---|---|
# | stationarity | $w = w_\alpha$ and $\sum_i \alpha_i y_i = 0$ | the largest absolute value among the entries of $w - w_\alpha$ and the imbalance |
# | primal feasibility | every $r_i \ge 0$ | how far the lowest room is below 0 |
# | dual feasibility | every $\alpha_i \ge 0$ | how far the lowest price is below 0 |
# | complementary slackness | every $\alpha_i r_i = 0$ | the largest absolute value of an $\alpha_i r_i$ |
#
# The argument also runs backwards. If all four hold, both sides are feasible, and equation (3) makes the gap 0. So **$(w, b, \alpha)$ is optimal exactly when all four conditions hold.**
#
# Our first hand example had $w = 1$, $\alpha = (1, 0.5)$ and rooms $(-0.5, 2.5)$. There $w - w_\alpha = -1$ and the imbalance is $-0.5$, so its residuals are $(1,\ 0.5,\ 0,\ 1.25)$.
#
# ### Exercise 5: the KKT residuals
#
# Return the four residuals, in the order of the table. Each earns a point.

# %% nbgrader={"grade": false, "grade_id": "kkt_residuals", "locked": false, "schema_version": 3, "solution": true, "task": false}
def kkt_residuals(
    w: np.ndarray, b: float, alpha: np.ndarray, X: np.ndarray, y: np.ndarray
) -> tuple[float, float, float, float]:
    """The size of the worst violation of each KKT condition, or 0 where it holds.

    w: (D,) any weights.
    b: any bias.
    alpha: (N,) any multipliers, even negative ones.
    X: (N, D) points, one per row.
    y: (N,) labels, each -1 or +1.
    Returns four numbers, none below 0, in this order:
    (stationarity, primal feasibility, dual feasibility, complementary slackness).
    """
    ### BEGIN SOLUTION
    room = y * (X @ w + b) - 1
    in_w = np.abs(w - weights_from_alpha(alpha, X, y)).max()
    in_b = abs(alpha @ y)
    stationarity = max(in_w, in_b)
    primal = max(0.0, -room.min())
    dual = max(0.0, -alpha.min())
    slackness = np.abs(alpha * room).max()
    return float(stationarity), float(primal), float(dual), float(slackness)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_kkt_residuals", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("kkt_residuals")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("kkt_residuals")
### END HIDDEN TESTS

# %% [markdown]
# "KKT" is sometimes used to mean no more than "set the derivatives to 0". But none of the four can be spared. Here are five candidates for the points $(0, 0)$, which is negative, and $(2, 0)$ and $(3, 1)$, which are positive.

# %% tags=["experiment"]
X_three, y_three = np.array([[0.0, 0.0], [2.0, 0.0], [3.0, 1.0]]), np.array([-1.0, 1.0, 1.0])
candidates = {  # w, b, α
    "the optimum": ([1.0, 0.0], -1.0, [0.5, 0.5, 0.0]),
    "no prices": ([1.0, 0.0], -1.0, [0.0, 0.0, 0.0]),
    "all zeros": ([0.0, 0.0], 0.0, [0.0, 0.0, 0.0]),
    "a tilted street": ([1.0, -1.0], -1.0, [1.0, 2.0, -1.0]),
    "a narrow street": ([2.0, 0.0], -2.0, [1.0, 1.0, 0.0]),
}
if ready("kkt_residuals"):
    by_hand = kkt_residuals(np.array([1.0]), -0.5, np.array([1.0, 0.5]), X_two, y_two)
    print("the first hand example:", np.abs(by_hand).tolist(), end="\n\n")
    print(f"{'':15}  stationarity        primal          dual     slackness")
    for name, (weights, bias, prices) in candidates.items():
        residuals = kkt_residuals(np.array(weights), bias, np.array(prices), X_three, y_three)
        print(f"{name:15}" + "".join(f"{abs(value):14.2f}" for value in residuals))

# %% [markdown]
# The hand example's residuals are as we said. The optimum passes all four conditions. Each impostor fails exactly one, and the last three are perfectly stationary. The tilted street touches all three points, but only because a negative price *pulls* it towards one of them. A wall can only push.
#
# ## Support vectors
#
# Complementary slackness answers our opening question. A point behind its edge has $r_i > 0$, so its $\alpha_i$ must be 0, and it drops out of $w = \sum_i \alpha_i y_i x_i$. A point with $\alpha_i > 0$ must have $r_i = 0$, so it lies on its edge. We can now be exact: the **support vectors** are the points with $\alpha_i > 0$. Delete any other point, or move it about behind its edge, and the same $w$, $b$ and prices still meet all four conditions.
#
# Try it. The ringed point is a fifteenth, positive one. **Before you drag it,** decide where it will first make a difference on its way to the left, and whether it can put a support vector out of work. Then press Reset, choose *frozen*, and drag it again. Which of your four residuals will object?

# %% tags=["experiment"]
if ready("weights_from_alpha", "kkt_residuals"):
    play_newcomer(X, y, weights_from_alpha, kkt_residuals)

# %% [markdown]
# A frozen solution stays optimal until the newcomer enters the street, and then only primal feasibility fails. Here are three moments of the journey when the solution is free to follow.

# %% tags=["experiment"]
plots.plot_newcomer(X, y, [(10, 1), (7.5, 1), (6, 1)])


# %% [markdown]
# Nothing at all changes until the point crosses the edge, at $x_1 = 8$. Beyond that it must have a price, and the street must turn and narrow to make way. By $(6, 1)$, two of the old support vectors have been relieved, and a point at the top has been called in.
#
# ### Predict before you run
#
# Take a negative point at $(0, 0)$, and positive points at $(2, 0)$ and $(2, 1)$. The widest street runs straight up between $x_1 = 0$ and $x_1 = 2$, so all three lie exactly on its edges. The negative point's multiplier is 0.5. What is the multiplier of $(2, 1)$?

# %% nbgrader={"grade": false, "grade_id": "prediction_third_multiplier", "locked": false, "schema_version": 3, "solution": true, "task": false}
def prediction_third_multiplier() -> float:
    """The multiplier of (2, 1), when it and (2, 0) are positive and (0, 0) is negative."""
    ### BEGIN SOLUTION
    return 0
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_prediction_third_multiplier", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("prediction_third_multiplier")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("prediction_third_multiplier")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("prediction_third_multiplier"):
    X_edge = np.array([[0.0, 0.0], [2.0, 0.0], [2.0, 1.0]])
    w_edge, b_edge, alpha_edge = find_optimum(X_edge, y_three)
    print("scores:", np.round(X_edge @ w_edge + b_edge, 3), "  α:", np.round(alpha_edge, 3))

# %% [markdown]
# The weights are $(1, 0)$. Only the third point has a second coordinate, so any price on it would tilt them. It touches the wall without leaning on it. You may read that a multiplier and its room cannot both be zero, but $\alpha_i r_i = 0$ says only that *at least one* is. Both may be.
#
# Nor need the prices be unique. Add a negative point at $(0, 1)$, to complete a rectangle. The bottom pair can carry the whole load, or all four can share it.

# %% tags=["experiment"]
X_four = np.array([[0.0, 0.0], [0.0, 1.0], [2.0, 0.0], [2.0, 1.0]])
y_four = np.array([-1.0, -1.0, 1.0, 1.0])
if ready("weights_from_alpha", "kkt_residuals"):
    for prices in (np.array([0.5, 0, 0.5, 0]), np.full(4, 0.25)):
        weights = np.array(weights_from_alpha(prices, X_four, y_four))
        worst = max(kkt_residuals(weights, -1.0, prices, X_four, y_four))
        print(f"α = {prices.tolist()}: w = {weights}, worst residual {abs(worst):.2f}")

# %% [markdown]
# Both are optimal, and both give the same street. **The weights are unique; the multipliers need not be.** So never test a solver by comparing its $\alpha$ with another's. Use the gap or the residuals.
#
# ## The bias and the margin
#
# The dual lost $b$, and a support vector brings it back. If $\alpha_i > 0$, then $r_i = 0$, so $y_i(w^\top x_i + b) = 1$. Multiply both sides by $y_i$, and use $y_i^2 = 1$, to get $w^\top x_i + b = y_i$. Therefore
#
# $$b = y_i - w^\top x_i = y_i - \sum_j \alpha_j y_j\, x_j^\top x_i.$$
#
# Mind the indices. Here $i$ is one fixed support vector, and the sum runs over a *different* letter, $j$. For $x_i = (5, 5)$, the dot products with $(3, 1)$, $(0, 5)$ and itself are 20, 25 and 50:
#
# $$b = 1 - (-0.075 \cdot 20 - 0.05 \cdot 25 + 0.125 \cdot 50) = 1 - 3.5 = -2.5.$$
#
# Writing $i$ for both letters would pair each point with itself, and give $-3.25$.

# %% tags=["experiment"]
for i in (0, 1, 7, 12):
    from_prices = y[i] - sum(alpha[j] * y[j] * K[j, i] for j in range(len(y)))
    print(
        f"{X[i]}  α = {alpha[i]:.3f}  b from w {y[i] - w @ X[i]:.2f}, from α {from_prices:.2f}"
    )
print(f"each point paired with itself: {1 - np.sum(alpha * y * np.diag(K)):.2f}")

# %% [markdown]
# All three support vectors give $-2.5$, by either formula. The point $(8, 6)$ is not one, and its answer is wrong. With a hard margin, it is usual to average over all the support vectors, to even out a solver's rounding errors. That is safe only because every one of them lies on its edge. Lesson 8 puts a cap on the prices, and then it is no longer so.
#
# One identity remains. At the optimum every $\alpha_i r_i$ is 0, so their sum is too. Write out the rooms as in equation (1), and then use both halves of stationarity:
#
# $$0 = \sum_i \alpha_i r_i = w^\top \underbrace{\sum_i \alpha_i y_i x_i}_{w} + \ b \underbrace{\sum_i \alpha_i y_i}_{0} - \sum_i \alpha_i = \|w\|^2 - \sum_i \alpha_i.$$
#
# So $\|w\|^2 = \sum_i \alpha_i$. No price is negative, so this sum is also the sum of their absolute values, which is written $\|\alpha\|_1$. Since $\rho = 1/\|w\|$,
#
# $$\rho^2 = \frac{1}{\|\alpha\|_1}.$$
#
# The harder the points push, the narrower the street. For the points 0 and 4, $\tfrac18 + \tfrac18 = \tfrac14$, and $\rho = 2$. The proof used complementary slackness, so the identity is promised **only at the hard-margin optimum**.

# %% tags=["experiment"]
if ready("weights_from_alpha"):
    for name, prices in (("optimal α", alpha), ("twice that", 2 * alpha)):
        squared = np.sum(np.square(weights_from_alpha(prices, X, y)))
        print(f"{name:10}  ‖w‖² = {squared:.3f}   Σα = {prices.sum():.3f}")
print(f"margin from the optimal α: {alpha.sum() ** -0.5:.3f}")

# %% [markdown]
# At the optimum both sides are 0.25, and the margin is lesson 6's 2. Doubled prices are still positive and balanced, but the two sides part.
#
# ## Break it: prices without limit
#
# Strong duality needed a primal with a solution. XOR has none. Its dual looks harmless, though: give all four corners the same price $t$, and they balance. Let us raise $t$.

# %% tags=["experiment"]
X_xor = np.array([[1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0]])
y_xor = np.array([1.0, 1.0, -1.0, -1.0])
if ready("dual_objective", "kkt_residuals"):
    for t in (1.0, 10.0, 1000.0):
        value = np.asarray(dual_objective(np.full(4, t), X_xor @ X_xor.T, y_xor)).item()
        residuals = kkt_residuals(np.zeros(2), 0.0, np.full(4, t), X_xor, y_xor)
        print(f"t = {t:<6g} D = {value:<6g} residuals", np.abs(residuals).tolist())

# %% [markdown]
# The four pulls cancel, so $w_\alpha = 0$ and $D = 4t$, which has no maximum. Stationarity holds perfectly all the way. But primal feasibility never does, and with a price on a broken constraint, complementary slackness fails too. This is the game again: whatever you choose, some point trespasses, and the opponent raises the price for ever. A hard margin needs separable data.

# %% [markdown] nbgrader={"grade": false, "grade_id": "question_deleted_points", "locked": true, "schema_version": 3, "solution": false, "task": false}
# ### In your own words
#
# A hard-margin SVM is trained on 10,000 points, and 12 of them have $\alpha_i > 0$. A colleague deletes the other 9,988 and trains again. Use the KKT conditions to explain why the boundary is the same.
#
# A new training point then arrives. It is classified correctly, but lies inside the street. Can the old solution stand, with a multiplier of 0 for the newcomer? Answer in four to six sentences. *(2 points)*
#
# === BEGIN MARK SCHEME ===
#
# - 1 point: the deleted points have α = 0, so they add nothing to either stationarity sum; the other conditions hold point by point; so the old solution still meets all four KKT conditions, which makes it optimal.
#   - Feedback: Uses the KKT conditions to explain why deleting the points leaves the boundary alone.
# - 1 point: no. The newcomer's room is negative, which breaks primal feasibility although it is classified correctly, so the solution must change.
#   - Feedback: Decides whether the old solution can stand with the newcomer, and names the condition that settles it.
#
# === END MARK SCHEME ===

# %% [markdown] nbgrader={"grade": true, "grade_id": "written_deleted_points", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# ### BEGIN SOLUTION
#
# The deleted points had multipliers of 0, so both sums in stationarity are the same without them. The other three conditions are about one point at a time, and still hold for the 12 that remain. The old solution therefore meets all four conditions of the smaller problem, so it is that problem's optimum, and the optimal boundary is unique. The newcomer has $y f(x)$ between 0 and 1, so its room is negative and primal feasibility fails, whatever its multiplier. The street has to narrow, and the newcomer becomes a support vector.
#
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - The Lagrangian replaces each constraint by a price. Minimising it over $w$ and $b$ gives the dual objective, a floor under the primal.
# - On separable data the highest floor meets the primal optimum. A gap of 0, or all four KKT conditions together, proves that you are there.
# - The weights are $\sum_i \alpha_i y_i x_i$. Only points on the edges can have a price, and any point that has one gives $b$.
# - At the hard-margin optimum, $\|w\|^2 = \sum_i \alpha_i$.
#
# | symbol | in code | shape | meaning | usually called |
# |---|---|---|---|---|
# | $\alpha$ | `alpha` | $(N,)$ | the multipliers, or prices | Lagrange multipliers, dual variables |
# | $r_i$ | | number | the room of point $i$'s constraint | the constraint's slack; at 0 it is *active* |
# | $w_\alpha$ | `weights_from_alpha` | $(D,)$ | the weights that $\alpha$ describes | the primal–dual relationship |
# | $K$ | `K` | $(N, N)$ | the Gram matrix of dot products | Gram matrix, kernel matrix |
# | $D(\alpha)$ | `dual_objective` | number | the dual objective (a plain $D$ still counts features) | Lagrange dual function; a floor is a *lower bound* |
# | $\sum_i \alpha_i y_i = 0$ | | | the prices balance | the equality constraint, $y^\top \alpha = 0$ |
#
# We can recognise the best prices when we see them. In lesson 8 you will write the algorithm that finds them.

# %% [markdown]
# ### With pencil and paper
#
# Each run of the next cell sets a fresh problem: a price for one constraint, weights from prices, a dual value, the dual of two or three points, or which KKT condition fails. Answer with `practice.answer(...)`. It earns no points.

# %% tags=["experiment", "nbval-ignore-output"]
practice("07")


# %% [markdown]
# ## Challenge
#
# *The formula for this one is not on the page. It counts only if your instructor has given it points.*
#
# The recipe of this lesson is not tied to streets. Here is a problem with no labels at all: find the smallest ball that holds every point (usually, the *minimum enclosing ball*). Its radius is the $R$ of lesson 6's capacity bound. With a centre $c$, and $s$ for the squared radius, we want to
#
# $$\text{minimise} \quad s \qquad \text{subject to} \quad \|x_i - c\|^2 \le s \quad \text{for every } i.$$
#
# Derive its dual, on paper. Give each point a room and a price, and write down $L(c, s, \alpha)$. Then fix the prices, and find the lowest value of $L$ over every $c$ and every $s$, negative ones included. That is $D(\alpha)$. For some prices there is no lowest value, and $D = -\infty$: part of the task is to find out which. Write the result so that the points appear only through $K$.
#
# **To check your formula,** take $x = 1$ and $x = 5$ on a line. The smallest ball has $c = 3$ and $s = 4$. The prices $(\tfrac34, \tfrac14)$ give $D = 3$, a floor under it. The prices $(\tfrac12, \tfrac12)$ give $D = 4$, which closes the gap. The prices $(1, 1)$ give $-\infty$.

# %% nbgrader={"grade": false, "grade_id": "ball_dual", "locked": false, "schema_version": 3, "solution": true, "task": false}
def ball_dual(alpha: np.ndarray, K: np.ndarray) -> float:
    """The dual objective of the smallest ball: the lowest L over every c and every s.

    alpha: (N,) prices, none below 0. If they have to meet an equation, then either they
        meet it but for rounding, to within 1e-9, or they miss it by more than 0.001.
    K: (N, N) Gram matrix of the points.
    Returns a number, which is -np.inf if L has no lowest value at these prices.
    """
    ### BEGIN SOLUTION
    # The slope of L in s is 1 - sum(alpha). Where that is 0, the best centre is alpha @ X.
    if abs(alpha.sum() - 1) > 1e-9:
        return -np.inf
    return float(alpha @ np.diag(K) - alpha @ K @ alpha)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_ball_dual", "locked": true, "points": 0, "schema_version": 3, "solution": false, "task": false}
check("ball_dual")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("ball_dual")
### END HIDDEN TESTS

# %% [markdown]
# Below, SciPy solves the primal for our fourteen points, and separately looks for the prices that make your $D$ highest. **Before you run it,** decide by complementary slackness which points can have a price.

# %% tags=["experiment"]
if ready("ball_dual"):
    plots.plot_ball(X, lambda prices: ball_dual(prices, X @ X.T))

# %% [markdown]
# The two values meet, which proves that no smaller ball exists. Only points on the rim have a price: a ball has support vectors too. Lesson 12's challenge turns this dual into a detector of unusual points.

# %% tags=["experiment"]
score_card("07_lagrangian_kkt")

# %% [markdown]
# ## Further reading
#
# - S. Boyd and L. Vandenberghe, *Convex Optimization*, Cambridge University Press, 2004, chapter 5. Duality in general, with the proof of strong duality and the reading of multipliers as prices.
# - C. Burges, "A tutorial on support vector machines for pattern recognition", *Data Mining and Knowledge Discovery* 2, 1998, section 3. The multipliers as forces on a stiff sheet.
# - C. Bishop, *Pattern Recognition and Machine Learning*, Springer, 2006, appendix E and section 7.1. Another route to the same dual.
