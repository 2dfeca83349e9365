"""The mistakes in `svm_loss_naive` that come from its loops."""

from course_lib.checking.conduct import CHANGES_INPUTS

from .loss_mistakes import TOTAL, rare, slip

_SHARES = "np.ones(N), np.ones(N)"


def _shares(share: str) -> list[dict[str, str]]:
    """Each sample counts by `share`: in both results, in the loss alone, in the gradient alone."""
    pairs = (f"{share}, {share}", f"{share}, np.ones(N)", f"np.ones(N), {share}")
    return [{_SHARES: pair} for pair in pairs]


def _in_turn(
    rival: str = "pass", true_class: str = "pass", afterwards: str = "pass"
) -> dict[str, str]:
    """The edit that builds the total sample by sample, with these statements."""
    lines = [
        "total = np.zeros(W.shape)",
        "for i, x in enumerate(samples.T):",
        "    for j in np.flatnonzero(marks[i]):",
        f"        {rival}; {true_class}",
        f"    {afterwards}",
    ]
    return {TOTAL: "\n    ".join(lines)}


_ADD, _SET = "total[:, j] += x", "total[:, j] = x"

LOOP_MISTAKES = [
    slip(
        "gradient_overwritten",
        "Later samples replace columns of your gradient, where they should add to them. Is there "
        "an `=` that should accumulate?",
        _in_turn(_SET, "total[:, y[i]] = -x"),
        _in_turn(_SET, "total[:, y[i]] -= x"),
        _in_turn(_ADD, "total[:, y[i]] = -x"),
        _in_turn(_SET, afterwards="total[:, y[i]] = -x"),
        _in_turn(_SET, afterwards="total[:, y[i]] = -counts[i] * x"),
        _in_turn(_ADD, afterwards="total[:, y[i]] = -counts[i] * x"),
    ),
    rare(
        "divided_inside_loop",
        "The early samples are divided by N again and again, as when a running total is divided "
        "inside the loop. Divide once, after it.",
        *_shares("1.0 * N ** (rows + 1.0 - N)"),
    ),
    rare(
        "last_sample_only",
        "Only the last sample counts. Is a running total reset or replaced inside the loop, or "
        "added to only after it?",
        *_shares("1.0 * (rows == N - 1)"),
    ),
    rare(
        "last_violation_only",
        "Only the last violation reaches your loss. Is there an `=` that should accumulate?",
        {"(in_loss @ costs).sum()": "costs[costs > 0][-1:].sum()"},
    ),
    rare(
        "returns_inside_loop",
        "Only the first sample counts. Is your `return` indented so that it is inside the loop?",
        _shares("1.0 * (rows == 0)")[0],
    ),
    rare(
        "sample_skipped",
        "One sample, at one end of `X`, is left out. `range(N)` runs from 0 to N − 1 by itself.",
        _shares("1.0 * (rows > 0)")[0],
        _shares("1.0 * (rows < N - 1)")[0],
    ),
    rare(
        "class_skipped",
        "The first or the last class is never a rival. `range(C)` runs from 0 to C − 1 by itself.",
        {"1 - truth": "(1 - truth) * (classes > 0)"},
        {"1 - truth": "(1 - truth) * (classes < C - 1)"},
    ),
    rare(
        "stops_at_true_class",
        "Rivals that come after the true class are never reached. `break` leaves a loop, while "
        "`continue` skips one turn of it.",
        {"1 - truth": "1.0 * (classes < y[:, None])"},
    ),
    rare(
        "sample_number_skipped",
        "The class that is left out of a sample's rivals has the sample's own number. It should "
        "be the one that its label names.",
        {"1 - truth": "1.0 * (classes != rows[:, None])"},
    ),
    rare(
        "count_not_reset",
        "The true class's column loses x for the violations of earlier samples too. Does a count "
        "carry over from one sample to the next? Start it again for each.",
        {"marks.sum(axis=1)": "marks.sum(axis=1).cumsum()"},
    ),
    rare(
        "count_used_early",
        "The true class's column loses x only for the violations that come before it. Is the "
        "count used before the loop over the rivals has finished?",
        {"marks.sum(axis=1)": "(marks * (classes < y[:, None])).sum(axis=1)"},
    ),
    rare(
        "last_class_for_true",
        "The last class's column loses what the true class's should. Do you index it with a "
        "loop's variable, which is left at the last class? Use the sample's label.",
        {"(truth * counts": "((classes == C - 1) * counts"},
    ),
    rare(
        "class_picks_sample",
        "A class's number picks the row of `X`, or the label. Both belong to the sample, so index "
        "them with the sample's number.",
        _in_turn("total[:, j] += X[j]", "total[:, y[i]] -= X[j]"),
        _in_turn(_ADD, "total[:, y[j]] -= x"),
    ),
    rare(
        "penalty_inside_loop",
        "A column gets the penalty's gradient once for each of its violations. The penalty does "
        "not depend on the samples, so add its gradient once, after the loop.",
        *(
            {"2 * reg * W": f"{factor} * reg * W * {hits} / N"}
            for factor in (2, 1)
            for hits in ("marks.sum(axis=0)", "(marks.sum(axis=0) + counts @ truth)")
        ),
    ),
    rare(
        "all_labels_at_once",
        "A violation takes x from the column of every label in `y`. It belongs to this sample's "
        "own label alone.",
        _in_turn(_ADD, "total[:, y] -= x[:, None]"),
    ),
    rare(
        "count_applied_in_turn",
        "The true class's column loses x once for the first violation, twice for the second, and "
        "so on. Use the count once, after the rivals, or take x off once for each.",
        {"counts[:, None]": "(counts * (counts + 1) / 2)[:, None]"},
    ),
    rare(
        "gradient_starts_at_weights",
        "Your gradient holds a multiple of `W` on top of the samples' shares, even with `reg=0`. "
        "Does a running total start at `W`? It should start at zero.",
        {"total / N": "(total + W) / N"},
    ),
    rare(
        "row_for_column",
        "An array with one entry per feature meets one with an entry per class. A class is a "
        "column of `dW`, which has the shape of `W`: check that shape, and the axis that you "
        "index.",
        _in_turn("total[j] += x", "total[y[i]] -= x"),
        _in_turn("total[j] = total[j] + x"),
    ),
    rare(
        "column_for_sample",
        "An array with one entry per sample meets one with an entry per feature. A sample is a row "
        "of `X`, not a column.",
        _in_turn("total[:, j] += X[:, i]"),
        _in_turn("total[:, j] = total[:, j] + X[:, i]"),
    ),
    rare(
        "product_does_not_fit",
        "The shapes in your product are those of a sample on the right of `W`, or of `W` turned "
        "round. Here `W` is (D, C), and the sample goes on its left.",
        {"X @ W": "np.array([W @ x for x in X])"},
        {"X @ W": "np.array([x @ W.T for x in X])"},
    ),
    rare(
        "samples_as_columns",
        "You multiply the weights with an array that has one entry per sample, such as a column "
        "of `X`. Some notes keep samples in columns, but here each is a row, and `W` is (D, C).",
        {"X @ W": "W @ X[:, 0]"},
        {"X @ W": "X[:, 0] @ W"},
    ),
    rare(
        "array_as_one_truth",
        "A test for one number has been given a whole array. In a loop, use one sample, its own "
        "label and one score at a time.",
        {"np.maximum": "max"},
    ),
    slip(
        "weights_overwritten",
        "`dW = W` and `x = X[i]` make no new array, so a later `+=` or `/=` writes into the "
        "caller's.",
        {"slope = 2 * reg * W": "W *= 2 * reg; slope = W"},
        symptom=CHANGES_INPUTS,
    ),
]
