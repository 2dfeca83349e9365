"""The exercises of lesson 10."""

from functools import partial

from autograder.lessons.spec import Exercise, Memory, Mistake, Part, prediction
from course_lib.checking.conduct import CHANGES_INPUTS
from course_lib.checking.rules.features import DIRECTIONS, ONE_PER_PATCH, SCALES, Whitening
from course_lib.reference import features as reference

from . import cases

# The loop over positions that most students write.
_PATCH_LOOP = """
    rows, columns = ((n - size) // stride + 1 for n in images.shape[1:3])
    out = np.zeros((len(images), rows, columns, size * size * images.shape[3]))
    for i, j in np.ndindex(rows, columns):
        top, left = i * stride, j * stride
        out[:, i, j] = images[:, top : top + size, left : left + size].reshape(len(images), -1)
    return out
"""

# The last experiment learns from this many patches of this length, in the memory that is promised.
_SAMPLE, _GIGABYTES = (50_000, 147), 2.5

_PATCHES = Exercise(
    reference.extract_patches,
    section="Patches",
    cases=partial(cases.window_cases, "images"),
    growth=cases.window_growth,
    returns=["array of patches"],
    parts=[Part("the patches", 2, ["array of patches"])],
    hints=[
        "Work out `rows` and `columns` first. Along a side of length n there is room for "
        "`(n - size) // stride + 1` patches.",
        "For one position, a single slice cuts that patch out of all N images at once. Reshape "
        "it to (N, -1), and store it at `[:, i, j]` of an array that you made beforehand.",
    ],
    mistakes=[
        Mistake(
            "channels_first_in_patch",
            "The right pixels are there, in the wrong order: all of one channel, then all of the "
            "next. Flatten each patch as (size, size, channels), so the channel changes fastest.",
            edits={".transpose(0, 1, 2, 4, 5, 3)": ""},
        ),
        Mistake(
            "patch_transposed",
            "Each of your patches is flipped about its diagonal. Within a patch the row comes "
            "first, then the column, then the channel.",
            edits={"4, 5, 3": "5, 4, 3"},
        ),
        Mistake(
            "positions_swapped",
            "Your grid of patches has its rows and columns swapped. Index i moves down the image, "
            "along axis 1, and j moves across it.",
            edits={"(0, 1, 2, 4": "(0, 2, 1, 4"},
        ),
        Mistake(
            "patch_stride_ignored",
            "You take a patch at every pixel. Patch (i, j) starts at (i * stride, j * stride).",
            edits={"[:, ::stride, ::stride]": ""},
        ),
        Mistake(
            "last_patch_missing",
            "The patches that touch the bottom and right edges are missing. A patch may start at "
            "`height - size` itself, and `range` stops before its end.",
            edits={
                "::stride, ::stride": ":-1:stride, :-1:stride",
                "[:3], -1)": "[:3], size * size * images.shape[3])",
            },
        ),
        Mistake(
            "patch_corner_not_scaled",
            "Your grid has the right shape, but its patches start one pixel apart. Patch (i, "
            "j) starts at (i * stride, j * stride).",
            body=_PATCH_LOOP,
            edits={"i * stride, j * stride": "i, j"},
        ),
        Mistake(
            "patch_steps_counted",
            "Your grid is one row and one column short. Do you count the steps between patches? "
            "There is also the patch that starts at 0.",
            body=_PATCH_LOOP,
            edits={" + 1 for": " for"},
        ),
        Mistake(
            "image_taken_as_square",
            "Your grid has as many columns as rows, whatever the image's width. The number of "
            "columns comes from the width.",
            body=_PATCH_LOOP,
            edits={"images.shape[1:3]": "[images.shape[1]] * 2"},
        ),
        Mistake(
            "patch_count_is_float",
            "A shape or a `range` needs integers, but `/` and `np.floor` give floats. `//` "
            "divides and rounds down to an integer.",
            body=_PATCH_LOOP,
            edits={"//": "/"},
            forms=[{"//": "/", "out = np": "range(rows); out = np"}],
        ),
        Mistake(
            "positions_flattened",
            "Your patches are right, but they form one list per image. Keep the rows and columns "
            "as two axes: pooling will need to know where each patch was.",
            edits={"*patches.shape[:3], -1": "len(images), -1, size * size * images.shape[3]"},
        ),
    ],
)

