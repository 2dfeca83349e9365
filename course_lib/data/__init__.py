"""The course's images: CIFAR-10, and scikit-learn's digits where that cannot be had."""

from course_lib.data.cifar10 import load_cifar10
from course_lib.data.dataset import DataError, Dataset
from course_lib.data.digits import load_cifar10_or_digits, load_digits

__all__ = ["DataError", "Dataset", "load_cifar10", "load_cifar10_or_digits", "load_digits"]
