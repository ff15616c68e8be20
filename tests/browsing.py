"""Start the course's servers on loopback, and drive them in Chromium."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

_FOUND = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, _FOUND), None)
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
CURRENT = "window.jupyterapp.shell.currentWidget"
LAB_OPTIONS = [
    "--no-browser",
    "--port=0",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


@contextmanager
def open_page():
    """Its `outside` lists the requests that tried to leave the machine, and were stopped."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(120_000)
        page.outside = []
        page.route(
            lambda url: url.startswith("http") and urlsplit(url).hostname != "127.0.0.1",
            lambda route: (page.outside.append(route.request.url), route.abort()),
        )
        yield page
        browser.close()


@contextmanager
def server(scratch, *words, python=sys.executable):
    """Run `mnl WORDS` with fresh Jupyter settings, and yield the address that it prints."""
    names = "JUPYTER_CONFIG_DIR JUPYTER_RUNTIME_DIR JUPYTERLAB_WORKSPACES_DIR"
    env = os.environ | {name: str(scratch / name) for name in names.split()}
    log = scratch / "server.log"
    with log.open("w") as out:
        command = [python, "-m", "mnl_lib", *map(str, words)]
        process = subprocess.Popen(command, stdout=out, stderr=out, env=env, cwd=scratch)
    try:
        deadline = time.monotonic() + 120
        while not (
            found := re.search(r"http://127\.0\.0\.1:[1-9]\d*/\S*token=\w+", log.read_text())
        ):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield found[0]
    finally:
        process.terminate()
        process.wait(60)


def run_all(page):
    """Wait for the open notebook's kernel, then run every cell."""
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => 0)")


def explorer(page, number):
    """Scroll to the notebook's explorer with this number, from 0, and return its cell."""
    page.evaluate(
        f"""async number => {{ const notebook = {CURRENT}.content;
          const cell = notebook.widgets.filter(
            c => c.model.getMetadata('tags')?.includes('explorer'))[number];
          cell.node.dataset.explorer = number;
          await notebook.scrollToItem(notebook.widgets.indexOf(cell), 'center'); }}""",
        number,
    )
    return page.locator(f"[data-explorer='{number}']")
