"""`python -m tests.benchmarks [--quick] [TOPIC ...]` prints each figure beside its peer's."""

import argparse
import os
import platform
from importlib import import_module

TOPICS = [
    "pixels",
    "capstone",
    "solver",
    "grading",
    "classroom",
    "marking",
    "copying",
    "diagnosis",
    "playground",
    "waiting",
]


def line(row):
    peer = ratio = ""
    if row.peer is not None:
        peer = f"{row.peer:.3g} {row.unit} ({row.peer_name})"
        ratio = f"{row.peer / row.ours:.1f}×"
    cells = [row.work, f"{row.ours:.4g} {row.unit}", peer, ratio, row.target, row.note]
    return f"| {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(TOPICS)}")
    parser.add_argument("--quick", action="store_true", help="smaller inputs, for a first look")
    options = parser.parse_args()
    if unknown := set(options.topics) - set(TOPICS):
        parser.error(f"unknown topics: {', '.join(unknown)}")
    # Without bytecode every new process compiles its imports, which would slow the peers most.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
    for topic in options.topics or TOPICS:
        print(f"\n## {topic}\n\n| Work | Ours | Peer | Ratio | Target | Note |\n{'|---' * 6}|")
        for row in import_module(f"tests.benchmarks.{topic}").run(options.quick):
            print(line(row), flush=True)


if __name__ == "__main__":
    main()
