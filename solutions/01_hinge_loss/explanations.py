"""Why each model answer of lesson 01 works, in Markdown. Only `solution` shows these."""

WHY = {
    "add_bias_column": r"""
        A score is a sum of features times weights. If one feature is always 1, its weight is added
        to the score as it stands, which is just what a bias does. The ones go last because the bias
        is the last row of $W$. They have the shape `(N, 1)`, and not `(N,)`, because `np.hstack`
        joins arrays with equally many axes. It builds a new array, so `X` is left alone.
    """,
    "hinge_loss_single": r"""
        Each rival should be at least $\Delta$ behind the true class, and $s_j - s_y + \Delta$ is
        the amount by which it is not. The `max` is taken for each rival, before adding, so that
        room to spare over one rival cannot pay for another. The true class is skipped because its
        own term would always be $\Delta$, and even a perfect classifier could then never reach 0.
    """,
    "prediction_tiny_weights": r"""
        Tiny weights make every score nearly 0, so the true class leads each rival by nearly
        nothing, and each rival costs the whole margin of 1. Seven classes means six rivals. The
        number of samples plays no part, because the data loss is a mean.
    """,
    "l2_penalty": r"""
        `W**2` squares each entry, and the sum runs over all of them, the bias row included.
        Squaring first matters: the square of the sum would let a large positive weight cancel a
        large negative one. Doubling $W$ makes the penalty four times as large, and that is what
        stops a classifier from meeting its margins by scaling up.
    """,
    "softmax_loss_single": r"""
        The loss is $\log \sum_j e^{s_j} - s_y$. Taking one number from every score lowers both
        terms by that number, so the loss does not change. Take the highest score, and the largest
        exponential is $e^0 = 1$. Nothing can then overflow, and the sum is at least 1, so its
        logarithm is safe too. We never form the probability itself, which could round to 0.
    """,
    "worst_rival_loss": r"""
        Rival $j$ falls short by $s_j - s_y + \Delta_{yj}$, where the row of the table is the true
        class. Only the worst pays, so a running maximum replaces the running sum. Starting that
        maximum at 0 is the hinge: if every rival is far enough behind, nothing is owed. The
        diagonal is skipped, as a class is not its own rival.
    """,
}
