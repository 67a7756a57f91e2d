import numpy as np

from minigraph import Node
from tests.checker.answers import Answers
from tests.checker.answers.helpers import stub

ANSWERS = Answers("add-forward")


@ANSWERS.right
class AddByRecursion(Node):
    def forward(self, *xs):
        def total(first, *rest):
            return first + total(*rest) if rest else first

        return total(*xs)


@ANSWERS.right
class AddIntoOwnBuffer(Node):
    def forward(self, *xs):
        total = np.zeros(np.broadcast_shapes(*(x.shape for x in xs)))
        for x in xs:
            total += x
        return total


@ANSWERS.right
class AddRecursively(Node):
    def forward(self, *xs):
        return xs[0] if len(xs) == 1 else xs[0] + self.forward(*xs[1:])


@ANSWERS.right
class AddIntoBroadcastZeros(Node):
    def forward(self, *xs):
        total = np.zeros(np.broadcast_shapes(*map(np.shape, xs)))
        for x in xs:
            total += x
        return total


@ANSWERS.right
class Sum(Node):
    def forward(self, *xs):
        return sum(xs)


@ANSWERS.wrong("wrong-forward")
class AddOnlyFirstTwo(Node):
    def forward(self, *xs):
        return xs[0] + xs[1]


@ANSWERS.wrong("wrong-forward")
class AddCountsFirstTwice(Node):
    def forward(self, *xs):
        total = xs[0]
        for x in xs:
            total = total + x
        return total


@ANSWERS.wrong("shape")
class AddCollapsesEachInput(Node):
    def forward(self, *xs):
        return sum(np.sum(x) for x in xs)


@ANSWERS.wrong("crash", "shape")
class AddStacksInputs(Node):
    def forward(self, *xs):
        return np.sum(np.stack(xs), axis=0)


@ANSWERS.wrong("mutation")
class AddIntoLastInput(Node):
    def forward(self, *xs):
        *rest, total = np.broadcast_arrays(*xs)
        total = xs[-1] if xs[-1].shape == total.shape else total.copy()
        for x in rest:
            total += x
        return total


@ANSWERS.wrong("stale-state")
class AddKeepsTotalOnSelf(Node):
    def forward(self, *xs):
        for x in xs:
            self.total = getattr(self, "total", 0) + x
        return self.total


@ANSWERS.wrong("mutation", "crash")
class AddOntoAsarray(Node):
    def forward(self, *xs):
        total = np.asarray(xs[0])
        for x in xs[1:]:
            total += x
        return total


@ANSWERS.wrong("not-written")
class Stub(Node):
    forward = stub


@ANSWERS.wrong("not-written")
class NoReturn(Node):
    def forward(self, *xs):
        return None
