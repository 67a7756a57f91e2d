import numpy as np
import pytest

from minigraph import Model, layers, widgets


def test_a_feature_map_is_what_the_filter_makes_of_the_image():
    model = Model([layers.Conv2D(1, 1, "relu")], input_shape=(24, 24, 1))
    model[0].W.value = -np.ones((1, 1, 1, 1))
    image = np.random.default_rng(0).random((24, 24))
    sheet = widgets.feature_maps(model, image).axes[2].images[0].get_array()
    assert np.allclose(sheet[:24, :24, 0], 0.5 - image / image.max() / 2, atol=1e-6)


def test_feature_maps_needs_a_convolution():
    model = Model([layers.Dense(3)], input_shape=3)
    with pytest.raises(ValueError, match="Conv2D"):
        widgets.feature_maps(model, [1, 2, 3])


def test_a_convolution_inside_a_layer_of_ones_own_is_found():
    class Block(layers.Layer):
        def __init__(self):
            self.convolution = layers.Conv2D(2, 3)

        def connect(self, x, nodes, training):
            return self.convolution(x)

    model = Model([Block(), layers.Flatten(), layers.Dense(2)], input_shape=(6, 6, 1))
    images = np.ones((2, 6, 6, 1))
    assert "filter 1" in widgets.feature_maps(model, images[0]).picture().html()
    assert "filter 1" in widgets.classifier_view(model, images, [0, 1]).picture.html()
