"""Text that notebooks display: tables, and the library's own source."""

import html
import inspect
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .style import number


def escape(text: object) -> str:
    """HTML that shows `text` as it is. The spans keep MathJax from finding a formula in it."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(str(text)))


def verdict_box(verdict: str, message: str, colour: str, detail: str = "") -> str:
    """HTML for a judgement: on an answer, or on a conjecture."""
    listing = f"<pre style='margin:.5em 0 0;background:none'>{escape(detail)}</pre>"
    return (
        f"<div style='border-left:5px solid {colour};background:{colour}18;padding:.5em .8em'>"
        f"<b>{verdict}.</b> {escape(message)}{listing if detail else ''}</div>"
    )


@dataclass(frozen=True)
class Shown:
    plain: str
    kind: str
    rich: str

    def __repr__(self) -> str:
        return self.plain

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": self.plain, self.kind: self.rich}


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Shown:
    """A small table. Floats are shown to four significant figures."""
    cells = [[number(v, 4) if isinstance(v, float) else str(v) for v in r] for r in (header, *rows)]
    lines = [
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for tag, row in zip(["th"] + ["td"] * len(cells), cells, strict=False)
    ]
    body = "".join(f"<tr>{line}</tr>" for line in lines[1:])
    head = f"<thead><tr>{lines[0]}</tr></thead>"
    rich = f"<table style='font-size:1em'>{head}<tbody>{body}</tbody></table>"
    return Shown("\n".join(" | ".join(row) for row in cells), "text/html", rich)


def source(*functions: Any, start: str = "") -> Shown:
    """The real source of library functions, without their decorators.

    With `start`, only the indented block that runs on from the line containing it.
    """
    texts = [textwrap.dedent(inspect.getsource(getattr(f, "py_func", f))) for f in functions]
    code = "\n\n".join(re.sub(r"\A(@.*\n)+", "", text) for text in texts)
    if start:
        block = re.search(rf"(?m)^( *).*{re.escape(start)}.*\n(\1.*\n|\n)*", code)
        if not block:
            raise ValueError(f"start must occur in the source, got {start!r}")
        code = textwrap.dedent(block[0])
    return Shown(code, "text/markdown", f"```python\n{code}```")
