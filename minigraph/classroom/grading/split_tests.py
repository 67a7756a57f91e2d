"""Decides where each statement of a test cell runs: in the supervisor, or in the worker.

It follows the names through the instructor's own notebook. A call of `check` or `examine` is
judged in the supervisor if only its answer argument depends on the student's code. So is a
statement that uses nothing but such a call's report. All else is plain test code.
"""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass, field

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from minigraph.classroom.course.assignment import Assignment, grade_id, is_test
from minigraph.classroom.sandbox.job import REMOTE_CALL, PlannedStatement, PlannedTest, Role
from minigraph.study.global_names import names_in, names_in_statement, plain_python

CHECKER = "minigraph.check"
CHECKS = {f"{CHECKER}.check", f"{CHECKER}.examine"}
#: Every statement depends on star imports, and on changes to `sys.path`.
ALWAYS_USED = {"*", "sys"}


@dataclass(eq=False)
class _Definition:
    """A statement, with what is known about the values that it makes."""

    planned: PlannedStatement
    order: int
    needs: set["_Definition"] = field(default_factory=set)
    #: Names that it uses and that did not exist yet, as in the body of a function.
    later_names: set[str] = field(default_factory=set)
    is_students: bool = False
    is_public: bool = True


def plan_tests(assignment: Assignment) -> dict[str, PlannedTest]:
    planner, tests = _Planner(), {}
    for cell in assignment.notebook.cells:
        name = grade_id(cell)
        if is_test(cell):
            statements = planner.add_test(assignment.tests[name], released=cell.source)
            tests[name] = PlannedTest(name, float(cell.metadata.nbgrader.points), statements)
        elif cell.cell_type == "code":
            planner.add_cell(cell, assignment.solutions.get(name, ""))
    return tests


class _Planner:
    def __init__(self) -> None:
        self._definitions: dict[str, list[_Definition]] = {}
        self._imports: dict[str, str] = {}  # the dotted path behind each imported name
        self._count = 0

    def add_cell(self, cell: NotebookNode, solution: str) -> None:
        for source, node in [*_statements(cell.source), *_statements(solution)]:
            definition = self._define(PlannedStatement(source, Role.LESSON, source), source)
            definition.is_students |= is_solution(cell) and not _is_import(node)
            self._bind(definition, node, may_change_modules=bool(grade_id(cell)))

    def add_test(self, full: str, released: str) -> list[PlannedStatement]:
        visible = {source for source, _ in _statements(released)}
        planned = []
        for source, node in _statements(full):
            definition = self._plan(source, node)
            definition.is_public = source in visible or _is_import(node)
            self._bind(definition, node, may_change_modules=True)
            planned.append(definition.planned)
        return planned

    def _plan(self, source: str, node: ast.stmt | None) -> _Definition:
        rewritten, answers = _with_remote_answers(node, self._imports) if node else (source, [])
        rewritten = rewritten if answers else source
        planned = PlannedStatement(source, Role.PLAIN, rewritten)
        planned.worker_needs = _in_order(self._needs(names_in(source).used))
        definition = self._define(planned, rewritten)
        uses_a_report = any(need.planned.role is Role.JUDGED for need in definition.needs)
        if (answers or uses_a_report) and not definition.is_students:
            planned.role = Role.JUDGED
            for answer in answers:
                planned.answer_needs += _in_order(self._needs(names_in(answer).used))
            for need in definition.needs:
                if need.planned.role is Role.PLAIN:
                    need.planned.role = Role.SHARED if need.is_public else Role.HIDDEN
        return definition

    def _define(self, planned: PlannedStatement, source: str) -> _Definition:
        used = names_in(source).used
        needs = self._needs(used | ALWAYS_USED)
        planned.supervisor_needs = _in_order(needs)
        self._count += 1
        later_names = used - self._definitions.keys()
        return _Definition(
            planned, self._count, needs, later_names, any(need.is_students for need in needs)
        )

    def _needs(self, names: set[str]) -> set[_Definition]:
        """The statements that gave these names their values, and all that those need."""
        found: set[_Definition] = set()
        waiting = [d for name in names for d in self._definitions.get(name, [])]
        while waiting:
            if (definition := waiting.pop()) not in found:
                found.add(definition)
                waiting += definition.needs
                for name in definition.later_names:
                    waiting += self._definitions.get(name, [])
        return found

    def _bind(
        self, definition: _Definition, node: ast.stmt | None, may_change_modules: bool
    ) -> None:
        """`plt.plot(...)` in a demonstration, say, is no part of the definition of `plt`."""
        if node is None:
            return
        for name in _changed_names(node) & self._definitions.keys():
            if name not in self._imports or (may_change_modules and not definition.is_students):
                self._definitions[name].append(definition)
        for name in names_in_statement(definition.planned.supervisor_source).defined:
            self._definitions[name] = [definition]
            self._imports.pop(name, None)
        for name, path in _imported_names(node):
            self._imports[name] = path
            if name == "*":
                self._definitions.setdefault(name, []).append(definition)