_CONTRAST = Exercise(
    reference.normalize_contrast,
    section="Brightness and contrast",
    cases=cases.contrast_cases,
    growth=cases.contrast_growth,
    memory=Memory(
        {"patches": _SAMPLE},
        _GIGABYTES,
        "No step needs an array larger than `patches`. Is there one of shape (P, P)?",
        others={"eps": 0.1},
    ),
    returns=["array of patches"],
    parts=[Part("the normalised patches", 2, ["array of patches"])],
    hints=[
        "Each patch has its own mean and its own variance, so you need P of each. Which axis do "
        "they run along?",
        "`mean` and `var` take `axis` and `keepdims=True`. A (P, 1) column broadcasts across "
        "each row of a (P, D) array.",
    ],
    mistakes=[
        Mistake(
            "normalised_across_patches",
            "You standardise each column, across the patches. Brightness and contrast belong to "
            "one patch: take the mean and variance along each row.",
            body="return (patches - patches.mean(0)) / np.sqrt(patches.var(0) + eps)",
        ),
        Mistake(
            "one_mean_for_all_patches",
            "You use one mean and one variance for the whole array. Each patch needs its own, so "
            "give an `axis`.",
            body="return (patches - patches.mean()) / np.sqrt(patches.var() + eps)",
        ),
        Mistake(
            "contrast_eps_outside_root",
            "You add `eps` to the standard deviation. It is added to the variance, under the root.",
            edits={"np.sqrt(variance + eps)": "(np.sqrt(variance) + eps)"},
        ),
        Mistake(
            "contrast_eps_missing",
            "You leave out `eps`. A blank patch then divides 0 by 0, and a faint one has its noise "
            "blown up to full contrast.",
            edits={" + eps": ""},
        ),
        Mistake(
            "divided_by_variance",
            "You divide by the variance. Doubling a patch's contrast makes that four times as "
            "large, so divide by its square root.",
            edits={"np.sqrt": ""},
        ),
        Mistake(
            "root_taken_twice",
            "Your patches are what you get by taking the root of the standard deviation, which is "
            "a root already. The variance belongs under it.",
            edits={"variance + eps": "np.sqrt(variance) + eps"},
        ),
        Mistake(
            "row_means_not_in_a_column",
            "A flat array with one number per patch meets the (P, D) matrix, and broadcasting "
            "lines it up with the D columns. If it holds means or variances, stand them in a (P, "
            "1) column, as in lesson 3.",
            edits={", keepdims=True": ""},
        ),
        Mistake(
            "brightness_kept",
            "You scale each patch but do not subtract its mean, so its brightness is still there.",
            body="return patches / np.sqrt(patches.var(1, keepdims=True) + eps)",
        ),
        Mistake(
            "contrast_sample_variance",
            "Your variance divides by D - 1. Here it is the mean of the D squared deviations.",
            edits={"patches.shape[1]": "(patches.shape[1] - 1)"},
        ),
        Mistake(
            "patches_normalised_in_place",
            "`patches -= m` would write into the caller's array, while `patches - m` makes a new "
            "one.",
            edits={"centred = patches - ": "centred = patches; centred -= "},
            symptom=CHANGES_INPUTS,
        ),
    ],
)

