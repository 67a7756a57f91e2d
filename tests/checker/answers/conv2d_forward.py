import numpy as np

from minigraph import Node
from tests.checker.answers import Answers
from tests.checker.answers.helpers import conv_offsets, offsets, pad

ANSWERS = Answers("conv2d-forward")


class ConvSettings(Node):
    def __init__(self, x, W, b, stride=1, padding=0, name=None):
        super().__init__(x, W, b, name=name)
        self.stride, self.padding = stride, padding


class _ConvStub(Node):
    def __init__(self, x, W, b, stride=1, padding=0, name=None):
        super().__init__(x, W, b, name=name)
        self.stride, self.padding = stride, padding


@ANSWERS.right
class ConvByWindowView(ConvSettings):
    def forward(self, x, W, b):
        view = np.lib.stride_tricks.sliding_window_view(pad(x, self.padding), W.shape[:2], (1, 2))
        return np.einsum("nhwcij,ijcf->nhwf", view[:, :: self.stride, :: self.stride], W) + b


@ANSWERS.wrong("wrong-forward")
class ConvBiasAtEveryOffset(ConvSettings):
    def forward(self, x, W, b):
        x = pad(x, self.padding)
        return sum(x[at] @ W[i, j] + b for i, j, at in offsets(x, *W.shape[:2], self.stride))


@ANSWERS.wrong("wrong-forward", "window")
class ConvFlipsKernel(ConvSettings):
    def forward(self, x, W, b):
        x, W = pad(x, self.padding), W[::-1, ::-1]
        return sum(x[at] @ W[i, j] for i, j, at in offsets(x, *W.shape[:2], self.stride)) + b


@ANSWERS.wrong("window", "shape")
class ConvForgetsPadding(ConvSettings):
    def forward(self, x, W, b):
        return sum(x[at] @ W[i, j] for i, j, at in offsets(x, *W.shape[:2], self.stride)) + b


@ANSWERS.wrong("window", "wrong-forward")
class ConvPadsWithEdge(_ConvStub):
    def forward(self, x, W, b):
        p = self.padding
        padded = np.pad(x, ((0, 0), (p, p), (p, p), (0, 0)), mode="edge")
        return sum(padded[at] @ W[i, j] for i, j, at in conv_offsets(self, x, W)) + b


@ANSWERS.wrong("window", "shape")
class ConvIgnoresStride(_ConvStub):
    def forward(self, x, W, b):
        x = pad(x, self.padding)
        return sum(x[at] @ W[i, j] for i, j, at in offsets(x, *W.shape[:2], 1)) + b