def _in_order(definitions: set[_Definition]) -> list[PlannedStatement]:
    return [d.planned for d in sorted(definitions, key=lambda d: d.order)]


def _statements(cell: str) -> list[tuple[str, ast.stmt | None]]:
    """The text and the tree of each top-level statement. Invalid code is one, without a tree."""
    code = plain_python(cell)
    try:
        nodes = ast.parse(code).body
    except (SyntaxError, ValueError):
        return [(cell, None)]
    found: list[tuple[str, ast.stmt | None]] = [(ast.unparse(node), node) for node in nodes]
    if nodes and code.rstrip().endswith(";"):  # which hides the last value, so it is no credit
        found[-1] = f"{found[-1][0]};", nodes[-1]
    return found


def _is_import(node: ast.stmt | None) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _imported_names(node: ast.stmt) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            package = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (package, package)
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names:
            yield alias.asname or alias.name, f"{node.module}.{alias.name}"
            if (node.module, alias.name) == (CHECKER, "*"):
                yield from ((path.rpartition(".")[2], path) for path in CHECKS)


def _changed_names(statement: ast.stmt) -> set[str]:
    """The names whose values it may change in place, as `a.append(1)` and `a[0] = 1` do."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return set()
    targets: list[ast.expr] = []
    for node in ast.walk(statement):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            if isinstance(node.value.func, ast.Attribute):
                targets.append(node.value.func)
        elif isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            targets.append(node)
    names = set()
    for target in targets:
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name):
            names.add(target.id)
    return names


def _with_remote_answers(statement: ast.stmt, imports: dict[str, str]) -> tuple[str, list[str]]:
    """The statement as the supervisor runs it, and the answer expressions taken out of it."""
    statement, answers = copy.deepcopy(statement), []
    for call in ast.walk(statement):
        if not isinstance(call, ast.Call):
            continue
        first, dot, rest = ast.unparse(call.func).partition(".")
        if f"{imports.get(first)}{dot}{rest}" in CHECKS and (answer := _take_answer(call)):
            answers.append(ast.unparse(answer))
            call.args = [call.func, ast.Constant(answers[-1]), *call.args]
            call.func = ast.Name(REMOTE_CALL, ast.Load())
    # The worker can't evaluate an answer that uses this statement's loop variable or parameter.
    bound = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)} | {
        node.id
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    if any(names_in(answer).used & bound for answer in answers):
        return "", []
    return ast.unparse(statement), answers


def _take_answer(call: ast.Call) -> ast.expr | None:
    """Remove the answer argument from a call of `check` or `examine`, and return it."""
    if any(isinstance(argument, ast.Starred) for argument in call.args):
        return None
    if len(call.args) > 1:
        return call.args.pop(1)
    for keyword in call.keywords:
        if keyword.arg == "answer":
            call.keywords.remove(keyword)
            return keyword.value
    return None
