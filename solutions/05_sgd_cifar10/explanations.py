"""Why each model answer of lesson 05 works, in Markdown. Only `solution` shows these."""

WHY = {
    "preprocess": r"""
        `mean` is one row, and broadcasting takes it from every image. It is made of floats, so the
        result is too, where a difference of two uint8 arrays would wrap around. The ones are added
        after centring, as a constant feature that was centred would be 0, and the bias would be
        lost. The mean is passed in so that validation and test images are shifted just as the
        training images were.
    """,
    "predict": r"""
        `X @ W` has one row of scores for each sample, and the classifier chooses the highest.
        `argmax` gives its position, which is the label, and `axis=1` makes it look along each row.
        The margin plays no part: it shaped the weights in training, and is not needed to use them.
    """,
    "train_sgd": r"""
        The gradient of a random minibatch is the whole gradient on average, at a small part of the
        cost. Fresh rows are drawn at every step, from the whole set, so the order of the data does
        not matter. The same rows index `X` and `y`, which keeps each sample with its label.
        `W = W - ...` makes a new array, where `W -= ...` would change the caller's.
    """,
    "prediction_critical_rate": r"""
        Each step multiplies the weights by $1 - 2\,\eta\,\text{reg}$, and adds a push of limited
        size. They grow without limit once that factor is below $-1$, that is, once
        $\eta > 1/\text{reg} = 0.02$. At $0.01$ the factor is only 0. Between the two it is
        negative, so the weights overshoot, but the overshoot dies away.
    """,
    "best_setting": r"""
        A run that diverged left nan, and plain `argmax` would pick it, so we use `nanargmax`. It
        returns a position in the table read row after row, which `unravel_index` turns back into a
        row and a column. The row belongs to the learning rate and the column to `reg`. The best
        pair need not lie in the row that is best on average, so both are chosen together.
    """,
    "descend_on_budget": r"""
        With $\eta_t = 1/(2\,\text{reg}\,t)$, a step becomes
        $W \leftarrow (1 - \tfrac1t)\,W - \tfrac1t \cdot G / (2\,\text{reg})$, which is how a
        running mean is updated. The first step forgets the start entirely, and later ones average
        the noise away, whatever the scale of the problem. The weights still jitter about the
        minimum, so we return their mean over the second half. The first half is left out because it
        was still far away.
    """,
}
