"""The zip of feedback that Canvas or Moodle takes back."""

import zipfile
from pathlib import Path

from autograder.submissions.records import Record

HOW_TO_UPLOAD = {
    "canvas": (
        "Upload it with Re-Upload Submissions. Canvas gives each page the name of the file that "
        "the student sent, so tell the class to save it as feedback.html."
    ),
    "moodle": "Upload it with Upload multiple feedback files in a zip.",
}


def write_upload(path: Path, pages: list[tuple[Record, Path]]) -> None:
    draft = path.with_suffix(".part")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for record, page in pages:
            # Both systems split a name at underscores, and Canvas reads a field of digits as an id.
            archive.write(page, f"{record.upload_prefix}feedback-{page.name.replace('_', '-')}")
    draft.replace(path)