_WHITENING = Exercise(
    reference.whitening_matrix,
    section="Whitening",
    cases=cases.whitening_cases,
    growth=cases.whitening_growth,
    memory=Memory(
        {"patches": _SAMPLE},
        _GIGABYTES,
        "Is there an array of shape (P, P) or (P, D, D)? `np.linalg.svd` of the patches makes the "
        "first, unless you pass `full_matrices=False`. One matrix product gives the covariance.",
        others={"keep": 48, "eps": 0.1},
    ),
    rule=Whitening,
    returns=["matrix"],
    parts=[Part("the directions", 1, [DIRECTIONS]), Part("their scales", 2, [SCALES])],
    hints=[
        "There are four steps: centre each column, form the (D, D) covariance, find its "
        "eigenvectors, and scale those that you keep.",
        "`np.linalg.eigh` returns the eigenvalues from smallest to largest, and the eigenvectors "
        "as the matching columns of a matrix. Which end do you want?",
        "Dividing a (D, keep) array by a (keep,) array divides each column by its own number.",
    ],
    mistakes=[
        Mistake(
            "covariance_not_centred",
            "You form the covariance without subtracting the mean patch, so you measure spread "
            "about zero and not about the mean.",
            edits={" - patches.mean(axis=0)": ""},
        ),
        Mistake(
            "covariance_rows_centred",
            "Your matrix is what you get by subtracting each patch's own mean, as in the last "
            "exercise. A covariance needs each column centred, across the patches.",
            edits={"axis=0": "axis=1, keepdims=True"},
        ),
        Mistake(
            "least_variance_kept",
            "You keep the directions of least variance. `eigh` sorts its eigenvalues upwards, so "
            "the greatest come last.",
            edits={"-keep:": ":keep"},
        ),
        Mistake(
            "eigenvectors_as_rows",
            "Your directions are what you get from the rows of the eigenvector matrix. NumPy "
            "returns each eigenvector as a column.",
            edits={"directions[:, -keep:]": "directions[-keep:].T"},
        ),
        Mistake(
            "eigenvector_entries_reversed",
            "Your directions are what you get by reversing the rows of the eigenvector matrix, "
            "which scrambles every eigenvector. To change their order, reverse the columns.",
            edits={
                "directions[:, -keep:]": "directions[::-1, :keep]",
                "variances[-keep:]": "variances[::-1][:keep]",
            },
        ),
        Mistake(
            "eigenvectors_left_unsorted",
            "Your matrix pairs the greatest eigenvalues with the eigenvectors of the least. "
            "Column i belongs to eigenvalue i, so choose both in the same way.",
            edits={
                "directions[:, -keep:]": "directions[:, :keep]",
                "variances[-keep:]": "variances[::-1][:keep]",
            },
        ),
        Mistake(
            "whitening_matrix_misshapen",
            "Your matrix has a row for each patch, but M needs one for each of a patch's D "
            "values. Do you return the whitened patches? Or is your covariance (P, P)? `np.cov` "
            "takes each row as a variable unless you pass `rowvar=False`.",
            edits={"centred.T @ centred": "centred @ centred.T"},
            symptom=ONE_PER_PATCH,
        ),
        Mistake(
            "covariance_summed",
            "The directions are right, but their scale is what you get if the covariance is a sum "
            "over the patches. It should be their mean.",
            edits={" / len(patches)": ""},
        ),
        Mistake(
            "covariance_divides_by_one_less",
            "Nearly: your matrix is that of a covariance which divides by P - 1, as `np.cov` does "
            "unless you pass `bias=True`. Here it divides by P.",
            edits={"len(patches)": "(len(patches) - 1)"},
        ),
        Mistake(
            "divided_by_eigenvalue",
            "The directions are right, but you divide by the variance. Scaling a coordinate by c "
            "scales its variance by c², so you need the square root.",
            edits={"np.sqrt": ""},
        ),
        Mistake(
            "whitening_eps_missing",
            "You leave out `eps`, so a direction with almost no variance would be stretched "
            "without limit.",
            edits={" + eps": ""},
        ),
        Mistake(
            "whitening_eps_outside_root",
            "You add `eps` after taking the root. Add it to the eigenvalue first.",
            edits={"np.sqrt(variances[-keep:] + eps)": "(np.sqrt(variances[-keep:]) + eps)"},
        ),
        Mistake(
            "spread_amplified",
            "You multiply each direction by its spread, which makes the strong ones stronger. "
            "Whitening divides by it.",
            edits={"/ np.sqrt": "* np.sqrt"},
        ),
    ],
)

