"""JupyterLab's settings for the course. `mnl lab` passes this file to --config."""

from typing import Any

from .notebooks import keep_pictures


def before_saving(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        keep_pictures(model["content"])


c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.ContentsManager.pre_save_hook = before_saving
c.ServerApp.ip = "127.0.0.1"
