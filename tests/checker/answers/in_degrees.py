from collections import Counter

from tests.checker.answers import Answers
from tests.checker.answers.helpers import count_arrivals

ANSWERS = Answers("in-degrees")


@ANSWERS.right
def degrees_in_a_counter(edges):
    counts = Counter(dict.fromkeys(edges, 0))
    counts.update(c for consumers in edges.values() for c in consumers)
    return counts


@ANSWERS.right
def degrees_by_list_count(edges):
    return {n: sum(cs.count(n) for cs in edges.values()) for n in reversed(edges)}


@ANSWERS.wrong("formula", None)
def degrees_count_outgoing(edges):
    return {node: len(consumers) for node, consumers in edges.items()}


@ANSWERS.wrong("formula", None)
def degrees_count_double_edge_once(edges):
    return {node: sum(node in consumers for consumers in edges.values()) for node in edges}


@ANSWERS.wrong("order", None)
def degrees_omit_sources(edges):
    return {node: count for node, count in count_arrivals(edges).items() if count}
