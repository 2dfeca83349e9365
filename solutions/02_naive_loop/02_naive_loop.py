# %% [markdown]
# # 2. The gradient, one loop at a time
#
# **The loss says that our weights are bad. Which way should each of them move?**
#
# We could try nudging each weight in turn, and see what the loss does. A classifier for small photographs has about 30,000 weights, so that would take 30,000 passes over the data to make one move. Calculus gives all 30,000 answers in a single pass. The result is a few lines of code, and many notes simply show those lines. We will derive them, in three small steps, so that you could find them again on a blank page.
#
# **By the end you can**
#
# - derive the gradient of the hinge loss, first for the scores and then for the weights,
# - say what to do at the hinge's corner, where there is no derivative,
# - write the full loss and its gradient with plain loops,
# - train a classifier by gradient descent, and recognise a step that is too long.
#
# **You need** lesson 1, and derivatives of functions such as $3w$ and $w^2$. Allow 75 to 90 minutes.
#
# **From earlier lessons** some cells use `hinge_loss_single` (lesson 1). In a homework, such a cell may wait until you put your notebook of that lesson in the same folder as this one. No points depend on it.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import numpy as np

from course_lib.checking import check, hint, practice, ready, restore, score_card, solution
from course_lib.playground.naive_loop import play_descent
from course_lib.plots import naive_loop as plots
from course_lib.reference.hinge_loss import add_bias_column, hinge_loss_single, l2_penalty

# %% [markdown]
# ## What a gradient is
#
# Take a function of several numbers. Hold all of them still but one, and ask how fast the function changes as that one rises. The answer is a **partial derivative**, written with a curly $\partial$. If $\partial \ell / \partial s_1 = -2$, then raising $s_1$ by 0.01 lowers $\ell$ by about 0.02.
#
# The **gradient** collects all the partial derivatives in an array *of the same shape as the input*. So the gradient with respect to $C$ scores has $C$ entries, and the gradient with respect to a $(D, C)$ matrix $W$ is a $(D, C)$ matrix, which we call `dW` in code. The gradient points uphill: raise each number whose derivative is positive, lower each whose derivative is negative, and every one of those small changes raises the loss. To lower it, we will step the other way.
#
# The weights reach the loss by way of the scores:
#
# $$W \;\longrightarrow\; s = xW \;\longrightarrow\; \ell = \sum_{j \ne y} \max(0,\ s_j - s_y + 1).$$
#
# We will walk this chain backwards, one arrow at a time.
#
# ## Step 1: the gradient with respect to the scores
#
# Here is one sample with four classes. Its label is 0, and its scores are $s = (3,\ 2.5,\ -1,\ 4)$. Call $z_j = s_j - s_y + 1$ the **shortfall** of rival $j$ (its positive part is usually called the *slack*): it is positive exactly when that rival is a violation.
#
# | rival $j$ | shortfall $z_j$ | violation? | cost |
# |---|---|---|---|
# | 1 | $2.5 - 3 + 1 = 0.5$ | yes | $0.5$ |
# | 2 | $-1 - 3 + 1 = -3$ | no | $0$ |
# | 3 | $4 - 3 + 1 = 2$ | yes | $2$ |
#
# The loss is 2.5. Now imagine changing the scores very slightly. The violations stay violations, and the safe rival stays safe. So, near here, we can drop each $\max$ and write out what it picks:
#
# $$\ell = \underbrace{(s_1 - s_0 + 1)}_{\text{rival 1}} + \underbrace{0}_{\text{rival 2}} + \underbrace{(s_3 - s_0 + 1)}_{\text{rival 3}} = -2 s_0 + 1 s_1 + 0 s_2 + 1 s_3 + 2.$$
#
# That is a linear function, and its partial derivatives are just the numbers in front: $(-2,\ 1,\ 0,\ 1)$. Let us test that by nudging each score, using the loss from lesson 1.

# %% tags=["experiment"]
scores = np.array([3.0, 2.5, -1.0, 4.0])
if ready("hinge_loss_single"):
    for j in range(4):
        nudged = scores.copy()
        nudged[j] += 0.01
        change = hinge_loss_single(nudged, 0) - hinge_loss_single(scores, 0)
        print(f"raise score {j} by 0.01: the loss changes by {np.asarray(change).item():+.2f}")

