"""Formulas as HTML for MathJax, in pieces that can wrap: it cannot break a line by itself."""

import html
import re

_TOKEN = re.compile(r"\\(?:[A-Za-z]+|.)|.", re.DOTALL)
_OPENS = {"{", "(", "[", r"\{", r"\left", r"\begin", r"\langle", r"\lfloor", r"\lceil"}
_CLOSES = {"}", ")", "]", r"\}", r"\right", r"\end", r"\rangle", r"\rfloor", r"\rceil"}
_RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\leq", r"\geq", r"\approx", r"\iff", r"\implies"}
_SPACES = {r"\quad", r"\qquad"}
# These act on what stands either side of them, or on all that follows.
_WHOLE = re.compile(r"\\(\\|(over|atop|choose|color|rm|bf|it|\w+style|not|label|def)(?![a-z]))")
SHORT = 36  # Characters of TeX that fit on any screen.


def _split(tex: str, before: set[str], after: set[str] | None = None) -> list[str]:
    """Cut at these tokens, where they stand outside all brackets."""
    pieces, depth, last = [""], 0, ""
    for token in _TOKEN.findall(tex):
        loose = not re.fullmatch(r"[_^=<>:]|\\(big|Big)g?[lrm]?", last)
        if depth == 0 and token in before and loose and pieces[-1].strip():
            pieces.append("{}")  # An empty left side keeps the sign's spacing.
        pieces[-1] += token
        depth += (token in _OPENS) - (token in _CLOSES)
        if depth < 0:  # An interval such as ]0, 1[ hides where the groups are.
            return [tex]
        if depth == 0 and token in (after or ()):
            pieces.append("")
        last = token.strip() or last
    return [piece for piece in pieces if piece.strip()] if depth == 0 else [tex]


def _pieces(tex: str, style: str, level: int = 0) -> str:
    """Nested groups, so that a line breaks at a wide space first, then at a relation or a sum."""
    if level == 3 or len(tex) <= SHORT or _WHOLE.search(tex):
        return rf'<span class="math">\({style}{html.escape(tex)}\)</span>'
    parts = _split(tex, [set(), _RELATIONS, {"+"}][level], _SPACES)
    if level and len(parts) > 1 and len(parts[0]) < SHORT / 3:  # A lone symbol is no line.
        parts[:2] = [parts[0] + parts[1].removeprefix("{}")]
    inner = "<wbr>".join(_pieces(part, style, level + 1) for part in parts)
    return f'<span class="group">{inner}</span>' if level and style and len(parts) > 1 else inner


def inline(tex: str) -> str:
    return _pieces(tex, "")


def displayed(tex: str) -> str:
    if "\\begin" in tex or _WHOLE.search(tex):
        return rf'<span class="formula"><span class="math">\[{html.escape(tex)}\]</span></span>'
    if tag := re.search(r"\\tag\{((?:[^{}]|\{[^{}]*\})*)\}", tex):
        tex = rf"{tex.replace(tag[0], '').strip()}\qquad\text{{({tag[1]})}}"
    style = r"\displaystyle "
    return f'<span class="formula">{_pieces(tex.strip(), style)}</span>'
