from minigraph import Node
from tests.checker.answers import Answers

ANSWERS = Answers("average-forward")


@ANSWERS.right
class AverageByRunningMean(Node):
    def forward(self, *xs):
        mean = 0
        for count, x in enumerate(xs, 1):
            mean = mean + (x - mean) / count
        return mean


@ANSWERS.right
class AverageAsRunningMean(Node):
    def forward(self, *xs):
        mean = 0.0
        for i, x in enumerate(xs, 1):
            mean = mean + (x - mean) / i
        return mean


@ANSWERS.wrong("wrong-forward")
class AverageAlwaysHalves(Node):
    def forward(self, *xs):
        return sum(xs) / 2


@ANSWERS.wrong("wrong-forward")
class AverageOfRunningPairs(Node):
    def forward(self, *xs):
        mean = xs[0]
        for x in xs[1:]:
            mean = (mean + x) / 2
        return mean
