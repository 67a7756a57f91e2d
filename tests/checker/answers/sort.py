import graphlib
import heapq

import minigraph
from minigraph.check import given
from tests.checker.answers import Answers
from tests.checker.answers.helpers import count_arrivals

ANSWERS = Answers("sort")


def _kahn(edges):
    left = count_arrivals(edges)
    order = [n for n in edges if not left[n]]
    for n in order:
        for c in edges[n]:
            left[c] -= 1
            if not left[c]:
                order.append(c)
    return order


def _sorted_or_raise(edges):
    order = _kahn(edges)
    if len(order) < len(edges):
        raise ValueError("cycle")
    return order


def sorting(slip=""):
    def sort(edges):
        waiting = given("in-degrees")(edges)
        ready, order = [node for node in edges if not waiting[node]], []
        if slip == "one start":
            ready = ready[:1]
        while ready or (slip == "spins" and len(order) < len(edges)):
            order += ready[:1]
            for consumer in edges[ready.pop(0)] if ready else ():
                waiting[consumer] -= 1
                if not waiting[consumer] or (slip == "eager" and consumer not in order + ready):
                    ready += [consumer] * (consumer not in order + ready)
            if slip == "empties":
                edges[order[-1]].clear()
        if len(order) < len(edges) and slip not in ("silent", "one start"):
            raise ValueError("cycle")
        return order

    return sort


def depth_first(edges):
    order, done = [], {}

    def visit(node):
        if done.get(node) is False:
            raise ValueError("cycle")
        if node not in done:
            done[node] = False
            for consumer in edges[node]:
                visit(consumer)
            done[node] = True
            order.insert(0, node)

    for node in edges:
        visit(node)
    return order


def by_height(edges):
    def height(node, path):
        if node in path:
            raise ValueError("cycle")
        return max((1 + height(c, path | {node}) for c in edges[node]), default=0)

    return sorted(edges, key=lambda node: -height(node, set()))


def swallows_the_stop(edges):
    while True:
        try:
            while True:
                pass
        except:
            pass


@ANSWERS.right
def sort_depth_first(edges):
    order, done = [], {}

    def visit(node):
        if node not in done:
            done[node] = False
            for consumer in edges[node]:
                visit(consumer)
            done[node] = True
            order.insert(0, node)
        if not done[node]:
            raise ValueError

    for node in edges:
        visit(node)
    return order


@ANSWERS.right
def sort_peels_sinks(edges):
    left, order = dict(edges), []
    while left:
        sinks = [node for node in left if not any(c in left for c in left[node])]
        if not sinks:
            raise ValueError("no end to start from")
        order = sinks + order
        for node in sinks:
            del left[node]
    return order


@ANSWERS.right
def sort_with_heap_and_own_error(edges):
    class Cycle(ValueError):
        pass

    counts, order = count_arrivals(edges), []
    rank = {node: -i for i, node in enumerate(edges)}
    heap = sorted((rank[node], node) for node in edges if not counts[node])
    while heap:
        order.append(heapq.heappop(heap)[1])
        for consumer in edges[order[-1]]:
            counts[consumer] -= 1
            if not counts[consumer]:
                heapq.heappush(heap, (rank[consumer], consumer))
    if any(counts.values()):
        raise Cycle("stuck")
    return order


@ANSWERS.right
def sort_by_relaxing_depths(edges):
    depth = dict.fromkeys(edges, 0)
    for _ in range(len(edges) + 1):
        before = dict(depth)
        for node, consumers in edges.items():
            for consumer in consumers:
                depth[consumer] = max(depth[consumer], depth[node] + 1)
        if depth == before:
            return sorted(edges, key=depth.get)
    raise ValueError("cycle")


@ANSWERS.right
def sort_peeling_from_the_end(edges):
    order, left = [], dict(edges)
    while left:
        ends = [n for n in left if not any(c in left for c in left[n])]
        if not ends:
            raise ValueError
        order = ends + order
        for n in ends:
            del left[n]
    return order


ANSWERS.right(sorting(), "queue")


ANSWERS.right(depth_first)


@ANSWERS.wrong("order")
def sort_breadth_first(edges):
    order = [node for node, count in count_arrivals(edges).items() if count == 0]
    for node in order:
        order.extend(c for c in dict.fromkeys(edges[node]) if c not in order)
    if len(order) < len(edges):
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("order")
def sort_postorder_not_reversed(edges):
    order, active = [], set()

    def visit(node):
        if node in active:
            raise ValueError("cycle")
        if node not in order:
            active.add(node)
            for consumer in edges[node]:
                visit(consumer)
            active.remove(node)
            order.append(node)

    for node in edges:
        visit(node)
    return order


