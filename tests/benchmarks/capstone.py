"""The capstone: CIFAR-10 from disk to test accuracy."""

import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor

from sklearn.pipeline import make_pipeline

from course_lib.data import DataError, load_cifar10
from course_lib.features import PatchFeatures
from course_lib.models import LinearSVM
from tests.benchmarks.measure import Row, timed

QUICK_IMAGES = 5000


def load_fit_score(count, large):
    data = load_cifar10()
    model = make_pipeline(PatchFeatures.large() if large else PatchFeatures(), LinearSVM())
    model.fit(data.train_images[:count], data.train_labels[:count])
    return model.score(data.test_images[:count], data.test_labels[:count])


def measure(count, large):
    seconds, accuracy = timed(lambda: load_fit_score(count, large))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, accuracy, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def run(quick):
    yield from rows_of(quick, False, (35, 28, 2.5))
    yield from rows_of(quick, True, (60, 19, 3))


def rows_of(quick, large, targets):
    # A new process, so that the peak memory is this work's alone.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        try:
            result = process.submit(measure, QUICK_IMAGES if quick else None, large).result()
        except DataError as error:
            print(f"Skipping the capstone: {error}", file=sys.stderr)
            return
    seconds, accuracy, gigabytes = result
    images = f"{QUICK_IMAGES:,} images of " * quick
    work = f"PatchFeatures{'.large' * large}() and LinearSVM on {images}CIFAR-10"
    rows = [
        ("load, fit and score", seconds, "s"),
        ("test error", 100 * (1 - accuracy), "%"),
        ("peak memory", gigabytes, "GB"),
    ]
    for (what, value, unit), most in zip(rows, targets, strict=True):
        target = f"at most {most} {unit}"
        note = f"accuracy {accuracy:.1%}" if unit == "%" else ""
        yield Row(f"{work}: {what}", value, unit=unit, target="" if quick else target, note=note)