# %% tags=["experiment"]
plots.plot_slices()

# %% [markdown]
# Each panel moves one score and holds the others still; the dot is our example. A rival's score appears in its own term only, so its slope is 0 or 1. The true score appears, with a minus sign, in *every* term, so it collects $-1$ from each violation. As it gets 1 clear of one rival after another, its slope eases from $-2$ to $-1$ to $0$.
#
# Nothing here was special to our numbers. Write $g_j$ for $\partial \ell / \partial s_j$. Then
#
# $$g_j = \begin{cases} 1 & \text{if } j \text{ is a rival with } z_j > 0, \\ 0 & \text{if } j \text{ is any other rival,} \\ -(\text{the number of violations}) & \text{if } j = y. \end{cases}$$
#
# Two things are easy to get wrong. First, the *size* of a violation does not matter: rival 3 costs four times as much as rival 1, but both have slope 1. Second, the true class counts the violations, and not, as is sometimes written, the rivals whose cost is zero. For the scores $(0, 5, 5, 5)$ with label 0, no cost is zero, and the true class gets $-3$.
#
# ### What about the corner?
#
# If a shortfall is exactly 0, we are standing on the hinge's corner, or **kink** (a *non-differentiable point*). The slope is 0 on the left and 1 on the right, so there is no derivative.

# %% tags=["experiment"]
plots.plot_subgradients()


# %% [markdown]
# What we need from a slope is a straight line that touches the function here and never rises above it. Such a line promises that the function cannot be lower on its uphill side, so we know which side to search. The slope of any such line is called a **subgradient**. Where the hinge is straight, the ordinary slope is the only one. At the kink, every number from 0 to 1 qualifies.
#
# So you may treat a rival at the kink as safe or as a violation, as you please. Just be consistent: if it gets its 1, the true class must get the matching $-1$. The checks accept either choice.
#
# ### Exercise 1: the gradient of the scores
#
# Return $g$, for any number of classes.

# %% nbgrader={"grade": false, "grade_id": "score_gradient_single", "locked": false, "schema_version": 3, "solution": true, "task": false}
def score_gradient_single(scores: np.ndarray, label: int) -> np.ndarray:
    """The gradient of one sample's hinge loss with respect to its scores, with a margin of 1.

    scores: (C,) floats, the sample's score for each class.
    label: the index of its true class.
    Returns a (C,) array.
    """
    ### BEGIN SOLUTION
    gradient = np.zeros(len(scores))
    for j in range(len(scores)):
        if j != label and scores[j] - scores[label] + 1 > 0:
            gradient[j] += 1
            gradient[label] -= 1
    return gradient
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_score_gradient_single", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("score_gradient_single")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("score_gradient_single")
### END HIDDEN TESTS

# %% [markdown]
# ## Step 2: from scores to weights
#
# We cannot set the scores. We can only set the weights. Our example's scores came from the sample $x = (2, 1)$ and these weights:
#
# $$s = xW = \begin{pmatrix} 2 & 1 \end{pmatrix} \begin{pmatrix} 1 & 1 & -1 & 1.5 \\ 1 & 0.5 & 1 & 1 \end{pmatrix} = \begin{pmatrix} 3 & 2.5 & -1 & 4 \end{pmatrix}.$$
#
# Follow a single weight: $W_{00}$, in row 0 and column 0. It is used in just one score, $s_0 = 2\,W_{00} + 1\,W_{10}$. Raise it by 0.01, and two things happen in turn:
#
# 1. The score $s_0$ rises by $2 \times 0.01 = 0.02$, because this weight is multiplied by the feature $x_0 = 2$.
# 2. The loss changes by $-2 \times 0.02 = -0.04$, because $g_0 = -2$.
#
# The loss changed by $-4$ times our nudge, and that $-4$ is the product of the two rates, $x_0 \cdot g_0$. Multiplying rates along a chain like this is the **chain rule**.
#
# Now any weight $W_{dj}$. Score $j$ is
#
# $$s_j = x_0 W_{0j} + \dots + x_d W_{dj} + \dots + x_{D-1} W_{D-1,\,j}.$$
#
# Only one term holds $W_{dj}$, so $\partial s_j / \partial W_{dj} = x_d$. No other score uses column $j$ at all. There is therefore one route from this weight to the loss, and
#
# $$\frac{\partial \ell}{\partial W_{dj}} = \frac{\partial s_j}{\partial W_{dj}} \cdot \frac{\partial \ell}{\partial s_j} = x_d \, g_j.$$
#
# So the gradient is a multiplication table, with $x$ down the side and $g$ along the top. Such a table is called the **outer product** of $x$ and $g$. To be sure of it, we will fill in the table without the formula, by nudging each of the eight weights.

