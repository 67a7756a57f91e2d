import os
from contextlib import ExitStack

import pytest

from tests.browser.lab import NoBrowser, chromium, jupyterlab


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A JupyterLab for one module: while Playwright is open, no other event loop can run."""
    with ExitStack() as stack:
        try:
            browser = stack.enter_context(chromium())
        except NoBrowser as reason:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(reason))
        yield stack.enter_context(jupyterlab(browser, tmp_path_factory.mktemp("lab")))
