"""Follows names back through a notebook, to the statements on which an answer depends."""

import builtins
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from autograder.notebooks.matching import Match
from autograder.notebooks.statements import ANY_NAME, Statement, changed_names

SETS_ANEW = re.compile(r"[\w,]+=(?!=)")
CLASS = re.compile("^class ", re.MULTILINE)  # Its attributes can hold constants.


@dataclass(eq=False)
class Candidate:
    """A statement of the submitted notebook."""

    match: Match
    statement: Statement
    is_own: bool  # The student wrote or changed it.
    kept: bool  # It runs in grading.

    @property
    def is_code(self) -> bool:
        return self.match.cell.kind == "code"


@dataclass(frozen=True)
class Needs:
    """What one exercise is made of."""

    names: frozenset[str]
    statements: frozenset[Statement]
    # Whether cells run in another order could give another result.
    has_state: bool


class Tracer:
    """Names have the values that they have at `card`, a position among the candidates.

    A name that is not set above it is taken from below it, or else from a text cell, since the
    answer may have worked when the cells were run in another order.
    """

    def __init__(self, candidates: list[Candidate], card: int, provided: set[str]) -> None:
        self._candidates, self._card, self._provided = candidates, card, provided
        self._binders: dict[str, list[int]] = defaultdict(list)
        self._users: dict[str, list[int]] = defaultdict(list)
        self._known_changers: dict[str, list[int]] = {}
        for position, candidate in enumerate(candidates):
            statement = candidate.statement
            for name in statement.binds:
                self._binders[name].append(position)
            declared = changed_names(statement) if "global " in statement.python else ()
            for name in statement.reads.union(declared) if candidate.is_code else ():
                self._users[name].append(position)

    def trace(self, roots: Iterable[str]) -> Needs:
        """Marks what the names depend on as kept."""
        roots = sorted(roots)
        waiting = [(name, self._card) for name in (*roots, ANY_NAME)]
        found: set[int] = set()
        names: set[str] = set()
        seen: set[tuple[str, int]] = set()
        for name, user in waiting:
            chosen = list(self._live_binders(name, user, seen))
            if not chosen and name in names:
                continue
            names.add(name)
            chosen = chosen or self._elsewhere(name)
            start = min(chosen, default=0)
            end = min(user, self._card) if start < self._card else len(self._candidates)
            changers = self._changers(name)
            chosen += changers[bisect_left(changers, start) : bisect_left(changers, end)]
            for position in sorted(set(chosen) - found):
                found.add(position)
                statement = self._statement(position)
                # A function looks a name up when it is called: by its user, or by a check.
                is_late = statement.is_definition or "lambda" in statement.python
                for at in [self._card, user] if is_late else [position]:
                    waiting += [(read, at) for read in sorted(statement.reads)]
        needed = [self._candidates[position] for position in found]
        for candidate in needed:
            candidate.kept = True
        variables = (c.statement for c in needed if c.is_own and not c.statement.is_definition)
        return Needs(
            frozenset(names),
            frozenset(candidate.statement for candidate in needed),
            has_state=any(s.binds != set(roots) for s in variables)
            or any(len(self._own_versions(name)) > 1 for name in names),
        )

    def _live_binders(self, name: str, user: int, seen: set[tuple[str, int]]) -> Iterator[int]:
        """Upwards from the user, as far as a statement that surely sets the name anew."""
        binders = self._binders[name]
        for index in reversed(range(bisect_left(binders, min(user, self._card)))):
            candidate = self._candidates[position := binders[index]]
            if (name, position) in seen:
                return
            if candidate.is_code or candidate.kept:
                seen.add((name, position))
                yield position
                if self._settles(name, candidate.statement):
                    return

    def _settles(self, name: str, statement: Statement) -> bool:
        """Scratch work that overwrites a function may be undone, so it settles nothing."""
        if name == ANY_NAME or statement.error:
            return False
        first = self._statement(self._binders[name][0])
        return statement.is_definition or (
            bool(SETS_ANEW.match(statement.key)) and not first.is_definition
        )

    def _elsewhere(self, name: str) -> list[int]:
        if name in self._provided or name == ANY_NAME or hasattr(builtins, name):
            return []
        if any(p < self._card and self._candidates[p].is_code for p in self._binders[name]):
            return []
        setters = [
            p for p in self._binders[name] if not self._statement(p).python.startswith("del ")
        ]
        code = [p for p in setters if self._candidates[p].is_code] or setters
        return [p for p in code if self._statement(p).python.startswith(("def ", "@"))] or code

    def _changers(self, name: str) -> list[int]:
        """What changes a name's value in place: directly, as an argument, or through a function."""
        if name in self._known_changers:
            return self._known_changers[name]
        binders = [self._statement(position) for position in self._binders[name]]
        is_variable = any(not s.is_definition or CLASS.search(s.python) for s in binders)
        is_library = name in self._provided or any(statement.is_import for statement in binders)
        changers: set[int] = set()
        for position in () if is_library and not is_variable else self._users[name]:
            candidate = self._candidates[position]
            statement = candidate.statement
            if not (candidate.is_own or is_variable):
                continue
            if statement.is_definition:
                if (is_variable or "global " in statement.python) and name in changed_names(
                    statement
                ):
                    callers = (p for bound in statement.binds for p in self._users[bound])
                    changers.update(p for p in callers if self._candidates[p].is_own)
            elif (is_variable and candidate.is_own) or name in changed_names(statement):
                changers.add(position)
        runs = (position for position in changers if not self._statement(position).is_definition)
        return self._known_changers.setdefault(name, sorted(runs))

    def _own_versions(self, name: str) -> set[str]:
        binders = (self._candidates[position] for position in self._binders[name])
        return {c.statement.key for c in binders if c.is_own and not c.statement.is_import}

    def _statement(self, position: int) -> Statement:
        return self._candidates[position].statement
