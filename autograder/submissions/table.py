"""A CSV file whose cells can be changed while every other byte stays as it was."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import CourseError

MAX_SHEET_BYTES = 50 * 2**20
ROWS_ABOVE_HEADER = 30
SEPARATORS = ",;\t|"
UTF16_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass
class Row:
    line: int
    cells: list[str]
    written: str  # As in the file, with its quotes, padding and line end.
    separator: str

    def __getitem__(self, column: int | None) -> str:
        return "" if column is None or column >= len(self.cells) else self.cells[column].strip()

    def __setitem__(self, column: int, number: str) -> None:
        """The csv module forgets how a cell was quoted, so the new one is spliced in."""
        text = self.written.rstrip("\r\n")
        ending, lacking = self.written[len(text) :], max(0, column + 1 - len(self.cells))
        text += self.separator * lacking
        self.cells += [""] * lacking
        start = end = -1
        for cell in self.cells[: column + 1]:
            start = len(text) - len(text[end + 1 :].lstrip(" "))
            quoted = text.startswith('"', start)
            end = start + len(cell) + quoted * (2 + cell.count('"'))
        quote = '"' * (quoted or self.separator in number)
        self.written = f"{text[:start]}{quote}{number}{quote}{text[end:]}{ending}"
        self.cells[column] = number


@dataclass
class Table:
    name: str
    encoding: str
    mark: str
    separator: str
    rows: list[Row] = field(repr=False)
    header_index: int  # Below zero if there is none.

    @property
    def header(self) -> list[str]:
        cells = self.rows[self.header_index].cells if self.header_index >= 0 else []
        return [cell.strip() for cell in cells]

    @property
    def body(self) -> list[Row]:
        return self.rows[self.header_index + 1 :]

    def column(self, *titles: str) -> int | None:
        """The first column that has one of these titles, however it is spaced or capitalised."""
        found = [plain_title(title) for title in self.header]
        return next((found.index(t) for t in map(plain_title, titles) if t in found), None)

    def text(self, row: Row, column: int | None) -> str:
        """A cell that is to be kept, and so must be read rightly."""
        if not is_legible(row[column]):
            raise CourseError(
                f"{self.name}, line {row.line}: this is not UTF-8, so its letters could be read "
                "in several ways. Save the file as CSV UTF-8."
            )
        return " ".join(unicodedata.normalize("NFC", row[column]).split())

    def identifier(self, row: Row, column: int | None, is_needed: bool = True) -> str:
        """Spreadsheets turn 4711 into 4711.0, 4,711 or '4711."""
        text = " ".join(row[column].split()).lstrip("'")
        if re.fullmatch(r"\d[.,]?\d*E\+\d+", text, re.IGNORECASE):
            if not is_needed:
                return ""
            raise CourseError(
                f"{self.name}, line {row.line}: a spreadsheet has rounded the id to {text}. "
                "Export the sheet again, and use it without saving it."
            )
        number = re.fullmatch(r"(\d{1,3}(?:[,. ]\d{3})+|\d+)(?:[.,]0{1,2})?", text)
        return re.sub(r"\D", "", number[1]) if number else text

    def to_bytes(self) -> bytes:
        text = "".join(row.written for row in self.rows)
        return (self.mark + text).encode(self.encoding, "surrogateescape")


def is_legible(text: str) -> bool:
    return not any("\udc80" <= character <= "\udcff" for character in text)


def plain_title(title: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", title).casefold().replace("_", " ").split())


def read_table(
    path: Path, is_header: Callable[[list[str]], bool], expected: str, or_one_column: bool = False
) -> Table:
    """The table whose header `is_header` accepts. `expected` describes it, for the error."""
    if path.stat().st_size > MAX_SHEET_BYTES:
        raise CourseError(f"{path} is over {MAX_SHEET_BYTES >> 20} MB, too large for {expected}.")
    content = path.read_bytes()
    if content.startswith(WORKBOOK_MARKS):
        raise CourseError(f"{path} is a workbook or a zip. Only CSV is read: save it as CSV.")
    # Bytes that are not UTF-8 pass through unchanged, so any 8-bit encoding survives.
    encoding = UTF16_MARKS.get(content[:2], "utf-8")
    try:
        marked = content.decode(encoding, "surrogateescape")
    except UnicodeDecodeError as error:
        raise CourseError(f"{path} is cut short or damaged. Export it again.") from error
    text = marked.removeprefix("\ufeff")
    for separator in SEPARATORS:
        for index, row in zip(range(ROWS_ABOVE_HEADER), _rows(text, separator), strict=False):
            if is_header([plain_title(cell) for cell in row.cells]):
                rows = list(_rows(text, separator))
                return Table(str(path), encoding, marked[: -len(text)], separator, rows, index)
    if or_one_column and not any(separator in text for separator in SEPARATORS):
        return Table(str(path), encoding, "", ",", list(_rows(text, ",")), -1)
    raise CourseError(f"{path} does not look like {expected}.")


def _rows(text: str, separator: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_SHEET_BYTES)
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    for cells in reader:
        yield Row(start + 1, cells, "".join(lines[start : reader.line_num]), separator)
        start = reader.line_num
