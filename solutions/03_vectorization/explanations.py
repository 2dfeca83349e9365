"""Why each model answer of lesson 03 works, in Markdown. Only `solution` shows these."""

WHY = {
    "true_class_scores": r"""
        Two arrays of indices are read in pairs: entry $i$ of the result is `scores[i, y[i]]`.
        `np.arange` supplies the row numbers that a loop would have counted. `scores[:, y]` means
        something else, namely every row for every label, which is an $(N, N)$ table.
    """,
    "prediction_square_batch": r"""
        Broadcasting lines shapes up from the right, so `own`, of shape `(3,)`, acts as a row. Its
        entry 2, which is 7, is taken from all of column 2, and the corner is $2 - 7 = -5$. We
        wanted $2 - 5$. Only because the batch is square do the shapes fit, and so hide the mistake.
        `own[:, None]` makes it a column.
    """,
    "margin_matrix": r"""
        `[:, None]` stands the true scores in a column, so each is taken from its own row, which
        gives every $s_j - s_y + 1$ at once. `np.maximum` then applies the hinge entry by entry.
        That treats the true class as a rival too, and leaves a 1 in its place, so those entries are
        set to 0. They are set in a new array, and `scores` is untouched.
    """,
    "coefficient_matrix": r"""
        A positive margin marks a violation, whose score has slope 1. The true class's margin is 0,
        so at that point each row's sum is its count of violations, and minus that count is the true
        score's slope. The marks must be turned into numbers first: an array of booleans cannot hold
        $-2$.
    """,
    "svm_loss_vectorized": r"""
        The margin matrix holds every cost, so its sum over $N$ is the data loss. In the loop,
        sample $i$ added the outer product of $x_i$ with its row of coefficients. A sum of outer
        products is a matrix product, here of $X^\top$, which is $(D, N)$, with the $(N, C)$
        coefficients. It sums over the samples, and leaves the shape of $W$. The penalty and its
        slope come after the division.
    """,
    "softmax_loss_vectorized": r"""
        One sample's loss is $\log \sum_j e^{s_j} - s_y$. The first term's slope in $s_j$ is
        $e^{s_j}$ over the sum, which is the probability $p_j$, and the second adds $-1$ for the
        true class. Those slopes take the place of the hinge's coefficients, and the rest is
        unchanged. Each row is shifted by its own maximum, since with one shift for the whole batch
        a low row could round to all zeros.
    """,
}
