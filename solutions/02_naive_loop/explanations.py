"""Why each model answer of lesson 02 works, in Markdown. Only `solution` shows these."""

WHY = {
    "score_gradient_single": r"""
        A violating rival adds $s_j - s_y + 1$ to the loss, which has slope $+1$ in its own score
        and $-1$ in the true one. A rival that is far enough behind adds a constant 0, which has no
        slope. Slopes of a sum add up, so the true class collects $-1$ for each violation. How large
        a violation is does not matter, since the hinge is equally steep all along its sloping side.
    """,
    "weight_gradient_single": r"""
        The weight $W_{dc}$ affects only the score $s_c$, and moves it at the rate $x_d$. By the
        chain rule, the loss's slope in that weight is $x_d$ times its slope in $s_c$. A table of
        every $x_d$ times every slope is the outer product, and with `x` first it has the shape of
        $W$.
    """,
    "prediction_row_sum": r"""
        The row is $x_0$ times the gradient in the scores, which holds $+1$ for each of the four
        violations and $-4$ for the true class. So it adds up to $5 \cdot (4 - 4) = 0$. That holds
        for every row and every sample: raising all the scores together changes no lead, and so
        cannot change the loss.
    """,
    "svm_loss_naive": r"""
        Each violation adds its shortfall to the loss. It also adds the sample to the rival's column
        of the gradient, and takes it from the true class's. The data loss is a mean, so both totals
        are divided by $N$, once, after the loop. The penalty comes after that division because it
        belongs to the weights, and to no sample. Its slope in each weight is
        $2\,\text{reg}\,W_{dc}$.
    """,
    "squared_hinge_gradient": r"""
        A violation with shortfall $m$ now costs $m^2$, so by the chain rule its slope is $2m$ where
        it was 1. As before, that is added to the rival's score and taken from the true one, and the
        outer product with $x$ carries it to the weights. The slope fades to 0 as the shortfall
        does, so this loss has no kink.
    """,
}
