"""Why each model answer of lesson 06 works, in Markdown. Only `solution` shows these."""

WHY = {
    "signed_distances": r"""
        The score $w^\top x + b$ is 0 on the boundary, and grows by $\|w\|$ for each unit that we
        walk straight away from it. Dividing by $\|w\|$ therefore turns a score into a distance, and
        keeps its sign. The bias is not part of that length: it slides the boundary along, and does
        not make the score any steeper.
    """,
    "geometric_margin": r"""
        Multiplying by the label makes a distance positive on the point's own side, and negative on
        the wrong one. A street can widen only until it meets the nearest point, so the margin is
        the minimum. An absolute value in place of the label would give a misclassified point credit
        for being far from the boundary.
    """,
    "canonical_form": r"""
        Dividing $w$ and $b$ by the same positive number divides every score by it, and leaves the
        boundary where it was. Divide by the smallest of label times score, and that one becomes
        exactly 1. It is positive because every point is classified correctly. In this form the
        margin is simply $1/\|w\|$.
    """,
    "solve_primal": r"""
        In canonical form the margin is $1/\|w\|$, so the widest street has the smallest
        $\tfrac12\|w\|^2$ among those that keep every $y_i(w^\top x_i + b) - 1$ at 0 or above. That
        is the form which SciPy's `"ineq"` expects. It takes one vector of unknowns, so $b$ rides
        last, and is left out of the objective. The problem is convex, so a local minimum is the
        best one. `minimize` returns something even when it fails, which is why we ask about
        `success`.
    """,
    "prediction_stretched_weights": r"""
        The picture is the same, only ten times as large, so the margin grows from 2 to 20. In
        canonical form the margin is $1/\|w\|$, which makes $\|w\| = 0.05$. Put another way, the
        nearest points must still score $\pm 1$, so features that are ten times as large need a
        tenth of the weights.
    """,
    "capacity_bound": r"""
        There are two limits, and the smaller holds. No hyperplanes in $D$ dimensions shatter more
        than $D + 1$ points, and a margin brings the second, in which $D$ does not appear. Only the
        ratio $R/\rho$ counts, since a change of units cannot change what is separable. It is
        squared first and then rounded up, and the 1 is added last, to either limit.
    """,
    "street_from_hulls": r"""
        A point of a hull is a weighted mean of its class, so the unknowns are shares that are not
        negative, and add up to 1 in each class. We minimise $\|u - v\|^2$ over them. The street
        lies square across that bridge, so $w$ is a multiple of $u - v$. The score must rise from
        $-1$ at $v$ to $+1$ at $u$, which makes the multiple $2/\|u - v\|^2$. The bias then gives
        the midpoint a score of 0.
    """,
}