_DICTIONARY = Exercise(
    reference.dictionary_step,
    section="A dictionary of filters",
    cases=cases.dictionary_cases,
    growth=cases.dictionary_growth,
    memory=Memory(
        {"patches": (_SAMPLE[0], 48), "dictionary": (448, 48)},
        _GIGABYTES,
        "Is there an array of shape (P, K, D), as broadcasting makes? A matrix product gives the "
        "same sums without it.",
    ),
    returns=["dictionary"],
    parts=[Part("the new dictionary", 3, ["dictionary"])],
    hints=[
        "One matrix product gives the dot product of every patch with every filter. From it, find "
        "the number of each patch's best filter: P numbers in all.",
        "Start from a copy of the dictionary and loop over the filters. A boolean mask picks out "
        "the patches that chose filter k. If there are none, move on to the next filter.",
    ],
    mistakes=[
        Mistake(
            "worst_filter_joined",
            "Each patch joins the filter with the smallest dot product. A dot product measures "
            "likeness, not distance, so take the largest.",
            edits={"argmax": "argmin"},
        ),
        Mistake(
            "sign_of_match_ignored",
            "You compare the sizes of the dot products and ignore their signs. A patch that is a "
            "filter's negative is its worst match, and would cancel the others in the sum.",
            edits={"(patches @": "np.abs(patches @"},
        ),
        Mistake(
            "filters_are_means",
            "Your filters are the means of their patches, as in ordinary k-means. Scale each to "
            "length 1, or the long ones will win every patch in the next round.",
            edits={"total / length": "total / np.sum(nearest == k)"},
        ),
        Mistake(
            "filters_are_sums",
            "Your filters are the sums of their patches. They point the right way: now scale each "
            "to length 1.",
            edits={"total / length": "total"},
        ),
        Mistake(
            "one_patch_per_filter",
            "Each filter gets only the last of its patches. If you use `a[indices] += b`: that "
            "writes a repeated index once, and does not add them all up.",
            edits={"patches[nearest == k]": "patches[nearest == k][-1:]"},
        ),
        Mistake(
            "old_filter_in_the_sum",
            "Each of your filters holds the old filter as well as its patches. The sum starts "
            "from zero.",
            edits={".sum(axis=0)": ".sum(axis=0) + dictionary[k]"},
        ),
        Mistake(
            "empty_filter_divided",
            "A filter with no patches becomes `nan`, as 0 / 0 does. Leave it as it was.",
            edits={"length > 0": "True"},
        ),
        Mistake(
            "empty_filter_zeroed",
            "A filter that no patch joins becomes all zeros, and is lost. Leave it as it was.",
            edits={"dictionary.copy()": "np.zeros_like(dictionary)"},
        ),
        Mistake(
            "dictionary_changed_in_place",
            "Write the new filters into a copy of the dictionary.",
            edits={".copy()": ""},
            symptom=CHANGES_INPUTS,
        ),
        Mistake(
            "length_guarded",
            "A filter whose patches are tiny comes out far shorter than 1. Do you add a small "
            "number to its length? Set the empty filters aside, and divide the rest exactly.",
            edits={"total / length": "total / (length + 1e-10)"},
        ),
    ],
)

_ENCODE = Exercise(
    reference.encode,
    section="Rectifying",
    cases=cases.encode_cases,
    growth=cases.dictionary_growth,
    returns=["array of responses"],
    parts=[Part("the responses", 1, ["array of responses"])],
    hints=[
        "You have already computed all these dot products once, in `dictionary_step`.",
        "`np.maximum` compares entry by entry. `np.max` is a different function, which reduces.",
    ],
    mistakes=[
        Mistake(
            "not_rectified",
            "Your negative responses are still there. When they are averaged they will cancel the "
            "positive ones.",
            body="return patches @ dictionary.T",
        ),
        Mistake(
            "absolute_response",
            "You flip the negative responses, so a pattern and its opposite look the same. Set "
            "them to 0.",
            body="return np.abs(patches @ dictionary.T)",
        ),
        Mistake(
            "response_is_yes_or_no",
            "You return whether each response is positive. Keep its strength too.",
            body="return patches @ dictionary.T > 0",
        ),
        Mistake(
            "patches_rectified",
            "Your responses are those of rectified patches. Take the dot products first.",
            body="return np.maximum(patches, 0) @ dictionary.T",
        ),
        Mistake(
            "builtin_max_on_array",
            "A test for one number has been given a whole array. To work on every entry at once, "
            "use `np.maximum` or a mask.",
            body="return max(0, patches @ dictionary.T)",
        ),
        Mistake(
            "filters_not_in_columns",
            "The shapes in your product do not fit. Patches are (P, D) and filters (K, D): "
            "the two D's must meet in the middle.",
            edits={"dictionary.T": "dictionary"},
        ),
        Mistake(
            "max_for_maximum",
            "You return each filter's largest response, as `np.max(a, 0)` does. To compare every "
            "entry with zero, use `np.maximum`.",
            body="return np.max(patches @ dictionary.T, 0)",
        ),
    ],
)

_REGIONS = """
    windows = np.lib.stride_tricks.sliding_window_view(maps, (size, size), axis=(1, 2))
    return windows[:, ::stride, ::stride].mean(axis=(4, 5))
"""

