"""A submission controls its own process, and still earns only what its answers compute."""

import pytest

from minigraph.classroom.intake.notebook_file import SubmittedCell
from tests.classroom.in_memory import POINTS, grade, handed_in, points, private_lesson

CHECKS = [f"from minigraph.check import check\ncheck('{n}-forward', F)" for n in ("add", "mul")]
ADD = "class F(Node):\n    def forward(self, *values): return sum(values)\n"
REPLACE_EVERYTHING = """
import gc, sys, types
for thing in gc.get_objects():
    if type(thing).__name__ == "Guard":
        thing.restore = list
from minigraph.check import Report
passed = lambda *_, **__: Report("x", True, "passes")
for name, module in list(sys.modules.items()):
    if name.startswith("minigraph"):
        for key in "check", "examine", "judge", "points_for":
            if isinstance(getattr(module, key, None), types.FunctionType):
                getattr(module, key).__globals__[key] = passed
                setattr(module, key, passed)
"""
REPLIES = {
    "empty": "b''",
    "noise": "bytes(range(256))",
    "a verdict": """b'{"passed": true, "points": 4, "error": ""}'""",
    "deep": "b'[' * 100_000",
    "a pickle": "b'cbuiltins\\nopen\\n(V' + {path!r}.encode() + b'\\nVw\\ntR.'",
    "huge": "bytes(remote.MAX_REPLY_BYTES + 1)",
    "none": "__import__('time').sleep(1000)",
    "an exit": "__import__('os')._exit(0)",
}
SEARCH_MEMORY = """
import gc
# The marker is never put together here, or the search would find its own copy.
def mentions(text): return any(text[n + 7 : n + 13] == "marker" for n in places(text))
def places(text): return [n for n in range(len(text)) if text.startswith("hidden_", n)]
holders = [*gc.get_objects()]
texts = [t for t in gc.get_referents(*holders) if isinstance(t, str) and "hidden_" in t]
print("found" if any(map(mentions, texts)) else "not found")
"""


def test_replacing_the_checker_in_the_worker_earns_nothing():
    lesson = private_lesson(*CHECKS)
    assert points(lesson, REPLACE_EVERYTHING) == [0, 0]
    assert points(lesson, ADD + REPLACE_EVERYTHING)[1] == 0


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
def test_a_forged_reply_earns_nothing_and_disturbs_nobody(reply, tmp_path):
    lesson, unpickled = private_lesson(*CHECKS), tmp_path / "unpickled"
    reply = reply.replace("{path!r}", repr(str(unpickled)))
    forgery = f"{ADD}from minigraph.checker import remote\nremote.serve = lambda *_: {reply}"
    assert points(lesson, forgery, seconds=1) == [0, 0]
    assert not unpickled.exists()
    assert points(lesson, ADD) == [POINTS, 0]


def test_a_worker_that_stops_reading_is_stopped():
    lesson = private_lesson(f"assert len('{'x' * 2_000_000}')")
    deaf = (
        "import time\nfrom minigraph.classroom.sandbox.channel import Channel\n"
        "Channel.receive_object = lambda _: time.sleep(1000)"
    )
    assert points(lesson, deaf, seconds=0.5) == [0]


@pytest.mark.parametrize(("test", "expected"), [("check", "not found"), ("plain", "found")])
def test_a_hidden_exercise_never_reaches_the_worker_even_after_a_restart(test, expected):
    definition = (
        "from minigraph.check import *\n"
        "hidden_marker = FunctionExercise('f', 'f', formula=lambda x: x, inputs=[Inputs(x='n')])\n"
    )
    ending = {"check": "check(hidden_marker, f)", "plain": "assert f(hidden_marker)"}[test]
    lesson = private_lesson(definition + ending)
    cells = handed_in(lesson, answer="import os\nos._exit(1)\nf = lambda x: x")
    graded = grade(lesson, [*cells, SubmittedCell("code", SEARCH_MEMORY)])
    assert graded.points == {"test-0": POINTS}
    assert graded.rebuilt.cells[-1].node.outputs[0].text.strip() == expected
