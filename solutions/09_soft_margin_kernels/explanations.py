"""Why each model answer of lesson 09 works, in Markdown. Only `solution` shows these."""

WHY = {
    "slacks": r"""
        The constraint asks that $y_i f(x_i) \ge 1 - \xi_i$, with $\xi_i \ge 0$. The least slack
        that does both is the larger of 0 and $1 - y_i f(x_i)$, which is the hinge loss. It is
        measured in scores, and not in distance, so there is no division by $\|w\|$. A slack above 1
        means that the point is on the wrong side.
    """,
    "soft_margin_objective": r"""
        The first term wants a wide street, and the second charges $C$ for each unit by which points
        intrude on it. Slack costs money, so at any $w$ and $b$ the best choice is the least that is
        needed, and the constraints disappear. The slacks are summed, not averaged, and the bias is
        not penalised: moving the street does not change its width.
    """,
    "point_kinds": r"""
        Complementary slackness ties a point's kind to its multiplier alone: idle at 0, capped at
        $C$, and free in between. So we call every point free, and then overwrite the two ends. A
        solver leaves rounding dust, which is why we do not test for equality. The allowance comes
        from the largest multiplier and not from $C$, which may be infinite.
    """,
    "binary_hinge_gradient": r"""
        A point with slack has the loss $1 - y_i(w^\top x_i + b)$, whose slope in its score is
        $-y_i$. The others have none. The chain rule multiplies that slope by $x_i$ for $w$, and by
        1 for $b$. The mean divides by all $N$ points, and not only by those with slack. The penalty
        adds $2\,\text{reg}\,w$, and nothing to the bias.
    """,
    "polynomial_kernel": r"""
        `X @ Z.T` holds the dot product of every row of one with every row of the other, and the
        rest acts entry by entry. Multiply out the power, and each term is a product of features of
        $x$ times the same product for $z$. So this is a dot product of all those features, which we
        never have to build. The constant inside the bracket brings in the lower degrees.
    """,
    "rbf_kernel": r"""
        Multiplying out gives $\|x - z\|^2 = \|x\|^2 + \|z\|^2 - 2\,x^\top z$. A column of squared
        lengths, a row of them, and one matrix product then make the whole table, with no array of
        shape $(N, M, D)$. The subtraction can round to just below 0 for equal points, so it is
        clipped there. The exponent takes the squared distance as it is, with no square root.
    """,
    "kernel_scores": r"""
        A score is $w^\top \phi(z) + b$, and $w$ is the sum of $\alpha_i y_i\,\phi(x_i)$. So the
        score is the sum of $\alpha_i y_i\,k(x_i, z)$, plus $b$: each training point votes with its
        label, weighted by its multiplier and by its likeness to the new point. The training points
        are the rows of `K_new`, so the vector goes on the left, and one score for each column
        remains.
    """,
    "prediction_narrow_bumps": r"""
        A training point sees only itself, so its score is $\alpha_i y_i + b$. It is free, so that
        equals $y_i$, and $\alpha_i y_i = y_i - b$. These add up to 0 by the balance, which makes
        $b$ the mean label, $(30 - 10)/40 = 0.5$. A new point sees nothing, and scores just $b$. The
        machine has memorised its data, and calls everything else the commoner class.
    """,
    "mercer_witness": r"""
        If $K$ holds dot products of features, then $v^\top K v$ is the squared length of
        $\sum_i v_i\,\phi(x_i)$, and cannot be negative. Among vectors of length 1, the lowest value
        of $v^\top K v$ is the smallest eigenvalue, reached at its eigenvector. So that one vector
        is a witness if any is. `eigh` puts it in the first column. The threshold scales with $K$,
        as rounding errors do.
    """,
}
