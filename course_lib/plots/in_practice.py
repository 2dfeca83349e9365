"""The figures of lesson 11."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import MultipleLocator, PercentFormatter

from course_lib.plots.style import BLUE, GREY, INK, ORANGE, PALE, RED, Drawing, figure, picture


@picture
def plot_distance_shares(X: np.ndarray, names: Sequence[str]) -> Drawing:
    fig, axes = figure(size=(7.5, 2.7))
    shares = X.var(axis=0) / X.var(axis=0).sum()
    top = np.argsort(-shares)[:4]
    labels = [*(names[i] for i in top), f"the other {len(shares) - 4} together"]
    values = [*shares[top], 1 - shares[top].sum()]
    axes.bar_label(axes.barh(labels, values), [f"{value:.1%}" for value in values], padding=4)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set(xlabel="share of the mean squared distance between two rows", ylabel="feature")
    axes.set(xlim=(0, 0.8), title="Unscaled, the kernel sees two features")
    return fig, (
        f"A bar for each feature's share of the squared distance between rows. Two of them, "
        f"{labels[0]} and {labels[1]}, make up {sum(values[:2]):.0%} of it."
    )


@picture
def plot_folds(y: np.ndarray, folds: np.ndarray) -> Drawing:
    fig, axes = figure(size=(8.4, 2.9))
    folds, rows = np.ravel(folds), np.arange(len(y))
    rounds = np.unique(folds)
    for fold in rounds:
        seen = rows[folds != fold]
        axes.plot(seen, np.full(len(seen), fold), ".", color=PALE, markersize=9)
    axes.plot([], [], ".", color=PALE, markersize=9, label="trained on")
    for label, colour, marker, name in ((1, BLUE, "o", "malignant"), (-1, ORANGE, "s", "benign")):
        own = y == label
        axes.plot(rows[own], folds[own], marker, color=colour, ms=8, label=f"held out, {name}")
    axes.set(xlabel="row of the table", ylabel="fold held out", yticks=rounds)
    axes.set(ylim=(rounds[-1] + 0.5, -0.5), title="Every row is held out exactly once")
    fig.legend(loc="outside lower center", ncols=3)
    return fig, (
        f"A line of {len(y)} rows for each round of cross-validation, with the held-out rows "
        "marked by class. Each row is marked in one round, and each round has much the same mix."
    )


@picture
def plot_leak(results: Mapping[int, Sequence[float]]) -> Drawing:
    """`results` gives the accuracy with the leak and without it, for each number of columns."""
    fig, axes = figure(size=(7, 3.3))
    leaky, sound = np.transpose(list(results.values()))
    axes.semilogx(list(results), leaky, "o-", color=RED, label="picked before the folds")
    axes.semilogx(list(results), sound, "s-", color=BLUE, label="picked inside each fold")
    axes.axhline(0.5, color=GREY, linestyle="--", linewidth=1, label="the truth: a coin")
    axes.set_xticks(list(results), [f"{count:,}" for count in results])
    axes.minorticks_off()
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set(xlabel="columns of noise from which 50 are picked", ylabel="cross-validated accuracy")
    axes.set(ylim=(0.3, 1), title="The more noise to pick from, the better it looks")
    axes.legend()
    return fig, (
        "Cross-validated accuracy on pure noise, against the number of columns. Picking columns "
        "before the folds climbs above 90%. Picking inside each fold wanders around a coin's 50%."
    )


@picture
def plot_search(accuracies: np.ndarray, Cs: Sequence[float], gammas: Sequence[float]) -> Drawing:
    fig, axes = figure(size=(5.8, 3.5))
    table = np.reshape(accuracies, (len(Cs), len(gammas)))
    axes.pcolormesh(table, vmin=0.88, vmax=table.max())
    for (i, j), value in np.ndenumerate(table):
        colour, weight = INK if value > 0.93 else "white", 700 if value == table.max() else 400
        place = {"ha": "center", "va": "center"}
        axes.text(j + 0.5, i + 0.5, f"{value:.2%}", color=colour, weight=weight, **place)
    axes.set_xticks(np.arange(len(gammas)) + 0.5, [f"{gamma:g}" for gamma in gammas])
    axes.set_yticks(np.arange(len(Cs)) + 0.5, [f"{C:g}" for C in Cs])
    axes.set(xlabel="γ", ylabel="C", title="Cross-validated accuracy")
    return fig, (
        "A table of cross-validated accuracies over C and gamma. A ridge of nearly equal values "
        f"runs towards high C and low gamma. The best is {table.max():.2%}."
    )


@picture
def plot_calibration(probabilities: Mapping[str, np.ndarray], y: np.ndarray) -> Drawing:
    fig, panels = figure(1, len(probabilities), size=(8, 3.8), sharey=True)
    for axes, (name, p) in zip(panels, probabilities.items(), strict=True):
        bins = np.digitize(p, [0.2, 0.4, 0.6, 0.8])
        axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
        for members in (bins == index for index in np.unique(bins)):
            place = p[members].mean(), np.mean(y[members] > 0)
            axes.scatter(*place, 6 * members.sum(), BLUE, zorder=3)
            above = (0, 4 + 1.3 * members.sum() ** 0.5)
            axes.annotate(members.sum(), place, above, textcoords="offset points", ha="center")
        axes.set(xlabel="probability given", ylabel="share that were positive", title=name)
        axes.label_outer()
    return fig, (
        "Test rows in five groups by the probability that they were given, against the share that "
        "were positive. With a sigmoid fitted to training scores, most rows are at the extremes "
        "and off the diagonal. With held-out scores, the groups lie near it."
    )


@picture
def plot_landmarks(accuracies: Mapping[int, float], exact: float, linear: float) -> Drawing:
    fig, axes = figure(size=(7, 3.3))
    axes.axhline(exact, color=INK, linestyle="--", linewidth=1.2, label="the exact RBF kernel")
    axes.axhline(linear, color=ORANGE, linestyle=":", label="linear, on the pixels")
    counts = list(accuracies)
    axes.semilogx(counts, list(accuracies.values()), "o-", label="linear, on Nyström features")
    axes.set_xticks(counts, map(str, counts))
    axes.minorticks_off()
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.yaxis.set_major_locator(MultipleLocator(0.05))
    axes.set(xlabel="landmarks M", ylabel="test accuracy", title="A few landmarks go a long way")
    axes.legend(loc="lower right")
    return fig, (
        "Test accuracy on the digits against the number of landmarks. It passes the linear "
        "machine on pixels, and levels off just below the exact RBF machine."
    )
