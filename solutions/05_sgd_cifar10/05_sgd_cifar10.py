# %% [markdown]
# # 5. Stochastic gradient descent on CIFAR-10
#
# **Can one matrix of weights tell a ship from a frog, and can we find it in a few seconds?**
#
# We have a loss, its gradient, a fast way to compute both, and a way to check them. This lesson puts them to work on 50,000 photographs. Two things are still missing. One is a training loop that does not read every photograph before each step. The other is an honest way to choose that loop's settings (usually called *hyperparameters*), and to say how good the result is.
#
# **By the end you can**
#
# - train a classifier by minibatch stochastic gradient descent (SGD),
# - read a loss curve, and say at what learning rate training must blow up,
# - choose settings on validation data, and put an error bar on an accuracy,
# - say, from its weights and its mistakes, what a linear classifier can and cannot learn.
#
# **You need** the loss of lesson 1, and the descent steps of lesson 2. Allow 75 to 90 minutes.
#
# **From earlier lessons** some cells use `margin_matrix`, `coefficient_matrix` and `svm_loss_vectorized` (lesson 3). In a homework, such a cell may wait until you put your notebook of that lesson in the same folder as this one. No points depend on it.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
from collections.abc import Callable
from functools import cache

import numpy as np

from course_lib.checking import check, hint, practice, ready, restore, score_card, solution
from course_lib.data import load_cifar10_or_digits, load_digits
from course_lib.loss_functions import as_loss_fn, by_row_numbers
from course_lib.models.sweep import train_grid
from course_lib.plots import sgd_cifar10 as plots
from course_lib.progress import progress
from course_lib.reference.hinge_loss import add_bias_column
from course_lib.reference.vectorization import svm_loss_vectorized
from course_lib.widgets.sgd_cifar10 import explore_training

# %% [markdown]
# ## From pixels to samples
#
# We begin with a data set so small that every experiment is instant: handwritten digits of 8 × 8 pixels. Laying an image's rows end to end turns it into one row of $P = 64$ numbers, from 0 (black) to 255 (white). They are stored as `uint8`, a type that takes one byte and holds only the whole numbers from 0 to 255.

# %% tags=["experiment"]
digits = load_digits()
digit_pixels = digits.train_images[..., 0].reshape(-1, 64)  # grey, so one colour is enough
y_digits = digits.train_labels
print(digit_pixels[0].reshape(8, 8), "is labelled", y_digits[0])


# %% [markdown]
# Squint at the large numbers, and you can make out the stroke of the pen.
#
# Raw pixels make poor features, because none is negative. Recall from lesson 2 that a violation adds the sample $x$ to a column of the gradient. If all samples look much alike, being bright in the same places, then most of each step goes into what they have in common, and little into what tells them apart. So we **centre** them: we subtract the **mean image**. With three images of two pixels, whose mean is $(120, 30)$:
#
# | image | minus the mean | with the bias feature |
# |---|---|---|
# | $(100, 20)$ | $(-20, -10)$ | $(-20, -10, 1)$ |
# | $(110, 60)$ | $(-10, 30)$ | $(-10, 30, 1)$ |
# | $(150, 10)$ | $(30, -20)$ | $(30, -20, 1)$ |
#
# The mean is part of the classifier, just as the weights are. It is learned from the training images only, and is then subtracted, unchanged, from every image that the classifier ever sees. A new image $(130, 30)$ becomes $(10, 0, 1)$, whether it arrives alone or among thousands.
#
# ### Exercise 1: preprocessing
#
# Turn raw pixels into samples, given the training mean.