# %% tags=["experiment"]
x = np.array([2.0, 1.0])
W = np.array([[1.0, 1.0, -1.0, 1.5], [1.0, 0.5, 1.0, 1.0]])

if ready("hinge_loss_single"):
    measured = np.zeros((2, 4))
    for d, j in np.ndindex(2, 4):  # every row d with every column j
        nudged = W.copy()
        nudged[d, j] += 0.01
        change = hinge_loss_single(x @ nudged, 0) - hinge_loss_single(x @ W, 0)
        measured[d, j] = np.asarray(change).item() / 0.01
    plots.plot_outer_product(x, np.array([-2, 1, 0, 1]), measured.round(4))


# %% [markdown]
# The measured slopes are the products that the formula promised. Read the table by columns, and you have the sentence to remember:
#
# > **Each violating rival's column gains $x$. The true class's column loses $x$ once for each violation.**
#
# This makes sense once you recall that we step *against* the gradient. The true class's weights move towards $x$, which raises its score for this sample. Each violating rival's weights move away from $x$. A safe rival is left alone.
#
# ### Exercise 2: the gradient of the weights
#
# Return the $(D, C)$ gradient for one sample. You may call your function from exercise 1.

# %% nbgrader={"grade": false, "grade_id": "weight_gradient_single", "locked": false, "schema_version": 3, "solution": true, "task": false}
def weight_gradient_single(W: np.ndarray, x: np.ndarray, label: int) -> np.ndarray:
    """The gradient of one sample's hinge loss with respect to the weights, with no penalty.

    W: (D, C) weights, as floats.
    x: (D,) floats, the sample.
    label: the index of its true class.
    Returns a (D, C) array.
    """
    ### BEGIN SOLUTION
    gradient = score_gradient_single(x @ W, label)
    return np.outer(x, gradient)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_weight_gradient_single", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("weight_gradient_single")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("weight_gradient_single")
### END HIDDEN TESTS

# %% [markdown]
# ### Predict before you run
#
# A different sample has 10 classes, and **4** of its 9 rivals are violations. Its first feature is $x_0 = 5$. The first row of its weight gradient has ten entries. What do they add up to?

# %% nbgrader={"grade": false, "grade_id": "prediction_row_sum", "locked": false, "schema_version": 3, "solution": true, "task": false}
def prediction_row_sum() -> float:
    """What the entries in the first row of that sample's weight gradient add up to."""
    ### BEGIN SOLUTION
    return 0
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_prediction_row_sum", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("prediction_row_sum")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("prediction_row_sum")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("weight_gradient_single", "prediction_row_sum"):
    ten_classes = np.array([[0, 1, 1, 1, 1, -1, -1, -1, -1, -1], [0] * 10], dtype=float)
    first_row = np.asarray(weight_gradient_single(ten_classes, np.array([5.0, 1.0]), 0))[0]
    print(first_row, "adds up to", first_row.sum())


