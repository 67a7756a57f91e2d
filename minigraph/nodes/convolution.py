"""Convolution and pooling over images of shape (n, height, width, channels), tuned for speed.

Lesson 12 has the plain versions. These take most of a CNN's time, so here speed comes first.
NumPy is fast along long runs of memory, and a few channels make a short run. So these nodes work
on the transpose, (channels, height, width, n), and hand back a view of it in the usual shape.
What `forward` keeps for `backward` has a private name, so it can't clash with a subclass's own.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from minigraph.graph import Array, Gradients, Node
from minigraph.setting_checks import whole_number


def window_count(length: int, size: int, stride: int, padding: int = 0) -> int:
    """How many windows fit along one axis. Leftover rows and columns are not used."""
    if size > length + 2 * padding:
        raise ValueError(f"a window of {size} does not fit in {length + 2 * padding} pixels")
    return (length + 2 * padding - size) // stride + 1


def _batch_last(images: Array) -> Array:
    if images.ndim != 4:
        raise ValueError("images have to be (n, height, width, channels)")
    return np.ascontiguousarray(images.swapaxes(0, 3))


def _offsets(images: Array, kh: int, kw: int, stride: int) -> Iterator[Array]:
    """For each place in a window, a view of the pixel at that place in every window."""
    rows = window_count(images.shape[1], kh, stride)
    columns = window_count(images.shape[2], kw, stride)
    for i, j in np.ndindex(kh, kw):
        yield images[:, i : i + rows * stride : stride, j : j + columns * stride : stride]


class Conv2D(Node):
    """Each window of x, times each filter of W, plus b. W is (kh, kw, channels, filters)."""

    def __init__(
        self,
        x: Node | ArrayLike,
        W: Node | ArrayLike,
        b: Node | ArrayLike,
        stride: int = 1,
        padding: int = 0,
        name: str | None = None,
    ) -> None:
        self.stride = whole_number("stride", stride)
        self.padding = whole_number("padding", padding, least=0)
        Node.__init__(self, x, W, b, name=name)

    def forward(self, x: Array, W: Array, b: Array) -> Array:
        if W.ndim != 4 or x.shape[3:] != W.shape[2:3] or b.shape != W.shape[3:]:
            raise ValueError("x has to be (n, h, w, c), W (kh, kw, c, filters) and b (filters,)")
        images, p = _batch_last(x), self.padding
        if p:
            images = np.pad(images, ((0, 0), (p, p), (p, p), (0, 0)))
        self.__windows: Array = np.empty(0)  # Frees the last batch's memory, for reuse.
        # With each window laid out as a column, the convolution is one matrix product.
        pixels = np.stack(list(_offsets(images, W.shape[0], W.shape[1], self.stride)))
        self.__windows = pixels.reshape(W[..., 0].size, -1)
        out = W.reshape(-1, len(b)).T @ self.__windows
        out += b[:, None]
        return out.reshape(len(b), *pixels.shape[2:]).swapaxes(0, 3)

    def backward(self, grad: Array, x: Array, W: Array, b: Array) -> Gradients:
        flat = _batch_last(grad).reshape(len(b), -1)
        grad_W, grad_b = (self.__windows @ flat.T).reshape(W.shape), flat.sum(axis=1)
        if not self.wants(0):
            return None, grad_W, grad_b
        (n, h, w, c), p = x.shape, self.padding
        padded = np.zeros((c, h + 2 * p, w + 2 * p, n), grad_W.dtype)
        places = _offsets(padded, W.shape[0], W.shape[1], self.stride)
        gradients = np.split(W.reshape(-1, len(b)) @ flat, W.shape[0] * W.shape[1])
        for pixels, gradient in zip(places, gradients, strict=True):
            pixels += gradient.reshape(pixels.shape)  # Windows overlap, so add.
        return padded[:, p : p + h, p : p + w].swapaxes(0, 3), grad_W, grad_b


class MaxPool(Node):
    """The largest value in each size × size window of each channel."""

    def __init__(
        self,
        x: Node | ArrayLike,
        size: int = 2,
        stride: int | None = None,
        name: str | None = None,
    ) -> None:
        self.size = whole_number("size", size)
        self.stride = self.size if stride is None else whole_number("stride", stride)
        Node.__init__(self, x, name=name)

    def forward(self, x: Array) -> Array:
        first, *others = _offsets(_batch_last(x), self.size, self.size, self.stride)
        largest = first.copy()
        self.__winner = np.zeros(largest.shape, np.min_scalar_type(len(others)))
        for place, pixels in enumerate(others, start=1):
            # Places count upwards, so `maximum` keeps the last one that beat all before it.
            winner = (pixels > largest) * self.__winner.dtype.type(place)
            np.maximum(self.__winner, winner, out=self.__winner)
            np.maximum(largest, pixels, out=largest)
        return largest.swapaxes(0, 3)

    def backward(self, grad: Array, x: Array) -> Gradients:
        grad = _batch_last(grad)
        grad_x = np.zeros(x.swapaxes(0, 3).shape, grad.dtype)
        for place, pixels in enumerate(_offsets(grad_x, self.size, self.size, self.stride)):
            pixels += grad * (self.__winner == place)
        return (grad_x.swapaxes(0, 3),)
