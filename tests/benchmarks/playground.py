"""How soon the playground separates the spirals, and at how many pictures per second.

python -m tests.benchmarks.playground

It runs in real JupyterLab: on the library's code, and on code that counts as a learner's, which
is slower because it is watched for loops that never end.
"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.gallery import choose_spirals
from tests.browser.lab import chromium, jupyterlab

OWN_CODE = """
import numpy as np
from minigraph import Node, widgets

class Linear(Node):
    def forward(self, X, W, b):
        return X @ W + b

    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad, grad.sum(axis=0)

class Tanh(Node):
    def forward(self, x):
        return np.tanh(x)

    def backward(self, grad, x):
        return (grad * (1 - self.value**2),)

def forward_pass(order):
    for node in order:
        if node.inputs:
            node.value = node.forward(*[source.value for source in node.inputs])

def backward_pass(order):
    for node in order:
        node.grad = np.zeros_like(node.value)
    order[-1].grad = np.ones_like(order[-1].value)
    for node in reversed(order):
        if node.inputs:
            grads = node.backward(node.grad, *[source.value for source in node.inputs])
            for source, grad in zip(node.inputs, grads):
                source.grad = source.grad + grad

own = dict(nodes={"Linear": Linear, "Tanh": Tanh})
own.update(forward_pass=forward_pass, backward_pass=backward_pass)
"""
#: Presses Start, and counts pictures until the training and the validation accuracy reach 99%.
UNTIL_SEPARATED = """area => new Promise(done => {
    const began = performance.now()
    let pictures = 0
    new MutationObserver(() => {
        pictures += 1
        const seconds = (performance.now() - began) / 1000
        const text = area.querySelector('.minigraph-caption').innerText
        const scores = [...text.matchAll(/([\\d.]+)%/g)].map(match => Number(match[1]))
        const accuracy = Math.min(...scores)
        if (accuracy >= 99 || text.includes('Finished')) done([seconds, pictures, accuracy])
    }).observe(area.querySelector('.minigraph-picture'), {childList: true})
    area.querySelector('button').click()
})"""

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        chromium() as browser,
        jupyterlab(browser, Path(home)) as lab,
        lab.new("playground.ipynb", OWN_CODE, "") as notebook,
    ):
        notebook.run(0)
        print("Spirals, 3 layers of 8 (targets: within 20 s, at 10 or more pictures per second)")
        for title, arguments in {"the library's code": "", "a learner's code": "**own"}.items():
            widget = notebook.widget(1, f"widgets.classification_playground({arguments})")
            choose_spirals(widget)
            expect(notebook.cell(1).locator(".minigraph-saved")).to_contain_text("Width: 8")
            seconds, pictures, accuracy = widget.root.evaluate(UNTIL_SEPARATED)
            print(f"  {title:<20}{accuracy}% after {seconds:.1f} s, {pictures / seconds:.1f} per s")
