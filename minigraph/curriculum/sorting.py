"""Counting edges, sorting a graph, and finding what a node needs."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from minigraph.checker import layout
from minigraph.checker.attempt import Attempt, Crash, Halt, numbers, returned
from minigraph.checker.exercise import Exercise
from minigraph.checker.report import Mistake
from minigraph.graph import Input, Node, in_degrees, kahn_sort, needed_nodes
from minigraph.graph.sort import _reach


class _Dot:
    """Stands for a node. Like a real one it can't be ordered, and unlike one it hashes alike on
    every run, so that an answer which uses sets gets the same mark every time."""

    def __init__(self, name: str, number: int) -> None:
        self.name, self._number = name, number

    def __hash__(self) -> int:
        return self._number

    def __repr__(self) -> str:
        return self.name


Edges = dict[Any, list[Any]]
#: Small graphs, each with one thing to get wrong. "a>bc" says that b and c consume a.
_SMALL = [
    "a>b b>",
    "b> a>b",
    "a>",
    "c> b>c a>b",
    "a>c b>c c>",
    "a>bc b> c>",
    "a>bb b>",
    "a>cb b>c c>",
    "a>bc b>c c>",
    "a>b b> c>",
    "d> a>bd b>c c>d",
    "a>db c>d d> b>c",
    "a>bc b>d c>d d>",
    "c>d d> a>b b>",
    "a>ccb b>c c>dd d>",
    "e> d>e c>d b>c a>eb f>e",
]
_CYCLES = ["a>b b>a", "a>a", "a>b b>c c>b", "a>b b> c>d d>c", "a>b b>c c>bd d>"]


def _edges(text: str) -> Edges:
    rows = dict(row.split(">") for row in text.split())
    dots = {name: _Dot(name, number) for number, name in enumerate(rows)}
    return {dots[name]: [dots[letter] for letter in row] for name, row in rows.items()}


def _diamonds(count: int) -> Edges:
    dots = [_Dot(f"n{number}", number) for number in range(3 * count + 1)]
    return {
        dot: [dots[i + 3 - i % 3]] if i % 3 else dots[i + 1 : i + 3] for i, dot in enumerate(dots)
    }


def _graphs(attempt: Attempt) -> Iterator[Edges]:
    """Graphs without cycles. Each is announced to the report before it is handed over."""
    for edges in map(_edges, _SMALL):
        attempt.show(edges=edges)
        yield edges
    for size in (6, 9, 12):
        dots = [_Dot(letter, number) for number, letter in enumerate("abcdefghijkl"[:size])]
        hidden = [dots[i] for i in attempt.rng.permutation(size)]
        edges = {dot: [] for dot in dots}
        for source, consumer in itertools.combinations(hidden, 2):
            edges[source] += [consumer] * attempt.rng.choice([0, 0, 0, 1, 1, 2])
        attempt.show(edges=edges)
        yield edges
    attempt.show(edges=_Dot("30 diamonds, each on top of the last: 91 nodes", 0))
    yield _diamonds(30)


def _call_on(edges: Edges, answer: Callable[[Edges], Any], attempt: Attempt) -> Any:
    handed = {node: list(consumers) for node, consumers in edges.items()}
    result = attempt.call(lambda: returned(answer(handed)))
    if handed != edges:
        raise Mistake(
            "mutation",
            "it changes `edges`, which the caller still needs.",
            "Could you count down numbers of your own, in place of removing edges?",
            f"`edges` afterwards: {layout.text(handed)}",
        )
    return result


def _for_all(test: Callable[[Edges], None], attempt: Attempt) -> None:
    """Test on every graph. What fails on a copy of the graph just passed is left-over state."""
    attempt.show(edges=(edges := _edges(_SMALL[0])))
    test(edges)
    try:
        test(_edges(_SMALL[0]))
    except Halt:
        raise
    except Mistake as mistake:
        raise Mistake(
            "stale-state",
            f"the first call is right, but on the second {mistake.says}",
            "What does one call leave behind, in a global or a default argument?",
            mistake.shows,
        ) from None
    for edges in _graphs(attempt):
        test(edges)


def _test_in_degrees(answer: Any, attempt: Attempt) -> None:
    def test(edges: Edges) -> None:
        got, want = _call_on(edges, answer, attempt), in_degrees(edges)
        if not isinstance(got, dict):
            raise Mistake("shape", f"it returns a {type(got).__name__}, not a dict.")
        shows = f"yours     {layout.text(dict(got))}\nexpected  {layout.text(want)}"
        got = {node: numbers(count, "a count").tolist() for node, count in got.items()}
        once = in_degrees({node: list(set(consumers)) for node, consumers in edges.items()})
        if got == want:
            return
        if got.keys() != want.keys():
            asks = "What is the count of a node that no edge arrives at?"
            raise Mistake("order", "the dict does not have one entry a node.", asks, shows)
        if got == {node: len(consumers) for node, consumers in edges.items()}:
            asks = "`edges[a]` lists the consumers of a. Whose count does each of those raise?"
            raise Mistake("formula", "it counts the edges that leave a node.", asks, shows)
        if got == once:
            asks = "In Mul(a, a), how many inputs does the Mul wait for?"
            raise Mistake("formula", "an edge that is there twice counts once.", asks, shows)
        if got == {node: min(count, 1) for node, count in want.items()}:
            asks = "Does each edge add to the count, or set it?"
            raise Mistake("overwrite", "no count gets past 1.", asks, shows)
        raise Mistake(None, "the counts are not right.", "How many arrows end at each?", shows)

    _for_all(test, attempt)


def _require_each_once(got: Any, nodes: list[Any], twice: str, missing: str) -> str:
    """Raise unless `got` holds just these nodes, once each. Returns it as a line to show."""
    shows = f"yours     {layout.text(got)}"
    if not got and len(nodes) == 2:  # The very first graph.
        raise Mistake("not-written", "the result is empty.", "What is added to it?", shows)
    counts = Counter(map(id, got))
    for node in nodes:
        if counts[id(node)] > 1:
            raise Mistake("order", f"{node.name} is in the result more than once.", twice, shows)
    for node in nodes:
        if not counts[id(node)]:
            raise Mistake("order", f"{node.name} is missing from the result.", missing, shows)
    if len(got) > len(nodes):
        raise Mistake("order", "the result holds more than it should.", "What is extra?", shows)
    return shows


def _test_sort(answer: Any, attempt: Attempt) -> None:
    def as_list(edges: Edges) -> list[Any]:
        result = returned(answer(edges))
        if isinstance(result, set | dict) or not hasattr(result, "__iter__"):
            raise Mistake("order", f"it returns a {type(result).__name__}, not a list.")
        return list(itertools.islice(result, 10_000))

    def test(edges: Edges) -> None:
        try:
            order = _call_on(edges, as_list, attempt)
        except Crash as crash:
            if isinstance(crash.error, ValueError) and "raise " in crash.shows:
                raise Mistake(
                    "order",
                    "it reports a cycle, but this graph has none.",
                    "Which node was left out, or counted twice? Follow its count by hand.",
                    crash.shows,
                ) from None
            raise
        shows = _require_each_once(
            order,
            list(edges),
            twice="At which one moment does a node become ready?",
            missing="Is every node that waits for nothing ready at the start? Does every edge count?",
        )
        place = {node: i for i, node in enumerate(order)}
        for source, consumers in edges.items():
            for early in (c for c in consumers if place[c] < place[source]):
                raise Mistake(
                    "order",
                    f"{early} comes before its input {source}.",
                    "Is a node ready when one of its inputs is done, or when all of them are?",
                    shows,
                )

    _for_all(test, attempt)
    for edges in map(_edges, _CYCLES):
        attempt.show(edges=edges)
        _require_refusal(lambda edges=edges: _call_on(edges, as_list, attempt))  # type: ignore[misc]


def _require_refusal(sort: Callable[[], Any]) -> None:
    asks = "No node on a cycle ever becomes ready. How can you tell that at the end?"
    try:
        order = sort()
    except Crash as crash:
        if isinstance(crash.error, ValueError):
            return
        if isinstance(crash.error, RecursionError):
            raise Mistake("too-slow", "it goes round this cycle for ever.", asks) from None
        crash.asks = "This graph has a cycle. Which error does the exercise ask for?"
        raise
    except Mistake as mistake:
        if mistake.kind != "not-written":
            raise
        order = None
    shows = f"yours     {layout.text(order)}"
    raise Mistake("order", "this graph has a cycle, but no ValueError is raised.", asks, shows)


def _as_nodes(edges: Edges) -> list[Node]:
    """Real nodes with these edges, in a sorted order."""
    nodes: dict[Any, Node] = {}
    for dot in kahn_sort(edges):
        sources = [nodes[s] for s, consumers in edges.items() for c in consumers if c is dot]
        nodes[dot] = Node(*sources, name=dot.name) if sources else Input(dot.name)
    return list(nodes.values())


def _test_needed(answer: Any, attempt: Attempt) -> None:
    def test(edges: Edges) -> None:
        nodes, shown = _as_nodes(edges), dict(attempt.case)
        wiring = [(list(node.inputs), list(node.outputs)) for node in nodes]
        for target in nodes[-1:] if len(nodes) < 3 else nodes[:-4:-1]:
            attempt.show(**shown | {"target": _Dot(target.name, 0)})
            got = attempt.call(
                lambda t: list(itertools.islice(returned(answer(t)), 10_000)), target
            )
            if wiring != [(node.inputs, node.outputs) for node in nodes]:
                asks = "Is your to-do list a node's own `inputs`, or a copy?"
                raise Mistake("mutation", "it changes the graph's own lists.", asks)
            _require_each_once(
                got,
                needed_nodes(target),
                twice="Two paths can lead to one node. How do you know that you have been there?",
                missing="The target counts too. Do you go on to the inputs of inputs?",
            )

    _for_all(test, attempt)


EXERCISES = [
    Exercise("in-degrees", "in_degrees", _test_in_degrees, in_degrees),
    Exercise("sort", "kahn_sort", _test_sort, kahn_sort),
    Exercise("needed-nodes", "needed_nodes", _test_needed, needed_nodes, [_reach]),
]
