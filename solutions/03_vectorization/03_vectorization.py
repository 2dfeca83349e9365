# %% [markdown]
# # 3. Vectorization
#
# **Our loss and gradient are right. Can we make them many times faster, without changing a single result?**
#
# Training calls the loss thousands of times, and lesson 2's version visits every sample and every class in a Python loop. To **vectorize** code is to replace such loops with a few operations on whole arrays. Finished vectorized code can look like a magic trick. It is not: it is the same algebra, with the samples stacked in rows. We will build it one matrix at a time, and look at each before going on.
#
# **By the end you can**
#
# - pick one entry from every row of a matrix at once,
# - predict what NumPy does with arrays of different shapes,
# - write the SVM's loss and gradient with no loop over samples,
# - explain why the loop is slow, and spot a shape bug that raises no error.
#
# **You need** the hinge loss from lesson 1 and its gradient from lesson 2. Allow 60 to 90 minutes.
#
# **From earlier lessons** some cells use `svm_loss_naive` (lesson 2). In a homework, such a cell may wait until you put your notebook of that lesson in the same folder as this one. No points depend on it.
#
# In this lesson the checks also notice a loop over samples, and a comprehension counts as one. Such an answer earns half its points. A loop over classes is allowed, though you will not need one.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import numpy as np

from course_lib.checking import check, hint, practice, ready, restore, score_card, solution
from course_lib.plots import vectorization as plots
from course_lib.reference.naive_loop import svm_loss_naive
from course_lib.widgets.vectorization import explore_product

# %% [markdown]
# ## A batch small enough to see
#
# A **batch** is a set of samples that we handle together. Ours has $N = 4$ samples, $D = 2$ features and $C = 3$ classes. The three sizes differ on purpose, so that the length of an axis tells us what it stands for. In this lesson we count rows and columns from 0, as NumPy does.
#
# You already know one vectorized step. The product $S = XW$ gives the scores of all the samples at once, one row each.

# %% tags=["experiment"]
X = np.array([[2.0, 1.0], [1.0, 3.0], [-1.0, 1.0], [2.0, 0.0]])
y = np.array([0, 1, 1, 2])
W = np.array([[1.0, 0.0, -1.0], [0.0, 0.5, 1.0]])

scores = X @ W
plots.plot_matrices({"The scores S": scores}, y)

# %% [markdown]
# The frames mark the true classes. Orange is positive and blue negative. Let us do once by hand what the loop would do. A rival $j$ costs $\max(0,\ s_j - s_y + 1)$, and is a violation if that is above 0.
#
# | sample | true score | its two rivals cost | loss | violations |
# |---|---|---|---|---|
# | 0 | $2$ | $0$ and $0$ | $0$ | 0 |
# | 1 | $1.5$ | $0.5$ and $1.5$ | $2$ | 2 |
# | 2 | $0.5$ | $0$ and $2.5$ | $2.5$ | 1 |
# | 3 | $-2$ | $5$ and $3$ | $8$ | 2 |
#
# The data loss is $12.5 / 4 = 3.125$. No row needed anything from another row, and that is why they can all be done together. Here is the plan:
#
# | step | result | shape |
# |---|---|---|
# | pick out the framed entries | the true scores | $(N,)$ |
# | work out every cost | the margin matrix $M$ | $(N, C)$ |
# | work out every slope | the coefficient matrix $A$ | $(N, C)$ |
# | combine the slopes with the samples | the gradient | $(D, C)$ |
#
# ## Picking one score from each row
#
# The framed entries do not form a row or a column, so no slice can reach them. But NumPy accepts *arrays* of positions as an index, which is known as **fancy indexing**. Give it an array of rows and an array of columns, and it pairs them off: first with first, second with second. Try it on a table in which each entry spells out its own position.

# %% tags=["experiment"]
table = np.array([[0, 1, 2], [10, 11, 12], [20, 21, 22], [30, 31, 32]])

print("rows 3 and 1, paired with columns 0 and 2:", table[[3, 1], [0, 2]])
print("a colon in place of the rows:")
print(table[:, [0, 2]])

