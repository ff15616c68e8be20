"""Bring in the pictures that a cell shows: pasted ones, files beside the notebook, and plots."""

import base64
import mimetypes
import os
import re
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import Tag
from nbformat import NotebookNode

from .. import cache
from .pieces import Files

mimetypes.add_type("image/webp", ".webp")  # Python knows it from 3.13 on.


def _find(address: str, cell: NotebookNode, folder: Path) -> tuple[str, bytes] | None:
    """A picture's media type and contents."""
    if held := re.fullmatch(r"data:(image/[\w+.-]+);base64,([\w+/]*=*)", address):
        return held[1], base64.b64decode(held[2])
    if address.startswith("attachment:"):
        name, pasted = address.removeprefix("attachment:"), cell.get("attachments", {})
        for kind, data in (pasted.get(name) or pasted.get(unquote(name), {})).items():
            is_text = data.lstrip().startswith("<")  # SVG may be.
            return kind, data.encode() if is_text else base64.b64decode(data)
    file = folder / unquote(urlsplit(address).path)
    kind = mimetypes.guess_type(file)[0] or ""
    return (kind, file.read_bytes()) if kind.startswith("image/") and os.path.isfile(file) else None


def bring_in(element: Tag, cell: NotebookNode, folder: Path, files: Files) -> None:
    """Add each picture in the cell's `element` to `files`, under a name made from its contents."""
    for picture in element.find_all("img", src=True):
        address = str(picture["src"])
        if address in files or re.match(r"(?i)https?:|//", address):
            continue
        if found := _find(address, cell, folder):
            kind, data = found
            name = f"pictures/{cache.key(data)}{mimetypes.guess_extension(kind) or ''}"
            picture["src"], files[name] = name, data
        elif not address.startswith("data:"):
            print(f"A picture is missing from {folder}: {unquote(address)}", file=sys.stderr)
