"""MNIST: the bundled sample, and the download of the full set."""

import gzip
from pathlib import Path

import numpy as np

from minigraph.datasets.split import Split
from minigraph.graph import Array

_FOLDER = Path(__file__).parent
MNIST_MIRRORS = (
    "https://ossci-datasets.s3.amazonaws.com/mnist/",
    "https://storage.googleapis.com/cvdf-datasets/mnist/",
)
_MNIST_FILES = {
    "train-images-idx3-ubyte.gz": "md5:f68b3c2dcbeaaa9fbdd348bbdeb94873",
    "train-labels-idx1-ubyte.gz": "md5:d53e105ee54ea40749a09fcbcd1e9432",
    "t10k-images-idx3-ubyte.gz": "md5:9fb629c4189551a2d022fa330f9573f3",
    "t10k-labels-idx1-ubyte.gz": "md5:ec29112dd5afa0611ce80d1b7f02629c",
}


def mnist(full: bool = False, flat: bool = False, cache: str | Path | None = None) -> Split:
    """Handwritten digits as float32 from 0 to 1, in shape (n, 28, 28, 1), or (n, 784) if flat.

    The bundled sample has 10,000 and 2,000 images. The full set has 60,000 and 10,000, and is
    downloaded once (12 MB) into `cache`, by default the user's cache folder.
    """
    if full:
        x_train, y_train, x_test, y_test = (_download(name, cache) for name in _MNIST_FILES)
    else:
        with np.load(_FOLDER / "mnist-sample.npz") as sample:
            x_train, y_train, x_test, y_test = (sample[name] for name in Split._fields)
    shape = (-1, 784) if flat else (-1, 28, 28, 1)
    x_train, x_test = (x.reshape(shape) / np.float32(255) for x in (x_train, x_test))
    return Split(x_train, y_train.astype(int), x_test, y_test.astype(int))


def _download(name: str, cache: str | Path | None) -> Array:
    import pooch  # Here, to keep `import minigraph` quick.

    folder = cache or pooch.os_cache("minigraph")
    failures = []
    for mirror in MNIST_MIRRORS:
        try:
            path = pooch.retrieve(mirror + name, _MNIST_FILES[name], fname=name, path=folder)
        except (OSError, ValueError) as error:
            failures.append(f"{mirror}: {error}")
        else:
            content = gzip.decompress(Path(path).read_bytes())
            # An IDX file starts with four bytes, the last of which counts its four-byte lengths.
            return np.frombuffer(content, np.uint8, offset=4 + 4 * content[3])
    raise OSError(
        f"Could not download {name}. Put a copy in {folder}, or use the bundled sample, mnist().\n"
        + "\n".join(failures)
    )
