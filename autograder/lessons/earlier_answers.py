"""A handout's `course_lib.reference`: stand-ins for the earlier answers that a lesson imports.

A stand-in runs the student's own function, from their notebook of that lesson.
"""

import ast
import json
import re
from dataclasses import dataclass, field

from autograder.course import PACKAGE_ROOT
from autograder.errors import CourseError
from autograder.lessons.folder import LIBRARY_KEYS, LessonFolder
from autograder.lessons.imports import REFERENCES, imported_in, module_file

_HEAD = '''\
"""Functions of an earlier lesson. `bring` takes one from your own notebook, in the same folder."""

from course_lib.checking.earlier import bring

__getattr__ = bring'''
_MARKER = re.compile(r"^ *### (BEGIN|END) SOLUTION\n?", re.MULTILINE)


@dataclass
class EarlierAnswers:
    files: dict[str, bytes] = field(default_factory=dict)
    supplied: list[str] = field(default_factory=list)
    to_bring: list[str] = field(default_factory=list)
    imports: list[str] = field(default_factory=list)  # What `files` need of the library.


def earlier_answers(folder: LessonFolder, *, supply: bool) -> EarlierAnswers:
    """With `supply`, the imported answers and those that they call are the course's own."""
    result = EarlierAnswers()
    wanted = {module: set(names) for module, names in folder.needs.references.items()}
    order = sorted(wanted)
    for module in order:
        may_supply = supply and module not in folder.withheld_references
        text = _cut_down(folder, module, wanted[module], may_supply, result)
        result.files[f"{module.replace('.', '/')}.py"] = text.encode()
        for name in imported_in(text):
            other, _, function = name.rpartition(".")
            if other.startswith(f"{REFERENCES}."):
                order += [other] * (other not in wanted or function not in wanted[other])
                wanted.setdefault(other, set()).add(function)
            else:
                result.imports.append(name)
    for name in result.to_bring:
        for path in (PACKAGE_ROOT / LIBRARY_KEYS).glob(f"*/{name}.json"):
            result.files[f"course_lib/checking/earlier_keys/{path.name}"] = path.read_bytes()
            result.imports.append(json.loads(path.read_bytes())["rule"].partition(":")[0])
    result.supplied = sorted({*result.supplied})
    # A model imports every answer that it may need. Cells that name some of them need only those.
    named = set(re.findall(r"\w+", folder.code)).intersection(result.to_bring)
    unused = [names - named for names in folder.needs.references.values() if names & named]
    result.to_bring = sorted(set(result.to_bring).difference(*unused))
    return result


def _cut_down(
    folder: LessonFolder, module: str, names: set[str], supply: bool, result: EarlierAnswers
) -> str:
    path = module_file(PACKAGE_ROOT, module)
    if path is None:
        raise CourseError(f"{folder.name} imports {module}, which does not exist.")
    source = path.read_text(encoding="utf-8")
    statements = {name: node for node in ast.parse(source).body for name in _bound(node)}
    waiting = sorted(names - {"*"})
    if "*" in names:
        users = [folder.code, *(p.read_text("utf-8") for p in folder.needs.library.values())]
        waiting += sorted(statements.keys() & set(re.findall(r"\w+", "\n".join(users))))
    kept: dict[int, str] = {}
    for name in waiting:
        if name not in statements:
            raise CourseError(f"{folder.name} imports `{name}`, which {module} does not have.")
        node = statements[name]
        text = ast.get_source_segment(source, node) or ""
        is_answer = bool(_MARKER.search(text))
        if is_answer and not supply:
            result.to_bring.append(name)
            kept[node.lineno] = f'{name} = bring("{name}")'
            continue
        result.supplied += [name] * is_answer
        kept[node.lineno] = _MARKER.sub("", text)
        read = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
        waiting += sorted(read.intersection(statements).difference(waiting))
    return "\n\n\n".join([_HEAD, *(kept[line] for line in sorted(kept))]) + "\n"


def _bound(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return [alias.asname or alias.name.partition(".")[0] for alias in aliases]
        case ast.Assign(targets=[ast.Name(id=name)]):
            return [name]
    return []
