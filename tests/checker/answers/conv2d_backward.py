import numpy as np

from minigraph.check import given
from tests.checker.answers import Answers
from tests.checker.answers.helpers import conv_offsets, offsets, pad

ANSWERS = Answers("conv2d-backward")


def _crop(x, p):
    return x[:, p : x.shape[1] - p, p : x.shape[2] - p]


def _kernel_grad(node, grad, x, W):
    dW, padded = np.zeros(W.shape), pad(x, node.padding)
    for i, j, at in conv_offsets(node, x, W):
        dW[i, j] = np.einsum("nrsc,nrsf->cf", padded[at], grad)
    return dW


def _padded_grad(node, grad, x, W):
    dx = np.zeros(pad(x, node.padding).shape)
    for i, j, at in conv_offsets(node, x, W):
        dx[at] += grad @ W[i, j].T
    return dx


def convolution(slip=""):
    def method(self, g, x, W, b):
        p, s = self.padding, 1 if slip == "stride" else self.stride
        padded = np.pad(x, ((0, 0), (p, p), (p, p), (0, 0)))
        dx, dW = np.zeros_like(padded), np.zeros_like(W)
        kh, kw = (min(W.shape[:2]),) * 2 if slip == "square" else W.shape[:2]
        for n, i, j in np.ndindex(g.shape[:3]):
            window = np.s_[n, i * s : i * s + kh, j * s : j * s + kw]
            dx[window] = (slip != "overwrite") * dx[window] + W[:kh, :kw] @ g[n, i, j]
            dW[:kh, :kw] += padded[window][..., None] * g[n, i, j]
        if slip == "leftover":
            dx = dx[:, : (g.shape[1] - 1) * s + kh, : (g.shape[2] - 1) * s + kw]
        return dx[:, p : p + x.shape[1], p : p + x.shape[2]], dW, g.sum((0, 1, 2))

    return method


@ANSWERS.right
class ConvBackWindowByWindow(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        p, s, (kh, kw) = self.padding, self.stride, W.shape[:2]
        padded = pad(x, p)
        dx, dW = np.zeros(padded.shape), np.zeros(W.shape)
        for n, r, c in np.ndindex(grad.shape[:3]):
            at = np.s_[n, r * s : r * s + kh, c * s : c * s + kw]
            dx[at] += W @ grad[n, r, c]
            dW += padded[at][..., None] * grad[n, r, c]
        return [dx[:, p : -p or None, p : -p or None], dW, np.einsum("nhwf->f", grad)]


@ANSWERS.right
class ConvWindowByWindow(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        padded, s = pad(x, self.padding), self.stride
        dx, dW = np.zeros(padded.shape), np.zeros(W.shape)
        for n, r, c in np.ndindex(grad.shape[:3]):
            at = np.s_[n, r * s : r * s + W.shape[0], c * s : c * s + W.shape[1]]
            dx[at] += W @ grad[n, r, c]
            dW += padded[at][..., None] * grad[n, r, c]
        return [_crop(dx, self.padding), dW, np.einsum("nrcf->f", grad)]


@ANSWERS.right
class Loops(given("conv2d-forward")):
    backward = convolution()


@ANSWERS.wrong("overwrite")
class ConvBackAssignsSlices(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        p = self.padding
        padded = pad(x, p)
        dx, dW = np.zeros(padded.shape), np.zeros(W.shape)
        for i, j, at in offsets(padded, *W.shape[:2], self.stride):
            dW[i, j] = np.einsum("nhwc,nhwf->cf", padded[at], grad)
            dx[at] = grad @ W[i, j].T
        return dx[:, p : p + x.shape[1], p : p + x.shape[2]], dW, grad.sum(axis=(0, 1, 2))


@ANSWERS.wrong("window")
class ConvBackCropsFromCorner(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        padded = pad(x, self.padding)
        dx, dW = np.zeros(padded.shape), np.zeros(W.shape)
        for i, j, at in offsets(padded, *W.shape[:2], self.stride):
            dW[i, j] = np.einsum("nhwc,nhwf->cf", padded[at], grad)
            dx[at] += grad @ W[i, j].T
        return dx[:, : x.shape[1], : x.shape[2]], dW, grad.sum(axis=(0, 1, 2))


@ANSWERS.wrong("shape", "window")
class ConvBackCropEmptyWithoutPadding(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        p = self.padding
        padded = pad(x, p)
        dx, dW = np.zeros(padded.shape), np.zeros(W.shape)
        for i, j, at in offsets(padded, *W.shape[:2], self.stride):
            dW[i, j] = np.einsum("nhwc,nhwf->cf", padded[at], grad)
            dx[at] += grad @ W[i, j].T
        return dx[:, p:-p, p:-p], dW, grad.sum(axis=(0, 1, 2))


@ANSWERS.wrong("scale")
class ConvBackAveragesWeightsOverBatch(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        p = self.padding
        padded = pad(x, p)
        dx, dW = np.zeros(padded.shape), np.zeros(W.shape)
        for i, j, at in offsets(padded, *W.shape[:2], self.stride):
            dW[i, j] = np.einsum("nhwc,nhwf->cf", padded[at], grad) / len(x)
            dx[at] += grad @ W[i, j].T
        return dx[:, p : p + x.shape[1], p : p + x.shape[2]], dW, grad.sum(axis=(0, 1, 2))


@ANSWERS.wrong("window")
class ConvSharesFromFlippedKernel(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        return (
            _crop(_padded_grad(self, grad, x, W[::-1, ::-1]), self.padding),
            _kernel_grad(self, grad, x, W),
            grad.sum((0, 1, 2)),
        )


@ANSWERS.wrong("scale")
class ConvAveragesBiasOverPixels(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        return (
            _crop(_padded_grad(self, grad, x, W), self.padding),
            _kernel_grad(self, grad, x, W),
            grad.mean((1, 2)).sum(0),
        )


@ANSWERS.wrong("wrong-axis", "shape")
class ConvBiasOverImagesOnly(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        return (
            _crop(_padded_grad(self, grad, x, W), self.padding),
            _kernel_grad(self, grad, x, W),
            grad.sum(0),
        )


@ANSWERS.wrong("window")
class ConvScattersWithoutStride(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        dx = np.zeros(pad(x, self.padding).shape)
        for i, j in np.ndindex(W.shape[:2]):
            dx[:, i : i + grad.shape[1], j : j + grad.shape[2]] += grad @ W[i, j].T
        return _crop(dx, self.padding), _kernel_grad(self, grad, x, W), grad.sum((0, 1, 2))


@ANSWERS.wrong("overwrite")
class Assigns(given("conv2d-forward")):
    backward = convolution("overwrite")


@ANSWERS.wrong("window")
class Stride(given("conv2d-forward")):
    backward = convolution("stride")


@ANSWERS.wrong("window")
class Square(given("conv2d-forward")):
    backward = convolution("square")


@ANSWERS.wrong("shape")
class Leftover(given("conv2d-forward")):
    backward = convolution("leftover")
