# %% [markdown]
# # 1. The hinge loss
#
# **A classifier looks at a photograph of a cat and says "cat", but only just. Should we be satisfied?**
#
# To train a classifier, we need one number that says how badly it is doing. Training then means making that number small. Counting mistakes is the obvious choice, and a poor one: the count cannot tell a narrow win from a safe one, and it does not move when we nudge the classifier, so it never tells us which way to go. The support vector machine (SVM) starts from a better number, the *hinge loss*. This lesson builds it, beginning with a single sample.
#
# **By the end you can**
#
# - turn a sample into one score per class with a matrix product,
# - work out the hinge loss of a sample, by hand and in code,
# - explain why the loss needs a penalty on large weights,
# - say how the hinge differs from its best-known alternative, the softmax loss.
#
# **You need** Python, a little NumPy, and the product of two matrices. Allow 60 to 75 minutes.
#
# **How this notebook works.** Run the cells in order, with Shift+Enter. In an exercise, replace `raise NotImplementedError()` with your code, run that cell, and then run the `check` below it. A check tries your function on small inputs and tells you what it finds. Use it as often as you like. If you are stuck, run `hint("the_function_name")` in a new cell, which the toolbar's + makes. To write an answer in words, double-click the line under its question. Some cells draw pictures with your own functions, and wait until those pass.
#
# A notebook that you open another day has run nothing yet, so go to where you stopped and choose Run > Run All Above Selected Cell. If you delete or spoil a cell, save and run `restore()`. If you are learning alone, `solution("the_function_name")` shows a model answer once you have had a go, and `solution("question 1")` the rubric of a written one. A homework has no model answers.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import numpy as np

from course_lib.checking import check, hint, practice, ready, restore, score_card, solution
from course_lib.plots import hinge_loss as plots
from course_lib.widgets.hinge_loss import explore_scores

# %% [markdown]
# ## Scores, and a trick for the bias
#
# A **sample** is a row of $D$ numbers, its **features**. For a photograph they could be its pixels. To keep the arithmetic small, let us use just two, and three **classes**: cat, ship and dog. The classes are numbered 0, 1 and 2, and the number of a sample's true class is its **label**.
#
# A **linear classifier** gives each class a **score**: it multiplies each feature by a **weight**, adds up the products, and adds a constant, the **bias**. Every class has its own weights and bias. Take the sample $x = (2, 3)$:
#
# | class | weights | bias | score |
# |---|---|---|---|
# | 0, cat | $(3, 2)$ | $1$ | $2 \cdot 3 + 3 \cdot 2 + 1 = 13$ |
# | 1, ship | $(-2, -1)$ | $0$ | $2 \cdot (-2) + 3 \cdot (-1) + 0 = -7$ |
# | 2, dog | $(0, 4)$ | $-1$ | $2 \cdot 0 + 3 \cdot 4 - 1 = 11$ |
#
# The classifier predicts the class with the highest score, so it says "cat".
#
# Now write each class's weights as one *column* of a matrix $W$. With $C$ classes, $W$ has shape $(D, C)$, and all the scores come from one product: $s = xW + b$. If we stack $N$ samples as the *rows* of a matrix $X$, of shape $(N, D)$, then $XW + b$ has shape $(N, C)$, with one row of scores per sample. NumPy writes the matrix product as `@`. Here is our cat again, followed by a ship and a dog.

# %% tags=["experiment"]
X = np.array([[2.0, 3.0], [-2.0, -1.0], [0.0, 2.0]])
y = np.array([0, 1, 2])  # the labels: cat, ship, dog
weights = np.array([[3.0, -2.0, 0.0], [2.0, -1.0, 4.0]])
bias = np.array([1.0, 0.0, -1.0])

X @ weights + bias


# %% [markdown]
# The first row is the one that we worked out. In every row the highest score is in the column of the true class, so all three predictions are right.
#
# Carrying both $W$ and $b$ through every formula is tiresome, and there is a way out. A bias is a weight whose feature is always 1. So give every sample an extra feature equal to 1, and put $b$ under $W$ as an extra row. For the cat's score:
#
# $$(2,\ 3,\ \mathbf{1}) \cdot (3,\ 2,\ \mathbf{1}) = 6 + 6 + 1 = 13.$$
#
# This is the **bias trick**. Up to the end of lesson 5, scores are simply $XW$, and $D$ counts the extra feature too.
#
# ### Exercise 1: the column of ones
#
# Return the samples with the extra feature added, as the last column.