_POOL = Exercise(
    reference.pool,
    section="Pooling",
    cases=partial(cases.window_cases, "maps"),
    other_calls=["extract_patches(maps, size, stride)"],
    growth=cases.window_growth,
    returns=["pooled array"],
    parts=[Part("the pooled maps", 2, ["pooled array"])],
    hints=[
        "The regions lie exactly as the patches did in `extract_patches`. Only what you do with "
        "each one is new.",
        "One region of all the maps is a slice of shape (N, size, size, K), and you want (N, K) "
        "from it. `mean` accepts a tuple of axes.",
    ],
    mistakes=[
        Mistake(
            "regions_summed",
            "You add up each region. Take its mean, by dividing by size² positions.",
            edits={" / size\n": "\n"},
        ),
        Mistake(
            "regions_divided_by_side",
            "You divide each region's sum by `size`. It holds size² positions.",
            edits={"return averager(width)": "return size * averager(width)"},
        ),
        Mistake(
            "max_pooling",
            "You keep each region's largest response. That is max pooling, which is also in use, "
            "but this exercise asks for the mean.",
            body=_REGIONS,
            edits={".mean": ".max"},
        ),
        Mistake(
            "filters_averaged",
            "You average over the filters too, which forgets what was seen. Average only over the "
            "two axes of position.",
            body=_REGIONS,
            edits={"(4, 5)": "(3, 4, 5)"},
        ),
        Mistake(
            "region_mean_without_axis",
            "You take one mean over all the images and filters. Give `mean` the two axes of "
            "position, so that each image and filter keeps its own.",
            body=_REGIONS,
            edits={
                "return": "means =",
                "(4, 5))": "(4, 5)); return 0 * means + means.mean((0, 3), keepdims=True)",
            },
        ),
        Mistake(
            "regions_side_by_side",
            "Your regions move by `size`, so they never overlap. They should move by `stride`.",
            edits={"+ 1, stride": "+ 1, size"},
        ),
        Mistake(
            "regions_past_the_edge",
            "Some of your regions hang over the edge, where a slice is silently cut short. The "
            "last one may start at `height - size` at most.",
            body="""
                rows, columns = (range(0, length, stride) for length in maps.shape[1:3])
                means = [
                    [maps[:, i : i + size, j : j + size].mean(axis=(1, 2)) for j in columns]
                    for i in rows
                ]
                return np.transpose(means, (2, 0, 1, 3))
            """,
        ),
    ],
)

_FEATURE_COUNT = prediction(
    reference.prediction_feature_count,
    section="Pooling",
    hints=[
        "First find how many patches fit along one side of the image. That is the side of a map.",
        "Then use the same formula for the regions along one side of a map. Every region gives "
        "one number for each filter.",
    ],
    mistakes=[
        Mistake(
            "counted_before_pooling",
            "That is the number of responses before pooling. Each region is then averaged.",
            body="return 1960",
        ),
        Mistake(
            "counted_one_side",
            "That is the count for the regions along one side. They form a square grid.",
            body="return 30",
        ),
        Mistake(
            "counted_steps",
            "That is what comes of counting 1 short along a side. Remember the patch, and the "
            "region, that starts at 0.",
            body="return 40",
        ),
        Mistake(
            "counted_one_filter",
            "That is the number of regions. Every filter has a map of its own.",
            body="return 9",
        ),
        Mistake(
            "counted_colours",
            "The three colours are added together inside each dot product, so a filter gives one "
            "response to a patch.",
            body="return 270",
        ),
    ],
)

_NO_RECTIFIER = prediction(
    reference.prediction_no_rectifier,
    section="What each stage adds",
    hints=[
        "Go through the stages that remain. Is any of them more than a weighted sum of its inputs?",
        "The SVM's score is a weighted sum of the features. Write it in terms of the pixels.",
    ],
    mistakes=[
        Mistake(
            "filters_suffice",
            "Many filters are not enough by themselves. What kind of function is a weighted sum "
            "of weighted sums?",
            body='return "a"',
        ),
        Mistake(
            "pooling_helps_anyway",
            "Could a classifier on pixels take those same averages, by its choice of weights?",
            body='return "b"',
        ),
    ],
)

EXERCISES = [
    _PATCHES,
    _CONTRAST,
    _WHITENING,
    _DICTIONARY,
    _ENCODE,
    _POOL,
    _FEATURE_COUNT,
    _NO_RECTIFIER,
]
