import os
from contextlib import ExitStack

import pytest

from tests.browser.lab import NoBrowser, chromium, jupyterlab


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    """One JupyterLab for all browser tests. Give each notebook a name of its own."""
    with ExitStack() as stack:
        try:
            browser = stack.enter_context(chromium())
        except NoBrowser as reason:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(reason))
        yield stack.enter_context(jupyterlab(browser, tmp_path_factory.mktemp("lab")))
