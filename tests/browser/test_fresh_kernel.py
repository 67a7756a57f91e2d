"""A learner comes back to a lesson in JupyterLab, and runs only one answer and its check."""

import click
import pytest
from playwright.sync_api import expect

from minigraph.study import commands
from minigraph.study.record import read
from tests.browser.lab import wait_until
from tests.study.learner import IN_DEGREES


def test_a_pass_in_a_fresh_kernel_is_recorded_importable_and_safe_from_a_reset(lab, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(lab.folder.parent / "jupyter_runtime_dir"))
    commands.start(lab.folder, launch=False)
    path = "02-sorting/02-sorting.ipynb"
    with lab.open(path) as notebook:
        notebook.run("in-degrees", IN_DEGREES.strip())
        expect(notebook.run("in-degrees-test")).to_contain_text("Kept in mylib/in_degrees.py")
        assert read(lab.folder).passed == ["in-degrees"]

        with pytest.raises(click.ClickException, match="Save it, close its tab"):
            commands.reset("2", lab.folder)
        assert not list(lab.folder.rglob("*-kept-*"))

        notebook.command("docmanager:save")
        notebook.command("application:close")
        wait_until(lambda: not commands.is_open(lab.folder / path))
        commands.reset("2", lab.folder)
        assert "users.count" in (lab.folder / "02-sorting/02-sorting-kept-1.ipynb").read_text(
            "utf-8"
        )
        notebook.command("docmanager:open", path=path)
        expect(notebook.page.locator(".jp-Notebook")).to_contain_text("NotImplementedError")

    code = "from mylib import in_degrees\nprint(in_degrees({'a': ['b'], 'b': []}))"
    with lab.new("02-sorting/Untitled.ipynb", code) as notebook:
        expect(notebook.run(0)).to_contain_text("{'a': 0, 'b': 1}")
