"""Accuracy and memory: `python -m tests.benchmarks.accuracy {mnist,capstone}`.

`mnist` uses the full data set. Pass `--cache` a folder that already holds its four files to skip
the download. `capstone` trains lesson 12's solution from several seeds.
"""

import argparse
import time
import tracemalloc

from minigraph import Adam, CosineDecay, Model, Session, SoftmaxCrossEntropy, datasets, layers
from minigraph.check import examine
from tests.checker.solutions import answer, cells


def mnist(options):
    digits = datasets.mnist(full=True, cache=options.cache)
    convolutions = [x for f in (16, 32) for x in (layers.Conv2D(f, 3, "relu"), layers.MaxPool(2))]
    networks = {
        "784-128-10": ([layers.Flatten()], 10),
        "CNN": ([*convolutions, layers.Flatten(), layers.Dropout(0.2)], 5),
    }
    for name, (front, epochs) in networks.items():
        stack = [*front, layers.Dense(128, "relu"), layers.Dense(10)]
        model = Model(stack, input_shape=(28, 28, 1), seed=0)
        rate = CosineDecay(3e-3, steps=epochs * len(digits.x_train) // 64)
        session, start = Session(model, SoftmaxCrossEntropy, Adam(rate)), time.perf_counter()
        session.fit(digits.x_train, digits.y_train, epochs, batch_size=64, progress=False)
        score = session.evaluate(digits.x_test, digits.y_test)["accuracy"]
        print(f"{name}: {score:.2%} after {epochs} epochs, {time.perf_counter() - start:.0f} s")
    tracemalloc.start()
    model.predict(digits.x_train)
    print(f"Predicting 60,000 images: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB at most")


def capstone(options):
    for seed in range(options.seeds):
        code = cells()["capstone"][1].replace("seed=0", f"seed={seed}")
        print(examine("capstone", answer("capstone", code), seed).headline, flush=True)


if __name__ == "__main__":
    figures = {"mnist": mnist, "capstone": capstone}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=figures)
    parser.add_argument("--cache")
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    figures[options.figure](options)
