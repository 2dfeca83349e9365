"""Lesson 09's kernels, and a form of them that is quick for training."""

import math
from dataclasses import dataclass

import numpy as np

from course_lib.reference.soft_margin_kernels import polynomial_kernel, rbf_kernel

# 2^x takes half as long as e^x where NumPy has vector code for it, and far longer elsewhere.
_TARGETS = np.lib.introspect.opt_func_info("^exp2$", "float32").get("exp2", {}).values()
_BASE_TWO = any(not target["current"].startswith("baseline") for target in _TARGETS)
_POWER, _PER_UNIT = (np.exp2, 1 / math.log(2)) if _BASE_TWO else (np.exp, 1.0)


@dataclass(frozen=True)
class Kernel:
    """One of lesson 09's kernels, with its settings."""

    name: str
    gamma: float
    degree: int
    coef0: float
    # Whether some points lie so far apart that RBF values nearly underflow, which is very slow.
    narrow: bool = False

    def __call__(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        if self.name == "rbf":
            return np.asarray(rbf_kernel(X, Z, self.gamma))
        if self.name == "poly":
            return np.asarray(polynomial_kernel(X, Z, self.degree, self.gamma, self.coef0))
        return X @ Z.T

    def extended(self, X: np.ndarray, dtype: type) -> np.ndarray:
        """The points with two more features, with which one matrix product does nearly all."""
        points = np.empty((len(X), X.shape[1] + 2), dtype)
        features = points[:, :-2]
        np.multiply(X, 1 if self.name == "linear" else self.gamma**0.5, out=features)
        points[:, -2], points[:, -1] = np.einsum("ij,ij->i", features, features), 1
        return points

    def partners(self, points: np.ndarray) -> np.ndarray:
        """What extended points become on the other side of that product."""
        if self.name == "rbf":  # -||x - z||² is 2 <x, z> - ||x||² - ||z||².
            partners = 2 * _PER_UNIT * points
            partners[:, -2], partners[:, -1] = -_PER_UNIT, -_PER_UNIT * points[:, -2]
        else:
            partners = points.copy()
            partners[:, -2], partners[:, -1] = 0, self.coef0 * (self.name == "poly")
        return partners

    def finish(self, products: np.ndarray) -> np.ndarray:
        """From the products to the kernel's values, in place."""
        if self.name == "rbf":
            if self.narrow:
                least = 2 * math.log(np.finfo(products.dtype).eps) * _PER_UNIT
                np.maximum(products, least, out=products)
            _POWER(products, out=products)
        elif self.name == "poly" and self.degree > 2:
            power = products * products
            for _ in range(self.degree - 3):  # Many times faster than a floating-point power.
                power *= products
            products *= power
        elif self.name == "poly":
            products **= self.degree
        return products