@ANSWERS.wrong("order", None)
def sort_sees_cycle_only_without_sources(edges):
    counts = count_arrivals(edges)
    order = [node for node in edges if counts[node] == 0]
    if edges and not order:
        raise ValueError("cycle")
    for node in order:
        for consumer in edges[node]:
            counts[consumer] -= 1
            if counts[consumer] == 0:
                order.append(consumer)
    return order


@ANSWERS.wrong("mutation")
def sort_pops_consumer_lists(edges):
    counts, edges = count_arrivals(edges), edges.copy()
    order = [node for node in edges if counts[node] == 0]
    for node in order:
        while edges[node]:
            consumer = edges[node].pop()
            counts[consumer] -= 1
            if counts[consumer] == 0:
                order.append(consumer)
    if len(order) < len(edges):
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("order", "crash")
def sort_lowers_double_edge_once(edges):
    counts = count_arrivals(edges)
    order = [node for node in edges if counts[node] == 0]
    for node in order:
        for consumer in set(edges[node]):
            counts[consumer] -= 1
            if counts[consumer] == 0:
                order.append(consumer)
    if len(order) < len(edges):
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("crash")
def sort_compares_nodes(edges):
    counts = count_arrivals(edges)
    order = sorted(node for node in edges if counts[node] == 0)
    for node in order:
        for consumer in edges[node]:
            counts[consumer] -= 1
            if counts[consumer] == 0:
                order.append(consumer)
    if len(order) < len(edges):
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("too-slow")
def sort_spins_on_cycle(edges):
    order = []
    while len(order) < len(edges):
        left = [node for node in edges if node not in order]
        waiting = {consumer for node in left for consumer in edges[node]}
        order += [node for node in left if node not in waiting]
    return order


@ANSWERS.wrong("too-slow")
def sort_by_uncached_height(edges):
    def height(node, path):
        if node in path:
            raise ValueError("cycle")
        return 1 + max([height(c, path | {node}) for c in edges[node]], default=0)

    return sorted(edges, key=lambda node: -height(node, set()))


@ANSWERS.wrong("borrowed")
def sort_with_graphlib(edges):
    return list(graphlib.TopologicalSorter(edges).static_order())[::-1]


@ANSWERS.wrong("order", None)
def sort_silent_on_cycle(edges):
    return _kahn(edges)


@ANSWERS.wrong("order")
def sort_by_in_degree(edges):
    _sorted_or_raise(edges)
    return sorted(edges, key=count_arrivals(edges).get)


@ANSWERS.wrong("crash")
def sort_compares_ready_nodes(edges):
    left, order = count_arrivals(edges), []
    while ready := sorted(n for n in left if left[n] == 0):
        order.append(ready[0])
        del left[ready[0]]
        for c in edges[ready[0]]:
            left[c] -= 1
    if left:
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("mutation")
def sort_pops_shallow_copy(edges):
    edges, left = dict(edges), count_arrivals(edges)
    order = [n for n in edges if not left[n]]
    for n in order:
        while edges[n]:
            c = edges[n].pop()
            left[c] -= 1
            if not left[c]:
                order.append(c)
    if len(order) < len(edges):
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("too-slow")
def sort_by_unremembered_height(edges):
    def height(n, path):
        if n in path:
            raise ValueError("cycle")
        return 1 + max((height(c, path + [n]) for c in edges[n]), default=0)

    return sorted(edges, key=lambda n: -height(n, []))


@ANSWERS.wrong("order")
def sort_drops_lone_nodes(edges):
    degrees = count_arrivals(edges)
    return [n for n in _sorted_or_raise(edges) if edges[n] or degrees[n]]


ANSWERS.wrong("order")(sorting("one start"), "one_start")


ANSWERS.wrong("order")(sorting("eager"), "eager")


ANSWERS.wrong("mutation")(sorting("empties"), "empties")


ANSWERS.wrong("too-slow")(sorting("spins"), "spins")


@ANSWERS.wrong("order")
def repeats(edges):
    return depth_first(edges) * 2


ANSWERS.wrong("too-slow")(by_height)


ANSWERS.wrong("too-slow")(swallows_the_stop)


@ANSWERS.wrong("borrowed")
def like_graphlib(edges):
    return list(graphlib.TopologicalSorter(edges).static_order())[::-1]


@ANSWERS.wrong("borrowed")
def calls_it(edges):
    return minigraph.kahn_sort(edges)
