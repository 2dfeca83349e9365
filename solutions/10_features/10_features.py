# %% [markdown]
# # 10. Better features for the same SVM
#
# **Lesson 5's classifier gets six photographs in ten wrong. Is that the SVM's fault, or the fault of what we show it?**
#
# In this lesson the classifier stays as it is: linear scores, the hinge loss, SGD. We change only its input. You will write six short functions that turn an image into a list of the small patterns in it, and of roughly where they are. The patterns are learned from the images themselves, without any labels. By the end, more than half of the errors on CIFAR-10 will be gone.
#
# **By the end you can**
#
# - explain why no choice of weights does well on raw pixels,
# - cut images into patches, normalise them and whiten them,
# - learn a dictionary of patterns with k-means, and describe an image with it,
# - measure what each stage of a method is worth, and read its remaining errors.
#
# **You need** lesson 5 (training, validation and test sets) and lesson 3 (broadcasting). Eigenvectors are explained where we use them. Allow 90 minutes, and about 2.5 GB of memory for the last experiment.
#
# **From earlier lessons** the cells that train an SVM use `margin_matrix` and `coefficient_matrix` (lesson 3). In a homework, such a cell may wait until you put your notebook of that lesson in the same folder as this one. No points depend on it.
#
# Your functions will handle some twenty million patches, so **none of them may loop over images or over the rows of a patch array**. A short loop over positions, or over filters, is fine.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
from dataclasses import replace
from functools import cache

import numpy as np

from course_lib.checking import check, hint, ready, restore, score_card, solution
from course_lib.data import load_cifar10_or_digits
from course_lib.features.assembly import Stages, learn
from course_lib.features.settings import Settings
from course_lib.plots import features as plots
from course_lib.plots.sgd_cifar10 import plot_confusion
from course_lib.progress import progress
from course_lib.widgets.features import explore_responses

# %% [markdown]
# ## Why pixels stop near 40%
#
# A linear classifier has one weight per pixel for each class. In lesson 5 we drew those weights and saw one blurred template per class. A template can say "brown in the middle, green below". It cannot say "a leg, somewhere near the bottom", because each weight is tied to one place.
#
# A tiny example shows that more training would not help. Take images of just two pixels. Call $(1, 0)$ and $(0, 1)$ *edges*, and $(0, 0)$ and $(1, 1)$ *flat*. With weights $w_1, w_2$ and bias $b$, the two edges' scores add up to $(w_1 + b) + (w_2 + b)$. The two flat scores add up to $b + (w_1 + w_2 + b)$, which is the same. So the edges cannot both score above the flat images. This is lesson 6's XOR again: **a linear function of pixels cannot even tell whether there is an edge.**
#
# Let us load and shuffle the images, and hold some out for validation. The text describes CIFAR-10. If you are running on digits, every step works the same way, but pixels are already good there and the gains are small.

