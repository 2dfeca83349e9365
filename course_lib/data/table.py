"""A student's own CSV file, as rows and labels to classify."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from unicodedata import normalize

import numpy as np

from course_lib.data.dataset import DataError

_BLANK = {"", "na", "n/a", "#n/a", "nan", "null", "?", "-"}
# Two classes are often called + and -.
_NO_LABEL = _BLANK - {"-"}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[,.]\d{3}")
# A number with a unit, a currency or separators, which must not pass for a category.
_DRESSED_NUMBER = re.compile(r"[-+]?[$€£]?\s?\d[\d.,' ]*\s?[%$€£]?")
_LINES_ABOVE_HEADER = 20
# With a quarter set aside, each of five folds then has a row of every class.
FEWEST_ROWS = 8
MOST_CATEGORIES = 50

Line = tuple[int, list[str]]


@dataclass(frozen=True, eq=False)
class Table:
    """`X` holds objects: floats or nan in the columns `numeric`, and strings in those of `text`."""

    X: np.ndarray
    y: np.ndarray
    names: list[str]
    numeric: list[int]
    text: list[int]
    notes: list[str]

    def __repr__(self) -> str:
        classes = ", ".join(f"{name} ({n})" for name, n in sorted(Counter(self.y).items()))
        lines = [f"{len(self.y)} rows. Classes: {classes}"]
        for kind, columns in (("Numbers", self.numeric), ("Categories", self.text)):
            lines.append(f"{kind}: {', '.join(self.names[i] for i in columns) or 'none'}")
        return "\n".join(lines + self.notes)


def read_table(
    path: str | Path, label: str, ignore: list[str] | None = None, decimal: str | None = None
) -> Table:
    """Reads a UTF-8 file whose cells are parted by commas, semicolons, tabs or bars.

    label: the name of the column to predict. The header is the first line that has it.
    ignore: the names of columns to leave out.
    decimal: "." or ",", for a file that does not show which it uses.
    Letter case and surrounding spaces never matter. Blanks are kept, for a pipeline to fill.
    """
    header, lines, delimiter = _header_and_lines(Path(path), label)
    keys = [_plain(name) for name in header]
    left_out = [label, *([ignore] if isinstance(ignore, str) else ignore or [])]
    for name in left_out:
        if _plain(name) not in keys:
            raise DataError(f"No column is called {name!r}. There are: {', '.join(header)}.")
    if keys.count(_plain(label)) > 1:
        raise DataError(f"Several columns are called {label!r}. Rename all but one.")

    target = keys.index(_plain(label))
    labelled = [(line, cells) for line, cells in lines if _plain(cells[target]) not in _NO_LABEL]
    notes = []
    if unlabelled := len(lines) - len(labelled):
        notes.append(f"Rows left out for having no label: {unlabelled}")
    spellings: dict[str, str] = {}
    y = np.array([spellings.setdefault(_plain(c[target]), c[target]) for _, c in labelled], str)
    _check_classes(y.tolist(), label)

    skipped = set(map(_plain, left_out))
    wanted = {
        i: [(number, _plain(cells[i])) for number, cells in labelled]
        for i, key in enumerate(keys)
        if key not in skipped
    }
    decimal = decimal or _decimal_mark(list(chain(*wanted.values())), delimiter)
    names, columns = [], []
    for i, cells in wanted.items():
        values = _column(header[i], cells, decimal)
        if reason := _why_useless(header[i], values):
            notes.append(f"Left out {header[i] or f'column {i + 1}'}: {reason}")
        else:
            names.append(header[i])
            columns.append(values)
    if not columns:
        raise DataError(" ".join([f"No column is left to predict {label!r} from.", *notes]))
    text = [i for i, values in enumerate(columns) if isinstance(values[0], str)]
    numeric = [i for i in range(len(columns)) if i not in text]
    return Table(np.array(columns, object).T, y, names, numeric, text, notes)


def _plain(cell: str) -> str:
    return " ".join(normalize("NFKC", cell).split()).casefold().replace("−", "-")


def _header_and_lines(path: Path, label: str) -> tuple[list[str], list[Line], str]:
    try:
        content = path.read_text(encoding="utf-8-sig")
        header, delimiter, above = _find_header(content, label)
        reader = csv.reader(io.StringIO(content), delimiter=delimiter, skipinitialspace=True)
        rows = [(reader.line_num, [c.strip() for c in row]) for row in islice(reader, above, None)]
    except DataError:
        raise
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    except (UnicodeDecodeError, csv.Error):
        raise DataError(f'Cannot read {path.name}. Save it as "CSV UTF-8".') from None
    lines, keys = [], list(map(_plain, header))
    for number, cells in rows:
        if not any(cells) or list(map(_plain, cells)) == keys:
            continue
        if any(cells[len(header) :]) or any(header[len(cells) :]):
            raise DataError(
                f"Line {number} has {len(cells)} cells, and the header has {len(header)}. "
                f"Mend or delete it. A cell that holds {delimiter!r} needs quotes."
            )
        lines.append((number, cells + [""] * (len(header) - len(cells))))
    return header, lines, delimiter


def _find_header(content: str, label: str) -> tuple[list[str], str, int]:
    """The header's cells, its delimiter, and the number of rows up to and including it."""
    found, widest = [], [""]
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(content), delimiter=delimiter, skipinitialspace=True)
        for count, row in enumerate(islice(reader, _LINES_ABOVE_HEADER), start=1):
            widest = max(widest, row, key=len)
            if sum(map(bool, row)) > 1 and _plain(label) in map(_plain, row):
                found.append(([cell.strip() for cell in row], delimiter, count))
    if not found:
        raise DataError(f"No column is called {label!r}. The top of the file has: {widest}.")
    return max(found, key=lambda header: len(header[0]))


