import io
import os
import subprocess
import tarfile
import tempfile
from functools import partial

import nbval.kernel
import pytest
import tqdm  # noqa: F401  It reads its settings on import, so this process keeps its bars.
from browsing import CHROMIUM, open_page

FIRST_RELEASE = "9f67ff1"
NO_HISTORY = f"this is no full clone, so it lacks {FIRST_RELEASE}: run `git fetch --unshallow`"


@pytest.fixture(scope="session", autouse=True)
def book_cache(tmp_path_factory):
    """Keep the book's frames out of the home folder."""
    os.environ.setdefault("MNL_CACHE", str(tmp_path_factory.mktemp("cache")))


def pytest_configure(config):
    """A kernel picks its ports a second before it binds them, and another worker may be quicker.

    So nbval's kernels use socket files where there are any.
    """
    if os.name == "posix":
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        sockets = {"transport": "ipc", "ip": f"{folder.name}/kernel"}
        nbval.kernel.KernelManager = partial(nbval.kernel.KernelManager, **sockets)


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
    """With MNL_NO_SKIPS set, as in CI, a skipped test fails the run, unless history is missing."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    skipped = reporter.stats.get("skipped", []) if reporter else []
    if os.environ.get("MNL_NO_SKIPS") and any(NO_HISTORY not in s.longreprtext for s in skipped):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def first_release(pytestconfig, tmp_path_factory):
    """A folder with the notebooks and docs of the first release, read from git's history."""
    git = ["git", "-C", pytestconfig.rootpath]
    if subprocess.run([*git, "cat-file", "-e", FIRST_RELEASE], capture_output=True).returncode:
        pytest.skip(NO_HISTORY)
    command = [*git, "archive", FIRST_RELEASE, "notebooks", "docs", "README.md"]
    packed = subprocess.run(command, capture_output=True, check=True)
    folder = tmp_path_factory.mktemp("first release")
    with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as tar:
        for member in filter(tarfile.TarInfo.isfile, tar):
            (folder / member.name).parent.mkdir(exist_ok=True)
            (folder / member.name).write_bytes(tar.extractfile(member).read())
    return folder


@pytest.fixture
def page():
    """A Chromium page of 1280 by 720 that can reach only this machine."""
    if not CHROMIUM:
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    with open_page() as opened:
        yield opened
