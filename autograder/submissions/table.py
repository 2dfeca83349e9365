"""A CSV file whose cells can be changed while every other byte stays as it was."""

import codecs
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
    """The cells are kept as they were written, with their quotes and padding."""

    line: int
    written: list[str]
    ending: str
    separator: str

    def __getitem__(self, column: int | None) -> str:
        if column is None or column >= len(self.written):
            return ""
        text = self.written[column].strip()
        if len(text) > 1 and text[0] == text[-1] == '"':
            text = text[1:-1].replace('""', '"')
        return text.strip()

    def __setitem__(self, column: int, text: str) -> None:
        self.written += [""] * (column + 1 - len(self.written))
        quoted = self.separator in text or self.written[column].startswith('"')
        self.written[column] = f'"{text}"' if quoted else text

    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.written))]


@dataclass
class Table:
    name: str
    encoding: str
    mark: str
    separator: str
    rows: list[Row] = field(repr=False)
    header_index: int

    @property
    def header(self) -> list[str]:
        return self.rows[self.header_index].cells()

    @property
    def body(self) -> list[Row]:
        return self.rows[self.header_index + 1 :]

    def column(self, *titles: str) -> int | None:
        """The first column that has one of these titles, however it is spaced or capitalised."""
        found = [plain_title(title) for title in self.header]
        return next((found.index(t) for t in map(plain_title, titles) if t in found), None)

    def to_bytes(self) -> bytes:
        text = "".join(self.separator.join(row.written) + row.ending for row in self.rows)
        return (self.mark + text).encode(self.encoding, "surrogateescape")


def plain_title(title: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", title).casefold().replace("_", " ").split())


def read_table(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    """The table whose header `is_header` accepts. `expected` describes it, for the error."""
    if path.stat().st_size > MAX_SHEET_BYTES:
        raise CourseError(f"{path} is over {MAX_SHEET_BYTES >> 20} MB, too large for {expected}.")
    content = path.read_bytes()
    if content.startswith(WORKBOOK_MARKS):
        raise CourseError(
            f"{path} is a workbook or a zip. The LMS takes back only CSV: save it as CSV."
        )
    # Bytes that are not UTF-8 pass through unchanged, so any 8-bit encoding survives.
    encoding = UTF16_MARKS.get(content[:2], "utf-8")
    try:
        marked = content.decode(encoding, "surrogateescape")
    except UnicodeDecodeError as error:
        raise CourseError(f"{path} is cut short or damaged. Export it again.") from error
    text = marked.removeprefix("\ufeff")
    for separator in SEPARATORS:
        for index, row in zip(range(ROWS_ABOVE_HEADER), _rows(text, separator), strict=False):
            if is_header([plain_title(cell) for cell in row.cells()]):
                rows = list(_rows(text, separator))
                return Table(str(path), encoding, marked[: -len(text)], separator, rows, index)
    raise CourseError(f"{path} does not look like {expected}.")


def _rows(text: str, separator: str) -> Iterator[Row]:
    # The csv module forgets how a cell was quoted, so it could not write the rest back untouched.
    stop = re.escape(separator)
    cell = re.compile(rf'( *"(?:[^"]++|"")*+"[^{stop}\r\n]*|[^{stop}\r\n]*)({stop}|\r*\n|\r|\Z)')
    written: list[str] = []
    line = 1
    for match in cell.finditer(text):
        written.append(match[1])
        if match[2] != separator:
            yield Row(line, written, match[2], separator)
            line += 1 + sum(part.count("\n") for part in written)
            written = []
            if not match[2]:
                return