# %% nbgrader={"grade": false, "grade_id": "add_bias_column", "locked": false, "schema_version": 3, "solution": true, "task": false}
def add_bias_column(X: np.ndarray) -> np.ndarray:
    """Give every sample one more feature, which is always 1.

    X: (N, D) samples, one per row. It must be left unchanged.
    Returns an (N, D + 1) array whose last column is the new feature.
    """
    ### BEGIN SOLUTION
    ones = np.ones((X.shape[0], 1))
    return np.hstack([X, ones])
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_add_bias_column", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("add_bias_column")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("add_bias_column")
### END HIDDEN TESTS

# %% tags=["experiment"]
W = np.vstack([weights, bias])
if ready("add_bias_column"):
    print(add_bias_column(X) @ W)

# %% [markdown]
# The scores are the same as before, from a single product.
#
# ## The loss of one sample
#
# Look at the first sample's scores again: cat 13, ship −7, dog 11. The prediction is right, but the dog is only 2 behind. A slightly different photograph of the same cat could tip it over.
#
# So we ask for more than a win. We call every class but the true one a **rival** (books say an *incorrect class*). The true score minus a rival's is the **lead** (usually, the *functional margin* over that class). We demand that every lead be at least some amount $\Delta$ (delta), the **margin**. A rival that is at least $\Delta$ behind costs nothing. Any other rival is a **violation** (in full, a *margin violation*), and costs the amount by which the lead falls short. With $\Delta = 10$:
#
# | rival | its score | the cat's lead | short of 10 by | cost |
# |---|---|---|---|---|
# | ship | $-7$ | $13 - (-7) = 20$ | nothing | $0$ |
# | dog | $11$ | $13 - 11 = 2$ | $10 - 2 = 8$ | $8$ |
#
# The sample's loss is the total, $0 + 8 = 8$. Notice that the ship's 10 spare points do not pay off the dog's debt. Each rival is judged alone.

# %% tags=["experiment"]
plots.plot_worked_example([13, -7, 11], ["cat (true)", "ship", "dog"], delta=10)

# %% [markdown]
# On the left, the dashed line lies $\Delta$ below the true score, and a rival pays for whatever sticks out above it. On the right is the same rule as a curve: a slope joined to a flat part, like a half-open door. That shape gives the hinge loss its name.
#
# Now in symbols. Let $s_y$ be the score of the true class and $s_j$ that of a rival $j$. The lead is $s_y - s_j$. It falls short of $\Delta$ by
#
# $$\Delta - (s_y - s_j) = s_j - s_y + \Delta.$$
#
# If this is negative, the lead is big enough and the cost should be 0. Taking $\max(0, \cdot)$ does that. Adding over the rivals gives the **multiclass hinge loss**, in the form due to Weston and Watkins. We write it $\ell$:
#
# $$\ell(s, y) = \sum_{j \ne y} \max(0,\ s_j - s_y + \Delta).$$
#
# **Before you move the sliders,** decide: how high must the cat's score go for the loss to reach 0? Does going higher still gain anything? Can you make the prediction *wrong* with no cost at all, while $\Delta > 0$?

# %% tags=["experiment"]
explore_scores()


# %% [markdown]
# The loss reaches 0 when the cat scores 21, and beyond that nothing changes: the hinge stops caring about a sample once it is safe. A wrong prediction is never free, because a rival that wins costs at least $\Delta$. So a small total loss leaves room for only a few mistakes.
#
# ### Exercise 2: the hinge loss
#
# Write the loss of one sample, for any number of classes and any `delta`. A loop is fine.

# %% nbgrader={"grade": false, "grade_id": "hinge_loss_single", "locked": false, "schema_version": 3, "solution": true, "task": false}
def hinge_loss_single(scores: np.ndarray, label: int, delta: float = 1.0) -> float:
    """The multiclass hinge loss of one sample.

    scores: (C,) floats, the sample's score for each class.
    label: the index of its true class, from 0 to C - 1.
    delta: the lead that the true class should have over every other, 0 or more.
    Returns a number.
    """
    ### BEGIN SOLUTION
    loss = 0.0
    for j in range(len(scores)):
        if j != label:
            loss += max(0.0, scores[j] - scores[label] + delta)
    return loss
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_hinge_loss_single", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("hinge_loss_single")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("hinge_loss_single")
### END HIDDEN TESTS

