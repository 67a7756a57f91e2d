"""Find the worked solution that a learner asks for."""

import difflib
import re

from click import ClickException

from minigraph.study import catalogue


def solution_text(wanted: str) -> str:
    """One answer, or a list to choose from where `wanted` is a lesson or fits several."""
    clone = catalogue.clone()
    if clone is None:
        raise ClickException(
            "This install holds no solutions. They come with a clone of minigraph: in one, run "
            "`python run.py solution EXERCISE`. In a class, ask your instructor."
        )
    answers = {
        cell["id"]: (lesson, cell["source"])
        for lesson in catalogue.names()
        for cell in catalogue.cells(clone / "solutions", lesson)
        if cell["metadata"].get("nbgrader", {}).get("solution")
    }
    word = _as_id(wanted).removesuffix("-test")
    names = {id: _other_names(id, source) for id, (_, source) in answers.items()}
    found = [word] if word in answers else [id for id in answers if word in names[id]]
    if len(found) == 1:
        return catalogue.without_markers(answers[found[0]][1])
    if found:
        return f"Name one of these: {', '.join(found)}"
    try:
        lesson = catalogue.find_lesson(wanted, catalogue.names())
    except ClickException:
        near = difflib.get_close_matches(word, set(answers).union(*names.values()), cutoff=0.7)
        advice = "Give a lesson's number to list its exercises."
        advice = f"Did you mean {' or '.join(near)}?" if near else advice
        raise ClickException(f"There is no exercise called {wanted!r}. {advice}") from None
    listed = [id for id in answers if answers[id][0] == lesson]
    return f"Name one of these from {lesson}: {', '.join(listed)}"


def _other_names(id: str, source: str) -> set[str]:
    """`cross-entropy-forward` also goes by `cross-entropy`, and by the name of its class."""
    defined = re.findall(r"^(?:class|def) (\w+)", source, re.MULTILINE)
    return {re.sub("-(forward|backward)$", "", id), *map(_as_id, defined)}


def _as_id(name: str) -> str:
    return re.sub(r"[_. ]+", "-", name.strip().lower())
