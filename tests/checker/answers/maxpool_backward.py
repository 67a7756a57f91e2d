import numpy as np

from minigraph.check import given
from tests.checker.answers import Answers
from tests.checker.answers.helpers import offsets, pool_offsets

ANSWERS = Answers("maxpool-backward")


def _winners(node, x):
    places = pool_offsets(node, x)
    best = np.argmax([x[at] for at in places], axis=0)
    return [(at, best == k) for k, at in enumerate(places)]


def pooling(slip=""):
    def method(self, g, x):
        dx, s, k = np.zeros_like(x), self.stride, self.size
        for n, i, j, c in np.ndindex(g.shape):
            window = np.s_[n, i * s : i * s + k, j * s : j * s + k, c]
            wins = x[window] == x[window].max()
            share = wins * g[n, i, j, c] / (1 if slip == "ties" else wins.sum())
            dx[window] = (slip != "overwrite") * dx[window] + share
        return (dx,)

    return method


@ANSWERS.right
class PoolBackPaysLastTie(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, owed = np.zeros(x.shape), grad
        for _, _, at in reversed(list(offsets(x, self.size, self.size, self.stride))):
            paid = owed * (x[at] == self.value)
            dx[at] += paid
            owed = owed - paid
        return [dx]


@ANSWERS.right
class PoolBackSplitsTiesUnevenly(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, places = (
            np.zeros(x.shape),
            [at for _, _, at in offsets(x, self.size, self.size, self.stride)],
        )
        claims = [k * (x[at] == self.value) for k, at in enumerate(places, 1)]
        for at, claim in zip(places, claims):
            dx[at] += grad * claim / sum(claims)
        return (dx,)


@ANSWERS.right
class PoolPaysLastTie(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, owed = np.zeros(x.shape), grad
        for at in pool_offsets(self, x)[::-1]:
            paid = owed * (x[at] == self.value)
            dx[at] += paid
            owed = owed - paid
        return (dx,)


@ANSWERS.right
class PoolSplitsTiesUnevenly(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, places = np.zeros(x.shape), pool_offsets(self, x)
        weights = [k * (x[at] == self.value) for k, at in enumerate(places, 1)]
        for at, w in zip(places, weights):
            dx[at] += grad * w / sum(weights)
        return (dx,)


@ANSWERS.right
class SplitsTies(given("maxpool-forward")):
    backward = pooling()


@ANSWERS.wrong("ties")
class PoolBackPaysEveryTie(given("maxpool-forward")):
    def backward(self, grad, x):
        dx = np.zeros(x.shape)
        for _, _, at in offsets(x, self.size, self.size, self.stride):
            dx[at] += np.where(x[at] == self.value, grad, 0)
        return (dx,)


@ANSWERS.wrong("ties")
class PoolBackPaysNoTie(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, places = (
            np.zeros(x.shape),
            [at for _, _, at in offsets(x, self.size, self.size, self.stride)],
        )
        winners = sum(x[at] == self.value for at in places)
        for at in places:
            dx[at] += grad * (x[at] == self.value) * (winners == 1)
        return (dx,)


@ANSWERS.wrong("local-derivative")
class PoolBackSpreadsEvenly(given("maxpool-forward")):
    def backward(self, grad, x):
        dx = np.zeros(x.shape)
        for _, _, at in offsets(x, self.size, self.size, self.stride):
            dx[at] += grad / self.size**2
        return (dx,)


@ANSWERS.wrong("overwrite")
class PoolBackAssignsInOverlap(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, places = (
            np.zeros(x.shape),
            [at for _, _, at in offsets(x, self.size, self.size, self.stride)],
        )
        winners = sum(x[at] == self.value for at in places)
        for at in places:
            dx[at] = grad * (x[at] == self.value) / winners
        return (dx,)


@ANSWERS.wrong("overwrite")
class PoolAssignsShares(given("maxpool-forward")):
    def backward(self, grad, x):
        dx = np.zeros(x.shape)
        for at, won in _winners(self, x):
            dx[at] = grad * won
        return (dx,)


@ANSWERS.wrong("upstream-ignored")
class PoolCountsWins(given("maxpool-forward")):
    def backward(self, grad, x):
        dx = np.zeros(x.shape)
        for at, won in _winners(self, x):
            dx[at] += won
        return (dx,)


@ANSWERS.wrong("ties")
class PoolRemembersOnlyLastWinner(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, paid = np.zeros(x.shape), np.zeros(grad.shape, bool)
        for at in pool_offsets(self, x):
            paid = (x[at] == self.value) & ~paid
            dx[at] += grad * paid
        return (dx,)


@ANSWERS.wrong("mutation")
class PoolEmptiesGradAsItPays(given("maxpool-forward")):
    def backward(self, grad, x):
        dx = np.zeros(x.shape)
        for at in pool_offsets(self, x):
            won = x[at] == self.value
            dx[at] += grad * won
            grad[won] = 0
        return (dx,)


@ANSWERS.wrong("overwrite")
class Assigns(given("maxpool-forward")):
    backward = pooling("overwrite")