# %% [markdown]
# ## The loss of a data set
#
# For $N$ samples we take the mean of their losses, and call it the **data loss** (or *empirical risk*). With $x_i$ for row $i$ of $X$ and $y_i$ for its label,
#
# $$L_\text{data}(W) = \frac{1}{N} \sum_{i=1}^{N} \ell(x_i W,\ y_i).$$
#
# A mean, unlike a sum, does not grow just because we collected more data. From now on $\Delta = 1$ unless we say otherwise; you will soon see why that loses nothing.
#
# ### Predict before you run
#
# Training usually starts from tiny random weights, around 0.0001. Suppose that there are **7 classes** and 200 samples, with features of ordinary size, and $\Delta = 1$. What will the data loss be, to the nearest whole number? Reason it out, and make the function return your number, as in `return 42`.

# %% nbgrader={"grade": false, "grade_id": "prediction_tiny_weights", "locked": false, "schema_version": 3, "solution": true, "task": false}
def prediction_tiny_weights() -> float:
    """The mean hinge loss, to the nearest whole number, with 7 classes and tiny weights."""
    ### BEGIN SOLUTION
    return 6
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_prediction_tiny_weights", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("prediction_tiny_weights")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("prediction_tiny_weights")
### END HIDDEN TESTS

# %% tags=["experiment"]
def data_loss(W, X, y, delta=1.0):
    scores = np.asarray(X) @ W
    losses = [hinge_loss_single(s, label, delta) for s, label in zip(scores, y, strict=True)]
    return np.mean(losses)


if ready("hinge_loss_single", "prediction_tiny_weights"):
    rng = np.random.default_rng(0)
    for C in (2, 7, 10):
        samples, labels = rng.normal(size=(200, 5)), rng.integers(C, size=200)
        tiny = 0.0001 * rng.normal(size=(5, C))
        print(f"{C:2} classes: data loss {data_loss(tiny, samples, labels):.3f}")

# %% [markdown]
# Tiny weights make every score nearly 0, so every lead is nearly 0, and each rival costs the full $\Delta$. A sample's loss is then $\Delta$ times its number of rivals, whatever the data. This makes a free test for any hinge loss that you write: start it on tiny weights and see whether that number comes out.
#
# ## A penalty on large weights
#
# Let us break the loss on purpose. Our matrix $W$ already classifies its three samples correctly. What if we multiply all of it by a number $k > 0$? Every score is multiplied by $k$, so the highest stays the highest, and no prediction changes. It is the same classifier. But every *lead* is multiplied by $k$ too.

# %% tags=["experiment"]
if ready("add_bias_column", "hinge_loss_single"):
    X1 = add_bias_column(X)
    for k in (0.1, 0.25, 0.5, 1, 1000):
        predictions = np.argmax(np.asarray(X1) @ (k * W), axis=1)
        print(f"k = {k:<5} predictions {predictions}   data loss {data_loss(k * W, X1, y):.3f}")


# %% [markdown]
# The loss fell to 0, and the classifier learned nothing. Any correct classifier, however narrow its wins, can meet the margin by shouting. Worse, once the loss is 0 it cannot choose between $W$ and $1000\,W$, or between a careful classifier and a lucky one.
#
# The cure is to charge for the size of the weights. We add the **L2 penalty**: the sum of the squares of all the entries of $W$, times a strength `reg` that we choose. The result is the loss that the next four lessons minimise:
#
# $$L(W) = \underbrace{\frac{1}{N} \sum_{i=1}^{N} \ell(x_i W,\ y_i)}_{\text{data loss}} \;+\; \underbrace{\text{reg} \sum_{d,\,c} W_{dc}^2}_{\text{penalty}}.$$
#
# The penalty is usually called the *regulariser*, hence the name `reg`. Some books put a $\tfrac12$ in front of it. This course does not.
#
# Small weights are worth having for their own sake. If a feature changes by a little, a score changes by that little times a weight. So a lead of 1 that is won with small weights survives larger changes to the sample. Squaring also favours spreading the weight around: for $x = (1, 1)$, the weights $(1, 0)$ and $(\tfrac12, \tfrac12)$ both score 1, but their sums of squares are $1$ and $\tfrac12$. The penalty prefers the one that does not stake everything on one feature.
#
# ### Exercise 3: the penalty
#
# Return the penalty term of $L(W)$, with `reg` included.

