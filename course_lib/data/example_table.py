"""An untidy CSV file to try lesson 11's template on."""

import atexit
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.datasets import load_wine


@cache
def _folder() -> Path:
    folder = TemporaryDirectory()
    atexit.register(folder.cleanup)
    return Path(folder.name)


def example_csv() -> Path:
    """Some of scikit-learn's wine table, with cells blanked, as a German spreadsheet saves it."""
    wine, rng = load_wine(), np.random.default_rng(0)
    lines = ["Bottle;Alcohol;Malic acid;Flavanoids;Proline;Colour;Cultivar"]
    for number, (row, label) in enumerate(zip(wine.data, wine.target, strict=True), start=1):
        numbers = ["" if rng.random() < 0.05 else f"{value:g}" for value in row[[0, 1, 6, 12]]]
        cells = [str(number), *numbers, "deep" if row[9] > 4 else "pale", "ABC"[label]]
        lines.append(";".join(cells).replace(".", ","))
    path = _folder() / "wines.csv"
    path.write_text("\n".join(lines), encoding="utf-8-sig")
    return path