# %% [markdown]
# Whatever a violation gives to a rival's column, it takes from the true class's. There is a reason behind this: the loss sees only *differences* of scores, so adding the same amount to a whole row of $W$ cannot change it. That row's slopes must therefore cancel. Keep this as a quick test of any gradient of the data loss.
#
# ## Step 3: the mean and the penalty
#
# The full loss, from lesson 1, is
#
# $$L(W) = \frac{1}{N} \sum_{i=1}^{N} \ell_i \;+\; \text{reg} \sum_{d,\,j} W_{dj}^2,$$
#
# where $\ell_i$ is the hinge loss of sample $i$. The derivative of a sum is the sum of the derivatives, and a constant factor stays where it is. So the gradient of the mean loss is the mean of the samples' gradients.
#
# The penalty is a sum of $D \times C$ squares, and the weight $W_{dj}$ is in just one of them. The others are constants as far as it is concerned. The derivative of $w^2$ is $2w$, so
#
# $$\frac{\partial}{\partial W_{dj}} \ \text{reg} \left( W_{00}^2 + \dots + W_{dj}^2 + \dots \right) = 2 \cdot \text{reg} \cdot W_{dj}.$$
#
# For example, with $\text{reg} = 0.1$ our weight $W_{03} = 1.5$ adds $0.225$ to the loss and $0.3$ to its own entry of the gradient. Putting the two parts together, with $x_{id}$ for feature $d$ of sample $i$, and $g_{ij}$ for entry $j$ of that sample's score gradient:
#
# $$\frac{\partial L}{\partial W_{dj}} = \frac{1}{N} \sum_{i=1}^{N} x_{id}\, g_{ij} \;+\; 2 \cdot \text{reg} \cdot W_{dj}.$$
#
# Notice where the $\frac1N$ stops. The penalty is paid once, however many samples there are.
#
# ### Exercise 3: the loss and its gradient
#
# Return both $L$ and its gradient. Loop over the samples; lesson 3 will make it fast. `X` already has all $D$ features, so add no column to it. You may call your two functions above. The check marks the data loss, the penalty and their two gradients separately, so it can tell you which one needs work.

