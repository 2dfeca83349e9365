# %% [markdown]
# # 8. A solver for the dual
#
# **The dual has one unknown for every training point. Can we find them all by adjusting two at a time?**
#
# Lesson 7 turned the widest street into a problem about multipliers, and solved it by hand for two points. For two thousand we need an algorithm. Ours is *sequential minimal optimisation* (SMO), a version of which runs inside `SVC`, scikit-learn's SVM. It needs no learning rate, only the top of a parabola, and you will write all of it.
#
# **By the end you can**
#
# - derive the best move for a pair of multipliers, and keep it within their bounds,
# - use the KKT conditions both to choose the pair and to decide when to stop,
# - recover the bias and the margin from $\alpha$, also where the usual shortcuts fail,
# - tell whether a solver is right without comparing its $\alpha$ with anyone else's.
#
# **You need** the street of lesson 6, and the dual and the KKT conditions of lesson 7. Allow 90 minutes. Exercise 2 is the longest, and the others take a few lines each.
#
# **From earlier lessons** some cells use `solve_primal` (lesson 6) and `dual_objective` (lesson 7). In a homework, such a cell may wait until you put your notebook of that lesson in the same folder as this one. No points depend on it.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import numpy as np

from course_lib.checking import check, hint, practice, ready, restore, score_card, solution
from course_lib.playground.dual_solver import play_smo
from course_lib.plots import dual_solver as plots
from course_lib.reference.lagrangian_kkt import dual_objective
from course_lib.reference.max_margin import solve_primal
from course_lib.widgets.dual_solver import record_steps

# %% [markdown]
# ## The problem, and a cap
#
# Labels are $y_i = \pm 1$, and the **Gram matrix** holds the dot products of the points, $K_{ik} = x_i^\top x_k$. It holds no labels. The dual asks us to maximise
#
# $$D(\alpha) = \sum_i \alpha_i - \tfrac12 \|w\|^2, \qquad \text{where} \quad w = \sum_i \alpha_i y_i x_i,$$
#
# subject to
#
# $$\sum_i \alpha_i y_i = 0 \qquad \text{and} \qquad 0 \le \alpha_i \le C.$$
#
# The first constraint is lesson 7's *balance*. Multipliers that meet both are **feasible**. One thing is new: the **cap** $C$, an upper limit on each multiplier. The limits $0 \le \alpha_i \le C$ are usually called the *box constraint*. (In lessons 1 to 5, $C$ counted the classes. From here on it is the cap.) With $C = \infty$ this is lesson 7's problem, the **hard margin**, and our first examples use that. XOR will show why a cap is worth having.
#
# Our running example is three points on a line, numbered from 0 as in Python: $x_0 = 0$ is negative, while $x_1 = 4$ and $x_2 = 6$ are positive. You can see the answer. The boundary belongs at 2, so $w = \tfrac12$ and $b = -1$. The solver has to find that from $K$ and $y$ alone.

# %% tags=["experiment"]
x_line = np.array([0.0, 4.0, 6.0])
y_line = np.array([-1.0, 1.0, 1.0])
K_line = np.outer(x_line, x_line)
K_line


# %% [markdown]
# ## The bias that each point wants
#
# The dual has no $b$ in it, and yet $b$ is the easiest way to understand the solver. Take any $\alpha$, optimal or not, and its $w$. Ask point $i$: which bias would put you exactly on your own edge of the street? It needs $w^\top x_i + b = y_i$, so its answer is
#
# $$b_i = y_i - w^\top x_i = y_i - \sum_k \alpha_k y_k \, x_k^\top x_i = y_i - \sum_k \alpha_k y_k K_{ik}.$$
#
# We call $b_i$ the point's **wanted bias**. Notice that $i$ stays fixed while the sum runs over $k$, and that the points appear only through $K$. Papers have no name for it: LIBSVM's writes $-y_i \nabla_i f(\alpha)$, where its $f$ is our $-D$, and Platt's *error* $E_i$, score minus label, is $b - b_i$.
#
# At $\alpha = 0$ we have $w = 0$, and our three points want $(-1, 1, 1)$. The two classes disagree badly. At the optimum, $w = \tfrac12$, they want $(-1, -1, -2)$. Now the two support vectors agree, and what they agree on is the true bias. SMO is a way of settling such disagreements, one pair at a time.
#
# ### Exercise 1: the wanted biases
#
# Return all $N$ wanted biases. They need no loop, and the solver will ask for them at every step.

