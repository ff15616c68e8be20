"""Voilà, on this machine only and behind a token."""

import threading
import webbrowser
from collections.abc import Callable
from functools import partial
from typing import Any

from jupyter_core.utils import ensure_async
from nbformat import NotebookNode
from tornado.web import HTTPError
from traitlets import Instance
from traitlets.config import Config
from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler

from .. import kernel
from . import live
from .screens import Lecture


async def _attempt(step: Callable[..., Any], *arguments: Any) -> tuple[Any, str]:
    """A result or an error. One raised in the template would leave the page waiting for ever."""
    try:
        return await ensure_async(step(*arguments)), ""
    except Exception as error:
        return None, f"{type(error).__name__}: {error}"


DEFAULTS: dict[str, dict[str, Any]] = {
    **kernel.CONFIG,
    "Voila": {"ip": "127.0.0.1", "auto_token": True},
    "VoilaConfiguration": {"template": "lecture", "theme": "light", "show_tracebacks": True},
    "VoilaExecutor": {"allow_errors": True},  # Or the lecture would end at a cell that fails.
    "VoilaExporter": {"filters": {"attempt": _attempt, "lay_out": partial(_attempt, live.lay_out)}},
    "KernelRestarter": {"restart_limit": 0},  # A new kernel would know none of the explorers.
}


class LecturePage(TornadoVoilaHandler):
    async def get(self, path: str | None = None) -> None:
        if path:  # Such as favicon.ico. Voilà would look for a file, and log that there is none.
            self.set_status(204)
            return
        # Reading this sets a cookie. Without it a page that closes may not stop its kernel.
        _ = self.xsrf_token
        await super().get(path)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        """Give the cause, such as a damaged notebook, where Voilà would give only a number."""
        _, error, _ = kwargs.get("exc_info", (None, status_code, None))
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.write(f"The lecture cannot be shown. {error}")


class LectureServer(Voila):
    lecture = Instance(Lecture)

    def _notebook(self, *_: Any, **__: Any) -> NotebookNode:
        try:
            return live.notebook(self.lecture)
        except ValueError as error:  # No traceback is then logged.
            raise HTTPError(500, "%s", error) from error

    def init_handlers(self) -> list[Any]:
        self.voila_configuration.prelaunch_hook = self._notebook
        return [
            (route, LecturePage if handler is TornadoVoilaHandler else handler, *settings)
            for route, handler, *settings in super().init_handlers()
        ]

    def parse_command_line(self, argv: Any = None) -> None:
        """Our defaults give way to the command line, but not to a voila.json for other work."""
        super().parse_command_line(argv)
        config = Config({name: dict(values) for name, values in DEFAULTS.items()})
        config.merge(self.cli_config)
        self.cli_config: Config = config
        self.update_config(config)

    def launch_browser(self) -> None:
        """Voilà's own leaves the token out, and lands on a login page."""
        try:
            browser = webbrowser.get(self.browser or None)
        except webbrowser.Error:
            self.log.warning("No web browser was found: open the address above in one.")
            return
        url = f"{self.connection_url}?token={self.identity_provider.token}"
        threading.Thread(target=browser.open_new_tab, args=[url], daemon=True).start()
