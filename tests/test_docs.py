"""The Python examples of each page run in order, sharing their variables."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(
    r"(?P<excuse><!-- not run: \w[^\n]*-->\s*)?^(?P<indent> *)```python\n(?P<code>.*?)^ *```",
    re.MULTILINE | re.DOTALL,
)


def examples(text):
    """Each block to run, padded so that a traceback gives its line in the page."""
    return [
        "\n" * text.count("\n", 0, block.start("code"))
        + re.sub(f"(?m)^{block['indent']}", "", block["code"])
        for block in BLOCK.finditer(text)
        if not block["excuse"]
    ]


PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope = {"__name__": "__main__"}
    for code in examples(page.read_text("utf-8")):
        exec(compile(code, page, "exec"), scope)


def test_only_a_block_with_a_reason_is_skipped():
    text = (
        "<!-- not run: needs a cluster -->\n```python\na\n```\n"
        "<!-- not run: -->\n```python\nb\n```\n"
        "```sh\nc\n```\n"
        "- A list item\n  ```python\n  d\n  ```\n"
    )
    assert examples(text) == ["\n" * 6 + "b\n", "\n" * 13 + "d\n"]