def _check_classes(labels: list[str], name: str) -> None:
    counts = Counter(labels)
    if len(counts) < 2:
        raise DataError(f"{name!r} must hold at least two classes, and has {len(counts)}.")
    rarest, count = counts.most_common()[-1]
    if count < FEWEST_ROWS:
        raise DataError(
            f"{name!r} has {len(counts)} classes, and only {count} of the rows are {rarest!r}. "
            f"Each class needs {FEWEST_ROWS}: correct, merge or delete the rare ones. "
            "To predict a quantity, see lesson 12."
        )


def _decimal_mark(cells: list[tuple[int, str]], delimiter: str) -> str:
    """The mark that most cells use, of those in which it cannot be parting thousands."""
    clear = [cell for _, cell in cells if not _MAYBE_THOUSANDS.fullmatch(cell)]
    commas, points = (
        sum(mark in cell and _number(cell, mark) is not None for cell in clear) for mark in ",."
    )
    if not commas + points and delimiter == ";":
        for line, cell in cells:
            if _MAYBE_THOUSANDS.fullmatch(cell):
                raise DataError(
                    f"Line {line} has {cell!r}, which could be a fraction or thousands. Pass "
                    f"decimal={cell[-4]!r} if it is a fraction, or remove the separators."
                )
    return "," if commas > points else "."


def _number(cell: str, decimal: str) -> float | None:
    if decimal == ",":
        cell = cell.translate(str.maketrans(",.", ".,"))
    return float(cell) if _NUMBER.fullmatch(cell) and np.isfinite(float(cell)) else None


def _column(name: str, cells: list[tuple[int, str]], decimal: str) -> list[float] | list[str]:
    """A column that is mostly numbers must be all numbers, or one slip would make it categories."""
    filled = [(line, cell) for line, cell in cells if cell not in _BLANK]
    numeric = sum(bool(_NUMBER.fullmatch(c) or _DRESSED_NUMBER.fullmatch(c)) for _, c in filled)
    if 2 * numeric <= len(filled):
        return ["" if cell in _BLANK else cell for _, cell in cells]
    numbers = {cell: _number(cell, decimal) for _, cell in filled}
    for line, cell in filled:
        if numbers[cell] is None:
            other = "," if decimal == "." else "."
            advice = f", or pass decimal={other!r}" if _number(cell, other) is not None else ""
            raise DataError(
                f"Line {line} has {cell!r} among the numbers of {name!r}. Write plain numbers, "
                f"with no units or thousands separators{advice}, or put the column in `ignore`."
            )
    return [np.nan if (number := numbers.get(cell)) is None else number for _, cell in cells]


def _why_useless(name: str, values: list[float] | list[str]) -> str:
    kinds = {value for value in values if value == value and value != ""}
    if not kinds:
        return "it is empty"
    if not name:
        return "it has no name"
    if isinstance(values[0], str) and len(kinds) > min(MOST_CATEGORIES, len(values) / 2):
        return f"{len(kinds)} different texts are too many to be categories"
    return ""
