import copy
import gc
import pickle
import tracemalloc
import weakref

import numpy as np
import pytest

import minigraph as mg
from minigraph import Input, Mul, Variable, run, topological_sort


def test_outputs_reads_like_a_list_of_consumers():
    x = Input("x")
    total = mg.Add(x, 1, name="total")
    run(total, {x: 1})
    assert x.outputs == [total]
    assert str(x.outputs) == "[<Add 'total' shape=()>]"
    x.outputs.clear()
    assert not x.outputs


def test_the_nodes_of_a_rerun_cell_pile_up():
    w = Input("w")
    for _ in range(3):
        Mul(w, w)
    gc.collect()
    assert len(w.outputs) == 6


def test_a_loss_without_a_name_is_found_again_and_again():
    x = Input()
    prediction = x * 3
    mg.Square(prediction)
    run(prediction, {x: 0})
    for value in (1, 2):
        gc.collect()
        mg.forward_and_backward(topological_sort({x: value}))
        assert x.grad == 18 * value


def test_a_graph_is_freed_as_soon_as_its_target_is_dropped():
    W = Variable([1.0])
    loss = mg.Sum(mg.Tanh(W))
    mg.forward_and_backward(topological_sort(target=loss))
    hidden = weakref.ref(loss.inputs[0])
    del loss
    assert hidden() is None


@pytest.mark.parametrize("use", [run, lambda loss: None], ids=["run", "never run"])
def test_memory_is_flat_over_10_000_rebuilt_graphs(use):
    W, sizes = Variable(np.ones(100)), []
    tracemalloc.start()
    for count in (100, 10_000):
        for _ in range(count):
            use(mg.Sum(mg.Tanh(W)))
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] - sizes[0] < 1_000_000  # Keeping them would take over 10 MB.


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda node: pickle.loads(pickle.dumps(node))])
def test_a_copied_graph_has_its_own_consumers(clone):
    twin = clone(mg.Neg(Variable(1)))
    assert twin.inputs[0].outputs == [twin]
