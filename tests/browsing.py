"""Start the course's servers on loopback, and drive them in Chromium or Firefox."""

import base64
import itertools
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import websocket
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120  # Seconds, for anything to happen on a busy machine.
expect.set_options(timeout=1000 * PATIENCE)
_FOUND = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, _FOUND), None)
FIREFOX = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
LAPTOP = {"width": 1366, "height": 768}
CURRENT = "window.jupyterapp.shell.currentWidget"
EXPLORER_CELLS = (
    f"{CURRENT}.content.widgets.filter(c => c.model.getMetadata('tags')?.includes('explorer'))"
)
LAB_OPTIONS = [
    "--no-browser",
    "--port=0",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


@contextmanager
def open_page(**screen):
    """Its `outside` lists the requests that tried to leave the machine, and were stopped."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 720}} | screen)
        page.set_default_timeout(1000 * PATIENCE)
        page.outside = []
        page.route(
            lambda url: url.startswith("http") and urlsplit(url).hostname != "127.0.0.1",
            lambda route: (page.outside.append(route.request.url), route.abort()),
        )
        yield page
        browser.close()


def _listens(address):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(address).port)) == 0


def _announced(process, log, pattern):
    """Wait for a process to print its address, and then to listen there."""
    deadline = time.monotonic() + PATIENCE
    while not ((found := re.search(pattern, log.read_text())) and _listens(found[0])):
        assert process.poll() is None and time.monotonic() < deadline, log.read_text()
        time.sleep(0.2)
    return found[0]


class Firefox:
    """A page driven by WebDriver BiDi, since Playwright drives only its own build of Firefox."""

    KEYS = {"Enter": "\ue007", "End": "\ue010", "Home": "\ue011"}
    KEYS |= {"ArrowLeft": "\ue012", "ArrowRight": "\ue014"}

    def __init__(self, line):
        self.line, self.ids = line, itertools.count()
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]
        self.on_page("browsingContext.setViewport", viewport=LAPTOP)

    def call(self, method, **params):
        id = next(self.ids)
        self.line.send(json.dumps({"id": id, "method": method, "params": params}))
        while (reply := json.loads(self.line.recv())).get("id") != id:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def on_page(self, method, **params):
        return self.call(method, context=self.context, **params)

    def goto(self, url):
        self.on_page("browsingContext.navigate", url=url, wait="complete")

    def evaluate(self, expression):
        """The value of an expression, once awaited. It must be one that JSON can hold."""
        script = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        target = {"context": self.context}
        result = self.call("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert result["type"] == "success", result
        return json.loads(result["result"]["value"])

    def wait_for_function(self, expression):
        deadline = time.monotonic() + PATIENCE
        while not self.evaluate(f"!!({expression})"):
            assert time.monotonic() < deadline, expression
            time.sleep(0.1)

    def click(self, element):
        """A real click in the middle of the element that the expression gives."""
        box = self.evaluate(f"{element}.getBoundingClientRect()")
        middle = {"x": round(box["x"] + box["width"] / 2), "y": round(box["y"] + box["height"] / 2)}
        clicks = [{"type": type, "button": 0} for type in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", **middle}, *clicks])

    def press(self, *keys):
        strokes = itertools.product([self.KEYS.get(key, key) for key in keys], ("keyDown", "keyUp"))
        self._act("key", [{"type": type, "value": key} for key, type in strokes])

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.on_page("input.performActions", actions=[source])

    def screenshot(self):
        return base64.b64decode(self.on_page("browsingContext.captureScreenshot")["data"])


@contextmanager
def open_firefox(scratch):
    """A Firefox page of 1366 by 768. It looks up no names, so it reaches only 127.0.0.1."""
    (profile := scratch / "firefox").mkdir()
    settings = {"network.dns.disabled": "true", "network.proxy.type": 0}
    (profile / "user.js").write_text(
        "".join(f'user_pref("{k}", {v});' for k, v in settings.items())
    )
    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile]
    with (log := scratch / "firefox.log").open("w") as out:
        process = subprocess.Popen([*command, "--remote-debugging-port=0"], stdout=out, stderr=out)
    try:
        address = _announced(process, log, r"ws://127\.0\.0\.1:\d+")
        line = websocket.create_connection(f"{address}/session", PATIENCE, suppress_origin=True)
        yield Firefox(line)
        line.close()
    finally:
        process.terminate()
        process.wait(60)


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
        yield _announced(process, log, r"http://127\.0\.0\.1:[1-9]\d*/\S*token=\w+")
    finally:
        process.terminate()
        process.wait(60)


def notebook_url(url, name):
    """The address of one notebook, alone in its window."""
    return f"{url.split('/lab')[0]}/lab/tree/{name}?token={url.split('token=')[1]}&reset"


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
          const cell = {EXPLORER_CELLS}[number];
          cell.node.dataset.explorer = number;
          await notebook.scrollToItem(notebook.widgets.indexOf(cell), 'center'); }}""",
        number,
    )
    return page.locator(f"[data-explorer='{number}']")
