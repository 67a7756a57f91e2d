"""The library's nodes, one file a family."""

from minigraph.nodes.activations import Dropout, ReLU, Sigmoid, Softmax, Tanh
from minigraph.nodes.arithmetic import Add, Div, Mul, Neg, Pow, Sub, unbroadcast
from minigraph.nodes.arrays import Mean, Reshape, Sum
from minigraph.nodes.convolution import Conv2D, MaxPool
from minigraph.nodes.elementary import Cos, Exp, Log, Sin, Square
from minigraph.nodes.linear import Linear, MatMul
from minigraph.nodes.losses import MSE, SoftmaxCrossEntropy

__all__ = [
    "MSE",
    "Add",
    "Conv2D",
    "Cos",
    "Div",
    "Dropout",
    "Exp",
    "Linear",
    "Log",
    "MatMul",
    "MaxPool",
    "Mean",
    "Mul",
    "Neg",
    "Pow",
    "ReLU",
    "Reshape",
    "Sigmoid",
    "Sin",
    "Softmax",
    "SoftmaxCrossEntropy",
    "Square",
    "Sub",
    "Sum",
    "Tanh",
    "unbroadcast",
]