# %% nbgrader={"grade": false, "grade_id": "l2_penalty", "locked": false, "schema_version": 3, "solution": true, "task": false}
def l2_penalty(W: np.ndarray, reg: float) -> float:
    """The penalty on large weights.

    W: (D, C) weights, as floats.
    reg: the penalty's strength, 0 or more.
    Returns a number.
    """
    ### BEGIN SOLUTION
    return reg * np.sum(W**2)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_l2_penalty", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("l2_penalty")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("l2_penalty")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("add_bias_column", "hinge_loss_single", "l2_penalty"):
    scales = np.linspace(0, 1.5, 151)
    data_losses = np.array([data_loss(k * W, add_bias_column(X), y) for k in scales])
    penalties = np.ravel([l2_penalty(k * W, 0.02) for k in scales])
    plots.plot_scaling(scales, data_losses, penalties)

# %% [markdown]
# With `reg = 0.02` the sum is lowest at $k = 0.5$. Our narrowest lead was 2, so that is exactly the scale at which it shrinks to 1: the weights are as small as they can be while every margin is still met. A large enough `reg` would accept some violations in return for smaller weights still.
#
# The bias trick has a side effect here. The bias is now a row of $W$, so it is penalised with the rest, although a large bias does not make a score sensitive to the features. With thousands of features, one more row hardly matters. In lessons 6 to 9, where we want exact geometry, we will keep the bias apart and leave it unpenalised.
#
# ### Why Δ = 1 loses nothing
#
# We seem to have two settings to choose, $\Delta$ and `reg`. They are really one. Write the weights as $W = \Delta V$, and let $t = xV$ be the scores under $V$, so that $s = \Delta t$. Because $\Delta$ is positive, it comes out of the maximum:
#
# $$\max(0,\ \Delta t_j - \Delta t_y + \Delta) = \Delta \max(0,\ t_j - t_y + 1).$$
#
# The penalty becomes $\text{reg} \sum (\Delta V_{dc})^2 = \Delta \cdot (\text{reg}\,\Delta) \sum V_{dc}^2$. Both terms now have a factor $\Delta$, so
#
# $$L(W;\ \text{margin } \Delta,\ \text{strength reg}) = \Delta \cdot L(V;\ \text{margin } 1,\ \text{strength reg}\cdot\Delta).$$
#
# A constant factor does not move a minimum, and $W$ and $V$ make the same predictions. Whatever classifier you could get with another margin, you can get with margin 1 and another `reg`. Let us confirm the identity for $\Delta = 10$.

# %% tags=["experiment"]
if ready("add_bias_column", "hinge_loss_single", "l2_penalty"):
    X1, V = add_bias_column(X), W / 10
    left = data_loss(W, X1, y, delta=10) + l2_penalty(W, 0.02)
    right = 10 * (data_loss(V, X1, y, delta=1) + l2_penalty(V, 0.02 * 10))
    print("the two sides:", np.ravel([left, right]).round(4))


# %% [markdown]
# ## Hinge beside softmax
#
# The hinge is not the only way to grade scores. The **softmax loss** (or *cross-entropy*) first turns them into probabilities. It makes each score positive by taking $e^{s_j}$, and divides by the total so that they add up to 1. It then charges minus the natural logarithm of the probability $p_y$ that the true class received:
#
# $$p_y = \frac{e^{s_y}}{\sum_j e^{s_j}}, \qquad \ell_\text{softmax}(s, y) = -\log p_y = \log \sum_j e^{s_j} - s_y.$$
#
# The last form follows from $-\log(a/b) = \log b - \log a$ and $\log e^{s_y} = s_y$. This time the sum includes the true class. For our cat, divide top and bottom by $e^{13}$:
#
# $$p_\text{cat} = \frac{e^{13}}{e^{13} + e^{-7} + e^{11}} = \frac{1}{1 + e^{-20} + e^{-2}} \approx 0.881, \qquad \ell_\text{softmax} \approx 0.127.$$
#
# That division shows something useful: taking the same number from every score, here 13, changes no probability. A computer needs this. Its floating-point numbers end near $e^{709}$, so `np.exp(1000)` is infinite and `np.exp(-1000)` is 0, even though the scores $(1000, 998)$ have the same mild loss as $(2, 0)$.
#
# ### Exercise 4: the softmax loss
#
# Write the softmax loss of one sample, so that it also works for scores far from 0, and far from each other. `np.log` is the natural logarithm.

