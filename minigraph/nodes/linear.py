"""Matrix products."""

from minigraph.graph import Array, Gradients, Node
from minigraph.nodes.arithmetic import unbroadcast


class Linear(Node):
    """X @ W + b, where X is (..., d), W is (d, k), and b is (k,) or (1, k)."""

    def forward(self, X: Array, W: Array, b: Array) -> Array:
        if W.ndim != 2 or b.shape not in (W.shape[1:], (1, W.shape[1])):
            raise ValueError("X has to be (..., d), W (d, k) and b (k,)")
        return X @ W + b

    def backward(self, grad: Array, X: Array, W: Array, b: Array) -> Gradients:
        # Each step of each sequence counts as one more row.
        rows, grad = X.reshape(-1, W.shape[0]), grad.reshape(-1, W.shape[1])
        grad_X = (grad @ W.T).reshape(X.shape) if self.wants(0) else None
        return grad_X, rows.T @ grad, grad.sum(axis=0).reshape(b.shape)


class MatMul(Node):
    """A @ B, for vectors, matrices and stacks of matrices."""

    def forward(self, A: Array, B: Array) -> Array:
        return A @ B

    def backward(self, grad: Array, A: Array, B: Array) -> Gradients:
        # `@` reads a vector on its right as a column, and one on its left as a row.
        right, grad = (B[:, None], grad[..., None]) if B.ndim == 1 else (B, grad)
        left, grad = (A[None], grad[..., None, :]) if A.ndim == 1 else (A, grad)
        return (
            unbroadcast(grad @ right.mT, left.shape).reshape(A.shape),
            unbroadcast(left.mT @ grad, right.shape).reshape(B.shape),
        )
