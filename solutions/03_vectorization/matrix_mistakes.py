"""The mistakes in `svm_loss_vectorized` that come from its matrices."""

from course_lib.checking.conduct import LOOPS

from ..naive_loop.loss_mistakes import TOTAL, rare, slip

# These are made in the single steps, and again when the whole loss is written in one piece.
AS_ROW = (
    "An array with one entry per sample meets the (N, C) matrix as a row, which is how NumPy lays "
    "out shape (N,). That fails when N differs from C, and is silently wrong when it does not. "
    "Stand it in a column."
)
COLUMNS_CLEARED = (
    "The whole column of every label that occurs comes out as 0. Clear one entry in each row."
)
NUMPY_MAX = (
    "`np.max` finds the largest entry, and takes its second argument for an axis. To work "
    "entry by entry, use `np.maximum`."
)
ONE_TRUTH = (
    "A test for one number has been given a whole array. `np.maximum` and masks work entry by "
    "entry."
)
WHOLE_BATCH = (
    "Every sample gets the count of violations for the whole batch. Without an axis, a sum adds up "
    "all the entries."
)
COLUMNS_WRITTEN = (
    "Each count fills a whole column, as it does when a colon picks the rows. Pair each label with "
    "its own row number."
)
COUNTS_PER_CLASS = (
    "An array with one entry per class meets one with an entry per sample. If it holds your "
    "counts, check the axis of the sum: that is the one that disappears."
)
COUNTS_IN_A_COLUMN = (
    "A column, (N, 1), is written where a flat array belongs. Two index arrays pick out shape "
    "(N,), so what you write there must be flat too."
)
LABELS_PICK_ROWS = (
    "The labels are used as row numbers. Rows are samples, and a label names a column."
)
INDICES_SWAPPED = (
    "Rows and columns are the wrong way round where entries are picked by label. A sample's "
    "number is its row, and its label is the column."
)
ROWS_MISCOUNTED = (
    "The arrays in your index differ in length, so they cannot be paired off. You need one "
    "row number for each sample."
)


def _written(statement: str) -> dict[str, str]:
    """The edit that puts the counts into the coefficient matrix `A` with this statement."""
    return {TOTAL: f"A = marks.copy(); {statement}; total = samples @ A"}


MATRIX_MISTAKES = [
    slip(
        "loops_over_samples",
        "So it still loops over them, itself or in a function that it calls. A comprehension or "
        "`np.apply_along_axis` is a loop too. The product with Xᵀ does the adding up for you.",
        {"samples @ marks": "sum(np.outer(x, row) for x, row in zip(X, marks))"},
        symptom=LOOPS,
    ),
    rare("true_scores_as_row", AS_ROW, {"y][:, None]": "y]"}, {"y][:, None]": "y][None]"}),
    rare(
        "true_scores_as_columns",
        "An (N, N) array meets the (N, C) matrix. A colon takes every row for each label, so pair "
        "each label with its own row number.",
        {"scores[rows, y][:, None]": "scores[:, y]"},
    ),
    rare(
        "labels_pick_rows",
        LABELS_PICK_ROWS,
        {"scores[rows, y][:, None]": "scores[y]"},
        {"    costs = ": "    rivals = 1 + 0 * truth; rivals[y] = 0\n    costs = "},
    ),
    rare("indices_swapped", INDICES_SWAPPED, {"scores[rows, y]": "scores[y, rows]"}),
    rare(
        "rows_miscounted",
        ROWS_MISCOUNTED,
        {"scores[rows, y]": "scores[classes, y]"},
        {"scores[rows, y]": "scores[np.arange(D), y]"},
    ),
    rare(
        "true_scores_from_flat",
        "Your true scores all come from the first sample's row, as when the labels index the "
        "flattened matrix. Pair each label with its own row number.",
        {"scores[rows, y]": "scores.take(y)"},
    ),
    rare("columns_cleared", COLUMNS_CLEARED, {"1 - truth": "0 * truth + ~truth.any(axis=0)"}),
    rare("max_for_maximum", NUMPY_MAX, {"np.maximum": "np.max"}),
    rare("array_as_one_truth", ONE_TRUTH, {"np.maximum": "max"}),
    rare("counted_over_batch", WHOLE_BATCH, {"marks.sum(axis=1)": "np.full(N, marks.sum())"}),
    rare(
        "columns_written",
        COLUMNS_WRITTEN,
        _written("A[:, y] = -counts"),
        _written("A[:, y] -= counts"),
    ),
    rare("counts_misshapen", COUNTS_PER_CLASS, _written("A[rows, y] = -A.sum(axis=0)")),
    rare("counts_in_a_column", COUNTS_IN_A_COLUMN, _written("A[rows, y] = -counts[:, None]")),
    rare(
        "whole_rows_written",
        "Your index picks whole rows, an (N, C) block, where you write one number per sample. "
        "Pair each label with its own row number.",
        _written("A[y] = -counts"),
    ),
    rare(
        "count_taken_from_row",
        "Each sample's count of violations is taken from every entry of its row. It belongs to "
        "the true class's entry alone.",
        _written("A -= counts[:, None]"),
    ),
    rare(
        "counted_by_class",
        "Each true class gets the number of violations in its column, not in its sample's row. "
        "Check the axis of your sum: that is the one that disappears.",
        {"marks.sum(axis=1)": "marks.sum(axis=0)[y]"},
    ),
    slip(
        "gradient_overwritten",
        "Each true column keeps only its last sample's share. When an index array repeats a label, "
        "`-=` and `=` keep only the last write. Let a matrix product do the adding.",
        {TOTAL: "total = pushes; total[:, y] -= samples * counts"},
        {TOTAL: "total = pushes; total[:, y] = -samples * counts"},
    ),
    rare(
        "reshaped_for_transposed",
        "Your gradient is what you get by reshaping an array that should be transposed. `reshape` "
        "keeps the entries in their order, while `.T` swaps rows with columns.",
        {"total / N": "total.T.reshape(D, C) / N"},
        {"X.T * in_gradient": "X.reshape(D, N) * in_gradient"},
    ),
    rare(
        "samples_as_columns",
        "The shapes in your product are those of `W` on the left of `X`. Some notes keep samples "
        "in columns, but here `X` is (N, D) and `W` is (D, C): the two D's must meet in the "
        "middle.",
        {"X @ W": "W @ X"},
        {"X @ W": "W.T @ X"},
        {"X @ W": "W @ X.T"},
    ),
    rare(
        "product_misaligned",
        "Write down the shapes in your product, and the one that you want from it. The axis that "
        "is summed over must be last on the left and first on the right.",
        {"samples @ marks": "X @ marks"},
        {"samples @ marks": "marks @ X"},
        {"X @ W": "X @ W.T"},
        {"X @ W": "X.T @ W"},
    ),
    rare(
        "entrywise_for_product",
        "Two matrices that suit a matrix product are combined entry by entry. `*` pairs off "
        "entries, while `@` and `.dot` sum over the axis that the two share.",
        {"samples @ marks": "samples * marks"},
        {"X @ W": "X * W"},
    ),
]
