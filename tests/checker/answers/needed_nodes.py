import functools

from tests.checker.answers import Answers

ANSWERS = Answers("needed-nodes")


def all_paths(target):
    return {target}.union(*map(all_paths, target.inputs))


@ANSWERS.right
def needed_by_cached_recursion(target):
    @functools.cache
    def above(node):
        return {node}.union(*map(above, node.inputs))

    return above(target)


@ANSWERS.right
def needed_by_fixed_point(target):
    found = {target}
    while more := {i for n in found for i in n.inputs} - found:
        found = found.union(more)
    return found


@ANSWERS.wrong("order", None)
def needed_omits_target(target):
    seen, todo = set(), [target]
    while todo:
        new = set(todo.pop().inputs) - seen
        seen |= new
        todo.extend(new)
    return seen


@ANSWERS.wrong("too-slow")
def needed_walks_every_path(target):
    seen, todo = set(), [target]
    while todo:
        node = todo.pop()
        seen.add(node)
        todo.extend(node.inputs)
    return seen


@ANSWERS.wrong("mutation")
def needed_uses_inputs_as_todo(target):
    seen, todo = {target}, target.inputs
    while todo:
        node = todo.pop()
        if node not in seen:
            seen.add(node)
            todo.extend(node.inputs)
    return seen


@ANSWERS.wrong("too-slow")
def needed_by_set_union(target):
    return {target}.union(*(needed_by_set_union(i) for i in target.inputs))


@ANSWERS.wrong("stale-state")
def needed_with_default_set(target, seen=set()):
    if target not in seen:
        seen.add(target)
        for i in target.inputs:
            needed_with_default_set(i)
    return seen


ANSWERS.wrong("too-slow")(all_paths)
