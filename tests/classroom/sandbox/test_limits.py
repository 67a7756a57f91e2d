"""Each limit, tried on files, processes and loopback servers that the test sets up."""

import os
import socket
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from minigraph.classroom.sandbox import confinement, runner
from minigraph.classroom.sandbox.job import TEXT_LIMIT, Job, NotGraded, Step
from minigraph.classroom.sandbox.limits import Stopwatch
from minigraph.classroom.sandbox.processes import fork_server
from tests.classroom.courses import CLONE

pytestmark = pytest.mark.skipif(
    bool(confinement.missing_support()), reason="this system can't confine"
)


def run(*sources, seconds=20, **options):
    return runner.run(Job([Step(source, seconds) for source in sources], **options))


def printed(result):
    return "".join(data for _, data in result.shown)


def refused(*sources, **options):
    results = run("import os, socket", *sources, **options)[1:]
    return ["PermissionError" in result.error for result in results] == [True] * len(sources)


def test_a_submission_has_its_folder_its_files_and_the_installed_libraries():
    results = run(
        "import helper, sqlite3, asyncio, tempfile, os, minigraph",
        "open('note', 'w').write(helper.WORD); os.mkdir('d'); os.rename('note', 'd/note')\n"
        "print(open('d/note').read(), len(minigraph.datasets.__file__) > 0)",
        "await asyncio.sleep(0); tempfile.TemporaryFile().close()",
        "import matplotlib.pyplot as plt\nplt.plot([1, 2]);",
        submitted_files={"helper.py": b"WORD = 'mine'"},
    )
    assert [result.error for result in results] == [""] * 4
    assert printed(results[1]) == "mine True\n"
    assert results[3].shown[-1][0] == "image/png"


def test_other_files_can_be_neither_read_nor_changed(tmp_path):
    secret = tmp_path / "gradebook.db"
    secret.write_text("marks")
    before = secret.stat()
    path = repr(str(secret))
    assert refused(
        f"open({path}).read()",
        f"open({path}, 'a')",
        f"os.listdir({str(tmp_path)!r})",
        f"os.remove({path})",
        f"os.rename({path}, 'mine')",
        f"os.truncate({path}, 0)",
        f"os.open({path}, os.O_RDONLY | os.O_TRUNC)",
        f"os.chmod({path}, 0)",
        f"os.utime({path}, (0, 0))",
        f"os.link({path}, 'mine')",
        f"os.symlink({path}, 'mine')",
    )
    assert secret.stat() == before


def test_the_package_is_readable_but_not_the_clone_around_it():
    assert refused(
        f"open({str(CLONE / 'pyproject.toml')!r})",
        f"os.listdir({str(CLONE)!r})",
        f"open({str(CLONE / 'minigraph' / 'py.typed')!r}, 'a')",
    )


def test_a_course_inside_the_python_installation_is_left_out_of_it():
    inside = Path(sysconfig.get_path("stdlib"), "wsgiref")  # stands for the course
    attempt = f"open({str(inside / 'util.py')!r}).read();"
    assert not run(attempt)[0].error
    assert refused(attempt, private_folders=[str(inside)])
    assert not run("import colorsys", private_folders=[str(inside)])[0].error


def test_a_python_installation_inside_the_course_stays_readable():
    assert not run("import colorsys", private_folders=[sys.base_prefix])[0].error


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
def test_no_server_can_be_reached(family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0) if family == "AF_INET" else f"\0minigraph-test-{os.getpid()}")
        if kind == "SOCK_STREAM":
            server.listen()
        address = server.getsockname()
        assert refused(
            f"s = socket.socket(socket.{family}, socket.{kind})\n"
            f"s.connect({address!r}); s.send(b'x')"
        )
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept() if kind == "SOCK_STREAM" else server.recv(1)


def test_another_process_can_be_neither_signalled_nor_read():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert refused(f"os.kill({other.pid}, 9)", f"open('/proc/{other.pid}/environ')")
        other.communicate(b"\n")
    assert other.returncode == 0


def test_no_secret_or_open_file_of_the_grader_is_inherited(monkeypatch):
    fork_server.stop()
    monkeypatch.setenv("HUB_TOKEN", "made-up-token")
    environment, descriptors = run(
        "import os; print(dict(os.environ))",
        "import stat\nfor n in range(64):\n"
        "    try: print(stat.filemode(os.fstat(n).st_mode)[0], end='')\n"
        "    except OSError: pass",
    )
    assert "NBGRADER_EXECUTION" in printed(environment)
    assert "made-up-token" not in printed(environment)
    assert (
        printed(descriptors) == "cccs"
    )  # the null device three times, and the supervisor's socket


