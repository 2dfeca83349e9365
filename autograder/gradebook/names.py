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
