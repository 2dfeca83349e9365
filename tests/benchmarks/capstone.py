"""The capstone: CIFAR-10 from disk to test accuracy, with every default."""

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


def load_fit_score(count):
    data = load_cifar10()
    model = make_pipeline(PatchFeatures(), LinearSVM())
    model.fit(data.train_images[:count], data.train_labels[:count])
    return model.score(data.test_images[:count], data.test_labels[:count])


def measure(count):
    seconds, accuracy = timed(lambda: load_fit_score(count))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, accuracy, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def run(quick):
    # A new process, so that the peak memory is this work's alone.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        try:
            result = process.submit(measure, QUICK_IMAGES if quick else None).result()
        except DataError as error:
            print(f"Skipping the capstone: {error}", file=sys.stderr)
            return
    seconds, accuracy, gigabytes = result
    work = f"PatchFeatures and LinearSVM on {f'{QUICK_IMAGES:,} images of ' * quick}CIFAR-10"
    rows = [
        ("load, fit and score", seconds, "s", "at most 35 s"),
        ("test error", 100 * (1 - accuracy), "%", "at most 28%"),
        ("peak memory", gigabytes, "GB", "at most 2.5 GB"),
    ]
    for what, value, unit, target in rows:
        note = f"accuracy {accuracy:.1%}" if unit == "%" else ""
        yield Row(f"{work}: {what}", value, unit=unit, target="" if quick else target, note=note)
