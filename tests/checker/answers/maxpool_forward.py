import numpy as np

from minigraph import Node
from tests.checker.answers import Answers
from tests.checker.answers.helpers import offsets, pool_offsets

ANSWERS = Answers("maxpool-forward")


class PoolSettings(Node):
    def __init__(self, x, size=2, stride=None, name=None):
        super().__init__(x, name=name)
        self.size, self.stride = size, stride or size


class _PoolStub(Node):
    def __init__(self, x, size=2, stride=None, name=None):
        super().__init__(x, name=name)
        self.size, self.stride = size, stride or size


@ANSWERS.right
class PoolByWindowView(PoolSettings):
    def forward(self, x):
        view = np.lib.stride_tricks.sliding_window_view(x, (self.size, self.size), (1, 2))
        return view.max(axis=(-1, -2))[:, :: self.stride, :: self.stride]


@ANSWERS.right
class PoolBySorting(_PoolStub):
    def forward(self, x):
        return np.sort([x[at] for at in pool_offsets(self, x)], axis=0)[-1]


@ANSWERS.wrong("wrong-forward")
class PoolStartsFromZero(PoolSettings):
    def forward(self, x):
        best = 0
        for _, _, at in offsets(x, self.size, self.size, self.stride):
            best = np.maximum(best, x[at])
        return best


@ANSWERS.wrong("window", "shape")
class PoolStrideIsSize(PoolSettings):
    def forward(self, x):
        return np.max([x[at] for _, _, at in offsets(x, self.size, self.size, self.size)], axis=0)


@ANSWERS.wrong("mutation")
class PoolMaximumIntoView(_PoolStub):
    def forward(self, x):
        first, *rest = pool_offsets(self, x)
        best = x[first]
        for at in rest:
            np.maximum(best, x[at], out=best)
        return best
