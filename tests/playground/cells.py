"""Notebook cells that open each playground on the model answers."""

SET_UP = """
import numpy as np
from course_lib.playground.dual_solver import play_smo
from course_lib.playground.lagrangian_kkt import play_newcomer
from course_lib.playground.max_margin import play_boundary
from course_lib.playground.naive_loop import play_descent
from course_lib.playground.regression import play_tube
from course_lib.playground.soft_margin_kernels import play_kernels
from course_lib.plots.soft_margin_kernels import moons
from course_lib.reference.dual_solver import *
from course_lib.reference.lagrangian_kkt import *
from course_lib.reference.max_margin import *
from course_lib.reference.naive_loop import *
from course_lib.reference.regression import *
from course_lib.reference.soft_margin_kernels import *

negatives = [(3, 1), (0, 5), (0, 2), (1, 1), (1, 3), (2, 0), (-1, 3.5)]
positives = [(5, 5), (7, 4), (6, 6), (5, 7.5), (8, 3), (8, 6), (3.5, 8)]
X, y = np.array(negatives + positives), np.repeat([-1.0, 1.0], 7)
"""

CELLS = {
    "02": """
classes = np.repeat([0, 1, 2], 30)
noise = np.random.default_rng(2).normal(0, 0.85, (90, 2))
clouds = np.c_[np.array([[0, 2], [-2, -1], [2, -1]])[classes] + noise, np.ones(90)]
play_descent(clouds, classes, [[0.3, 0.1, -0.4], [-0.3, 0.4, 0], [0, 0, 0]], svm_loss_naive)
""",
    "06": "play_boundary(X, y, geometric_margin)",
    "07": "play_newcomer(X, y, weights_from_alpha, kkt_residuals)",
    "08": """
signs = np.repeat([1.0, -1.0], 12)
cloud = np.random.default_rng(4).normal(size=(24, 2)) * [0.7, 1] + np.outer(signs, [1.5, 0.4])
play_smo(cloud, signs, wanted_biases, choose_pair, pair_step)
""",
    "09": """
play_kernels(
    *moons(80, seed=0), moons(1000, seed=1),
    solver=(solve_dual, recover_bias), kernels=(polynomial_kernel, rbf_kernel),
    kernel_scores=kernel_scores, slacks=slacks, point_kinds=point_kinds,
)
""",
    "12": """
x = np.linspace(-3, 3, 30)
targets = np.sin(1.5 * x) + np.random.default_rng(0).normal(0, 0.2, 30)
play_tube(x, targets, solve_regression_dual, regression_bias, rbf_kernel)
""",
}