def test_nothing_carries_over_to_the_next_submission():
    look = "import os, numpy; print(hasattr(numpy, 'left'), os.listdir(), numpy.random.rand())"
    first = run(look, "numpy.left = open('left', 'w'); print(os.getcwd(), end='')")
    second = run(look)
    assert printed(second[0]).startswith("False [] ")
    assert printed(second[0]) != printed(first[0])
    assert not Path(printed(first[1])).exists()


def test_no_process_can_be_started_and_no_limit_raised():
    assert refused("os.fork()", "import subprocess; subprocess.run(['true'])")
    raised = run("import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))")
    assert "not allowed" in raised[0].error


@pytest.mark.parametrize(
    ("source", "note"),
    [
        ("while True: pass", "more than 0.5 seconds"),
        ("import time; time.sleep(1000)", "more than 0.5 seconds"),
        ("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)", "more than 0.5 seconds"),
        ("import os; os.closerange(3, 64)", "ended Python"),
        (
            "import os\nfor n in range(3, 64):\n try: os.write(n, b'not a message')\n except: 0",
            "interfered",
        ),
    ],
)
def test_a_cell_that_breaks_a_limit_costs_only_itself(source, note):
    before, culprit, after = run("x = 7", source, "print(x)", seconds=0.5)
    assert note in culprit.note
    assert (before.error, bool(culprit.error), printed(after)) == ("", True, "7\n")


@pytest.mark.parametrize(
    ("source", "note"),
    [
        ("kept = []\nwhile True: kept.append(bytearray(2**20))", "out of memory"),
        ("for n in range(20): open(str(n), 'wb').truncate(30 * 2**20)", "overfilled"),
        (
            "import threading, time; threading.stack_size(2**16)\n"
            "for _ in range(70): threading.Thread(target=time.sleep, args=[99]).start()",
            "more than 64 threads",
        ),
    ],
)
def test_what_a_greedy_cell_took_is_given_back(source, note):
    culprit, after = run(source, "print(len(bytearray(2**28)))", memory_mb=400)
    assert note in culprit.note
    assert printed(after) == f"{2**28}\n"


def test_a_file_has_a_size_limit():
    assert "too large" in run("open('big', 'wb').truncate(2**30)")[0].error


def test_endless_output_is_cut():
    (result,) = run("print('x' * 40_000_000)\nfor n in range(10_000): display(n)")
    assert (result.error, result.is_cut) == ("", True)
    assert printed(result) == "x" * TEXT_LIMIT


def test_a_submission_over_its_total_time_is_not_graded():
    with pytest.raises(NotGraded, match="1 seconds in all"):
        run(*["while True: pass"] * 5, seconds=0.4, total_seconds=1)


def test_waiting_for_a_core_is_not_charged():
    """Four jobs share one core, so each takes about twice its limit by the clock."""
    run("pass")
    spin = "import time; t = time.process_time()\nwhile time.process_time() < t + 0.5: pass"
    job, finished = Job([Step(spin, seconds=1)]), []
    server = psutil.Process(fork_server.process.pid)
    server.cpu_affinity(server.cpu_affinity()[:1])
    threads = [
        threading.Thread(target=lambda: finished.append(not runner.run(job)[0].error))
        for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    fork_server.stop()
    assert finished == [True] * 4


def test_a_sleeping_process_is_charged_even_where_it_is_reported_as_running():
    """psutil reports every process as running on macOS."""
    process = Mock(cpu_times=lambda: (1.0, 0.0), status=lambda: psutil.STATUS_RUNNING)
    stopwatch = Stopwatch(process)
    assert sum(stopwatch.lap(waited=0.25) for _ in range(40)) == 10


def test_a_cell_goes_on_after_a_statement_that_fails():
    (result,) = run(
        "files = !ls\n%store files\nimport shutil\nshutil.copy('a', 'b')\nwhile True: pass\n"
        "import os\nos._exit(1)\nprint(len(files), open('b').read())",
        seconds=0.5,
        submitted_files={"a": b"copied"},
    )
    assert printed(result).endswith("0 copied\n")


def test_a_cell_behaves_as_in_a_notebook():
    figure, future, quiet, value = run(
        "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.title('One figure');",
        "from __future__ import annotations\nimport inspect\ndef f(x: Missing): pass\n"
        "print(inspect.getsource(f))",
        "1 + 1;",
        "1\n2",
    )
    assert [kind for kind, _ in figure.shown] == ["image/png"]
    assert "def f(x: Missing)" in printed(future)
    assert (printed(quiet), printed(value)) == ("", "2")


def test_confinement_that_fails_in_a_trial_job_is_reported(monkeypatch):
    """As when the libraries lie on a file system that Landlock can't grant."""
    monkeypatch.setattr(runner, "TRIAL", f"open({str(CLONE / 'pyproject.toml')!r})")
    assert "a trial job failed (PermissionError" in runner.confinement_obstacle.__wrapped__()
