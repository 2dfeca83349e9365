"""People's names: compared loosely, and turned into ids that are safe as folders and in globs."""

import re
import unicodedata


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