marked = table.copy()
marked[[3, 1], [0, 2]] = [-5, -6]
print("after writing to the two pairs:")
print(marked)


# %% [markdown]
# Two pairs gave two entries, 30 and 12. A colon does something quite different: it pairs *every* row with each column, and returns whole columns. The last result shows that a fancy index can also stand on the left of `=`. It then writes to those positions, either one value each or a single value to them all.
#
# ### Exercise 1: the true scores
#
# Return the framed entries. For our batch they are $(2,\ 1.5,\ 0.5,\ -2)$.

# %% nbgrader={"grade": false, "grade_id": "true_class_scores", "locked": false, "schema_version": 3, "solution": true, "task": false}
def true_class_scores(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The score that each sample gives to its own true class, without a loop over samples.

    scores: (N, C) one row of scores per sample.
    y: (N,) labels, from 0 to C - 1.
    Returns an array of shape (N,).
    """
    ### BEGIN SOLUTION
    return scores[np.arange(len(y)), y]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_true_class_scores", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("true_class_scores")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("true_class_scores")
### END HIDDEN TESTS

# %% [markdown]
# ## Broadcasting
#
# Next we must subtract each sample's true score from all the scores in its row. That is an $(N, C)$ matrix minus $N$ numbers, and the shapes differ. NumPy handles this by **broadcasting**, which stretches the smaller array to fit. There are three rules.
#
# 1. Line up the two shapes from the *right*. If one has fewer axes, put 1s in front of it.
# 2. An axis of length 1 is repeated until it matches the other array.
# 3. Any other difference in length is an error.
#
# | first shape | second shape | read as | what happens |
# |---|---|---|---|
# | $(4, 3)$ | a number | $(1, 1)$ | it is used for every entry |
# | $(4, 3)$ | $(3,)$ | $(1, 3)$ | one row, repeated downwards |
# | $(4, 3)$ | $(4, 1)$ | $(4, 1)$ | one column, repeated across |
# | $(4, 3)$ | $(4,)$ | $(1, 4)$ | an error, since 3 is not 4 |
#
# To stand a flat array `v` in a column, write `v[:, None]`, where `None` inserts an axis of length 1. `v.reshape(-1, 1)` does the same. Transposing does not: a flat array has only one axis, so `v.T` has nothing to swap.

# %% tags=["experiment"]
hundreds = np.array([100, 200, 300, 400])
print(table + hundreds[:, None])

try:
    table + hundreds
except ValueError as error:
    print("without the new axis:", error)


# %% [markdown]
# As a column, `hundreds` gave each row its own number. Left flat, it raised an error that names both shapes. Be grateful for that error.
#
# ### Predict before you run
#
# Let us break this on purpose. Here is a batch of three samples and three classes, with labels 0, 1 and 2. We mean to subtract each sample's true score from every score in its row, but we forget the new axis.
#
# ```python
# square = np.array([[5, 1, 2],
#                    [0, 3, 1],
#                    [4, 2, 7]])
# own = np.array([5, 3, 7])
# ```
#
# What is the entry in row 0, column 2 of `square - own`?

# %% nbgrader={"grade": false, "grade_id": "prediction_square_batch", "locked": false, "schema_version": 3, "solution": true, "task": false}
def prediction_square_batch() -> float:
    """The entry in row 0, column 2 of `square - own`."""
    ### BEGIN SOLUTION
    return -5
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_prediction_square_batch", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("prediction_square_batch")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("prediction_square_batch")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("prediction_square_batch"):
    square, own = np.array([[5, 1, 2], [0, 3, 1], [4, 2, 7]]), np.array([5, 3, 7])
    results = {"The scores": square, "Minus a column: meant": square - own[:, None]}
    plots.plot_matrices(results | {"Minus a flat array: wrong": square - own}, np.arange(3))

# %% [markdown]
# There is no error, the shape is right, and the framed entries are even 0, as they should be. Yet all six rivals' entries are wrong. Because $N = C$, the flat array fitted as a row, and each score was compared with the true score of *a different sample*.
#
# NumPy knows the lengths of your axes, not their meanings. So write the shape that you expect beside each line, and test with sizes that all differ.
#
# ## The margin matrix
#
# The **margin matrix** $M$ holds what each rival costs each sample. The name is the usual one, though its entries say by how much the margin was *missed*. With $y_i$ for the label of sample $i$,
#
# $$M_{ij} = \begin{cases} \max(0,\ S_{ij} - S_{i y_i} + 1) & \text{if } j \ne y_i, \\ 0 & \text{if } j = y_i. \end{cases}$$
#
# The loop skipped the true class with an `if`. Whole-array code has a different habit: treat every entry alike, and then repair the exceptions. Here are the stages for our batch, with the numbers worked out by hand.

# %% tags=["experiment"]
stages = {
    "1. The shortfalls": [[1, -0.5, -2], [0.5, 1, 1.5], [-0.5, 1, 2.5], [5, 3, 1]],
    "2. Negatives become 0": [[1, 0, 0], [0.5, 1, 1.5], [0, 1, 2.5], [5, 3, 1]],
    "3. True classes cleared: M": [[0, 0, 0], [0.5, 0, 1.5], [0, 0, 2.5], [5, 3, 0]],
}
plots.plot_matrices(stages, y)


# %% [markdown]
# Stage 1 subtracts the true score and adds 1, which gives lesson 2's shortfalls. Every framed entry is then 1, because the true score has been compared with itself. Being positive, those 1s survive stage 2. Left there, they would add 1 to every sample's loss. After stage 3 the rows hold exactly the costs in our table, and the data loss is the sum of all the entries, divided by $N$:
#
# $$L_\text{data} = \frac{1}{N} \sum_i \sum_j M_{ij}.$$
#
# For stage 2, beware of two similar names. `np.max(a)` finds the largest entry of an array. `np.maximum(a, b)` compares two arrays entry by entry, with broadcasting, and keeps the larger each time.
#
# ### Exercise 2: the margin matrix
#
# You may call your function from exercise 1.

# %% nbgrader={"grade": false, "grade_id": "margin_matrix", "locked": false, "schema_version": 3, "solution": true, "task": false}
def margin_matrix(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """What each rival costs each sample, with Δ = 1, without a loop over samples.

    scores: (N, C) floats, one row per sample. They must be left unchanged.
    y: (N,) labels, from 0 to C - 1.
    Returns an (N, C) array: a violation holds its cost, and every other entry is 0.
    """
    ### BEGIN SOLUTION
    margins = np.maximum(0, scores - true_class_scores(scores, y)[:, None] + 1)
    margins[np.arange(len(y)), y] = 0
    return margins
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_margin_matrix", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("margin_matrix")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("margin_matrix")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("margin_matrix"):
    print("data loss from your matrix:", np.sum(margin_matrix(scores, y)) / len(y))

# %% [markdown]
# That is the 3.125 that we found by hand. Half of the job is done.
#
# ## The coefficient matrix
#
# Recall from lesson 2 how one sample's loss depends on its scores. Each violation is a term $s_j - s_y + 1$. It has slope $+1$ in the rival's score, and slope $-1$ in the true score. A safe rival's term is flat. So $g$, the gradient with respect to the scores, has 1 at each violation, 0 at each safe rival, and minus the number of violations at the true class.
#
# Sample 1 has label 1 and two violations, which gives $(1, -2, 1)$. Sample 2 has label 1 and one violation, by class 2, which gives $(0, -1, 1)$. Stack these gradients as rows, and you have the **coefficient matrix** (in neural networks, the *upstream gradient*):
#
# $$A_{ij} = \begin{cases} 1 & \text{if } M_{ij} > 0, \\ -(\text{the number of violations in row } i) & \text{if } j = y_i, \\ 0 & \text{otherwise.} \end{cases}$$
#
# It is the violations that we count, not the zeros of $M$. With scores $(0, 5, 5, 5)$ and label 0, all three rivals are violations, so the true class gets $-3$. A rival exactly at its kink has $M_{ij} = 0$ and gets slope 0, which is a valid subgradient.
#
# Two more tools will do it. A comparison gives a **mask**, an array of `True` and `False`. And a sum can run along a single **axis**: the axis that you name is the one that disappears.

# %% tags=["experiment"]
mask = table > 11
print(mask)
print("summed along axis 0:", mask.sum(axis=0))
print("summed along axis 1:", mask.sum(axis=1))

mask[0, 0] = -3
print("a mask, after storing -3:", mask[0, 0])


# %% [markdown]
# A sum counts `True` as 1. Axis 0 left three counts, one per column, and axis 1 left four, one per row. The last line shows a trap: a mask can hold nothing but `True` and `False`, and it converts anything else without a word. `mask.astype(float)` gives a new array of ones and zeros that can hold any number.
#
# ### Exercise 3: the coefficient matrix
#
# Build $A$ from $M$ and the labels. Once more, treat every entry alike, and then repair the true classes.

# %% nbgrader={"grade": false, "grade_id": "coefficient_matrix", "locked": false, "schema_version": 3, "solution": true, "task": false}
def coefficient_matrix(margins: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The gradient of each sample's loss with respect to its scores, with no loop over samples.

    margins: (N, C) a margin matrix, as `margin_matrix` returns it. It must be left unchanged.
    y: (N,) labels, from 0 to C - 1.
    Returns an (N, C) array, not divided by N.
    """
    ### BEGIN SOLUTION
    coefficients = (margins > 0).astype(margins.dtype)
    coefficients[np.arange(len(y)), y] = -coefficients.sum(axis=1)
    return coefficients
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_coefficient_matrix", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("coefficient_matrix")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("coefficient_matrix")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("margin_matrix", "coefficient_matrix"):
    M = np.asarray(margin_matrix(scores, y))
    plots.plot_matrices({"M: the costs": M, "A: their slopes": coefficient_matrix(M, y)}, y)

# %% [markdown]
# The costs of 0.5 and of 5 both became 1: the hinge is equally steep all along its slope. Sample 0 is safe, so its row is all zeros and it will have no say in the gradient. And every row of $A$ adds up to 0, as it must, since raising all of a sample's scores together changes no lead. That makes a handy test.
#
# ## One product gives the gradient
#
# We have the slopes with respect to the scores, and we want them with respect to the weights. Take a single weight $W_{dj}$, which joins feature $d$ to class $j$. In sample $i$ it affects only one score:
#
# $$S_{ij} = X_{i0} W_{0j} + X_{i1} W_{1j} + \dots, \qquad \text{so} \qquad \frac{\partial S_{ij}}{\partial W_{dj}} = X_{id}.$$
#
# That score in turn changes the sample's loss $\ell_i$ at the rate $A_{ij}$. The chain rule multiplies the two rates, and the data loss takes the mean over samples:
#
# $$\frac{\partial \ell_i}{\partial W_{dj}} = X_{id} A_{ij}, \qquad \frac{\partial L_\text{data}}{\partial W_{dj}} = \frac{1}{N} \sum_i X_{id} A_{ij}.$$
#
# For feature 1 and class 1 in our batch, the sum is $1 \cdot 0 + 3 \cdot (-2) + 1 \cdot (-1) + 0 \cdot 1 = -7$.
#
# A sum of products over a shared index is just what a matrix product computes: $(PQ)_{dj} = \sum_i P_{di} Q_{ij}$. Our first factor has its indices the other way round, so we use the **transpose** $X^\top$, in which rows and columns change places: $(X^\top)_{di} = X_{id}$. NumPy writes it `X.T`. Then
#
# $$\sum_i X_{id} A_{ij} = \sum_i (X^\top)_{di} A_{ij} = (X^\top A)_{dj}.$$
#
# **Move the sliders** to see each entry being made from the framed row and column. Which sample never contributes? Why does each row of the result add up to 0?

# %% tags=["experiment"]
explore_product(X, np.array([[0, 0, 0], [1, -2, 1], [0, -1, 1], [1, 1, -2]]))


# %% [markdown]
# Sample 0 never contributes, because its row of $A$ is zero. Each row of the result is a weighted sum of rows of $A$, and they all add up to 0, so it does too.
#
# The loop over samples has not vanished. It has become the sum inside the matrix product, which adds up lesson 2's outer products, one for each sample. The shapes tell the same story: $(D, N)$ times $(N, C)$ uses up the sample axis and leaves $(D, C)$, the shape of $W$. The penalty never involved the samples, so it stays as it was. Writing $\nabla L$ for the gradient, our `dW`:
#
# $$L = \frac{1}{N} \sum_{i,\,j} M_{ij} + \text{reg} \sum_{d,\,j} W_{dj}^2, \qquad \nabla L = \frac{1}{N} X^\top A + 2\,\text{reg}\,W.$$
#
# ### Exercise 4: the whole loss
#
# Put the pieces together. You may call your earlier functions. The data loss, the penalty and their two gradients earn points separately.

# %% nbgrader={"grade": false, "grade_id": "svm_loss_vectorized", "locked": false, "schema_version": 3, "solution": true, "task": false}
def svm_loss_vectorized(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[float, np.ndarray]:
    """The SVM loss and its gradient, with Δ = 1, without a loop over samples.

    W: (D, C) weights, as floats.
    X: (N, D) floats, one sample per row.
    y: (N,) labels, from 0 to C - 1. Some classes may not occur.
    reg: the strength of the penalty, which is reg times the sum of the squared weights.
    Returns (loss, dW): a number and a (D, C) array. The arguments must be left unchanged.
    """
    ### BEGIN SOLUTION
    N = X.shape[0]
    margins = margin_matrix(X @ W, y)
    loss = margins.sum() / N + reg * np.sum(W**2)
    dW = X.T @ coefficient_matrix(margins, y) / N
    dW += 2 * reg * W
    return loss, dW
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_svm_loss_vectorized", "locked": true, "points": 6, "schema_version": 3, "solution": false, "task": false}
check("svm_loss_vectorized")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("svm_loss_vectorized")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("svm_loss_vectorized", "svm_loss_naive"):
    for name, function in {"loops": svm_loss_naive, "vectorized": svm_loss_vectorized}.items():
        loss, dW = function(W, X, y, 0.5)
        print(f"{name}: loss {np.asarray(loss).item():.3f}\n{np.round(dW, 3)}")

# %% [markdown]
# The two agree, and we can follow the numbers. The squares of the weights add up to 3.25, so the loss is $3.125 + 0.5 \cdot 3.25 = 4.75$. The gradient's entry for feature 1 and class 1 is $-7/4 + 2 \cdot 0.5 \cdot 0.5 = -1.25$.
#
# We chose a large `reg` for this comparison, since a tiny one would hide any mistake in the penalty. Also remember that agreement shows only that two functions are the same. If you wrote both, they may share a mistake. Lesson 4 builds an independent test.
#
# ## The race
#
# Was it worth the trouble? We time both functions on growing batches, with 100 features and 10 classes. Each time is the best of three, because other programs can only slow a run down.

# %% tags=["experiment"]
from timeit import repeat


def seconds(function, N):
    rng = np.random.default_rng(0)
    problem = (
        0.01 * rng.normal(size=(100, 10)),
        rng.normal(size=(N, 100)),
        rng.integers(10, size=N),
    )
    return min(repeat(lambda: function(*problem, 0.5), number=1, repeat=3))


if ready("svm_loss_vectorized", "svm_loss_naive"):
    sizes = [1, 3, 10, 30, 100, 300, 1000, 3000]
    looped = [seconds(svm_loss_naive, N) for N in sizes]
    vectorized = [seconds(svm_loss_vectorized, N) for N in sizes]
    print(f"For {sizes[-1]} samples the loops take {1000 * looped[-1]:.1f} ms.")
    print(
        f"Your function takes {1000 * vectorized[-1]:.1f} "
        f"ms: {looped[-1] / vectorized[-1]:.0f}× faster."
    )
    plots.plot_race(sizes, looped, vectorized)

# %% [markdown]
# The times depend on your computer, but the shapes should not. For one sample there is little to choose between the two. The vectorized line then stays nearly flat for a while, and ends up rising in step with the loop's, far below it. On logarithmic axes, a constant gap means a constant *ratio*.
#
# Why does the loop lose? Not by doing more arithmetic. Both functions need a number of operations proportional to $N \cdot D \cdot C$, which is why both lines rise in the end. The difference is **overhead**, the work that surrounds the arithmetic.
#
# - Each time Python runs a line, it must find out the types of its objects, choose what to do, and make a new object for the result. That takes far longer than adding a hundred numbers. The loop pays this for each of $N \cdot C$ pairs: 30,000 times in our largest batch.
# - The vectorized function pays it for a dozen or so operations, whatever $N$ is. That fixed cost is the flat start of its line. The loops still run, but inside NumPy, in compiled code that already knows the types.
# - A matrix product goes to a specialised library, which handles several numbers per instruction and reuses them while they are still in the processor's fast memory.
#
# There is a price. The loop held one row of scores at a time, while we hold several $(N, C)$ matrices. For 50,000 samples and 10 classes, at 8 bytes a number, each takes 4 MB, which is nothing. But an accidental $(N, N)$ array, such as a misplaced colon makes, would take 20 GB. Shapes matter for memory too.

# %% [markdown] nbgrader={"grade": false, "grade_id": "question_silent_shapes", "locked": true, "schema_version": 3, "solution": false, "task": false}
# ### In your own words
#
# A friend's vectorized loss subtracts the true scores as a flat array of shape $(N,)$. They test it on one batch of 10 samples and 10 classes, with tiny weights. It runs, and gives a data loss very close to 9, as lesson 1 says it should.
#
# What does their subtraction really compute? Why did neither NumPy nor the value 9 reveal it? Describe a test that would. Answer in four to six sentences. *(3 points)*
#
# === BEGIN MARK SCHEME ===
#
# - 1 point: the flat array acts as a row, so entry (i, j) loses the true score of sample j in place of sample i; there is no error because N = C.
#   - Feedback: Says what the subtraction computes, and why NumPy allows it.
# - 1 point: with tiny weights all scores are near 0, so it hardly matters which is subtracted, and each of the 9 rivals costs about 1.
#   - Feedback: Explains why the value 9 did not reveal the bug.
# - 1 point: a test with N different from C, or a comparison with the loop or a hand calculation using weights of ordinary size.
#   - Feedback: Describes a test that would reveal it.
#
# === END MARK SCHEME ===

# %% [markdown] nbgrader={"grade": true, "grade_id": "written_silent_shapes", "locked": false, "points": 3, "schema_version": 3, "solution": true, "task": false}
# ### BEGIN SOLUTION
#
# Broadcasting reads the flat array as a row, so the entry for sample $i$ and class $j$ loses the true score of sample $j$, not that of sample $i$. NumPy has no complaint, because with $N = C$ the row has the right length. With tiny weights every score is nearly 0, so subtracting the wrong one makes almost no difference, and each of the nine rivals still costs about 1. A batch of 7 samples and 10 classes would raise an error at once. Comparing with the looped version, on weights of size 1, would show the wrong values even when $N = C$.
#
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - Fancy indexing pairs an array of rows with an array of columns, to read or write one entry per sample.
# - Broadcasting lines shapes up from the right. One number per sample must stand in a column, $(N, 1)$.
# - The margin matrix $M$ holds the costs. Its sum, divided by $N$, is the data loss.
# - The coefficient matrix $A$ holds the slopes: 1 at a violation, and minus their count at the true class.
# - The product $X^\top A$ adds up the gradients of all the samples.
# - Vectorizing removes overhead, not arithmetic.
#
# | symbol | in code | shape | meaning | usually called |
# |---|---|---|---|---|
# | $S$ | `scores` | $(N, C)$ | every sample's scores | score matrix |
# | $S_{i y_i}$ | `true_class_scores` | $(N,)$ | the true scores | correct-class scores |
# | $M$ | `margin_matrix` | $(N, C)$ | what each rival costs | margins, or slacks |
# | $A$ | `coefficient_matrix` | $(N, C)$ | the slopes of those costs | upstream gradient, $\partial \ell / \partial S$ |
#
# Fast code is harder to read than a loop, and we have seen how quietly it can go wrong. Lesson 4 shows how to test any gradient against its own loss.

# %% [markdown]
# ### With pencil and paper
#
# An exam has no computer. Each run of this cell sets a small problem with fresh numbers, on the shape of a broadcast, a fancy index, the margin matrix, and an entry of the gradient. Answer with `practice.answer("...")`.

# %% tags=["experiment", "nbval-ignore-output"]
practice("03")


# %% [markdown]
# ## Challenge
#
# *The formula for this one is not on the page. It counts only if your instructor has given it points.*
#
# Lesson 1 gave the softmax loss of one sample, $\log \sum_j e^{s_j} - s_y$, and we never found its gradient. Do for it all that lessons 2 and 3 did for the hinge. Derive the slopes with respect to one sample's scores, stack them into a matrix, and return the mean loss plus the usual penalty, with its gradient and with no loop. You will need the derivatives of $e^s$ and $\log t$, which are $e^s$ and $1/t$. As in lesson 1, large scores must not overflow.
#
# **To check your formula,** take this lesson's batch, with `reg = 0`. The loss is 1.826, and the gradient's entry for feature 1 and class 1 is −0.682.

# %% nbgrader={"grade": false, "grade_id": "softmax_loss_vectorized", "locked": false, "schema_version": 3, "solution": true, "task": false}
def softmax_loss_vectorized(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[float, np.ndarray]:
    """The mean softmax loss plus the L2 penalty, and its gradient, without a loop over samples.

    W: (D, C) weights, as floats.
    X: (N, D) floats, one sample per row. Scores may be in the thousands, of either sign, but
        a true class's score is at most 80 below its sample's highest.
    y: (N,) labels, from 0 to C - 1. Some classes may not occur.
    reg: the strength of the penalty.
    Returns (loss, dW): a number and a (D, C) array. The arguments must be left unchanged.
    """
    ### BEGIN SOLUTION
    N, rows = len(X), np.arange(len(X))
    scores = X @ W
    shifted = scores - scores.max(axis=1, keepdims=True)
    totals = np.exp(shifted).sum(axis=1, keepdims=True)
    losses = np.log(totals[:, 0]) - shifted[rows, y]
    # The slope in score j is the probability of class j, less 1 if that is the true class.
    slopes = np.exp(shifted) / totals
    slopes[rows, y] -= 1
    return losses.sum() / N + reg * np.sum(W**2), X.T @ slopes / N + 2 * reg * W
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_softmax_loss_vectorized", "locked": true, "points": 0, "schema_version": 3, "solution": false, "task": false}
check("softmax_loss_vectorized")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("softmax_loss_vectorized")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("svm_loss_vectorized", "softmax_loss_vectorized"):
    # If X is the identity matrix, then W is the scores, and N times dW is the coefficient matrix.
    losses = {"A for the hinge": svm_loss_vectorized, "A for softmax": softmax_loss_vectorized}
    slopes = {name: loss(scores, np.eye(4), y, 0.0)[1] for name, loss in losses.items()}
    plots.plot_matrices(
        {name: np.round(4 * np.array(dW, float), 2) for name, dW in slopes.items()}, y
    )

# %% [markdown]
# Softmax's coefficients are a smooth cousin of the hinge's. The true class is pulled up, the rivals are pushed down, and each row adds up to 0, but for rounding. Yet no entry is 0: even the safe sample in row 0 keeps a say, as lesson 1 foretold. Everything after this matrix is the same for both losses. Handing slopes back through a product in this way is called *backpropagation*, and it is how neural networks are trained.

# %% tags=["experiment"]
score_card("03_vectorization")

# %% [markdown]
# ## Further reading
#
# - C. Harris and others, "Array programming with NumPy", *Nature* 585, 2020. Indexing, broadcasting and reductions in one picture.
# - S. van der Walt, S. Colbert and G. Varoquaux, "The NumPy array: a structure for efficient numerical computation", *Computing in Science & Engineering* 13, 2011. Why whole-array operations are fast.
# - G. Golub and C. Van Loan, *Matrix Computations*, fourth edition, Johns Hopkins University Press, 2013, chapter 1. The many ways to read a matrix product.