# %% tags=["experiment", "dataset", "photographs"]
data = load_cifar10_or_digits().shuffled()
held_out = min(3000, len(data.train_labels) // 4)
images, labels = data.train_images[:-held_out], data.train_labels[:-held_out]
val_images, val_labels = data.train_images[-held_out:], data.train_labels[-held_out:]
print(data)
plots.plot_shift(data)


# %% [markdown]
# The distance is the length of the difference between two images' pixel vectors. To you, the first two pictures are the same thing. Yet measured in pixels, the third picture is nearer to the first, although it shows something else. The title says for how many of 200 images we find such a rival among 2,000.
#
# Lesson 9 solved XOR with a feature map, and we will do so again. A kernel would need $50{,}000^2$ similarities, so this time we compute the features themselves. We want them to say *what* is in the image and to be relaxed about exactly *where*. The recipe follows Coates, Lee and Ng (2011):
#
# $$\text{patches} \to \text{normalise} \to \text{whiten} \to \text{compare with filters} \to \text{rectify} \to \text{pool}.$$
#
# ## Patches
#
# Whole images are too varied to catalogue. Small pieces of them are not: the same few edges, corners and spots turn up in every photograph. A **patch** is a square piece of side `size`. We take one every `stride` pixels, down and across, for as long as it fits. Each pixel holds one number per **channel**: red, green and blue. Here is a $4 \times 4$ image with only one channel, and its patches for size 2 and stride 2, each flattened row by row:
#
# $$\begin{pmatrix} 1 & 2 & 3 & 4 \\ 5 & 6 & 7 & 8 \\ 9 & 10 & 11 & 12 \\ 13 & 14 & 15 & 16 \end{pmatrix} \quad\to\quad \begin{matrix} (1, 2, 5, 6) & (3, 4, 7, 8) \\ (9, 10, 13, 14) & (11, 12, 15, 16) \end{matrix}$$
#
# With stride 1 the patches would overlap, and there would be $3 \times 3$ of them. In general, along a side of $n$ pixels, patches start at $0, \text{stride}, 2 \cdot \text{stride}, \dots$ and no later than $n - \text{size}$. That makes
#
# $$\left\lfloor \frac{n - \text{size}}{\text{stride}} \right\rfloor + 1$$
#
# of them, where $\lfloor \cdot \rfloor$ rounds down. For CIFAR-10 we use size 7 and stride 2. That gives $13 \times 13$ patches, each of $D = 7 \cdot 7 \cdot 3 = 147$ numbers.
#
# ### Exercise 1: cut out the patches
#
# Keep the patches in their grid, because we will need their positions later. Images need not be square.

# %% nbgrader={"grade": false, "grade_id": "extract_patches", "locked": false, "schema_version": 3, "solution": true, "task": false}
def extract_patches(images: np.ndarray, size: int, stride: int) -> np.ndarray:
    """Cut square patches out of every image, and flatten each patch.

    images: (N, height, width, channels).
    size: the side of a patch, in pixels.
    stride: the step from one patch to the next, both down and across.

    Returns (N, rows, columns, size * size * channels). Entry [n, i, j] is the patch of image n
    whose top left pixel is (i * stride, j * stride), in the order that `.ravel()` gives for a
    (size, size, channels) array. Every patch that fits wholly inside the image is taken.
    """
    ### BEGIN SOLUTION
    windows = np.lib.stride_tricks.sliding_window_view(images, (size, size), axis=(1, 2))
    # The view puts a window's two axes last, so the channels must move behind them.
    patches = windows[:, ::stride, ::stride].transpose(0, 1, 2, 4, 5, 3)
    return patches.reshape(*patches.shape[:3], -1)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_extract_patches", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("extract_patches")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("extract_patches")
### END HIDDEN TESTS

# %% [markdown]
# ## Brightness and contrast
#
# The patches $(10, 10, 30, 30)$ and $(150, 150, 250, 250)$ show the same edge, once in shadow and once in sunlight. We want them to look alike.
#
# Subtract each patch's own mean, 20 and 200, to get $(-10, -10, 10, 10)$ and $(-50, -50, 50, 50)$. The brightness is gone. Their **variances**, the means of these squared deviations, are 100 and 2500. Divide by the square roots, 10 and 50, and both become $(-1, -1, 1, 1)$. The contrast is gone too.
#
# There is a catch. A patch of clear sky has almost no variance, and dividing by it would blow faint noise up into a bold pattern. So we add a small number $\varepsilon$ to the variance. For a patch $x$,
#
# $$\tilde x = \frac{x - \operatorname{mean}(x)}{\sqrt{\operatorname{var}(x) + \varepsilon}}.$$
#
# Strong patterns hardly notice $\varepsilon$, and faint ones stay faint.
#
# ### Exercise 2: normalise each patch
#
# From here on the patches are the rows of a $(P, D)$ array. In this lesson $P$ counts patches, not pixels.

# %% nbgrader={"grade": false, "grade_id": "normalize_contrast", "locked": false, "schema_version": 3, "solution": true, "task": false}
def normalize_contrast(patches: np.ndarray, eps: float) -> np.ndarray:
    """Remove each patch's own brightness and contrast.

    patches: (P, D) floats, one patch in each row.
    eps: a positive number that is added to each patch's variance.

    Returns (P, D): each row minus its mean, divided by sqrt(its variance + eps).
    The variance is the mean of the D squared deviations.
    The experiment passes 50,000 patches, so there is no room for an array of shape (P, P).
    """
    ### BEGIN SOLUTION
    centred = patches - patches.mean(axis=1, keepdims=True)
    variance = np.vecdot(centred, centred) / patches.shape[1]
    centred /= np.sqrt(variance + eps)[:, None]
    return centred
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_normalize_contrast", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("normalize_contrast")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("normalize_contrast")
### END HIDDEN TESTS

# %% tags=["experiment", "dataset", "photographs"]
settings = Settings.for_images(images)  # sizes that suit these images
size = settings.patch_size


def some_patches():
    grid = np.asarray(extract_patches(images[:200].astype(float), size, settings.stride))
    raw = grid.reshape(-1, grid.shape[-1])
    contrast_eps = settings.contrast_eps * raw.var()  # 1% of the variance of all the pixels
    return grid.shape, raw, np.asarray(normalize_contrast(raw, contrast_eps))


if ready("extract_patches", "normalize_contrast"):
    shape, raw, normalised = some_patches()
    print(f"{data.name}: 200 images give patches of shape {shape}")
    plots.plot_patches({"raw": raw, "normalised": normalised}, size, data.name)


# %% [markdown]
# In the lower row, middle grey stands for zero. Patches that looked like plain squares of colour now show their structure.
#
# ## Whitening
#
# Neighbouring pixels are nearly always alike. So patches differ mostly in slow changes of shade, and the fine detail that outlines an object makes up very little of any dot product. **Whitening** evens this out.
#
# Take four patches of two pixels: $(3, 3)$, $(-3, -3)$, $(1, -1)$ and $(-1, 1)$. Their mean is zero. Measure them along two unit directions at right angles:
#
# | direction | the four coordinates | variance | divide by | result |
# |---|---|---|---|---|
# | $v_1 = (1, 1)/\sqrt2$, shade | $3\sqrt2,\ -3\sqrt2,\ 0,\ 0$ | $9$ | $3$ | $\sqrt2,\ -\sqrt2,\ 0,\ 0$ |
# | $v_2 = (1, -1)/\sqrt2$, edge | $0,\ 0,\ \sqrt2,\ -\sqrt2$ | $1$ | $1$ | $0,\ 0,\ \sqrt2,\ -\sqrt2$ |
#
# After the division, an edge counts as much as a change of shade. To find such directions in 147 dimensions, subtract the mean patch from every row, call the result $Z$, and form the $(D, D)$ **covariance**
#
# $$\Sigma = \frac1P Z^\top Z.$$
#
# The patches' coordinates along a unit vector $v$ are $Zv$, so their variance is $\frac1P (Zv)^\top (Zv) = v^\top \Sigma v$. An **eigenvector** of $\Sigma$ is a direction that $\Sigma$ only stretches: $\Sigma v = \lambda v$, where the number $\lambda$ is its **eigenvalue**. If $v$ has length 1, the variance along it is $v^\top \lambda v = \lambda$. In the example, $\Sigma = \begin{pmatrix} 5 & 4 \\ 4 & 5 \end{pmatrix}$, and you can check that $\Sigma v_1 = 9 v_1$ and $\Sigma v_2 = v_2$.
#
# A symmetric matrix such as $\Sigma$ always has $D$ eigenvectors at right angles, and `np.linalg.eigh` finds them. Coordinates along two different ones are **uncorrelated**, meaning that their product averages to zero: $\frac1P (Zv_i)^\top (Zv_j) = v_i^\top \Sigma v_j = \lambda_j v_i^\top v_j = 0$.
#
# So we build a matrix $M$ with the columns
#
# $$m_i = \frac{v_i}{\sqrt{\lambda_i + \varepsilon}},$$
#
# and the whitened patches are $ZM$. Coordinate $i$ then has variance $\lambda_i / (\lambda_i + \varepsilon)$. That is nearly 1 for a strong direction, while a new $\varepsilon$ again keeps noise from being amplified. The weakest directions hold little else, so we keep only the 48 strongest, which also makes the later products three times cheaper.
#
# ### Exercise 3: the whitening matrix
#
# Return $M$, not the whitened patches. Read `help(np.linalg.eigh)` for the order and layout of its results.

# %% nbgrader={"grade": false, "grade_id": "whitening_matrix", "locked": false, "schema_version": 3, "solution": true, "task": false}
def whitening_matrix(patches: np.ndarray, keep: int, eps: float) -> np.ndarray:
    """The matrix that turns centred patches into uncorrelated coordinates of similar variance.

    patches: (P, D) floats, one patch in each row, with P > D > 1. The columns are not
        yet centred.
    keep: how many directions to keep, those of greatest variance.
    eps: a positive number that is added to each direction's variance.

    Returns M, (D, keep). Each column is a unit eigenvector of the patches' (D, D) covariance,
    divided by sqrt(its eigenvalue + eps). The covariance is a mean over the P patches, so it
    divides by P. The order and the signs of the columns do not matter.
    The experiment passes 50,000 patches, so there is no room for an array of shape (P, P).
    """
    ### BEGIN SOLUTION
    centred = patches - patches.mean(axis=0)
    covariance = centred.T @ centred / len(patches)
    variances, directions = np.linalg.eigh(covariance)  # in ascending order
    return directions[:, -keep:] / np.sqrt(variances[-keep:] + eps)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_whitening_matrix", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("whitening_matrix")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("whitening_matrix")
### END HIDDEN TESTS

# %% tags=["experiment", "dataset"]
if ready("extract_patches", "normalize_contrast", "whitening_matrix"):
    _, raw, normalised = some_patches()
    keep, eps = min(settings.n_components, raw.shape[1]), settings.whitening_eps
    M = np.asarray(whitening_matrix(normalised, keep, eps)).real
    white = (normalised - normalised.mean(axis=0)) @ M
    covariance = white.T @ white / len(white)
    off_diagonal = covariance - np.diag(np.diag(covariance))
    print(
        f"{data.name}: largest covariance of two coordinates {np.abs(off_diagonal).max():.4f}"
    )
    plots.plot_variances(normalised, white, eps, data.name)


# %% [markdown]
# The coordinates are uncorrelated, as we derived. Before whitening, a handful of directions held most of the variance. Now the strong ones are level, and the curve sags only where $\lambda$ comes near $\varepsilon$.
#
# ## A dictionary of filters
#
# Next we want a catalogue of typical patches. Each entry is a vector of length 1, called a **filter**, and the $K$ filters together are the **dictionary** (elsewhere, *atoms* or *centroids*, and a *codebook*). A patch's **response** to a filter is their dot product, which is large when they point the same way.
#
# We learn the dictionary by **spherical k-means**. Start with $K$ random patches, scaled to length 1, and repeat two steps:
#
# 1. **Assign.** Each patch joins the filter to which it responds most.
# 2. **Update.** Each filter becomes the sum of its patches, scaled to length 1.
#
# Try it with the filters $(1, 0)$ and $(0, 1)$, and the patches $(3, 2)$, $(5, 4)$ and $(-1, 3)$. The first two patches join the first filter. Their sum is $(8, 6)$, of length 10, so that filter becomes $(0.8, 0.6)$. The other becomes $(-1, 3)/\sqrt{10}$.
#
# Why the sum? The total response of a filter $d$ to its patches $z_1, z_2, \dots$ is $\sum_p z_p \cdot d = \left(\sum_p z_p\right) \cdot d$. Among all vectors of length 1, the one that points along the sum makes this largest. The assign step cannot lower the total response either, so no round makes the dictionary fit worse. Eight rounds are enough for us.
#
# ### Exercise 4: one round of k-means
#
# A filter may attract no patch at all. The docstring says what to do then.

# %% nbgrader={"grade": false, "grade_id": "dictionary_step", "locked": false, "schema_version": 3, "solution": true, "task": false}
def dictionary_step(patches: np.ndarray, dictionary: np.ndarray) -> np.ndarray:
    """One round of spherical k-means.

    patches: (P, D) floats, one whitened patch in each row.
    dictionary: (K, D) floats, one filter of length 1 in each row.

    Returns a new (K, D) dictionary. Each patch joins the filter with which it has the largest
    dot product, or any one such filter on a tie. Each filter becomes the sum of its patches,
    scaled to length 1: that sum is never zero. A filter that no patch joins stays as it was.
    The experiment passes 50,000 patches, so there is no room for an array of shape (P, K, D).
    """
    ### BEGIN SOLUTION
    nearest = (patches @ dictionary.T).argmax(axis=1)
    updated = dictionary.copy()
    for k in range(len(dictionary)):
        total = patches[nearest == k].sum(axis=0)
        length = np.linalg.norm(total)
        if length > 0:
            updated[k] = total / length
    return updated
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_dictionary_step", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("dictionary_step")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("dictionary_step")
### END HIDDEN TESTS

# %% [markdown]
# ## Rectifying
#
# Now we can describe any patch by its $K$ responses. We keep the positive ones and set the others to zero, which is called **rectifying**:
#
# $$f_k(z) = \max(0,\ z \cdot d_k).$$
#
# You know this shape: it is the hinge, which neural networks call a *ReLU*. Return to the images of two pixels, with the filters $(1, -1)$ and $(-1, 1)$, leaving their lengths aside:
#
# | image | responses | rectified | sum |
# |---|---|---|---|
# | edge $(1, 0)$ | $1,\ -1$ | $1,\ 0$ | $1$ |
# | edge $(0, 1)$ | $-1,\ 1$ | $0,\ 1$ | $1$ |
# | flat $(0, 0)$ or $(1, 1)$ | $0,\ 0$ | $0,\ 0$ | $0$ |
#
# A plain sum of the new features detects an edge, which no weights on the pixels could do.
#
# ### Exercise 5: encode the patches

# %% nbgrader={"grade": false, "grade_id": "encode", "locked": false, "schema_version": 3, "solution": true, "task": false}
def encode(patches: np.ndarray, dictionary: np.ndarray) -> np.ndarray:
    """How strongly each filter responds to each patch, rectified.

    patches: (P, D), one whitened patch in each row.
    dictionary: (K, D), one filter in each row.

    Returns (P, K). Entry [p, k] is the dot product of patch p and filter k where that is
    positive, and 0 elsewhere.
    """
    ### BEGIN SOLUTION
    responses = patches @ dictionary.T
    # NumPy compares with a row of zeros about twice as fast as with the number 0.
    zeros = np.zeros(len(dictionary), responses.dtype)
    return np.maximum(responses, zeros, out=responses)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_encode", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("encode")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("encode")
### END HIDDEN TESTS

# %% [markdown]
# ## Pooling
#
# Put each response back at its patch's position, and every filter gives a **map** of where its pattern occurs. Making it is usually called a *convolution*, and the result an *activation map*. These maps are still tied to exact places, and they are large. **Pooling** replaces a square region of a map by its mean. Watch what that does when a response moves one step:
#
# $$\begin{pmatrix} 8 & 0 \\ 0 & 0 \end{pmatrix} \to 2, \qquad \begin{pmatrix} 0 & 8 \\ 0 & 0 \end{pmatrix} \to 2.$$
#
# The feature now says how much of the pattern is in the region, wherever it lies. One region for the whole map would forget too much, since sky belongs at the top and wheels at the bottom. Regions are laid out just as patches were, with a size and a stride of their own. On our $13 \times 13$ maps, size 7 and stride 2 give $4 \times 4$ overlapping regions.
#
# ### Exercise 6: pool the maps
#
# Each filter's map is pooled separately.

# %% nbgrader={"grade": false, "grade_id": "pool", "locked": false, "schema_version": 3, "solution": true, "task": false}
def pool(maps: np.ndarray, size: int, stride: int) -> np.ndarray:
    """Average each filter's responses over square regions, which may overlap.

    maps: (N, height, width, K) floats, the response of K filters at each position.
    size: the side of a region, in positions.
    stride: the step from one region to the next, both down and across.

    Returns (N, rows, columns, K). Entry [n, i, j, k] is the mean of map k of image n over the
    region whose top left position is (i * stride, j * stride). Every region that fits wholly
    inside the map is taken.
    """
    ### BEGIN SOLUTION
    N, height, width, K = maps.shape

    def averager(length: int) -> np.ndarray:
        # Row i holds 1 / size at the positions that region i covers, and 0 elsewhere.
        offsets = np.arange(length) - np.arange(0, length - size + 1, stride)[:, None]
        return ((offsets >= 0) & (offsets < size)).astype(maps.dtype) / size

    # A mean over a square is a mean down and then a mean across, and each is a matrix product.
    down = averager(height) @ maps.reshape(N, height, width * K)
    return averager(width) @ down.reshape(N, -1, width, K)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_pool", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("pool")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("pool")
### END HIDDEN TESTS

# %% [markdown]
# ### Predict before you run: how many features?
#
# Suppose that we chose other sizes: colour images of $32 \times 32$ pixels, patches of size 6 with stride 2, a dictionary of 10 filters, and regions of size 8 with stride 3. How many numbers would describe one image after pooling?

# %% nbgrader={"grade": false, "grade_id": "prediction_feature_count", "locked": false, "schema_version": 3, "solution": true, "task": false}
def prediction_feature_count() -> int:
    """The number of features for one image, with the sizes given in the question."""
    ### BEGIN SOLUTION
    return 90
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_prediction_feature_count", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("prediction_feature_count")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("prediction_feature_count")
### END HIDDEN TESTS

# %% [markdown]
# ## Putting it together
#
# `Stages` bundles your six functions. `learn` samples 50,000 patches and calls your functions on them, to get a whitening matrix and a dictionary of 448 filters. It never sees a label. What it returns is an *extractor*, whose `transform` feeds images through your functions, a few at a time on every core.
#
# The extractor adds three finishing touches after pooling:
#
# - **Mirror.** A horse that faces left is still a horse, so it averages the features of each image and of its mirror image. It does not do this for digits.
# - **Square root.** A few pooled responses are far larger than the rest. The root keeps them from dominating the scores.
# - **Decorrelate.** Similar filters respond together, which slows SGD down. So it gently whitens each region's 448 numbers, with your `whitening_matrix` and a large $\varepsilon$.

# %% tags=["experiment", "dataset"]
STAGES = [
    "extract_patches",
    "normalize_contrast",
    "whitening_matrix",
    "dictionary_step",
    "encode",
    "pool",
]


def own_stages():
    return Stages(
        extract_patches, normalize_contrast, whitening_matrix, dictionary_step, encode, pool
    )


@cache  # later cells get the same extractor, until you change one of your functions
def extractor_of(stages):
    return learn(images, stages, settings, title="Learning the filters")


if ready(*STAGES):
    plots.plot_filters(extractor_of(own_stages()).filters(), data.name)

# %% [markdown]
# Each square is one filter, drawn as the weights that it puts on a normalised patch. Nobody told k-means about edges, yet it has found them at every angle, along with bars, spots and contrasts of colour. The first layer of a neural network that is trained on photographs looks much the same.
#
# **Before you move the sliders,** decide: when the image moves a little to the right, which will change more, a filter's map or its pooled version? Then find a filter for upright edges, and see which parts of the image light up.

# %% tags=["experiment", "dataset", "photographs"]
if ready(*STAGES):
    explore_responses(extractor_of(own_stages()), data)


# %% [markdown]
# The percentages compare each array with its value for the unmoved image. A move of a pixel or two changes the map a great deal, and the pooled grid much less. That is the tolerance that the pixels lacked.
#
# ## What each stage adds
#
# A method with many stages invites a question: which of them matter? An **ablation** answers it by taking stages away and measuring again. We begin by breaking the method on purpose.
#
# ### Predict before you run: no rectifier
#
# Keep the patches, a dictionary of filters, the dot products and the pooling. Remove everything else, the rectifier included. On CIFAR-10, how will the SVM do on these features?
#
# - **(a)** Nearly as well as with every stage.
# - **(b)** About halfway between pixels and the full method.
# - **(c)** About as well as on pixels.

# %% nbgrader={"grade": false, "grade_id": "prediction_no_rectifier", "locked": false, "schema_version": 3, "solution": true, "task": false}
def prediction_no_rectifier() -> str:
    """The letter of the outcome that you expect: "a", "b" or "c"."""
    ### BEGIN SOLUTION
    return "c"
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_prediction_no_rectifier", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("prediction_no_rectifier")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("prediction_no_rectifier")
### END HIDDEN TESTS

# %% [markdown]
# The next cell starts from that bare version, with random patches as its filters, and puts the stages back one at a time. `replace` copies a bundle with some of its entries changed. `LinearSVM` is lesson 5's method, packaged with its own centring, scaling and learning rates. To keep this quick we use 96 filters and at most 5,000 training images. Since we are comparing methods, we score on the validation images.

# %% tags=["experiment", "dataset"]
from course_lib.models.linear import LinearSVM

LESSON_3 = ("margin_matrix", "coefficient_matrix")  # the SVM takes its steps with these


def validation_hits(transform):
    svm = LinearSVM().fit(transform(images[:5000]), labels[:5000])
    return svm.predict(transform(val_images)) == val_labels


if ready(*STAGES, *LESSON_3, "prediction_no_rectifier"):
    stages = own_stages()
    bare = replace(
        stages,
        normalize_contrast=lambda patches, eps: patches,
        whitening_matrix=lambda patches, keep, eps: np.eye(patches.shape[1]),
        encode=np.inner,  # the responses as they are
    )
    rectified = replace(bare, encode=encode)
    full = replace(settings, n_filters=96)
    learned = replace(full, root=False, mirror=False, decorrelate=False)
    unlearned = replace(learned, n_rounds=0)
    versions = {
        "filters and pooling": (bare, unlearned),
        "+ rectifying": (rectified, unlearned),
        "+ normalising": (replace(rectified, normalize_contrast=normalize_contrast), unlearned),
        "+ whitening": (stages, unlearned),
        "+ k-means": (stages, learned),
        "+ finishing touches": (stages, full),
    }
    accuracies = {"pixels": validation_hits(lambda batch: batch).mean()}
    for title, version in progress(versions.items(), "Training six versions"):
        accuracies[title] = validation_hits(learn(images, *version).transform).mean()
    plots.plot_ablation(accuracies, (len(images[:5000]), held_out), data.name)


# %% [markdown]
# On CIFAR-10, pixels fall short of 40% here because we train on a tenth of the images. With no rectifier, all our machinery leaves us close to them. Cutting out patches, taking dot products and averaging are all linear, so together they amount to one matrix $A$. The scores are then $(xA)W = x(AW)$: a linear classifier on pixels, with the weights $AW$. Adding filters cannot change that. Pooling does blur the image, which leaves the weights fewer accidents of the training images to fit. That may explain the small gain.
#
# Rectifying is the largest single step, even though the filters are still random patches. Learning the filters sounds like the heart of the method, yet it adds only a few points, as each of the other stages does.
#
# Read the small steps with care. With 3,000 validation images, an accuracy is uncertain by about 2 points either way. The gains also depend on the order in which the stages come back, since one can partly stand in for another.
#
# ## The full run
#
# The settings of this lesson were chosen on held-out training images, so we can now train on all the training images and use the test set, once. On CIFAR-10 this cell takes about half a minute on two cores, or longer if your functions loop over positions.

# %% tags=["experiment", "dataset"]
@cache
def full_run(stages):
    transform = extractor_of(stages).transform
    features = transform(data.train_images, "Features of the training images")
    print("Training the SVM on them")
    svm = LinearSVM().fit(features, data.train_labels)
    del features  # they are most of the memory that this lesson needs
    scores = svm.decision_function(transform(data.test_images, "Features of the test images"))
    return scores, svm.n_features_in_


if ready(*STAGES, *LESSON_3):
    test_scores, feature_count = full_run(own_stages())
    predicted = test_scores.argmax(axis=1)
    on_pixels = LinearSVM().fit(data.train_images, data.train_labels)
    print(f"Test accuracy on {data.name}")
    print(
        f"  {data.test_images[0].size:5,} pixel values: "
        f"{on_pixels.score(data.test_images, data.test_labels):.0%}"
    )
    print(
        f"  {feature_count:5,} features:     "
        f"{np.mean(predicted == data.test_labels):.0%}"
    )

# %% [markdown]
# On CIFAR-10 the same SVM goes from about 40% to about 75%. Every feature that it used came out of your six functions.
#
# ## What is still confused
#
# One number hides where the errors are. Each row below is a true class, and shows where its test images went.

# %% tags=["experiment", "dataset"]
if ready(*STAGES, *LESSON_3):
    plot_confusion(full_run(own_stages())[0].argmax(axis=1), data)

# %% tags=["experiment", "dataset", "photographs"]
if ready(*STAGES, *LESSON_3):
    plots.plot_worst_errors(full_run(own_stages())[0], data)


# %% [markdown]
# The errors have a pattern. Vehicles are mostly taken for other vehicles and animals for other animals, though birds and airplanes share a sky. Cats and dogs are mixed up most, and birds and deer are hard too. These classes share fur, colours and backgrounds, and differ in how their parts are arranged. Our features count small patterns in large regions, so most of that arrangement is lost. Among the worst errors, look for unusual views, and for backgrounds that belong to another class.
#
# The natural next step is to repeat the recipe: take patches of the maps, and find patterns of patterns. The course's `PatchFeatures.large()` does that once, and reaches about 83% on CIFAR-10. Stack several such layers, learn the filters from the loss by lesson 2's gradients, and you have a convolutional neural network. You give up something for it, though. With our fixed features the SVM's loss is still convex, and the network's is not.

# %% [markdown] nbgrader={"grade": false, "grade_id": "question_swapped_stages", "locked": true, "schema_version": 3, "solution": false, "task": false}
# ### In your own words
#
# A friend wants to save time by swapping two stages: pool the raw responses first, and then rectify the few pooled numbers. Consider a region of striped fur, where one filter's responses are $(4, -4, 4, -4)$, and a region of clear sky, where they are $(0, 0, 0, 0)$.
#
# What feature does each order give for each region? What does that tell you about the swap, and could the SVM make up for it with more training? Answer in three to five sentences. *(3 points)*
#
# === BEGIN MARK SCHEME ===
#
# - 1 point: rectifying first gives 2 for the fur and 0 for the sky; pooling first gives 0 for both.
#   - Feedback: Gives the feature of each region under both orders.
# - 1 point: responses of opposite sign cancel in a mean unless they are rectified first, so the swap loses texture and fine detail.
#   - Feedback: Explains what the swap does to the information in the features.
# - 1 point: training cannot help, because equal features get equal scores under any weights.
#   - Feedback: Says whether more training could make up for it, and why.
#
# === END MARK SCHEME ===

# %% [markdown] nbgrader={"grade": true, "grade_id": "written_swapped_stages", "locked": false, "points": 3, "schema_version": 3, "solution": true, "task": false}
# ### BEGIN SOLUTION
#
# Rectifying first turns the fur into (4, 0, 4, 0), whose mean is 2, while the sky gives 0. Pooling first gives a mean of 0 for both, and rectifying leaves that at 0. Positive and negative responses cancel in the mean, so the swapped version sees little more than a blurred image and misses texture. No training can repair this: the SVM sees only the features, and equal features get equal scores whatever the weights.
#
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - A linear classifier on pixels holds one template per class. Its limit lies in its input, and better features lift it.
# - Normalising removes each patch's lighting. Whitening gives fine detail the same weight as broad shading.
# - K-means learns a dictionary of edges and spots without labels.
# - Rectifying lets the features say what no linear function can. Pooling makes them tolerant of small moves.
# - An ablation, scored on validation data, shows which stages earn their place.
#
# | symbol | in code | shape | meaning | usually called |
# |---|---|---|---|---|
# | $x$, $z$ | a row of `patches` | $(D,)$ | a patch, raw and whitened; whitening shortens $D$ to `keep` | receptive field |
# | $P$ | `len(patches)` | number | how many patches there are | sample size |
# | $\Sigma$ | | $(D, D)$ | the patches' covariance | covariance matrix |
# | $v_i$, $\lambda_i$ | | $(D,)$, number | an eigenvector, and the variance along it | principal component, explained variance |
# | $M$ | `M` | $(D, \text{keep})$ | the whitening matrix | PCA whitening |
# | $d_k$ | `dictionary[k]` | $(\text{keep},)$ | one of $K$ filters | atom or centroid, in a *codebook* |
# | $\varepsilon$ | `eps` | number | keeps a division from amplifying noise | regulariser |
# | $f_k(z)$ | `encode` | number | a rectified response | ReLU activation |
# | | `pool` | | a map's mean over each region | average pooling of an activation map |
#
# You began with the loss of one sample, and you have now written every step from there to a classifier of photographs. Two lessons remain: lesson 11 fits an SVM to a table of your own, and lesson 12 makes it predict numbers.

# %% [markdown]
# ## Challenge
#
# *The formula for this one is not on the page. Deriving it counts only if your instructor has given it points.*
#
# Find better features than ours. Most ideas move the accuracy by a point or two, which is as much as its uncertainty, so first build a judge that can tell a gain from luck.
#
# Lesson 5 found the standard error of one accuracy, by seeing it as a mean of one value per image. Do the same for the *difference* between two classifiers that are scored on the same images. Many images are easy for both or hard for both, so the difference is steadier than two separate error bars suggest. This is usually called a *paired comparison*.
#
# **To check your formula,** take 100 images. Both classifiers get 50 of them right, only the new one gets 15, only the old one gets 5, and neither gets the other 30. The gain is 0.1, and its standard error is 0.0436. Two unrelated validation sets would have given 0.0689.

# %% nbgrader={"grade": false, "grade_id": "paired_gain", "locked": false, "schema_version": 3, "solution": true, "task": false}
def paired_gain(new_right: np.ndarray, old_right: np.ndarray) -> tuple[float, float]:
    """How much more accurate a new classifier is than an old one, and how sure that is.

    new_right: (n,) booleans: which validation images the new classifier gets right.
    old_right: (n,) booleans: the same for the old classifier, on the same images.

    Returns (gain, standard_error): the new accuracy minus the old, as a fraction, and the
    standard error of that difference. A variance is a mean, so it divides by n.
    """
    ### BEGIN SOLUTION
    differences = new_right.astype(float) - old_right
    return float(differences.mean()), float(np.sqrt(differences.var() / len(differences)))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_paired_gain", "locked": true, "points": 0, "schema_version": 3, "solution": false, "task": false}
check("paired_gain")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("paired_gain")
### END HIDDEN TESTS

# %% [markdown]
# Now edit `my_recipe`, and run the cell again for each idea. You may replace any stage, or any entry of `settings`: print it to see them all. The rival is the ablation's best version. To keep the contest fair, use no more features than it does. **The accuracy that you reach never earns points.** Our first idea is to silence weak responses.

# %% tags=["experiment", "dataset"]
def my_recipe():
    def strong_responses(patches, dictionary):
        return np.maximum(np.asarray(encode(patches, dictionary)) - 1, 0)

    return replace(own_stages(), encode=strong_responses), replace(settings, n_filters=96)


if ready(*STAGES, *LESSON_3, "paired_gain"):
    recipes = {"the lesson's": (own_stages(), replace(settings, n_filters=96)), "yours": my_recipe()}
    right, sizes = {}, {}
    for name in progress(recipes, "Training both"):
        transform = learn(images, *recipes[name]).transform
        right[name], sizes[name] = validation_hits(transform), transform(images[:1]).size
    for name in recipes:
        print(f"{data.name}, {name}: {right[name].mean():.0%} with {sizes[name]:,} features")
    gain, error = paired_gain(right["yours"], right["the lesson's"])
    print(f"gain: {100 * gain:+.0f} ± {200 * error:.0f} points (two standard errors)")

# %% [markdown]
# On CIFAR-10 that idea loses more than luck can explain: weak responses carry information too. But the rival can be beaten by about 4 points with `settings` alone. Ask which small patterns our patches are too large to isolate, and which they step over. And remember lesson 5: of twenty useless ideas, the best will look like a gain. Only images that played no part in the choice can confirm your winner.

# %% tags=["experiment"]
score_card("10_features")

# %% [markdown]
# ## Further reading
#
# - A. Coates, H. Lee and A. Ng, "An analysis of single-layer networks in unsupervised feature learning", AISTATS, 2011. The recipe of this lesson, with a study of each setting.
# - A. Coates and A. Ng, "Learning feature representations with k-means", in *Neural Networks: Tricks of the Trade*, 2nd edition, Springer, 2012. Spherical k-means, and why it needs whitening.
# - A. Krizhevsky, "Learning multiple layers of features from tiny images", technical report, University of Toronto, 2009. The source of CIFAR-10.
