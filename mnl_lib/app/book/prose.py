"""Markdown as HTML, read the way Jupyter reads it."""

import html
import re

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from ...claims import LEDGER
from . import formulas

_CODE = r"(?m:^[ >]*(?P<fence>```+|~~~+)(?s:.*?)^[ >]*(?P=fence))|(?P<ticks>`+)[^`].*?(?P=ticks)"
_LINE = r"(?:(?!\n[ >]*\n)(?s:.))"  # Any character, short of a blank line.
_FORMULA = re.compile(
    rf"""{_CODE} | (?P<dollar>\\\\?\$)
    | \$\$(?P<block>{_LINE}+?)\$\$ | \\\\\[(?P<bracket>{_LINE}+?)\\\\\]
    | (?P<environment>\\begin\{{(?P<name>[a-z]+\*?)\}}(?s:.*?)\\end\{{(?P=name)\}})
    | \$(?P<inline>(?:\\.|(?![$\\]){_LINE})+)\$ | \\\\\((?P<round>{_LINE}+?)\\\\\)""",
    re.VERBOSE,
)
_CLAIM = re.compile(rf"(?<![\w#&])(?:{'|'.join(map(re.escape, LEDGER))})(?!\w|\.\d)")


def highlighted(code: str, language: str = "python", _: str = "") -> str:
    try:
        return highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    except ClassNotFound:
        return html.escape(code)


_MARKDOWN = MarkdownIt("commonmark", {"highlight": highlighted}).enable(["table", "strikethrough"])
_MARKDOWN.validateLink = lambda url: True  # type: ignore[method-assign]  # `parse` checks links.


def parse(markup: str) -> BeautifulSoup:
    """HTML with every tag closed, and without the scripts and styles that Jupyter drops too."""
    soup = BeautifulSoup(markup, "html.parser")
    for tag in soup.find_all(["script", "style", "link", "meta", "base"]):
        tag.decompose()
    for tag in soup.find_all():
        tag.attrs = {
            name: value
            for name, value in tag.attrs.items()
            if not name.startswith("on") and not re.match(r"(?i)\s*javascript:", str(value))
        }
    return soup


def markdown(text: str) -> BeautifulSoup:
    """Formulas are set aside first, so that a `*`, `_` or `|` in one means nothing to Markdown."""
    aside: list[tuple[str, str]] = []

    def put_aside(match: re.Match[str]) -> str:
        kind = match.lastgroup
        if kind in ("fence", "ticks", "dollar", None):
            return r"\$" if kind == "dollar" else match[0]
        tex = match[kind]
        if text[text.rfind("\n", 0, match.start()) + 1 :].lstrip().startswith(">"):
            tex = re.sub(r"\n[ >]*", "\n", tex)
        shown = formulas.inline(tex) if kind in ("inline", "round") else formulas.displayed(tex)
        aside.append((match[0], shown))
        return f"\ue000{len(aside) - 1}\ue001"

    def put_back(markup: str, typeset: bool) -> str:
        def one(match: re.Match[str]) -> str:
            source, shown = aside[int(match[1])]
            if not typeset:
                return html.escape(source) + match[2]
            # A full stop goes inside the last piece, or it could begin a line.
            return f"{shown.removesuffix('</span>')}{match[2]}</span>"

        return re.sub("\ue000(\\d+)\ue001([.,;:?!)]*)", one, markup)

    text = re.sub("[\ue000\ue001]", "", text)
    markup = _MARKDOWN.render(_FORMULA.sub(put_aside, text))
    # Inside a tag, as in a picture's alt text, and in indented code, a formula stays as typed.
    markup = re.sub(r"(?s)<pre>.*?</pre>|<[^>]*>", lambda m: put_back(m[0], False), markup)
    return parse(put_back(markup, True))


def linked(text: str) -> str:
    """Plain text as HTML, in which each claim's id is a link. book.js previews its statement."""
    link = r'<a class="claim" href="claims.html#\g<0>">\g<0></a>'
    return _CLAIM.sub(link, html.escape(text, quote=False))


def link_claims(soup: Tag) -> None:
    for text in soup.find_all(string=_CLAIM):
        apart = text.find_parent(["a", "pre", "code", "button", "summary", "select", "label"])
        if not (apart or text.find_parent(class_=["math", "name"]) or text.PREFIX):
            text.replace_with(BeautifulSoup(linked(text), "html.parser"))