# %% nbgrader={"grade": false, "grade_id": "wanted_biases", "locked": false, "schema_version": 3, "solution": true, "task": false}
def wanted_biases(alpha: np.ndarray, K: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each point, the bias that would put it exactly on its own edge of the street.

    alpha: (N,) multipliers.
    K: (N, N) Gram matrix, without labels.
    y: (N,) labels, each -1 or +1.
    Returns an (N,) array: entry i is the b that makes the score of point i equal y[i].
    """
    ### BEGIN SOLUTION
    return y - K @ (alpha * y)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_wanted_biases", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("wanted_biases")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("wanted_biases")
### END HIDDEN TESTS

# %% [markdown]
# ## Moving two multipliers
#
# All zeros is feasible, so we can start there. The simplest plan would be to improve one multiplier at a time, but it cannot take a single step: change one $\alpha_i$ alone, and $\sum_i \alpha_i y_i$ is no longer 0. The smallest move that keeps the balance involves two, which is the "minimal" in SMO. The pair is usually called the *working set*. We raise $y_i \alpha_i$ by some amount $t$, and lower $y_j \alpha_j$ by the same amount. Multiplying each change by its label, whose square is 1, gives
#
# $$\alpha_i \leftarrow \alpha_i + y_i t, \qquad \alpha_j \leftarrow \alpha_j - y_j t.$$
#
# Which $t$ is best? Follow the two terms of $D$. The sum of the multipliers changes by $t\,(y_i - y_j)$. In $w$, the coefficient of $x_i$ rises by $t$ and that of $x_j$ falls by $t$, so
#
# $$\tfrac12 \|w + t\,(x_i - x_j)\|^2 = \tfrac12 \|w\|^2 + t\, w^\top (x_i - x_j) + \tfrac12 t^2 \|x_i - x_j\|^2.$$
#
# The last two terms are the change in $\tfrac12\|w\|^2$. Subtract them from $t\,(y_i - y_j)$, and group the terms in $t$ by point, to get the **gain** in $D$:
#
# $$\text{gain}(t) = t \,\big[(y_i - w^\top x_i) - (y_j - w^\top x_j)\big] - \tfrac12 t^2 \|x_i - x_j\|^2 = t\,(b_i - b_j) - \tfrac12 \eta\, t^2.$$
#
# The wanted biases have appeared by themselves. The other number, $\eta$ (eta), is the **curvature**. It is the squared distance between the two points, which $K$ gives us as
#
# $$\eta = \|x_i - x_j\|^2 = K_{ii} + K_{jj} - 2 K_{ij}.$$
#
# The gain is a parabola that opens downwards. Its derivative, $(b_i - b_j) - \eta t$, is zero at
#
# $$t^* = \frac{b_i - b_j}{\eta}.$$
#
# **Step 1, by hand.** Start at $\alpha = 0$, and take $i = 2$, $j = 0$. Then $b_i - b_j = 2$ and $\eta = 36$, so $t^* = \tfrac1{18}$. The multipliers become $(\tfrac1{18}, 0, \tfrac1{18})$, and the gain should be $\tfrac2{18} - \tfrac1{18} = \tfrac1{18}$. Let us test the formula against lesson 7's dual objective, at that step and on both sides of it.

# %% tags=["experiment"]
if ready("dual_objective"):
    for t in (1 / 36, 1 / 18, 1 / 12):
        actual = np.asarray(dual_objective(np.array([t, 0, t]), K_line, y_line)).item()
        print(f"t = {t:.4f}   formula {2 * t - 18 * t**2:.4f}   dual objective {actual:.4f}")

# %% [markdown]
# The two agree, and the middle step gains most.
#
# ### Clipping the step
#
# **Step 2.** Now $w = \tfrac6{18} = \tfrac13$, and the wanted biases are $(-1, -\tfrac13, -1)$. The pair that moved agrees, but point 1 does not. Take $i = 1$, $j = 2$. Then $b_i - b_j = \tfrac23$ and $\eta = 4$, so $t^* = \tfrac16$. That would make $\alpha_2 = \tfrac1{18} - \tfrac16$, which is negative.

# %% tags=["experiment"]
plots.plot_clipped_step()


# %% [markdown]
# On the left, the pair slides along a line across the grey contours of $D$. The bounds leave only the blue segment of that line. On the right, the parabola rises all the way to its top, so the best allowed point is the end of the segment nearest to $t^*$. We **clip** the step to $t = \tfrac1{18}$, and get $\alpha = (\tfrac1{18}, \tfrac1{18}, 0)$. Point 2 has handed its whole multiplier to point 1. This is how SMO takes back a bad guess, and how multipliers come to be exactly 0.
#
# In general $t$ must satisfy both
#
# $$0 \le \alpha_i + y_i t \le C \qquad \text{and} \qquad 0 \le \alpha_j - y_j t \le C.$$
#
# Each gives an interval for $t$, which depends on the label, and the segment is their overlap. In step 2 both labels are $+1$, and there is no cap, so they say $t \ge 0$ and $t \le \tfrac1{18}$. Clip $t$, and only then move the multipliers. If you clipped each multiplier afterwards, one would travel further than the other and the balance would be lost.
#
# If the two points coincide, $\eta = 0$ and the parabola is a straight line. The best step then goes uphill to the end of the segment. Replacing an $\eta$ below $10^{-12}$ by $10^{-12}$ does this for you: $t^*$ becomes enormous, and is clipped.
#
# **Step 3.** With $w = \tfrac29$, the wanted biases are $(-1, \tfrac19, -\tfrac13)$. The pair $i = 1$, $j = 0$ has $\eta = 16$ and $t^* = \tfrac{10}{9} / 16 = \tfrac5{72}$. That needs no clipping, and gives $\alpha = (\tfrac18, \tfrac18, 0)$ and $w = \tfrac12$. We have arrived.
#
# ### Exercise 2: the pair step
#
# Write one clipped step. NumPy's infinity behaves well here: `np.inf - 3` is still infinite, and `min(5, np.inf)` is 5.

# %% nbgrader={"grade": false, "grade_id": "pair_step", "locked": false, "schema_version": 3, "solution": true, "task": false}
def pair_step(
    alpha: np.ndarray,
    wanted: np.ndarray,
    K: np.ndarray,
    y: np.ndarray,
    i: int,
    j: int,
    C: float = np.inf,
) -> np.ndarray:
    """The best feasible multipliers that differ from alpha only at i and j.

    alpha: (N,) feasible multipliers, as floats. They must be left unchanged.
    wanted: (N,) each point's wanted bias at alpha.
    K: (N, N) Gram matrix, without labels.
    y: (N,) labels, each -1 or +1.
    i, j: two different indices. The best step may be negative, and the points may coincide.
    C: the cap on every multiplier, which may be np.inf.
    Returns the (N,) new multipliers.
    """
    ### BEGIN SOLUTION
    curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    t = (wanted[i] - wanted[j]) / curvature
    low_i, high_i = (-alpha[i], C - alpha[i]) if y[i] > 0 else (alpha[i] - C, alpha[i])
    low_j, high_j = (alpha[j] - C, alpha[j]) if y[j] > 0 else (-alpha[j], C - alpha[j])
    t = min(max(t, low_i, low_j), high_i, high_j)
    new = alpha.astype(float)
    # alpha + (C - alpha) can round to just above C.
    new[i] = min(alpha[i] + y[i] * t, C)
    new[j] = min(alpha[j] - y[j] * t, C)
    return new
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_pair_step", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("pair_step")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("pair_step")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("wanted_biases", "pair_step"):
    alpha = np.zeros(3)
    for pair in [(2, 0), (1, 2), (1, 0)]:
        alpha = pair_step(alpha, wanted_biases(alpha, K_line, y_line), K_line, y_line, *pair)
        print(f"pair {pair}: alpha = {np.round(alpha, 4)}")

# %% [markdown]
# ## Floors and ceilings
#
# Those are our three steps. But who chose the pairs, and how did we know that we had arrived? At the end, point 2 wanted $-2$ while the others wanted $-1$, and we let it be.
#
# The reason is that point 2 does not insist. Its multiplier is 0, so the KKT conditions ask only that it be on its edge *or behind it*: its room $r_i$ must not be negative. Put in $w^\top x_i = y_i - b_i$, and use $y_i^2 = 1$:
#
# $$r_i = y_i\,(w^\top x_i + b) - 1 = y_i\,(y_i - b_i + b) - 1 = y_i\,(b - b_i).$$
#
# For a positive point, $r_i \ge 0$ says $b \ge b_i$. We call such a point a **floor**, because $b$ may not go below its wanted bias. (This has nothing to do with lesson 7's floor under the primal.) For a negative point it says $b \le b_i$, a **ceiling**.
#
# A multiplier strictly between 0 and $C$ is called **free**. By complementary slackness its point lies exactly on its edge, so $b = b_i$: it is both a floor and a ceiling. A multiplier at the cap (usually called *bounded*) is the mirror image of one at 0. The price could not rise far enough to do the job of the wall, so the point is on its edge *or short of it*: inside the street, or even on the wrong side.
#
# | multiplier | the point needs | if $y_i = +1$ | if $y_i = -1$ |
# |---|---|---|---|
# | $\alpha_i = 0$ | $y_i (w^\top x_i + b) \ge 1$ | floor | ceiling |
# | $0 < \alpha_i < C$ | $y_i (w^\top x_i + b) = 1$ | both | both |
# | $\alpha_i = C$ | $y_i (w^\top x_i + b) \le 1$ | ceiling | floor |
#
# Read the table once more, and you will find a second meaning in it. The floors are exactly the points whose $y_i \alpha_i$ can still rise, and the ceilings those whose $y_j \alpha_j$ can still fall. Hence their usual names, $I_\text{up}$ and $I_\text{low}$. Define the **KKT violation**:
#
# $$\text{violation} = \text{highest floor} - \text{lowest ceiling}.$$
#
# **If the violation is positive,** no bias suits everyone. But then the highest floor $i$ and the lowest ceiling $j$ can take a step with $t > 0$, and the gain starts with slope $b_i - b_j > 0$. No pair that can move has a steeper slope, so that is the pair we choose: the *maximal violating pair*.
#
# **If it is 0 or negative,** some $b$ is at or above every floor, and at or below every ceiling. That $b$ suits everyone, so $\alpha$ is optimal.
#
# *The proof, which you may skip on a first reading.* Any feasible move changes each $y_k \alpha_k$ by some $t_k$, with $\sum_k t_k = 0$. As for a pair, its gain is $\sum_k t_k b_k$ minus a square. Subtracting $b \sum_k t_k = 0$ turns that sum into $\sum_k t_k (b_k - b)$. Only floors can have $t_k > 0$, and they have $b_k \le b$. Only ceilings can have $t_k < 0$, and they have $b_k \ge b$. No term is positive, so nothing can be gained.

# %% tags=["experiment"]
plots.plot_floors_and_ceilings()


# %% [markdown]
# Each of our steps moved a floor from the top of the grey band and a ceiling from its bottom. Notice that the violation *rose* in step 2. The objective improves at every step, but the violation only shrinks in the long run.
#
# ### Exercise 3: floors and ceilings
#
# Turn the table into two boolean arrays. Rounding can leave a multiplier at $10^{-17}$ when it should be 0, and a solver that takes it for free will try the same useless step for ever. So allow a little, as the docstring says. The start, where every multiplier is exactly 0, must work too.

# %% nbgrader={"grade": false, "grade_id": "floors_and_ceilings", "locked": false, "schema_version": 3, "solution": true, "task": false}
def floors_and_ceilings(
    alpha: np.ndarray, y: np.ndarray, C: float = np.inf
) -> tuple[np.ndarray, np.ndarray]:
    """Which points need b to be at least their wanted bias, and which at most.

    alpha: (N,) feasible multipliers. One within 1e-8 * alpha.max() of 0 or of C counts as
        being on that bound.
    y: (N,) labels, each -1 or +1.
    C: the cap on every multiplier, which may be np.inf.
    Returns (is_floor, is_ceiling), two (N,) arrays of booleans.
    """
    ### BEGIN SOLUTION
    dust = 1e-8 * alpha.max()
    can_grow, can_shrink = alpha < C - dust, alpha > dust
    is_floor = np.where(y > 0, can_grow, can_shrink)
    is_ceiling = np.where(y > 0, can_shrink, can_grow)
    return is_floor, is_ceiling
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_floors_and_ceilings", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("floors_and_ceilings")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("floors_and_ceilings")
### END HIDDEN TESTS

# %% [markdown]
# ### Exercise 4: the pair
#
# Find the highest floor and the lowest ceiling.

# %% nbgrader={"grade": false, "grade_id": "choose_pair", "locked": false, "schema_version": 3, "solution": true, "task": false}
def choose_pair(
    alpha: np.ndarray, wanted: np.ndarray, y: np.ndarray, C: float = np.inf
) -> tuple[int, int]:
    """The two points that disagree most about the bias.

    alpha: (N,) feasible multipliers.
    wanted: (N,) each point's wanted bias.
    y: (N,) labels, each -1 or +1. Both occur.
    C: the cap on every multiplier, which may be np.inf.
    Returns (i, j): the indices of the highest floor and of the lowest ceiling. Break ties as
    you like.
    """
    ### BEGIN SOLUTION
    is_floor, is_ceiling = floors_and_ceilings(alpha, y, C)
    i = np.where(is_floor, wanted, -np.inf).argmax()
    j = np.where(is_ceiling, wanted, np.inf).argmin()
    return int(i), int(j)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_choose_pair", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("choose_pair")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("choose_pair")
### END HIDDEN TESTS

# %% [markdown]
# ## The solver
#
# You now have a feasible start, a way to find the worst disagreement, and a way to settle it. Settling one pair changes $w$, and with it what every other point wants, so the process must be repeated. It usually approaches the optimum without landing on it exactly. We therefore accept a violation of at most `tol`. The violation is measured in units of score, where the street's edges are at $\pm 1$, so the default of 0.001 is a thousandth of the margin.
#
# ### Exercise 5: solve the dual
#
# Put the pieces together. Give your loop a limit, and raise `RuntimeError` if it gets there, so that an unfinished answer is never taken for a finished one. Allow 100,000 steps, or 2,000 for each point, since lesson 9 has larger problems for it.
#
# The check asks only that your $\alpha$ be feasible and optimal. Any method that you write yourself can pass, but handing the problem to scikit-learn or to a solver in `course_lib` earns nothing, and nor does calling anything in `scipy.optimize`.

# %% nbgrader={"grade": false, "grade_id": "solve_dual", "locked": false, "schema_version": 3, "solution": true, "task": false}
def solve_dual(
    K: np.ndarray, y: np.ndarray, C: float = np.inf, tol: float = 1e-3
) -> np.ndarray:
    """Maximise the dual objective subject to 0 <= alpha <= C and alpha @ y == 0.

    K: (N, N) Gram matrix, without labels.
    y: (N,) labels, each -1 or +1. Both occur.
    C: the cap on every multiplier; np.inf is the hard margin.
    tol: the largest KKT violation that counts as solved.
    Returns the (N,) optimal multipliers. Raises RuntimeError if it has to give up.
    """
    ### BEGIN SOLUTION
    alpha = np.zeros(len(y))
    for _ in range(2_000 * len(y)):
        wanted = wanted_biases(alpha, K, y)
        i, j = choose_pair(alpha, wanted, y, C)
        if wanted[i] - wanted[j] <= tol:
            return alpha
        alpha = pair_step(alpha, wanted, K, y, i, j, C)
    raise RuntimeError("SMO found no optimum. If the classes overlap, use a lower cap C.")
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_solve_dual", "locked": true, "points": 6, "schema_version": 3, "solution": false, "task": false}
check("solve_dual")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("solve_dual")
### END HIDDEN TESTS

# %% [markdown]
# Let us watch it work on 24 points in the plane. The playground repeats your three functions, and has taken the first step.
#
# **Before you press Step or Play,** guess: once a point has a positive multiplier, does it keep one? About how many of the 24 will ever be touched? Afterwards, rewind and use *Pick a pair*. Can you finish in fewer steps than your `choose_pair`?

# %% tags=["experiment"]
y = np.repeat([1.0, -1.0], 12)
X = np.random.default_rng(4).normal(size=(24, 2)) * [0.7, 1] + np.outer(y, [1.5, 0.4])
K = X @ X.T

if ready("wanted_biases", "choose_pair", "pair_step"):
    play_smo(X, y, wanted_biases, choose_pair, pair_step)

# %% [markdown]
# The early streets are too wide and have points inside them. Those points want very different biases, so they are chosen next, and push the street into place. Several early guesses return to 0, and most points are never touched at all. You can beat the rule by picking only among the final support vectors, but it has to find them first.
#
# How far from the optimum are we along the way? Weak duality tells us. Every feasible $\alpha$ gives a value *below* the optimum. And once the direction of $w$ separates the classes, we can centre the boundary between them and put it in lesson 6's canonical form. That is feasible for the primal, so its objective is a value *above* the optimum. `record_steps` runs your `solve_dual`, and keeps up to 500 results of `pair_step`.

# %% tags=["experiment"]
if ready("solve_dual"):
    plots.plot_convergence(X, y, record_steps(solve_dual, K, y))

# %% [markdown]
# On the left, three multipliers survive: those of the support vectors. In the middle, the dual never falls, since each step maximises it along a segment. The primal jumps about, since nothing is minimising it directly. On the right, the gap between them is on a logarithmic scale. It zigzags for as long as a wrong guess is being drained, a little at each step, and ends below 0.001. Most of the objective was won in the first ten steps. The rest was polishing.
#
# ## Break it: XOR
#
# In lesson 6 no line could separate XOR. The dual always has a feasible point, so our solver will start without complaint. Here it runs on the corners $(\pm 1, \pm 1)$, labelled by whether their two signs differ. We try it with no cap and with two finite ones, and cut it off after 40 steps.

# %% tags=["experiment"]
X_xor = np.array([[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]])
y_xor = np.array([-1.0, -1.0, 1.0, 1.0])

if ready("solve_dual"):
    K_xor = X_xor @ X_xor.T
    runs = {C: record_steps(solve_dual, K_xor, y_xor, C, limit=40) for C in (np.inf, 10, 3)}
    plots.plot_xor_runs(runs)

# %% [markdown]
# Without a cap, only your limit on the steps would stop it. The solver is not at fault. As lesson 7 showed, four equal multipliers $a$ give $w = 0$ and $D = 4a$, so the dual has no maximum. When a constraint cannot be met, its price rises without end.
#
# The cap limits that price. A point whose multiplier reaches $C$ is allowed to stay inside the street, or even on the wrong side. A straight line is still useless on XOR, but the solver now ends on any data. Lesson 9 shows what the cap means in the primal, and separates XOR with a kernel.
#
# ## The bias
#
# To classify anything we still need $b$. Every free support vector wants exactly the right one. Their wishes differ a little, through rounding and `tol`, so we take their mean.
#
# You will often read "average $b$ over all the support vectors", that is, over all points with $\alpha_i > 0$. For a hard margin this is the same thing. With a cap it is wrong. Take $x = (0, 1, 2, 4)$ with labels $(-, +, -, +)$, which overlap, and $C = 1$. The optimum is $\alpha = (\tfrac38, 1, 1, \tfrac38)$, so $w = 1 - 2 + \tfrac32 = \tfrac12$.
#
# | $x_i$ | $y_i$ | $\alpha_i$ | $b_i = y_i - \tfrac12 x_i$ | says |
# |---|---|---|---|---|
# | 0 | $-1$ | $3/8$, free | $-1$ | $b = -1$ |
# | 1 | $+1$ | $1$, capped | $0.5$ | $b \le 0.5$ |
# | 2 | $-1$ | $1$, capped | $-2$ | $b \ge -2$ |
# | 4 | $+1$ | $3/8$, free | $-1$ | $b = -1$ |
#
# The bias is $-1$. All four points are support vectors, and their average is $-0.875$. The capped points only set limits, and the average treats those limits as wishes.
#
# With a lower cap, such as $C = 0.1$, *every* support vector is capped and nobody pins $b$ down. Any value from the highest floor to the lowest ceiling is then optimal. The midpoint is the usual choice.

# %% tags=["experiment"]
x_mixed = np.array([0.0, 1.0, 2.0, 4.0])
y_mixed = np.array([-1.0, 1.0, -1.0, 1.0])
K_mixed = np.outer(x_mixed, x_mixed)

if ready("wanted_biases", "floors_and_ceilings"):
    optima = {1.0: np.array([3 / 8, 1, 1, 3 / 8]), 0.1: np.full(4, 0.1)}
    plots.plot_bias_demands({
        C: (wanted_biases(optimum, K_mixed, y_mixed), *floors_and_ceilings(optimum, y_mixed, C))
        for C, optimum in optima.items()
    })


# %% [markdown]
# On the left the dashed average misses the only right value. On the right it happens to fall inside the band, from $-1$ to $-0.2$, but one far-off capped point would drag it out.
#
# ### Exercise 6: the bias
#
# Return the bias, both when there is a free support vector and when there is none.

# %% nbgrader={"grade": false, "grade_id": "recover_bias", "locked": false, "schema_version": 3, "solution": true, "task": false}
def recover_bias(alpha: np.ndarray, K: np.ndarray, y: np.ndarray, C: float = np.inf) -> float:
    """The bias b that goes with optimal multipliers.

    alpha: (N,) optimal multipliers. One within 1e-8 * alpha.max() of 0 or of C counts as
        being on that bound.
    K: (N, N) Gram matrix, without labels.
    y: (N,) labels, each -1 or +1. Both occur.
    C: the cap on every multiplier, which may be np.inf.
    Returns a number. Where a whole interval of biases is optimal, any of them will do.
    """
    ### BEGIN SOLUTION
    wanted = np.asarray(wanted_biases(alpha, K, y))
    is_floor, is_ceiling = floors_and_ceilings(alpha, y, C)
    free = is_floor & is_ceiling
    if free.any():
        return float(wanted[free].mean())
    return float(wanted[is_floor].max() + wanted[is_ceiling].min()) / 2
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_recover_bias", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("recover_bias")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("recover_bias")
### END HIDDEN TESTS

# %% [markdown]
# ## The margin
#
# With a cap, points may lie inside the street, so the margin no longer measures the distance to the nearest point. From now on it is the distance from the boundary to either edge, which is still $\rho = 1/\|w\|$.
#
# Lesson 7 offered a shortcut, $\|w\|^2 = \sum_i \alpha_i$. Does it survive? Replace one $w$ in $w^\top w$ by its sum, and add $b \sum_i \alpha_i y_i$, which is 0:
#
# $$\|w\|^2 = \sum_i \alpha_i y_i \, w^\top x_i = \sum_i \alpha_i \; y_i (w^\top x_i + b).$$
#
# The shortcut needs the factor $y_i (w^\top x_i + b)$ to be 1 wherever $\alpha_i > 0$. Nothing promises that of a capped point, or of an unfinished $\alpha$. In the overlapping example the four factors are $(1, -\tfrac12, 0, 1)$.

# %% tags=["experiment"]
alpha_mixed, w_mixed, b_mixed = np.array([3 / 8, 1, 1, 3 / 8]), 0.5, -1.0
print("squared length of w:", w_mixed**2)
print("the weighted sum:   ", alpha_mixed @ (y_mixed * (w_mixed * x_mixed + b_mixed)))
print("the sum of alpha:   ", alpha_mixed.sum())


# %% [markdown]
# The identity holds, and the shortcut is out by a factor of 11.
#
# ### Predict before you run
#
# Go back to our first three points, $0\,(-)$, $4\,(+)$ and $6\,(+)$, whose hard margin was 2. Now impose the cap $C = 0.1$. What will the margin be, to two decimals? Work out where the multipliers will stop.

# %% nbgrader={"grade": false, "grade_id": "prediction_capped_margin", "locked": false, "schema_version": 3, "solution": true, "task": false}
def prediction_capped_margin() -> float:
    """The margin, to two decimals, of the points 0 (-), 4 (+) and 6 (+) when C = 0.1."""
    ### BEGIN SOLUTION
    return 2.5
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_prediction_capped_margin", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("prediction_capped_margin")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("prediction_capped_margin")
### END HIDDEN TESTS

# %% [markdown]
# ### Exercise 7: the margin
#
# Compute $\rho$ from $\alpha$, $K$ and $y$, in a way that is right with any cap. You have no $X$, so write $\|w\|^2$ in terms of $K$.

# %% nbgrader={"grade": false, "grade_id": "margin_from_alpha", "locked": false, "schema_version": 3, "solution": true, "task": false}
def margin_from_alpha(alpha: np.ndarray, K: np.ndarray, y: np.ndarray) -> float:
    """The margin of the weights that alpha describes, with or without a cap.

    alpha: (N,) multipliers whose weight vector is not zero.
    K: (N, N) Gram matrix, without labels.
    y: (N,) labels, each -1 or +1.
    Returns rho, the distance from the boundary to either edge of the street.
    """
    ### BEGIN SOLUTION
    signed = alpha * y
    return float(1 / np.sqrt(signed @ K @ signed))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_margin_from_alpha", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("margin_from_alpha")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("margin_from_alpha")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("solve_dual", "margin_from_alpha", "prediction_capped_margin"):
    for C in (np.inf, 1.0, 0.1):
        alpha = np.asarray(solve_dual(K_line, y_line, C, 1e-6))
        print(
            f"C = {C:<4} alpha = {alpha.round(3)}   margin "
            f"{margin_from_alpha(alpha, K_line, y_line):.2f}"
        )

# %% [markdown]
# A cap that no multiplier reaches changes nothing. One that bites makes $w$ shorter, so the street grows wider and takes in some of the points.
#
# ## Second opinions
#
# We have two independent routes to the same street: lesson 6's primal, which knows nothing of multipliers, and scikit-learn's `SVC`. The latter needs a finite cap, so we give it one that is far out of reach.

# %% tags=["experiment"]
from sklearn.svm import SVC

svc = SVC(kernel="linear", C=1e6, tol=1e-6).fit(X, y)
answers = {"scikit-learn": (svc.coef_[0], svc.intercept_[0])}
if ready("solve_primal"):
    answers["the primal"] = solve_primal(X, y)
if ready("solve_dual", "recover_bias"):
    alpha = np.asarray(solve_dual(K, y, np.inf, 1e-6))
    answers["your dual"] = ((alpha * y) @ X, recover_bias(alpha, K, y))
for name, (w, b) in answers.items():
    print(f"{name:13} w = {np.round(w, 3)}   b = {b:.3f}")

# %% [markdown]
# Three programs, one answer. Notice that we compared $w$ and $b$, and not $\alpha$.

# %% [markdown] nbgrader={"grade": false, "grade_id": "question_two_solvers", "locked": true, "schema_version": 3, "solution": false, "task": false}
# ### In your own words
#
# You and a friend each write a hard-margin solver, and run it on the points $(0,0)$ and $(0,1)$, labelled $-1$, and $(2,0)$ and $(2,1)$, labelled $+1$. Yours returns $\alpha = (0.4, 0.1, 0.4, 0.1)$, and your friend's $(0.5, 0, 0, 0.5)$. "Both balance, and both add up to 1," says your friend. "The multipliers need not be unique, so we are both right."
#
# Use the wanted biases to decide whether each answer is optimal. Then say how you would test a dual solver on data for which nobody knows the answer. Write four to six sentences. *(3 points)*
#
# === BEGIN MARK SCHEME ===
#
# - 1 point: the first answer gives $w = (1, 0)$, so every point wants $b = -1$; the violation is 0, and it is optimal.
#   - Feedback: Works out the wanted biases of the first answer, and judges it by them.
# - 1 point: the friend's gives $w = (1, 0.5)$ and the wanted biases $(-1, -1.5, -1, -1.5)$; a floor at $-1$ is above a ceiling at $-1.5$, so it is not optimal.
#   - Feedback: Works out the wanted biases of the friend's answer, and judges it by them.
# - 1 point: test feasibility (bounds and balance) together with the KKT violation or the duality gap. A test of the violation alone, or a comparison of $\alpha$ with another solver's, does not earn this point.
#   - Feedback: Gives a complete test of a solver that needs no known answer.
#
# === END MARK SCHEME ===

# %% [markdown] nbgrader={"grade": true, "grade_id": "written_two_solvers", "locked": false, "points": 3, "schema_version": 3, "solution": true, "task": false}
# ### BEGIN SOLUTION
#
# Mine gives $w = (1, 0)$, so all four points want $b = -1$: the violation is 0, and it is optimal. My friend's gives $w = (1, 0.5)$ and the wanted biases $(-1, -1.5, -1, -1.5)$. Its first and last points are free, yet want different biases, so the violation is 0.5 and it is not optimal. Optimal multipliers may differ, but they must give the same $w$. On unknown data I would check that every multiplier lies in $[0, C]$ and that $\sum_i \alpha_i y_i = 0$, and then work out the wanted biases afresh and check that the violation is at most `tol`.
#
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - The balance $\sum_i \alpha_i y_i = 0$ forces multipliers to move at least two at a time. Along such a move the dual is a parabola, and the best step is its top, clipped to a segment.
# - Each point's wanted bias is a floor for $b$, a ceiling, or both. The highest floor and the lowest ceiling are the pair to move, and their difference says when to stop.
# - On data that cannot be separated, the dual has no maximum. A cap $C$ gives it one.
# - With a cap, average $b$ over the *free* support vectors only, and do not use $\|w\|^2 = \sum_i \alpha_i$.
#
# | symbol | in code | shape | meaning | usually called |
# |---|---|---|---|---|
# | $K$ | `K` | $(N, N)$ | the Gram matrix, without labels | kernel matrix; with labels, $Q_{ij} = y_i y_j K_{ij}$ |
# | $\alpha$ | `alpha` | $(N,)$ | the multipliers | dual variables |
# | $C$ | `C` | number | the cap on each multiplier; $\infty$ is the hard margin | penalty parameter; $0 \le \alpha_i \le C$ is the *box constraint* |
# | $b_i$ | `wanted[i]` | number | the bias that puts point $i$ on its edge | $-y_i \nabla_i f(\alpha)$, with $f = -D$; Platt's $E_i$ is $b - b_i$ |
# | $t$ | | number | the step: $y_i \alpha_i$ rises by $t$, and $y_j \alpha_j$ falls by $t$ | solution of the two-variable subproblem |
# | $\eta$ | | number | the curvature, $\Vert x_i - x_j \Vert^2$ | $a_{ij}$ in LIBSVM |
# | $\rho$ | | number | the margin, $1 / \Vert w \Vert$ | geometric margin |
# | | `is_floor`, `is_ceiling` | $(N,)$ | the floors and the ceilings | $I_\text{up}$ and $I_\text{low}$ |
# | $i$, $j$ | `choose_pair` | numbers | the highest floor and the lowest ceiling | the working set; this one is the *maximal violating pair* |
# | $b_i - b_j$ | | number | their KKT violation, at most `tol` in the end | $m(\alpha) - M(\alpha) \le \epsilon$ |
#
# None of your functions ever saw a point, only $K$. Lesson 9 takes advantage of that: it hands the same solver a different matrix, and gets curved boundaries.

# %% [markdown]
# ### With pencil and paper
#
# Each run of the next cell sets a fresh problem: a wanted bias, one clipped step, the pair to move, or the bias under a cap. Answer with `practice.answer(...)`. It earns no points.

# %% tags=["experiment", "nbval-ignore-output"]
practice("08")


# %% [markdown]
# ## Challenge
#
# *The formula for this one is not on the page. It counts only if your instructor has given it points.*
#
# Our pair has the steepest slope. But a steep parabola may also be a narrow one, whose top is hardly above its start. The solver then zigzags, with many small steps where one other pair would have done the job.
#
# Keep the highest floor as $i$, and choose its partner better: take the $j$ whose step would *gain* most, were it not clipped. Derive that gain, and decide which points may be partners at all. This is *second-order working set selection*, the rule inside `SVC`. The check counts your steps. It allows 40 on each problem, where our old rule can need hundreds.
#
# **To check your formula,** put a positive point at $x = 4$, and negative ones at $0$ and $3$. At $\alpha = 0$ both partners offer the slope 2. Yet the step with $0$ gains $\tfrac18$, and the step with $3$ gains $2$.

# %% nbgrader={"grade": false, "grade_id": "second_order_path", "locked": false, "schema_version": 3, "solution": true, "task": false}
def second_order_path(K: np.ndarray, y: np.ndarray, C: float) -> list[np.ndarray]:
    """Every step of SMO, when the highest floor takes the partner that promises most gain.

    K: (N, N) Gram matrix, without labels. Points may coincide.
    y: (N,) labels, each -1 or +1. Both occur.
    C: the cap on every multiplier, which may be np.inf.
    Returns a list of (N,) multipliers: all zeros, and then the result of each pair step. It
    ends once the KKT violation is at most 0.001, or after 200 steps.
    """
    ### BEGIN SOLUTION
    path = [np.zeros(len(y))]
    for _ in range(200):
        wanted = np.asarray(wanted_biases(path[-1], K, y))
        i, lowest = choose_pair(path[-1], wanted, y, C)
        slopes = wanted[i] - wanted
        if slopes[lowest] <= 1e-3:
            break
        curvatures = np.maximum(K[i, i] + np.diag(K) - 2 * K[i], 1e-12)
        gains = slopes**2 / (2 * curvatures)
        is_ceiling = np.asarray(floors_and_ceilings(path[-1], y, C)[1], dtype=bool)
        j = int(np.where(is_ceiling & (slopes > 0), gains, -np.inf).argmax())
        path.append(np.asarray(pair_step(path[-1], wanted, K, y, i, j, C)))
    return path
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_second_order_path", "locked": true, "points": 0, "schema_version": 3, "solution": false, "task": false}
check("second_order_path")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("second_order_path")
### END HIDDEN TESTS

# %% tags=["experiment"]
X_thin = np.array([[3, -45], [-3, 16], [3, -20], [-7, -4], [4, -21], [-4, -25], [2, -55]]) / 10
y_thin, K_thin = np.resize([1.0, -1.0], 7), X_thin @ X_thin.T

if ready("solve_dual", "second_order_path"):
    plots.plot_paths(y_thin, {
        "Before": record_steps(solve_dual, K_thin, y_thin, 5.0),
        "By gain": second_order_path(K_thin, y_thin, 5.0),
    })
    print("steps on the 24 points, by gain:", len(second_order_path(K, y, np.inf)) - 1)

# %% [markdown]
# These seven points lie in a long, thin cloud, so that some pairs have far more curvature than others. The steepest pairs shift the multipliers a little at a time, and the best gains get there in about a dozen steps. Do not expect that everywhere. On our 24 points the two rules need about the same number, since the best step now is not always the best in the long run.

# %% tags=["experiment"]
score_card("08_dual_solver")

# %% [markdown]
# ## Further reading
#
# - J. Platt, "Sequential minimal optimization: a fast algorithm for training support vector machines", Microsoft Research report MSR-TR-98-14, 1998. The pair step.
# - S. Keerthi, S. Shevade, C. Bhattacharyya and K. Murthy, "Improvements to Platt's SMO algorithm for SVM classifier design", *Neural Computation* 13, 2001. Two bounds on $b$ in place of one estimate: our floors and ceilings.
# - R.-E. Fan, P.-H. Chen and C.-J. Lin, "Working set selection using second order information for training support vector machines", *Journal of Machine Learning Research* 6, 2005. The challenge's choice of pair.
# - C.-C. Chang and C.-J. Lin, "LIBSVM: a library for support vector machines", *ACM Transactions on Intelligent Systems and Technology* 2, 2011, section 4. The solver inside `SVC`. With the last column of the table above, you can read it.
