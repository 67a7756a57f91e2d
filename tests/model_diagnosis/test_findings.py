import pytest

from minigraph.check import diagnose
from tests.model_diagnosis.zoo import BROKEN, HEALTHY

BROKEN_NAMES = [(kind, name) for kind, recipes in BROKEN.items() for name in recipes]


def kinds(recipe, epochs=0):
    session, x, y = recipe.build(epochs=epochs)
    return [finding.kind for finding in diagnose(session, x, y).findings]


@pytest.mark.parametrize("name", HEALTHY)
def test_a_healthy_model_is_not_accused(name):
    assert kinds(HEALTHY[name]) == []


@pytest.mark.parametrize("name", ["finished schedule", "noisy", "fast Adam", "penguins", "houses"])
def test_a_model_that_has_stopped_improving_is_not_accused(name):
    assert kinds(HEALTHY[name], HEALTHY[name].epochs) == []


@pytest.mark.parametrize(("kind", "name"), BROKEN_NAMES)
def test_a_broken_model_gets_its_cause_and_no_symptoms(kind, name):
    assert kinds(BROKEN[kind][name]) == [kind]


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("rate-too-high", "regression at 1"),
        ("rate-too-high", "Adam at 1"),
        ("unscaled-inputs", "raw houses"),
        ("unscaled-targets", "dollars"),
        ("wrong-backward", "wrong sign"),
    ],
)
def test_the_cause_is_still_found_after_it_has_wrecked_the_weights(kind, name):
    assert kinds(BROKEN[kind][name], epochs=2) == [kind]


@pytest.mark.parametrize(
    ("kind", "name", "words"),
    [
        ("not-finite", "a gap in the data", "The first is x[1500, 3]"),
        ("wrong-backward", "flipped mask", "FlippedMask at layer 1-dense"),
        ("output-activation", "ReLU on the logits", "8-dense ends in ReLU"),
        ("labels", "labels from 1", "from 1 to 10"),
        ("no-gradient", "unused weights", "2-forgetsitsweights/gain"),
    ],
)
def test_a_finding_says_where(kind, name, words):
    (finding,) = diagnose(*BROKEN[kind][name].build()).findings
    assert words in finding.says
    assert "?" in finding.asks