# %% nbgrader={"grade": false, "grade_id": "svm_loss_naive", "locked": false, "schema_version": 3, "solution": true, "task": false}
def svm_loss_naive(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[float, np.ndarray]:
    """The mean hinge loss (margin 1) plus the L2 penalty, and its gradient, by loops.

    W: (D, C) weights, as floats.
    X: (N, D) floats, one sample per row.
    y: (N,) labels, from 0 to C - 1.
    reg: the penalty's strength.
    Returns (loss, dW): a number and a (D, C) array. The arguments must be left unchanged.
    """
    ### BEGIN SOLUTION
    N, C = X.shape[0], W.shape[1]
    loss = 0.0
    dW = np.zeros(W.shape)
    for i in range(N):
        scores = X[i] @ W
        for j in range(C):
            shortfall = scores[j] - scores[y[i]] + 1
            if j != y[i] and shortfall > 0:
                loss += shortfall
                dW[:, j] += X[i]
                dW[:, y[i]] -= X[i]
    loss = loss / N + reg * np.sum(W**2)
    dW = dW / N + 2 * reg * W
    return loss, dW
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_svm_loss_naive", "locked": true, "points": 6, "schema_version": 3, "solution": false, "task": false}
check("svm_loss_naive")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("svm_loss_naive")
### END HIDDEN TESTS

# %% [markdown]
# ## Walking downhill
#
# You now have all that it takes to train an SVM. **Gradient descent** starts from any weights and repeats one move:
#
# $$W \leftarrow W - \eta \cdot \text{dW}.$$
#
# The number $\eta$ (eta) is the **learning rate**, which sets the length of a step. We will try it on three clouds of points with two features each, so that we can see the classifier. Every place in the plane takes the colour of the class that has the top score there, so a point is classified correctly when it lies on its own colour. These are the **decision regions**, and their borders are straight because the scores are linear.

# %% tags=["experiment"]
rng = np.random.default_rng(2)
centres = np.array([[0.0, 2.0], [-2.0, -1.0], [2.0, -1.0]])
y = np.repeat([0, 1, 2], 30)
X = np.ones((90, 3))  # the last feature stays 1
X[:, :2] = centres[y] + 0.85 * rng.normal(size=(90, 2))
W_start = np.array([[0.3, 0.1, -0.4], [-0.3, 0.4, 0.0], [0.0, 0.0, 0.0]])  # bad on purpose


def descend(learning_rate, steps=40, reg=0.05):
    """The weights and the loss before each step, and after the last."""
    W, path, losses = W_start, [], []
    for _ in range(steps + 1):
        loss, dW = svm_loss_naive(W, X, y, reg)
        path.append(W)
        losses.append(np.asarray(loss).item())
        W = W - learning_rate * np.asarray(dW)
    return path, losses


if ready("svm_loss_naive"):
    path, losses = descend(learning_rate=0.1)
    plots.plot_descent(path, losses, X, y, steps=[0, 2, 40])

# %% [markdown]
# We began with every point in the wrong region. Two steps later the regions have begun to swing round, and by step 40 each cloud has its own. The loss does not reach 0, because the penalty is never free and the clouds' edges come too close together.
#
# Only samples with a violation add anything to the gradient. The playground below runs on your `svm_loss_naive`. **Before you press Play,** decide where those samples will be by step 40. Will they all be misclassified? Then, while it runs, drag a sample around its own region, and across a border.

# %% tags=["experiment"]
if ready("svm_loss_naive"):
    play_descent(X, y, W_start, svm_loss_naive)

# %% [markdown]
# At first every sample pulls on the weights. By step 40 only 17 do, all near a border, and 13 of these are on the correct side: they win, but by less than the margin. The samples deep inside their regions have dropped out of the gradient altogether, and the weights do not notice when you move one. The few that remain hold the borders in place, and in lesson 6 they will get the name that the whole method is called after: *support vectors*.
#
# ## Breaking it: a step too long
#
# If small steps are good, are long steps better? Here is the same descent with three learning rates.

# %% tags=["experiment"]
if ready("svm_loss_naive"):
    curves = {rate: descend(rate)[1] for rate in (0.005, 0.1, 6)}
    plots.plot_learning_rates(curves)
    for rate, curve in curves.items():
        print(
            f"learning rate {rate:<5}   last ten losses: lowest "
            f"{min(curve[-10:]):.2f}, highest {max(curve[-10:]):.2f}"
        )

# %% [markdown]
# The smallest rate is safe but slow. The largest uses exactly the same, correct, gradient, and never settles.
#
# Think back to step 1. We dropped each $\max$ by assuming that the violations stay the same. The gradient describes the data loss only as far as that holds, which is up to the next kink. A long step sails past many kinks, to a place about which the gradient knew nothing. So a loss that jumps about does not prove that your gradient is wrong. Lesson 4 gives you a real test of that, and lesson 5 shows how to choose the step.

# %% [markdown] nbgrader={"grade": false, "grade_id": "question_no_violations", "locked": true, "schema_version": 3, "solution": false, "task": false}
# ### In your own words
#
# Suppose that at some step of gradient descent *no* sample has a violation, and that `reg` and the learning rate are small and positive.
#
# What is `dW` at that step, and what does the step do to the weights, the leads and the predictions? If descent carries on, what eventually stops this from continuing? Answer in three to five sentences. *(2 points)*
#
# === BEGIN MARK SCHEME ===
#
# - 1 point: only the penalty's gradient, 2·reg·W, is left, so the step shrinks all weights and all leads by one factor, and changes no prediction.
#   - Feedback: Gives `dW`, and what the step does to the weights, leads and predictions.
# - 1 point: the smallest lead eventually falls below 1; that violation's gradient pushes back, and the weights settle where the two balance.
#   - Feedback: Explains what ends the process.
#
# === END MARK SCHEME ===

# %% [markdown] nbgrader={"grade": true, "grade_id": "written_no_violations", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# ### BEGIN SOLUTION
#
# With no violations the data loss is flat, so `dW` is just $2 \cdot \text{reg} \cdot W$. The step multiplies every weight by $1 - 2\eta \cdot \text{reg}$, a little less than 1. All scores and leads shrink by that factor, and no prediction changes. After enough steps the smallest lead drops below 1, and that sample becomes a violation whose gradient pushes its lead back up. The weights end up hovering where the pull of the penalty and the push of the closest samples balance.
#
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - With respect to the scores, each violating rival has slope 1, and the true class has minus the number of violations.
# - By the chain rule, one sample's weight gradient is the outer product of $x$ with those slopes.
# - At a kink any subgradient will do, provided that the rival and the true class agree on it.
# - The full gradient is the mean over the samples, plus $2 \cdot \text{reg} \cdot W$.
# - A gradient is local. It gives a direction, and says nothing about how far to go.
#
# | symbol | shape | meaning | usually called |
# |---|---|---|---|
# | $z_j$ | number | the shortfall $s_j - s_y + 1$ of rival $j$; a violation if above 0 | when above 0, the slack $\xi$ |
# | $z_j = 0$ | | the kink | hinge point, non-differentiable point |
# | $g$ | $(C,)$ | the gradient of one sample's loss with respect to its scores | $\partial \ell / \partial s$, the upstream gradient |
# | `dW` | $(D, C)$ | the gradient of the loss with respect to the weights | $\nabla_W L$ |
# | $\eta$ | number | the learning rate | learning rate, step size |
#
# Our loops were quick enough for 90 points. Lesson 3 gets them ready for 50,000 photographs.

# %% [markdown]
# ### With pencil and paper
#
# An exam has no computer. Each run of this cell sets a small problem with fresh numbers, on the gradient for the scores and for the weights, one entry of the full gradient, and a step of descent. Answer with `practice.answer("...")`.

# %% tags=["experiment", "nbval-ignore-output"]
practice("02")


# %% [markdown]
# ## Challenge
#
# *The formula for this one is not on the page. It counts only if your instructor has given it points.*
#
# The **squared hinge** squares each rival's cost, and then adds them up. Squaring forgives a slight violation, and is severe on a large one. Derive its gradient for one sample, with respect to the weights. Walk the chain backwards as we did, from the loss to the scores to $W$, and see which steps change. What becomes of the kink?
#
# **To check your formula,** take the example of step 2, with $x = (2, 1)$, the scores $(3,\ 2.5,\ -1,\ 4)$ and the label 0. Its loss is now 4.25. Raising $W_{00}$ by 0.001 lowers that by about 0.010, and raising $W_{13}$ by 0.001 adds about 0.004.

# %% nbgrader={"grade": false, "grade_id": "squared_hinge_gradient", "locked": false, "schema_version": 3, "solution": true, "task": false}
def squared_hinge_gradient(W: np.ndarray, x: np.ndarray, label: int) -> np.ndarray:
    """The gradient of one sample's squared hinge loss with respect to the weights.

    W: (D, C) weights, as floats.
    x: (D,) floats, the sample.
    label: the index of its true class.
    Returns a (D, C) array. The margin is 1, and there is no penalty.
    """
    ### BEGIN SOLUTION
    scores = x @ W
    slopes = np.zeros(len(scores))
    for j in range(len(scores)):
        shortfall = scores[j] - scores[label] + 1
        if j != label and shortfall > 0:
            slopes[j] += 2 * shortfall
            slopes[label] -= 2 * shortfall
    return np.outer(x, slopes)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_squared_hinge_gradient", "locked": true, "points": 0, "schema_version": 3, "solution": false, "task": false}
check("squared_hinge_gradient")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("squared_hinge_gradient")
### END HIDDEN TESTS

# %% tags=["experiment"]
def pulls(gradient, W, labels):
    return [np.linalg.norm(gradient(W, x, label)) for x, label in zip(X, labels, strict=True)]


if ready("weight_gradient_single", "svm_loss_naive", "squared_hinge_gradient"):
    trained, mislabelled = descend(learning_rate=0.1)[0][-1], y.copy()
    mislabelled[X[:, 0].argmax()] = 1  # the point that lies furthest to the right
    sizes = {
        "Hinge": pulls(weight_gradient_single, trained, mislabelled),
        "Squared hinge": pulls(squared_hinge_gradient, trained, mislabelled),
    }
    plots.plot_pulls(sizes, trained, X, mislabelled)

# %% [markdown]
# We took the weights of step 40, gave one sample a wrong label, and measured each sample's pull: the size of its gradient. Under the hinge, that sample is one voice among many. Under the squared hinge it pulls harder than all the others together, while those that barely violate the margin fade out. That fading is why the squared hinge has no kink, which suits many optimisers: it is the default loss of scikit-learn's `LinearSVC`. The price is that wrong labels do more harm.

# %% tags=["experiment"]
score_card("02_naive_loop")

# %% [markdown]
# ## Further reading
#
# - M. Deisenroth, A. Faisal and C. Ong, *Mathematics for Machine Learning*, Cambridge University Press, 2020, chapter 5. Gradients and the chain rule for vectors and matrices.
# - S. Shalev-Shwartz and S. Ben-David, *Understanding Machine Learning*, Cambridge University Press, 2014, chapter 14. Subgradients, and why descent works with them.