# %% nbgrader={"grade": false, "grade_id": "preprocess", "locked": false, "schema_version": 3, "solution": true, "task": false}
def preprocess(X: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """Turn raw pixels into samples for the classifier: centred, and with the bias feature.

    X: (N, P) pixels, one image per row, as uint8 or floats. It must be left unchanged.
    mean: (P,) floats, the mean of the training images.
    Returns an (N, P + 1) array of floats whose last column is all ones.
    """
    ### BEGIN SOLUTION
    centred = X - mean
    ones = np.ones((len(X), 1))
    return np.hstack([centred, ones])
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_preprocess", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("preprocess")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("preprocess")
### END HIDDEN TESTS

# %% tags=["experiment"]
def digit_samples():
    return np.asarray(preprocess(digit_pixels, digit_pixels.mean(axis=0)))


W_zero = np.zeros((64 + 1, 10))
if ready("preprocess"):
    X_digits = digit_samples()
    print(
        f"digits: X has shape {X_digits.shape}, and runs "
        f"from {X_digits.min():.0f} to {X_digits.max():.0f}"
    )


# %% [markdown]
# That is 1,500 training images with $D = 65$ features, which now take both signs.
#
# ## From scores to labels
#
# Training lowers the loss, but what we finally care about is **accuracy**: the fraction of samples whose predicted class is the true one. The prediction is the class with the highest score. The scores $(2, 7, -1)$ give class 1, and the scores $(-5, -8, -3)$ give class 2. The margin plays no part here: a narrow win counts as much as a wide one.
#
# ### Exercise 2: predictions
#
# Return the predicted class of every sample. If two classes tie, either will do.

# %% nbgrader={"grade": false, "grade_id": "predict", "locked": false, "schema_version": 3, "solution": true, "task": false}
def predict(W: np.ndarray, X: np.ndarray) -> np.ndarray:
    """The class that the classifier chooses for each sample.

    W: (D, C) weights.
    X: (N, D) samples, already preprocessed.
    Returns (N,) labels, from 0 to C - 1. In a tie, any one of the best classes.
    """
    ### BEGIN SOLUTION
    scores = X @ W
    return np.argmax(scores, axis=1)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_predict", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("predict")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("predict")
### END HIDDEN TESTS

# %% tags=["experiment"]
def accuracy(W, X, y):
    return np.mean(np.ravel(predict(W, X)) == y)


if ready("preprocess", "predict"):
    W_random = np.random.default_rng(0).normal(size=W_zero.shape)
    print(f"digits: random weights get {accuracy(W_random, digit_samples(), y_digits):.1%} right")

# %% [markdown]
# With ten classes, blind guessing gets about one in ten right. That is the figure to beat.
#
# ## A gradient from a handful of samples
#
# Gradient descent repeats the step $W \leftarrow W - \eta \nabla L(W)$, where the **learning rate** $\eta$ (eta) sets the length of the step. Since $L$ is a mean over all $N$ samples, each step reads all of them. That is a lot of work for one small move, and it is wasteful: to estimate a mean, a poll is enough.
#
# Take four samples and look at one weight. Suppose that the slopes of their four losses, in that weight, are $4, -2, 1$ and $5$. The exact slope is their mean, $2$. Now ask only two of them:
#
# | the two that we ask | $4, -2$ | $4, 1$ | $4, 5$ | $-2, 1$ | $-2, 5$ | $1, 5$ |
# |---|---|---|---|---|---|---|
# | their mean | $1$ | $2.5$ | $4.5$ | $-0.5$ | $1.5$ | $3$ |
#
# No pair gives 2, and one even has the wrong sign. But the six estimates add up to 12, so on average they give exactly 2. The samples that we ask are called a **minibatch**. Here are two entries of the real gradient on the digits, estimated from 300 random minibatches of each of three sizes.

# %% tags=["experiment"]
svm_loss = as_loss_fn(svm_loss_vectorized)  # lesson 3's loss, ready for any training loop


def two_slopes(rows):
    _, dW = svm_loss(W_zero, X_digits[rows], y_digits[rows], 0.0)
    return dW[[36, 21], 0]  # two pixels' weights for class 0


if ready("preprocess", "svm_loss_vectorized"):
    X_digits, rng = digit_samples(), np.random.default_rng(0)
    estimates = {}
    for size in (4, 16, 64):
        estimates[size] = np.array([two_slopes(rng.permutation(1500)[:size]) for _ in range(300)])
        print(
            f"digits, minibatches of {size:2}: standard deviation {estimates[size][:, 0].std():.0f}"
        )
    plots.plot_estimates(estimates, two_slopes(np.arange(1500)), digits.name)


# %% [markdown]
# The smallest minibatches fall into stripes, by how many images of a 0 they happen to hold. Still, every cloud averages out at the exact gradient. The printed numbers measure its width from left to right: four times the samples make it about half as wide.
#
# Both facts have short proofs. Let $g_i$ be the slope of sample $i$'s loss, and $g = \frac1N \sum_i g_i$ the exact slope. Draw $B$ row numbers $i_1, \dots, i_B$ at random, and call the mean of their slopes $\hat g$. Each draw lands on any given row with probability $1/N$, so its *expected value*, its average over all the ways the draw can go, is
#
# $$\mathbb{E}[g_{i_k}] = \sum_{i=1}^{N} \frac{1}{N}\, g_i = g, \qquad\text{and so}\qquad \mathbb{E}[\hat g] = \frac{1}{B} \sum_{k=1}^{B} \mathbb{E}[g_{i_k}] = \frac{1}{B} \cdot B g = g.$$
#
# For the width, let $\sigma^2$ be the *variance* of one draw: its expected squared distance from $g$. Square the sum of $B$ independent draws' errors, and the products of two different errors average to zero. Only the $B$ squares remain, so the sum has variance $B\sigma^2$. Dividing the sum by $B$ divides its variance by $B^2$, which leaves $\sigma^2 / B$. The square root of that is the *standard deviation*, the typical error:
#
# $$\text{typical error of } \hat g = \frac{\sigma}{\sqrt{B}}.$$
#
# The cost of a step grows as $B$, but its error falls only as $\sqrt B$, and $N$ does not appear at all. Many rough steps are therefore a far better bargain than a few exact ones.
#
# ## The training loop
#
# **Stochastic gradient descent** ("stochastic" means random) repeats three things:
#
# 1. Draw a fresh minibatch of $B$ samples at random, each with its own label.
# 2. Compute the loss and its gradient on that minibatch alone.
# 3. Move the weights against that gradient, by $\eta$ times it.
#
# There are several sound ways to draw. You may allow a row to come up twice in a minibatch (*with replacement*) or not. Or you may shuffle all the row numbers, and deal them out $B$ at a time; one such pass through the data is an **epoch**. What matters is that every sample has the same chance, and that the order in which the data was stored has no say.
#
# ### Exercise 3: SGD
#
# Write the loop. It takes the loss as an argument, `loss_fn`, so that it can train any model. The arguments after the `*` must be given by name. `rng` is a NumPy random generator: `help(np.random.Generator.choice)` shows one way to draw from it, and `integers` and `permutation` are others. The check accepts any sound way to draw, and keeps `batch_size` below $N$. It calls your function with a small loss of its own, which notes what it is asked.

# %% nbgrader={"grade": false, "grade_id": "train_sgd", "locked": false, "schema_version": 3, "solution": true, "task": false}
def train_sgd(
    loss_fn: Callable,
    W: np.ndarray,
    X: np.ndarray,
    y: np.ndarray,
    *,
    learning_rate: float,
    reg: float,
    num_iters: int,
    batch_size: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, list[float]]:
    """Minibatch stochastic gradient descent. W, X and y must be left unchanged.

    loss_fn: `loss_fn(W, X_batch, y_batch, reg)` returns `(loss, dW)`, penalty included.
    W: the weights to start from.
    X, y: (N, D) samples and (N,) labels. They may be in any order, even sorted by class.
    learning_rate: what multiplies the gradient in each step.
    num_iters: the number of steps, ten or more.
    batch_size: the number of samples that are drawn at random for each step, below N.
    rng: a NumPy generator to draw them with.
    Returns `(W, losses)`: the final weights, and the loss that `loss_fn` gave in each step.
    """
    ### BEGIN SOLUTION
    losses = []
    for _ in range(num_iters):
        rows = rng.integers(len(X), size=batch_size)
        loss, dW = loss_fn(W, X[rows], y[rows], reg)
        W = W - learning_rate * dW
        losses.append(loss)
    return W, losses
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_train_sgd", "locked": true, "points": 6, "schema_version": 3, "solution": false, "task": false}
check("train_sgd")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("train_sgd")
### END HIDDEN TESTS

# %% [markdown]
# Now train on the digits, for 200 steps from $W = 0$. Our features are in the hundreds, and so are the gradients, which is why the learning rates look so tiny.

# %% tags=["experiment"]
def train_on_digits(learning_rate, batch_size, reg=50.0):
    W, losses = train_sgd(
        svm_loss,
        W_zero,
        digit_samples(),
        y_digits,
        learning_rate=learning_rate,
        reg=reg,
        num_iters=200,
        batch_size=batch_size,
        rng=np.random.default_rng(0),
    )
    return np.asarray(W), np.ravel(losses)


if ready("preprocess", "predict", "train_sgd", "svm_loss_vectorized"):
    W, losses = train_on_digits(learning_rate=1e-6, batch_size=16)
    print(
        f"digits: first loss {losses[0]:.2f}, training "
        f"accuracy {accuracy(W, digit_samples(), y_digits):.1%}"
    )
    plots.plot_losses(losses, digits.name)

# %% [markdown]
# The first loss is 9, which is lesson 1's $C - 1$. After that the curve is ragged, and often goes up. That is no bug: each point is measured on a different minibatch, and some are harder than others. Judge progress by the smoothed line. The whole run read $200 \times 16 = 3{,}200$ samples, for which exact gradient descent would have taken two steps.
#
# **Before you move the sliders,** decide: they start at a rate of $10^{-5}$, so will $10^{-3}$ end at a lower loss or a higher one? And which slider will make the curve less ragged?

# %% tags=["experiment"]
if ready("preprocess", "train_sgd", "svm_loss_vectorized"):
    explore_training(train_on_digits)


# %% [markdown]
# A rate that is too small gives a slow, steady slide. A rate that is too large gets nowhere: every step overshoots, and the loss hovers at a high level. Larger minibatches calm the curve, and so let you use a somewhat larger rate.
#
# ## A step too far
#
# Let us break SGD on purpose. The gradient has two parts: the hinge's, which we call $G$, and the penalty's, $2\,\text{reg}\,W$. Put them into the step, and collect the terms in $W$:
#
# $$W \;\leftarrow\; W - \eta\,(G + 2\,\text{reg}\,W) \;=\; (1 - 2\,\eta\,\text{reg})\,W \;-\; \eta\,G.$$
#
# So every step first multiplies all the weights by one factor, and then adds a push from the data (the *data gradient*, times $-\eta$). With $\eta = 10^{-6}$ and $\text{reg} = 50$ the factor is $0.9999$, a gentle shrinking that is known as **weight decay**. The push has a limited size, however large $W$ is, because $G$ is made of samples times counts of violations. Whether the weights stay bounded is up to the factor alone.
#
# ### Predict before you run
#
# Keep $\text{reg} = 50$. Above what learning rate do the weights grow without limit? Make the function return that number.

# %% nbgrader={"grade": false, "grade_id": "prediction_critical_rate", "locked": false, "schema_version": 3, "solution": true, "task": false}
def prediction_critical_rate() -> float:
    """The learning rate above which the weights grow without limit, when reg is 50."""
    ### BEGIN SOLUTION
    return 0.02
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_prediction_critical_rate", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("prediction_critical_rate")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("prediction_critical_rate")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("preprocess", "train_sgd", "prediction_critical_rate", "svm_loss_vectorized"):
    curves = {}
    for factor in (0, -0.96, -1.04):
        rate = (1 - factor) / (2 * 50)
        label = f"rate {rate:.4f}, factor {factor:+.2f}"
        _, curves[label] = train_on_digits(rate, batch_size=16)
    plots.plot_divergence(curves, digits.name)


# %% [markdown]
# After $t$ steps the factor has been applied $t$ times, so training **diverges** when $|1 - 2\,\eta\,\text{reg}| > 1$. The factor is never above $+1$, so the danger is on the other side: below $-1$, the weights flip sign and grow in every step. On a log scale that growth is a straight line, and it ends in `inf` and `nan`. If you ever see those in a loss, suspect the product of the rate and `reg` first.
#
# Notice that the two runs that stay bounded are useless too, with losses far above the 9 that they started from. The critical rate is a cliff edge, and good rates lie a long way inland.
#
# ## A decaying step
#
# Even a sensible constant rate never settles. At the minimum the exact gradient is zero, but a minibatch's is not, so the weights keep being kicked around by about $\eta\,\sigma / \sqrt B$ per step. A large rate arrives quickly and then jitters. A small one jitters less but takes an age to arrive. We can have the best of both: start large, and cut the rate as we go.
#
# This needs no new loop. Your `train_sgd` carries on from any weights, so we call it once for each **stage** of a list of rates (this is usually called *step decay*). Between stages, we measure the loss on all the training samples.

# %% tags=["experiment"]
def train_in_stages(loss_fn, W, X, y, rates, **settings):
    """Returns the weights after each stage, and the losses of all the steps."""
    rng = np.random.default_rng(0)
    snapshots, history = [], []
    for rate in rates:
        W, stage_losses = train_sgd(loss_fn, W, X, y, learning_rate=rate, rng=rng, **settings)
        W = np.asarray(W)
        snapshots.append(W)
        history.extend(np.ravel(stage_losses))
    return snapshots, history


schedules = {
    "always 3e-5": [3e-5] * 60,
    "always 3e-7": [3e-7] * 60,
    "3e-5, then 3e-6, then 3e-7": [3e-5] * 20 + [3e-6] * 20 + [3e-7] * 20,
}
if ready("preprocess", "train_sgd", "svm_loss_vectorized"):
    X_digits, curves = digit_samples(), {}
    for label, rates in schedules.items():
        snapshots, _ = train_in_stages(
            svm_loss,
            W_zero,
            X_digits,
            y_digits,
            rates,
            reg=50.0,
            num_iters=15,
            batch_size=16,
        )
        curves[label] = [svm_loss(W, X_digits, y_digits, 50.0)[0] for W in snapshots]
    plots.plot_schedules(curves, every=15, name=digits.name)

# %% [markdown]
# The decaying schedule follows the large rate for 300 steps. After the first cut the jitter dies down, and it ends below both constant rates, for the same work.
#
# ## CIFAR-10
#
# Now for photographs. CIFAR-10 has 60,000 of them, in ten classes. Each is 32 × 32 pixels in three colours, so $P = 3{,}072$. The next cell downloads them the first time (170 MB). If it cannot, it says so, and the lesson carries on with the digits. Every result names its data set, and the text describes CIFAR-10.
#
# The test images come already set aside. We shuffle the rest and hold some back, which makes three parts, each with one job:
#
# | part | images | is used to |
# |---|---|---|
# | **training** | 49,000 | learn the mean and the weights |
# | **validation** | 1,000 | choose the learning rate and `reg` |
# | **test** | 10,000 | measure the final classifier, once |
#
# Why three? A classifier does better on the images that it was fitted to than on new ones, so it must be judged on others. But choosing settings is a kind of fitting too, and the images that guided the choice are no longer new either.

# %% tags=["experiment", "dataset", "photographs"]
data = load_cifar10_or_digits().shuffled()
pixels = data.train_images.reshape(len(data.train_images), -1)
held_out = min(1000, len(pixels) // 5)
train_pixels, y_train = pixels[:-held_out], data.train_labels[:-held_out]
val_pixels, y_val = pixels[-held_out:], data.train_labels[-held_out:]
mean_image = train_pixels.mean(axis=0)

print(
    f"{data.name}: {len(y_train):,} training, {len(y_val):,} "
    f"validation and {len(data.test_labels):,} test images"
)
plots.plot_examples(data)

# %% [markdown]
# Look down a column. The animals and vehicles face every way, in any colour and against any background. This is a much harder task than the digits.
#
# ## Choosing the settings
#
# No formula gives the best learning rate and `reg`, and they affect each other, as the factor $1 - 2\,\eta\,\text{reg}$ showed. So we try a **grid** of pairs. As we do not even know their orders of magnitude, each value is 100 times the one before.
#
# Sixteen runs of your loop would take about a minute. `train_grid` takes the same kind of steps, but sets the sixteen weight matrices side by side, so that one matrix product serves them all: lesson 3's idea once more. Each run has 1,500 steps of 200 images, in three stages, and the rate is divided by 10 between stages.

# %% tags=["experiment", "dataset"]
learning_rates = np.array([1e-10, 1e-8, 1e-6, 1e-4])
regs = np.array([3e0, 3e2, 3e4, 3e6])
decay = np.array([1, 0.1, 0.01])

settings = {"num_iters": 1500, "batch_size": 200, "schedule": decay}
LESSON_3 = ("margin_matrix", "coefficient_matrix", "svm_loss_vectorized")


@cache  # trained once, however many cells ask for it
def search():
    grid = train_grid(train_pixels, y_train, learning_rates, regs, **settings, title="Training 16")
    return grid.weights, grid.accuracy(val_pixels, y_val)


if ready(*LESSON_3):
    _, val_accuracies = search()
    plots.plot_grid(val_accuracies, learning_rates, regs, data.name)


# %% [markdown]
# In the top row the steps are too short to get far. In the right-hand column the penalty crushes the weights. In three cells $\eta \cdot \text{reg}$ is 3 or more, so the factor is $-5$ or below and training diverges, just as we worked out. On CIFAR-10 the best rate has worse ones on both sides, and the two weakest penalties do about equally well, so the grid is wide enough. If the accuracy were still climbing at an edge, we would extend the grid there.
#
# ### Exercise 4: model selection
#
# Pick the winner from such a table. Mind the entries that diverged: they hold `nan`, "not a number".

# %% nbgrader={"grade": false, "grade_id": "best_setting", "locked": false, "schema_version": 3, "solution": true, "task": false}
def best_setting(
    accuracies: np.ndarray, learning_rates: np.ndarray, regs: np.ndarray
) -> tuple[float, float]:
    """The pair of settings with the highest validation accuracy. In a tie, any of the best.

    accuracies: (R, S), where entry [i, j] is for `learning_rates[i]` and `regs[j]`.
        It is nan where training diverged. At least one entry is above 0.
        It must be left unchanged.
    learning_rates: (R,) the rates that were tried.
    regs: (S,) the strengths of the penalty that were tried.
    Returns `(learning_rate, reg)`.
    """
    ### BEGIN SOLUTION
    position = np.nanargmax(accuracies)
    i, j = np.unravel_index(position, accuracies.shape)
    return learning_rates[i], regs[j]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_best_setting", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("best_setting")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("best_setting")
### END HIDDEN TESTS

# %% [markdown]
# ### How sure is an accuracy?
#
# Another 1,000 validation images would give other numbers. An accuracy is a mean of $n$ values, each 1 (right, with probability $p$) or 0 (wrong). One such value lies $1 - p$ from its mean with probability $p$, and $p$ from it otherwise, so its variance is
#
# $$p\,(1-p)^2 + (1-p)\,p^2 = p\,(1-p).$$
#
# The rule for minibatches applies again: the mean of $n$ values has a typical error of $\sqrt{p(1-p)/n}$, called its **standard error**. For $p = 0.4$ and $n = 1{,}000$ that is $0.015$. About 95 times in 100, a measurement lands within two standard errors of the truth, so our validation accuracies are good to about **±3 percentage points**. The heat map can tell good regions from bad ones. It cannot rank two cells that differ by a point or two, which is why a finer grid would call for more validation images.
#
# ## The final classifier
#
# Now train with the chosen settings, using your own functions. As floats, the training images would fill 1.2 GB, eight times as much as their bytes. So we leave them as bytes, and give your loop only their row numbers. The loss function fetches and preprocesses each minibatch as it is asked for, and your loop need not know. `@cache` keeps the result for the cells below.

# %% tags=["experiment", "dataset"]
def loss_on_pixels(W, batch, labels, reg):
    return svm_loss(W, preprocess(batch, mean_image), labels, reg)


@cache
def final_run():
    _, val_accuracies = search()
    rate, reg = best_setting(val_accuracies, learning_rates, regs)
    print(f"{data.name}: chose learning rate {rate:g} and reg {reg:g}")
    loss_fn, rows = by_row_numbers(loss_on_pixels, train_pixels)
    start = np.zeros((pixels.shape[1] + 1, 10))
    rates = progress(np.repeat(rate * decay, 5), "Training")
    snapshots, losses = train_in_stages(
        loss_fn, start, rows, y_train, rates, reg=reg, num_iters=100, batch_size=200
    )
    return snapshots[-1], losses


if ready("preprocess", "train_sgd", "best_setting", *LESSON_3):
    W_final, losses = final_run()
    plots.plot_losses(losses, data.name, stages=3)


# %% [markdown]
# On CIFAR-10 the loss levels off near 4, nowhere near 0: no matrix meets all these margins. All our choices are now made, so we may open the test set. Whatever it says, we report it. If we went back and changed a setting because of it, it would have become a second validation set, and we would have no test left.

# %% tags=["experiment", "dataset"]
def predict_test_set():
    W_final, _ = final_run()
    blocks = np.array_split(data.test_images.reshape(len(data.test_labels), -1), 40)
    samples = (np.asarray(preprocess(block, mean_image)) for block in blocks)
    return np.concatenate([np.ravel(predict(W_final, X)) for X in samples])


if ready("preprocess", "predict", "train_sgd", "best_setting", *LESSON_3):
    p = np.mean(predict_test_set() == data.test_labels)
    error_bar = 2 * np.sqrt(p * (1 - p) / len(data.test_labels))
    print(f"{data.name}: test accuracy {p:.1%} ± {error_bar:.1%}")

# %% [markdown]
# On CIFAR-10 you should see 39% or 40%, with an error bar of one point. That is four times as good as guessing, and still wrong more often than right. (On the digits, the same code gets well over 90%.)
#
# ## What did it learn?
#
# A column of $W$ has one weight for each pixel and colour, so, leaving out the bias, we can fold it back into a picture, with middle grey for zero. A class's score is the dot product of that picture with the centred image. It is high when the image is bright where the picture is bright, and dark where it is dark. Each column is a **template** (or *prototype*). Here are yours, above two sets from the grid that had stronger penalties.

# %% tags=["experiment", "dataset"]
if ready("preprocess", "train_sgd", "best_setting", *LESSON_3):
    W_final, _ = final_run()
    searched, _ = search()
    plots.plot_weights(
        {"yours": W_final, "reg 3e4": searched[2, 2], "reg 3e6": searched[1, 3]}, data
    )

# %% [markdown]
# Yours are speckled, since a weak penalty lets them fit the accidents of single images. A stronger one keeps only what many images agree on. On CIFAR-10 that is mostly blurs of colour: blue around the ship and the airplane, green around the deer and the horse, a greenish lump for the frog. Much of what the classifier knows is the *background*. It has one template per class, and that template must serve for horses that face left and horses that face right, so it settles for a smear of both.
#
# The **confusion matrix** shows what this costs. Each row takes the test images of one true class, and shows where they were sent.

# %% tags=["experiment", "dataset"]
if ready("preprocess", "predict", "train_sgd", "best_setting", *LESSON_3):
    plots.plot_confusion(predict_test_set(), data)

# %% [markdown]
# On CIFAR-10 the mistakes are far from random. Airplanes are taken for ships, which share their blue surroundings; automobiles and trucks are mixed up, and so are cats and dogs. Birds, cats and deer fare worst. More training would not mend this. The limit lies in comparing raw pixels with one template, and lesson 10 lifts it by giving the same SVM better features.

# %% [markdown] nbgrader={"grade": false, "grade_id": "question_test_set", "locked": true, "schema_version": 3, "solution": false, "task": false}
# ### In your own words
#
# A friend trains 200 classifiers with slightly different settings, measures each on the same 1,000 test images, and reports the best: 43%. Yours scored 40% on 10,000 test images, which you looked at once. The friend concludes that their classifier is the better one.
#
# Give two reasons to doubt that, one of them with a number. What should your friend have done? Answer in four to six sentences. *(3 points)*
#
# === BEGIN MARK SCHEME ===
#
# - 1 point: an accuracy on 1,000 images is uncertain by about ±3 points (or has a standard error of 1.5), which is as large as the gap.
#   - Feedback: Puts a number on how uncertain the friend's figure is.
# - 1 point: the best of many noisy measurements is biased upwards, because the same images chose the classifier and then scored it.
#   - Feedback: Explains what choosing the best of 200 does to the reported number.
# - 1 point: choose on validation images, then measure the one chosen classifier on untouched test images.
#   - Feedback: Says what the friend should have done.
#
# === END MARK SCHEME ===

# %% [markdown] nbgrader={"grade": true, "grade_id": "written_test_set", "locked": false, "points": 3, "schema_version": 3, "solution": true, "task": false}
# ### BEGIN SOLUTION
#
# On 1,000 images an accuracy near 40% has a standard error of about 1.5 points, so even one honest measurement of 43% could come from a classifier that is really at 40%. And this is not one measurement, but the highest of 200. The winner is likely to be a classifier that happened to suit those particular images, so its score overstates what it will do on new ones. By choosing with the test images, my friend turned them into a validation set. They should have chosen on separate validation images, and then measured that one classifier, once, on a test set that played no part in the choice.
#
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - Centre every image with the *training* mean, and then add the bias feature.
# - A random minibatch gives the right gradient on average, with an error that falls as $1/\sqrt B$. SGD takes many such cheap steps.
# - Each step multiplies the weights by $1 - 2\,\eta\,\text{reg}$, and diverges if that factor is below $-1$. A decaying rate combines early speed with a quiet finish.
# - Fit weights on training data, choose settings on validation data, and use the test data once. On 1,000 images, an accuracy near 40% is good to ±3 points.
# - A linear classifier on pixels is one template per class. On CIFAR-10, that is worth about 40%.
#
# | symbol | in code | meaning | usually called |
# |---|---|---|---|
# | $P$ | `X.shape[1]` before preprocessing | numbers in a raw image, so that $D = P + 1$ | input dimension |
# | $\eta$ | `learning_rate` | what multiplies the gradient in a step | learning rate, step size |
# | $\eta$, reg | `best_setting` | the settings | hyperparameters |
# | | `decay` | rates that fall in stages | step decay, a learning-rate schedule |
# | $B$ | `batch_size` | samples in a minibatch | batch size |
# | $\hat g$ | an entry of `dW` | a slope, estimated from a minibatch | stochastic gradient, an unbiased estimate |
# | $\sigma$ | | the standard deviation of one sample's slope | gradient noise |
# | $p$ | `p` | an accuracy | accuracy; $1 - p$ is the error rate |
#
# You have now built a classifier, from its loss to its test score. Lesson 6 turns to two classes, and asks what the margin means in geometry. That will lead us to the best weights exactly.

# %% [markdown]
# ### With pencil and paper
#
# An exam has no computer. Each run of this cell sets a small problem with fresh numbers, on a centred sample, a critical rate, the batch size for a given noise, and the error of an accuracy. Answer with `practice.answer("...")`.

# %% tags=["experiment", "nbval-ignore-output"]
practice("05")


# %% [markdown]
# ## Challenge
#
# *The formula for this one is not on the page. It counts only if your instructor has given it points.*
#
# We chose our rates by trying them. Now you get one run of a few hundred steps, on a problem that you have not seen. Nobody gives you a learning rate, so derive one. You are graded by the loss that you reach: half the points for coming within 25% of the lowest possible, and all of them for 5%.
#
# **The schedule.** Look again at the step in "A step too far". At the minimum the whole gradient is zero, so $W = -G / (2\,\text{reg})$, where $G$ is the exact gradient of the data loss. We only ever see noisy versions of $G$, and the cure for noise is a mean. Find the rate $\eta_t$ for steps $t = 1, 2, 3, \dots$ that makes $W$, after every step, exactly $-1 / (2\,\text{reg})$ times the mean of all the $G$'s so far.
#
# **To check your formula,** take one weight and $\text{reg} = 0.25$, and let the first three $G$'s be $4$, $-2$ and $7$. Wherever the weight starts, it should go to $-8$, then $-2$, then $-6$.
#
# **The averaging.** That schedule alone ends short of the second goal, because the weights still jitter. But you need not return the last weights that you visited. Decide what to return instead.

# %% nbgrader={"grade": false, "grade_id": "descend_on_budget", "locked": false, "schema_version": 3, "solution": true, "task": false}
def descend_on_budget(gradient: Callable, W: np.ndarray, reg: float, steps: int) -> np.ndarray:
    """Weights with as low a loss as you can reach, with no learning rate given.

    gradient: `gradient(W)` draws a fresh minibatch, and returns its dW, penalty included.
        The loss is a data loss with kinks, like ours, plus reg times the sum of W's squares.
    W: the weights to start from, as floats. They must be left unchanged.
    reg: the penalty's strength, above 0. It may be tiny or huge, as may the features.
    steps: how many times you may call `gradient`, 100 or more.
    Returns an array shaped like W.
    """
    ### BEGIN SOLUTION
    # With this rate, W after t steps is minus the mean of the t pushes, divided by 2 * reg.
    total, count = np.zeros(W.shape), 0
    for t in range(1, steps + 1):
        rate = 1 / (2 * reg * t)
        W = W - rate * gradient(W)
        # The first half is still on its way. The second jitters about the minimum.
        if t > steps // 2:
            total, count = total + W, count + 1
    return total / count
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_descend_on_budget", "locked": true, "points": 0, "schema_version": 3, "solution": false, "task": false}
check("descend_on_budget")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("descend_on_budget")
### END HIDDEN TESTS

# %% tags=["experiment"]
def loss_after(steps):
    X, rng = digit_samples(), np.random.default_rng(0)

    def gradient(W):
        rows = rng.integers(len(X), size=16)
        return svm_loss(W, X[rows], y_digits[rows], 50.0)[1]

    return svm_loss(descend_on_budget(gradient, W_zero, 50.0, steps), X, y_digits, 50.0)[0]


if ready("preprocess", "descend_on_budget", "svm_loss_vectorized"):
    for steps in (100, 900, 2700):
        print(f"digits: {steps:4} steps reach a loss of {loss_after(steps):.2f}")

# %% [markdown]
# In 900 steps, our decaying schedule reached a loss of about 0.18 on this problem, with three rates that had to be found by trial. Yours should do about as well, with nothing to tune. On a budget of 100 steps it does badly, because its first steps are very long and take time to forget. This schedule is the heart of *Pegasos*, the SVM solver in the reading below, and returning a mean of the weights is called *Polyak–Ruppert averaging*.

# %% tags=["experiment"]
score_card("05_sgd_cifar10")

# %% [markdown]
# ## Further reading
#
# - L. Bottou, F. Curtis and J. Nocedal, "Optimization methods for large-scale machine learning", *SIAM Review* 60, 2018. Why a constant rate stalls and a decaying one converges.
# - S. Shalev-Shwartz, Y. Singer, N. Srebro and A. Cotter, "Pegasos: primal estimated sub-gradient solver for SVM", *Mathematical Programming* 127, 2011. SGD for the SVM, with a rate that falls as $1/t$.
# - A. Krizhevsky, *Learning Multiple Layers of Features from Tiny Images*, 2009. The source of CIFAR-10, which he collected with Vinod Nair and Geoffrey Hinton.
# - E. Alpaydin and C. Kaynak, *Optical Recognition of Handwritten Digits*, UCI Machine Learning Repository, 1998. The source of the digits.
