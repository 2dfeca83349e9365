"""Training on CIFAR-10's pixels, beside the textbook's float64 code and scikit-learn."""

import tracemalloc

import numpy as np
from sklearn.linear_model import SGDClassifier

from course_lib.data import DataError, load_cifar10
from course_lib.data.batches import BATCH_NAMES, RECORD_BYTES
from course_lib.data.cifar10 import cached_copy
from course_lib.models.linear import LinearSVM
from course_lib.models.sweep import train_grid
from tests.benchmarks.measure import Row, timed

TRAIN = 49_000
BATCH = 200
RATES = (3e-8, 1e-7, 3e-7, 1e-6)
REGS = (1e2, 1e3, 1e4, 3e4)
GOAL = 0.39
# The best of those tried on held-out training images, with and without averaging.
PEERS = {
    "SGDClassifier": {"alpha": 0.1},
    "SGDClassifier, averaged": {"learning_rate": "constant", "eta0": 1e-3, "average": True},
}


def textbook_data(folder):
    """Float64 samples, centred in place, with a column of ones: training, validation, test."""
    records = np.concatenate([np.fromfile(folder / f"{n}.bin", np.uint8) for n in BATCH_NAMES])
    records = records.reshape(-1, RECORD_BYTES)
    X, y = records[:, 1:].astype(np.float64), records[:, 0].astype(int)
    del records
    X -= X[:TRAIN].mean(axis=0)
    return np.hstack([X, np.ones((len(X), 1))]), y


def textbook_loss(W, X, y, reg):
    rows = np.arange(len(X))
    scores = X @ W
    margins = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    margins[rows, y] = 0
    slopes = (margins > 0).astype(np.float64)
    slopes[rows, y] = -slopes.sum(axis=1)
    return margins.sum() / len(X) + reg * np.sum(W * W), X.T @ slopes / len(X) + 2 * reg * W


def textbook_training(X, y, rate, reg, steps):
    W, rng = np.zeros((X.shape[1], 10)), np.random.default_rng(0)
    for _ in range(steps):
        rows = rng.integers(TRAIN, size=BATCH)
        W -= rate * textbook_loss(W, X[rows], y[rows], reg)[1]
    return W


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def first_step(folder, repeats):
    def ours():
        data = load_cifar10(folder)
        X, y = data.train_images[:TRAIN], data.train_labels[:TRAIN]
        train_grid(X, y, RATES[:1], REGS[:1], num_iters=1, batch_size=BATCH)

    def peer():
        textbook_training(*textbook_data(folder), RATES[0], REGS[0], steps=1)

    work, name = "CIFAR-10 from disk to the first SGD step", "textbook float64"
    yield Row(work, timed(ours, repeats)[0], timed(peer, repeats)[0], name, target="5×")
    memory = peak_megabytes(ours), peak_megabytes(peer)
    yield Row(f"{work}, memory", *memory, name, unit="MB", target="4×")


def standardised(images, like):
    X = images.reshape(len(images), -1).astype(np.float32)
    X -= like.mean(axis=0, dtype=np.float32).ravel()
    X /= like[:100].std()
    return X


def to_39_percent(data, repeats, most_epochs):
    seconds, model = timed(lambda: LinearSVM().fit(data.train_images, data.train_labels), repeats)
    accuracy = model.score(data.test_images, data.test_labels)
    sample = data.train_images[:5000]
    preparing, X = timed(lambda: standardised(data.train_images, sample))
    X_test = standardised(data.test_images, sample)
    for name, settings in PEERS.items():
        # The peer stops at the first epoch that reaches the goal, and is not charged for looking.
        peer = SGDClassifier("hinge", n_jobs=-1, random_state=0, **settings)
        spent, reached, epochs = preparing, 0.0, 0
        while reached < GOAL and epochs < most_epochs:
            spent += timed(lambda p=peer: p.partial_fit(X, data.train_labels, np.arange(10)))[0]
            reached, epochs = peer.score(X_test, data.test_labels), epochs + 1
        note = f"test accuracy {accuracy:.1%}; the peer has {reached:.1%} after epoch {epochs}"
        yield Row("LinearSVM() to 39% on pixels", seconds, spent, name, target="8×", note=note)


def sweep(data, folder, steps):
    images, labels = data.train_images, data.train_labels
    X, y = textbook_data(folder)

    def ours():
        grid = train_grid(
            images[:TRAIN], labels[:TRAIN], RATES, REGS, num_iters=steps, batch_size=BATCH
        )
        return grid.accuracy(images[TRAIN:], labels[TRAIN:]).max()

    def peer():
        held_out = slice(TRAIN, len(labels))
        models = [textbook_training(X, y, rate, reg, steps) for rate in RATES for reg in REGS]
        return max(np.mean((X[held_out] @ W).argmax(axis=1) == y[held_out]) for W in models)

    (seconds, best), (peer_seconds, peer_best) = timed(ours), timed(peer)
    work = f"A sweep of 16 settings, {steps:,} steps of {BATCH}"
    note = f"best validation accuracy {best:.1%}; the peer's {peer_best:.1%}"
    yield Row(work, seconds, peer_seconds, "textbook float64", target="7×", note=note)


def run(quick):
    try:
        folder = cached_copy()
    except DataError as error:
        print(f"The pixel benchmarks are skipped. {error}")
        return
    if not (folder / "test_batch.bin").is_file():
        print(f"The pixel benchmarks need the binary release: run `svm-course data {folder}`.")
        return
    repeats = 1 if quick else 3
    yield from first_step(folder, repeats)
    data = load_cifar10(folder)
    yield from to_39_percent(data, repeats, most_epochs=2 if quick else 12)
    yield from sweep(data, folder, steps=100 if quick else 1500)