# %% nbgrader={"grade": false, "grade_id": "softmax_loss_single", "locked": false, "schema_version": 3, "solution": true, "task": false}
def softmax_loss_single(scores: np.ndarray, label: int) -> float:
    """The softmax loss of one sample, which stays finite even for scores in the thousands.

    scores: (C,) floats, the sample's score for each class. They must be left unchanged.
    label: the index of its true class, whose score is at most 80 below the highest.
    Returns a number.
    """
    ### BEGIN SOLUTION
    shifted = scores - np.max(scores)
    return np.log(np.sum(np.exp(shifted))) - shifted[label]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_softmax_loss_single", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("softmax_loss_single")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("softmax_loss_single")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("hinge_loss_single", "softmax_loss_single"):
    plots.plot_two_losses(hinge_loss_single, softmax_loss_single)

# %% [markdown]
# The picture is for a sample with just one rival. On the left, the two losses agree about bad mistakes: both rise by about 1 for each point of lead lost. The close-up on the right shows where they part. Softmax gets ever closer to 0 and never arrives. The hinge arrives, at a lead of 1, and stays.

# %% [markdown] nbgrader={"grade": false, "grade_id": "question_safe_samples", "locked": true, "schema_version": 3, "solution": false, "task": false}
# ### In your own words
#
# Two classifiers are trained on the same data, one with the hinge loss ($\Delta = 1$) and one with softmax. Under both, one training sample has the scores $(9, 2, 1)$ and the label 0. Suppose that we move this sample slightly, so that its scores become $(8.5, 2, 1)$.
#
# What happens to its loss under each classifier? What does that suggest about which training samples decide the weights of an SVM? Answer in three to five sentences. *(2 points)*
#
# === BEGIN MARK SCHEME ===
#
# - 1 point: the hinge loss is 0 before and after, because both leads stay above 1, while the softmax loss rises slightly.
#   - Feedback: Says what happens to each of the two losses, and why.
# - 1 point: only samples that violate the margin, or lie right on it, shape the SVM's weights; with softmax every sample has some influence.
#   - Feedback: Says which training samples shape the weights under each loss.
#
# === END MARK SCHEME ===

# %% [markdown] nbgrader={"grade": true, "grade_id": "written_safe_samples", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# ### BEGIN SOLUTION
#
# The leads go from 7 and 8 to 6.5 and 7.5. All are above 1, so the hinge loss is exactly 0 both times. The softmax loss is never 0, and it rises a little, from about 0.0012 to 0.0021. So a sample that is safely classified has no say in the SVM's weights: only those that violate the margin, or lie right on it, hold the weights where they are. With softmax, every sample keeps pulling, however weakly.
#
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - A linear classifier's scores are $XW$. A column of ones folds the bias into $W$.
# - The hinge loss charges each rival for coming within $\Delta$ of the true class, and charges nothing beyond that.
# - Scaling up the weights meets any margin without changing a prediction, so we add a penalty on their size. With it, $\Delta = 1$ is as good as any other margin.
# - Softmax is never fully satisfied with a sample. The hinge is.
#
# | symbol | in code | shape | meaning | usually called |
# |---|---|---|---|---|
# | $X$ | `X` | $(N, D)$ | $N$ samples of $D$ features | data matrix, design matrix |
# | $y$ | `y` | $(N,)$ | labels, from $0$ to $C - 1$ | labels, targets |
# | $W$ | `W` | $(D, C)$ | one column of weights for each of $C$ classes | weight matrix |
# | $s$ | `scores` | $(C,)$ | one sample's scores | decision values; under softmax, logits |
# | $j \ne y$ | | | a rival | an incorrect class |
# | $s_y - s_j$ | | number | the lead over rival $j$ | functional margin |
# | $\Delta$ | `delta` | number | the margin, 1 from now on | the required margin |
# | $L_\text{data}$ | `data_loss` | number | the data loss | empirical risk |
# | reg | `reg` | number | the strength of the penalty | regularisation strength, $\lambda$ |
#
# We can now say how bad a matrix $W$ is. Lesson 2 finds the direction in which it gets better.

