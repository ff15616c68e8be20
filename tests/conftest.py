import os

import pytest
import tqdm  # noqa: F401  It reads its settings on import, so this process keeps its bars.
from browsing import CHROMIUM, open_page


def pytest_runtest_setup(item):
    # Whether a progress bar appears depends on the machine, and nbval compares all text.
    if item.path.suffix == ".ipynb":
        os.environ["TQDM_DISABLE"] = "1"
    else:
        os.environ.pop("TQDM_DISABLE", None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A notebook's cells must run in order, in one worker."""
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


def pytest_sessionfinish(session):
    """With MNL_NO_SKIPS set, as in CI, a skipped test fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("MNL_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def page():
    """A Chromium page of 1280 by 720 that can reach only this machine."""
    if not CHROMIUM:
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    with open_page() as opened:
        yield opened
