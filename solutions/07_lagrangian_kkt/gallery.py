import numpy as np

from autograder.lessons.gallery import Gallery

gallery = Gallery()
right, wrong = gallery.right, gallery.wrong


@right("lagrangian")
def point_by_point(w, b, alpha, X, y):
    total = 0.5 * np.linalg.norm(w) ** 2
    for a, x, label in zip(alpha, X, y, strict=True):
        total += a * (1 - label * (np.dot(w, x) + b))
    return total


@right("lagrangian")
def multiplied_out(w, b, alpha, X, y):
    return np.sum(w**2) / 2 - np.einsum("i,i,id,d", alpha, y, X, w) - b * (alpha @ y) + sum(alpha)


@wrong("lagrangian")
def assumes_balance(w, b, alpha, X, y):
    return w @ w / 2 - (alpha * y) @ X @ w + alpha.sum()


@wrong("lagrangian", "room_clipped")
def as_a_hinge(w, b, alpha, X, y):
    return w @ w / 2 + np.sum(alpha * np.maximum(0, 1 - y * (X @ w + b)))


@right("weights_from_alpha")
def by_broadcasting(alpha, X, y):
    return (alpha[:, None] * y[:, None] * X).sum(axis=0)


@right("weights_from_alpha")
def class_by_class(alpha, X, y):
    return list(X[y > 0].T @ alpha[y > 0] - X[y < 0].T @ alpha[y < 0])


@wrong("weights_from_alpha", "broadcast_along_features")
def without_a_new_axis(alpha, X, y):
    return (X * alpha * y).sum(0)


@wrong("weights_from_alpha")
def support_vectors_unweighted(alpha, X, y):
    return y[alpha > 0] @ X[alpha > 0]


@right("dual_objective")
def double_loop(alpha, K, y):
    points = range(len(y))
    pairs = sum(alpha[i] * alpha[j] * y[i] * y[j] * K[i][j] for i in points for j in points)
    return sum(alpha) - 0.5 * pairs


@right("dual_objective")
def with_q(alpha, K, y):
    column = np.asmatrix(alpha).T
    return column.sum() - column.T * np.asmatrix(np.outer(y, y) * K) * column / 2


@wrong("dual_objective", "labels_missing")
def labels_square_away(alpha, K, y):
    return alpha.sum() - alpha @ (y * y * K) @ alpha / 2


@wrong("dual_objective", "same_index_twice")
def transposes_a_flat_array(alpha, K, y):
    return alpha.sum() - np.sum(alpha * alpha.T * y * y.T * K) / 2


@wrong("dual_objective")
def true_only_at_the_optimum(alpha, K, y):
    return alpha.sum() / 2


@right("duality_gap")
def as_two_parts(w, b, alpha, X, y):
    return np.sum((w - X.T @ (alpha * y)) ** 2) / 2 + alpha @ (y * (X @ w + b) - 1)


@right("duality_gap")
def without_a_gram_matrix(w, b, alpha, X, y):
    v = X.T @ (y * alpha)
    return abs((w @ w + v @ v) / 2 - alpha.sum())


@wrong("duality_gap")
def payments_alone(w, b, alpha, X, y):
    return alpha @ (y * (X @ w + b) - 1)


@wrong("duality_gap")
def strong_duality_says_so(w, b, alpha, X, y):
    return 0.0


def _residuals(w, b, alpha, X, y):
    shortfall = 1 - y * (X.dot(w) + b)
    gradient = np.append(w - X.T.dot(alpha * y), -alpha.dot(y))
    violations = [gradient, shortfall.clip(0), alpha.clip(None, 0), alpha * shortfall]
    return np.array([np.linalg.norm(v, np.inf) for v in violations])


@right("kkt_residuals")
def as_an_array_of_norms(w, b, alpha, X, y):
    return _residuals(w, b, alpha, X, y)


@right("kkt_residuals")
def in_single_precision(w, b, alpha, X, y):
    return list(_residuals(w, b, alpha, X, y).astype(np.float32))


@wrong("kkt_residuals", score=3)
def trusts_the_signs(w, b, alpha, X, y):
    return _residuals(w, b, alpha, X, y) * [1, 1, 0, 1]


@wrong("kkt_residuals", score=2)
def feasibilities_swapped(w, b, alpha, X, y):
    return _residuals(w, b, alpha, X, y)[[0, 2, 1, 3]]


@wrong("kkt_residuals", "products_summed", "balance_forgotten", score=2)
def two_slips(w, b, alpha, X, y):
    _, primal, dual, _ = _residuals(w, b, alpha, X, y)
    payments = np.sum(alpha * (y * (X @ w + b) - 1))
    return max(abs(w - (alpha * y) @ X)), primal, dual, abs(payments)


@wrong("kkt_residuals", "lowest_room_in_size", "lowest_price_in_size", score=2)
def sizes_of_the_lowest(w, b, alpha, X, y):
    stationarity, _, _, slackness = _residuals(w, b, alpha, X, y)
    return stationarity, abs(min(y * (X @ w + b) - 1)), abs(min(alpha)), slackness


@wrong("kkt_residuals", score=0)
def verdicts_for_sizes(w, b, alpha, X, y):
    return _residuals(w, b, alpha, X, y) < 1e-8


@right("prediction_third_multiplier")
def as_a_float():
    return 0.0


@wrong("prediction_third_multiplier")
def a_third():
    return 1 / 3


@right("ball_dual")
def by_distances_between_pairs(alpha, K):
    lengths = K.diagonal()
    squared = lengths[:, None] + lengths - 2 * K
    return (np.outer(alpha, alpha) * squared).sum() / 2 if np.isclose(sum(alpha), 1) else -np.inf


@right("ball_dual")
def distance_by_distance(alpha, K):
    if not 0.999999 < alpha.sum() < 1.000001:
        return float("-inf")
    centre_squared = alpha.dot(K).dot(alpha)
    return sum(a * (K[i, i] - 2 * K[i].dot(alpha) + centre_squared) for i, a in enumerate(alpha))


@wrong("ball_dual", "always_bounded")
def forgets_the_radius(alpha, K):
    return np.trace(alpha * K) - np.einsum("i,ij,j", alpha, K, alpha)


@wrong("ball_dual", "exact_equation")
def wants_exactly_one(alpha, K):
    return alpha.dot(K.diagonal() - K.dot(alpha)) if sum(alpha) == 1 else -np.inf


@wrong("ball_dual")
def the_svms_dual(alpha, K):
    return alpha.sum() - alpha @ K @ alpha / 2


@wrong("lagrangian")
def sums_over_support_vectors(w, b, alpha, X, y):
    return w @ w / 2 - np.sum(alpha * (y * (X @ w + b) - 1), where=alpha > 0)


@wrong("weights_from_alpha", "small_multipliers_dropped")
def drops_small_multipliers(alpha, X, y):
    return np.where(alpha > 1e-10, alpha * y, 0).dot(X)


@wrong("kkt_residuals")
def rounds_to_three_places(w, b, alpha, X, y):
    return [r if r > 1e-3 else 0 for r in _residuals(w, b, alpha, X, y)]
