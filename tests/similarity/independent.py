"""Honest classes. One model wrote every answer, from the students' notebooks alone."""

import json
from pathlib import Path

from autograder.course import Course
from autograder.similarity.work import Work

CLASSES = {
    lesson: [Work(f"student {n}", s["code"], s["written"]) for n, s in enumerate(students)]
    for lesson, students in json.loads(Path(__file__).with_suffix(".json").read_bytes()).items()
}


def listed(findings):
    paired = (who for found in findings.written + findings.code for who in found.people)
    return {*paired, *(found.people[0] for found in findings.published)}


def notebook(lesson, answers):
    document = json.loads(Course.bundled().release_notebook(lesson).read_bytes())
    for cell in document["cells"]:
        cell["source"] = answers.get(cell["id"]) or cell["source"]
    return document
