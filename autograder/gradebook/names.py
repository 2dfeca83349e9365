"""People's names: compared loosely, and turned into ids that are safe as folders and in globs."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache


def words(text: str) -> list[str]:
    """The runs of letters and digits in lower case, with no accents on Latin letters."""
    bare = re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", text).casefold())
    # Marks are kept, since many scripts write their vowels with them.
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare)
    return unicodedata.normalize("NFC", spaced).split()


def slug(text: str) -> str:
    return shortened("-".join(words(text)), 80) or "student"


def shortened(text: str, size: int) -> str:
    """At most `size` bytes of it: file systems limit names in bytes."""
    return text.encode("utf-8", "replace")[:size].decode("utf-8", "ignore")


@cache
def squashed(text: str) -> str:
    return "".join(words(text))


def spellings(name: str) -> set[str]:
    """Canvas gives only `doejane`, so there is one for each place where a surname could start."""
    parts = words(name)
    return {"".join(parts[cut:] + parts[:cut]) for cut in range(len(parts))}


def could_be_one(name: str, other: str) -> bool:
    """Whether nothing tells against it: a person may change a part of their name."""
    shared = {*words(name)} & {*words(other)}
    has_a_word = any(len(word) > 1 and not word.isdigit() for word in shared)
    return has_a_word or not (name and other) or bool(spellings(name) & spellings(other))


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class GroupNames:
    """Finds a group by what an LMS has made of its name in a file's."""

    SPELLINGS: tuple[Callable[[str], str], ...] = (
        folded,
        lambda name: " ".join(words(name)),
        squashed,
    )

    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[tuple[int, str], set[str]] = defaultdict(set)
        for name in names:
            for way, spell in enumerate(self.SPELLINGS):
                self._names[way, spell(name)].add(name)

    def find(self, written: str) -> str:
        """Empty if none fits, or several do, as `Team 1-11` and `Team 11-1` fit `team111`."""
        for way, spell in enumerate(self.SPELLINGS if self._names else ()):
            if (key := spell(written)) and len(found := self._names.get((way, key), ())) == 1:
                return min(found)
        return ""
