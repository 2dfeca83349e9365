"""Why each model answer of lesson 11 works, in Markdown. Only `solution` shows these."""

WHY = {
    "deal_folds": r"""
        Dealing cards round a table gives everyone the same number from any unbroken run of the
        pack, give or take one. Sorting makes each class such a run, and the whole pack is one too,
        so both conditions hold at once. Starting afresh at fold 0 for each class would pile all the
        remainders on the first folds. Assigning through `argsort` returns each fold number to the
        row that it was dealt to.
    """,
    "held_out_scores": r"""
        A held-out row stands in for one that we have not seen yet, so nothing may be learned from
        it, not even a mean. The scaler is therefore fitted inside the loop, on the other folds. The
        held-out rows are scaled with those same numbers, as new rows would be, and not with their
        own. Writing through the mask puts each score in its row's place. A constant feature is
        divided by 1, since 0 would give nan.
    """,
    "prediction_leak": r"""
        Among 5,000 random columns, some agree with any 100 labels by luck, and 50 such columns
        together separate the classes well. They were picked with all the labels in view, the
        held-out ones included, so that luck holds in every fold, and the report is near 100%. New
        rows had no part in the choice. Their labels are coin tosses, on which any machine gets
        about 50%.
    """,
    "balanced_accuracy": r"""
        A class's recall is the share of its own rows that are predicted rightly, and does not
        depend on how common the class is. If all classes were equally common, accuracy would be the
        plain mean of the recalls. So always naming the commoner of two classes earns only a half.
        The classes come from `y`: one that is only predicted has no rows to be right about.
    """,
    "class_caps": r"""
        The caps must add up to $NC$, and each class gets an equal part of that. Its rows share
        their part equally, so a class that is a tenth as common has caps ten times as high, and can
        push as hard in total. `return_inverse` says which class each row is in, which works for any
        labels, where `counts[y]` would need them to run from 0.
    """,
    "knock_out": r"""
        Each duel removes its loser, who is always at one end of the classes that remain. So the
        survivors are an unbroken range, and two numbers describe them. A win for the lower class
        moves `high` down, and any other result moves `low` up. After one duel fewer than there are
        classes they meet, so no tie can arise. The list of pairs is built in the columns' order,
        which makes a pair's position its column.
    """,
    "platt_loss": r"""
        The targets stop a little short of 0 and 1, so even scores that separate the classes
        perfectly do not drive the slope to infinity. With $p$ the sigmoid of $z$,
        $-\log p = \log(1 + e^{-z})$ and $-\log(1 - p) = \log(1 + e^{z})$. `np.logaddexp` gives each
        without forming the exponential or $p$. Computing $p$ first would round it to 0 or 1 for a
        large $z$, and the logarithm would be infinite.
    """,
    "nystroem_features": r"""
        We want dot products equal to $k_x^\top G^{-1} k_z$. With
        $G = V \operatorname{diag}(\lambda)\, V^\top$, the inverse splits into two equal halves,
        $V \operatorname{diag}(1/\sqrt\lambda)$ and its transpose, and each row takes one. That half
        depends only on the landmarks, so a row's features do not depend on its company. Equal
        landmarks give eigenvalues of 0. Those directions hold nothing, and are dropped
        before we divide.
    """,
    "nested_predictions": r"""
        The outer loop sets one fold aside, and all that follows sees only the rest. Within the
        rest, each setting is cross-validated, and the winner is refitted on all of it. Only then is
        the outer fold predicted, so its labels have influenced neither the machine nor the choice.
        The folds may choose different settings, and that is as it should be: we are measuring the
        recipe, and not one setting. `np.argmax` takes the earliest in a tie.
    """,
}
