"""Why each model answer of lesson 10 works, in Markdown. Only `solution` shows these."""

WHY = {
    "extract_patches": r"""
        `sliding_window_view` offers the window at every position without copying anything, and the
        slices keep every `stride`-th one, down and across. It puts a window's row and column after
        the channels. A patch's own `.ravel()` has the channels last, so they are moved there before
        flattening. `reshape` alone would give the right shape with the numbers in the wrong order.
        Two loops over positions are just as right.
    """,
    "normalize_contrast": r"""
        Adding light to a patch shifts all its values, and subtracting its own mean undoes that.
        Raising the contrast scales them, and dividing by their spread undoes that. Both belong to
        one patch, so they are taken along its row, and kept as a column to broadcast. `eps` stops a
        nearly flat patch from having its noise blown up to full contrast. `np.vecdot` is just each
        row's sum of squares.
    """,
    "whitening_matrix": r"""
        Along the eigenvectors of the covariance, the coordinates are uncorrelated, and each has its
        eigenvalue as its variance. Dividing by the square root brings each variance close to 1,
        except where it is small beside `eps`, so that noise is not magnified. Here the columns are
        centred, since a covariance compares pixels across patches. `eigh` sorts upwards, so the
        directions to keep are its last columns.
    """,
    "dictionary_step": r"""
        All the filters have length 1, so the largest dot product picks the one that is nearest in
        direction. For a group of patches, the unit vector with the largest total dot product points
        along their sum. So neither half of the round can make the fit worse. A filter with no
        patches has no direction to move to, and stays. The loop is over the few filters, and never
        over the many patches.
    """,
    "encode": r"""
        One matrix product gives every patch's dot product with every filter, which is large where
        the patch looks like the filter. Cutting off the negative ones matters because of the
        pooling that follows: without it, a pattern in one place and its opposite in another would
        cancel in the mean. `np.maximum(patches @ dictionary.T, 0)` is a complete answer. The row of
        zeros and `out` only save time.
    """,
    "pool": r"""
        A region's mean says how much of a pattern it holds, and forgets exactly where, so a small
        shift of the image changes little. A mean over a square is a mean down its columns and then
        a mean across. Each is a product with a matrix whose rows hold `1 / size` over one region,
        and overlap needs no special care. That is for speed: a loop over the few regions, with
        `.mean(axis=(1, 2))`, is just as right.
    """,
    "prediction_feature_count": r"""
        A window of size $s$ with stride $t$ fits $\lfloor (n - s)/t \rfloor + 1$ times along a side
        of $n$. For the patches that is $(32 - 6)/2 + 1 = 14$ positions, and for the regions
        $(14 - 8)/3 + 1 = 3$. Each of the $3 \times 3$ regions has one mean for each of 10 filters,
        which makes 90. The three colours were already merged by the dot products.
    """,
    "prediction_no_rectifier": r"""
        Cutting out patches, taking dot products and averaging are all linear, and a linear
        classifier of linear features is a linear classifier of the pixels. So it can draw no
        boundary that lesson 5's could not. However many stages we stack, the gain has to come from
        those that are not linear.
    """,
    "paired_gain": r"""
        On each image the new classifier gains 1, loses 1, or ties. The mean of those differences is
        the gain, and the standard error of a mean is $\sqrt{\text{variance}/n}$. Images that both
        get right, or both wrong, count as 0, so the luck of drawing easy or hard images cancels.
        Treating the two accuracies as independent would count that luck twice. The booleans are
        made floats first, as NumPy will not subtract them.
    """,
}
