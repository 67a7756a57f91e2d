from tests.checker.answers import Answers
from tests.checker.answers.helpers import values_of

ANSWERS = Answers("forward-pass")


@ANSWERS.right
def pass_skips_inputs_and_returns(order):
    for node in filter(lambda node: node.inputs, order):
        node.value = node.forward(*(source.value for source in node.inputs))
    return order[-1].value if order else None


@ANSWERS.right
def pass_by_recursion_on_list(order):
    if order:
        pass_by_recursion_on_list(order[:-1])
        order[-1].value = order[-1].forward(*(i.value for i in order[-1].inputs))


@ANSWERS.wrong("stale-state")
def pass_skips_computed_nodes(order):
    for node in order:
        if node.value is None:
            node.value = node.forward(*values_of(node))


@ANSWERS.wrong("not-written", None)
def pass_drops_results(order):
    for node in order:
        node.forward(*values_of(node))


@ANSWERS.wrong("crash", "stale-state")
def pass_stores_after_computing_all(order):
    results = [node.forward(*values_of(node)) for node in order]
    for node, result in zip(order, results):
        node.value = result
