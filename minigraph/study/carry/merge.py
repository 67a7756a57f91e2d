"""Join a node's forward, from one lesson, and its backward, from another, into one class."""

import ast
import re

from minigraph.study.carry.syntax import (
    Blocks,
    bound,
    calls,
    first_line,
    given_alias,
    givens,
    parse,
    reads,
    rename,
    replace,
    unused_name,
    uses,
)


def merge(forward: Blocks, backward: Blocks, name: str, forward_id: str) -> Blocks:
    """Both define the class `name`, and `backward` builds it on `given(forward_id)`."""
    base = unused_name(f"{name}Forward", forward + backward)
    forward = [rename(block, {name: base}) for block in forward]
    backward = _build_on(base, _without_alias(backward, name, forward_id), forward_id)
    forward, backward = _keep_apart(forward, backward, base)
    i, j = _definition(forward, base), _definition(backward, name)
    mentions = sum(use.node.id == base for block in backward for use in uses(block))
    if mentions != 1 or not _can_fuse(parse(forward[i]), parse(backward[j]), base):
        return forward + backward  # Still one class to import: it inherits its forward.
    forward = [rename(block, {base: name}) for block in forward]
    fused = _fuse(forward[i], backward[j])
    return [*forward[:i], *backward[:j], fused, *forward[i + 1 :], *backward[j + 1 :]]


def _definition(blocks: Blocks, name: str) -> int:
    return max(i for i, block in enumerate(blocks) if name in bound(parse(block)))


def _without_alias(backward: Blocks, name: str, forward_id: str) -> Blocks:
    """`Base = given(...)` and then `class Linear(Base)` become `class Linear(given(...))`."""
    last = _definition(backward, name)
    for i, block in enumerate(backward[:last]):
        match given_alias(block), parse(backward[last]):
            case (alias, asked), ast.ClassDef(bases=[ast.Name(id=parent) as place]):
                readings = [u for b in backward for u in uses(b) if u.node.id == alias]
                # Where the alias is the class's own name, methods that use it mean the class.
                needed = [u for u in readings if not (u.deferred and alias == name)]
                if (asked, parent, len(needed)) == (forward_id, alias, 2):
                    inlined = replace(backward[last], [(place, f'given("{forward_id}")')])
                    return [*backward[:i], *backward[i + 1 : last], inlined, *backward[last + 1 :]]
    return backward


def _build_on(base: str, backward: Blocks, forward_id: str) -> Blocks:
    return [
        replace(block, [(call, base) for call, id in givens(block).items() if id == forward_id])
        for block in backward
    ]


def _keep_apart(forward: Blocks, backward: Blocks, base: str) -> tuple[Blocks, Blocks]:
    """What both lessons wrote alike stands once. Where one name means two things, one moves."""
    shared = set(forward) & set(backward)
    while True:
        own_f, own_b = ([b for b in blocks if b not in shared] for blocks in (forward, backward))
        differing = _bound(own_f) | _bound(own_b)
        lookalikes = {b for b in shared if (reads(b) | bound(parse(b))) & differing}
        if not lookalikes:
            break
        shared -= lookalikes
    # Reading counts too: one lesson's own `sum` must not hide the built-in from the other.
    moved_f = _bound(own_f) & (_bound(own_b) | _read(own_b)) - {base}
    moved_b = _bound(own_b) & _read(own_f) - _bound(own_f)
    names_f = {old: unused_name(f"{old}_forward", forward + backward) for old in moved_f}
    names_b = {old: unused_name(f"{old}_backward", forward + backward) for old in moved_b}
    return [rename(b, names_f) for b in forward], [rename(b, names_b) for b in own_b]


def _bound(blocks: Blocks) -> set[str]:
    return set().union(*(bound(parse(block)) for block in blocks))


def _read(blocks: Blocks) -> set[str]:
    return set().union(*map(reads, blocks))


def _can_fuse(parent: ast.stmt, child: ast.stmt, base: str) -> bool:
    """Whether pasting the two bodies together means the same as inheriting."""
    if not (isinstance(parent, ast.ClassDef) and isinstance(child, ast.ClassDef)):
        return False
    inherited = set().union(*map(bound, parent.body))
    supers = calls(child, "super")
    reaches_up = any(
        isinstance(node, ast.Attribute) and node.value in supers and node.attr in inherited
        for node in ast.walk(child)
    )
    is_plain = all(
        not (kind.decorator_list or kind.keywords) and kind.body[0].lineno > kind.lineno
        for kind in (parent, child)
    )
    return is_plain and not reaches_up and list(map(ast.unparse, child.bases)) == [base]


def _fuse(parent: str, child: str) -> str:
    head, members = _parts(parent)
    _, additions = _parts(child)
    overridden = set().union(*(bound(node) for node, _ in additions))
    docstrings = [member for member in (members[0], additions[0]) if _is_docstring(member[0])]
    kept = [member for member in members if not bound(member[0]) & overridden] + additions
    code = [member for member in kept if member not in docstrings]
    texts = [text for node, text in docstrings[:1] + code if not isinstance(node, ast.Pass)]
    return head + "\n" + "\n\n".join(filter(None, texts))


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _parts(block: str) -> tuple[str, list[tuple[ast.stmt, str]]]:
    """A class's opening lines, and the text of each member, indented by four spaces."""
    kind, lines = parse(block), block.split("\n")
    assert isinstance(kind, ast.ClassDef)
    start = first_line(kind.body[0]) - 1
    indent = re.compile("^" + lines[start][: kind.body[0].col_offset], re.MULTILINE)
    while lines[start - 1].lstrip()[:1] in ("#", ""):
        start -= 1
    head, members = "\n".join(lines[:start]), []
    for node in kind.body:
        text = "\n".join(lines[start : node.end_lineno]).strip("\n")
        members.append((node, indent.sub("    ", text)))
        start = node.end_lineno or start
    return head, members