# %% [markdown]
# ### With pencil and paper
#
# An exam has no computer. Each run of this cell sets a small problem with fresh numbers, on a sample's scores, its hinge loss, the whole loss, and the `reg` that goes with another margin. Work it out on paper, and then run `practice.answer("1/8")` in a new cell, with your own answer between the quotes. You will be told whether it is right, and shown the working. No points depend on it.

# %% tags=["experiment", "nbval-ignore-output"]
practice("01")


# %% [markdown]
# ## Challenge
#
# *The formula for this one is not on the page. It counts only if your instructor has given it points.*
#
# Our loss treats all confusions alike. But taking a cat for a dog is forgivable, and taking it for a ship is not. Design a hinge loss with two changes. First, each confusion has its own margin, which a table `deltas` gives:
#
# | the lead wanted | over cat | over ship | over dog |
# |---|---|---|---|
# | **of a true cat** | | 25 | 4 |
# | **of a true ship** | 12 | | 12 |
# | **of a true dog** | 6 | 25 | |
#
# Second, only the **worst** rival pays: the one that would cost most. Go the way that we went in "The loss of one sample", from a table for one example, to symbols, to code.
#
# **To check your formula,** take the scores $(13, -7, 11)$ again. If the sample is a cat, its loss is 5. If it is a dog, its loss is 8.

# %% nbgrader={"grade": false, "grade_id": "worst_rival_loss", "locked": false, "schema_version": 3, "solution": true, "task": false}
def worst_rival_loss(scores: np.ndarray, label: int, deltas: np.ndarray) -> float:
    """The loss of one sample when each confusion has its own margin, and the worst rival pays.

    scores: (C,) floats, the sample's score for each class.
    label: the index of its true class.
    deltas: (C, C) floats, 0 or more. The row is the true class and the column is the rival.
        The diagonal means nothing, and may hold any number.
    Returns a number. The arguments must be left unchanged.
    """
    ### BEGIN SOLUTION
    loss = 0.0
    for j in range(len(scores)):
        if j != label:
            loss = max(loss, scores[j] - scores[label] + deltas[label, j])
    return loss
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_worst_rival_loss", "locked": true, "points": 0, "schema_version": 3, "solution": false, "task": false}
check("worst_rival_loss")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("worst_rival_loss")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("worst_rival_loss"):
    deltas = np.array([[0.0, 25, 4], [12, 0, 12], [6, 25, 0]])
    cats = np.random.default_rng(0).normal(0, 15, size=(3000, 3))  # random scores for true cats
    for guess, name in enumerate(["cat", "ship", "dog"]):
        lowest = np.min([worst_rival_loss(s, 0, deltas) for s in cats if s.argmax() == guess])
        print(f"cats that are called {name:4}  lowest loss {lowest:.0f}")

# %% [markdown]
# No cat is called a ship for less than 25, or a dog for less than 4. So if the table lists what each mistake costs in real life, the mean loss is a ceiling on the mean cost, and training pushes that ceiling down. With every margin at 1 this is Crammer and Singer's loss. With a table it is called *margin rescaling*, and SVMs use it to predict things as large as the parse of a sentence.

# %% tags=["experiment"]
score_card("01_hinge_loss")

# %% [markdown]
# ## Further reading
#
# - J. Weston and C. Watkins, "Support vector machines for multi-class pattern recognition", ESANN, 1999. The loss of this lesson.
# - K. Crammer and Y. Singer, "On the algorithmic implementation of multiclass kernel-based vector machines", *Journal of Machine Learning Research* 2, 2001. A variant that charges only for the worst rival.
# - C. Bishop, *Pattern Recognition and Machine Learning*, Springer, 2006, section 7.1.2. The hinge beside other losses.
