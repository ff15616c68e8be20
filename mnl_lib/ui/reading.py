"""Read an answer as its writer meant it: a number, some letters or some items.

Every answer becomes text, and the text goes through a table of rewrites. The patterns mean the
same in JavaScript, so that the book can read what is typed into its pages by the same tables.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np

Rewrites = list[tuple[str, str]]
MOST_PARTS, MOST_CHARACTERS = 200, 2000

RAISED = "[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+"  # Gets a ^ in front, since NFKD would turn 10⁶ into 106.
NUMBER_REWRITES: Rewrites = [
    (r"^(\d+) (\d+[/⁄]\d+)$", "?"),  # 1 1/2 is not 11/2.
    (r"[\s_'’]", ""),
    (r"^([a-z]*[≈~=]|about|[+$])|(customers|epochs)?[.。]?$", ""),
    (r"[−–]", "-"),
    (r"[⁄÷]", "/"),
    (r"^(-?0),", r"\1."),
    (r",(?=\d{3}(\D|$))", ""),  # Thousands. Any other comma is a decimal one.
    (r"[,。]", "."),
    (r"[x×*·]10(\^|\*\*)", "e"),
    (r"^10(\^|\*\*)", "1e"),
]
NUMBER = r"^(-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:/(\d+\.?\d*))?(%?)$"

FILLER = r"\b(and|both|only|the|answers?|options?|items?|it|is|are)\b"
# In "B. It shrinks", the letter is a label, and the rest is the option's own text.
LABEL = r"(?:^|[,;.\n]|\band)[\s(*-]*([a-f])\**(?:[.):。]| [-–—] |,? because)"


def _plain(text: str) -> str:
    """Lower case, with no accents and no full-width forms."""
    text = unicodedata.normalize("NFKD", re.sub(RAISED, r"^\g<0>", text[:MOST_CHARACTERS]))
    return re.sub("[\u0300-\u036f]", "", text).lower().strip()


def _parts(answer: Any) -> list[Any]:
    """The members of any container, or the answer alone."""
    if isinstance(getattr(answer, "items", None), tuple):  # An Assortment, or a Step.
        answer = answer.items
    if isinstance(answer, dict):  # Such as {"A": True, "B": False}.
        answer = [key for key, value in answer.items() if value is not False]
    if isinstance(answer, np.ndarray):
        return answer.flat[:MOST_PARTS].tolist()
    if isinstance(answer, Iterable) and not isinstance(answer, str | bytes):
        return list(islice(answer, MOST_PARTS))
    return [answer]


def number(answer: Any) -> float | None:
    """The number that `answer` stands for, or None."""
    parts = _parts(answer)
    if isinstance(answer, tuple) and len(parts) > 1:  # Python reads 1,000 as (1, 0).
        parts = [re.sub(r",0(?=,|$)", ",000", ",".join(map(str, parts)))]
    if len(parts) != 1 or isinstance(value := parts[0], bool | np.bool_):
        return None
    if not isinstance(value, str):
        try:
            return float(value) if value == value else None
        except OverflowError:
            return np.inf if value > 0 else -np.inf
    text = _plain(value)
    for pattern, replacement in NUMBER_REWRITES:
        text = re.sub(pattern, replacement, text)
    if not (found := re.match(NUMBER, text)) or not (below := float(found[2] or 1)):
        return None
    return float(found[1]) / below / (100 if found[3] else 1)


def choice(answer: Any, names: Mapping[str, Any]) -> frozenset[str] | None:
    """The capital letters or item numbers that `answer` names, as text, or None."""
    parts = _parts(answer)
    if len(parts) > 2 and all(part in (0, 1) for part in parts):  # A mask.
        parts = list(np.flatnonzero(parts))
    chosen: set[str] = set()
    for part in parts:
        text = _plain(f"{part:g}" if isinstance(part, float) else str(part))
        if labels := re.findall(LABEL, text):
            chosen.update(labels)
            text = " ".join(re.findall(r"^[a-f\W]*$", re.sub(FILLER, " ", text)))
        for name in sorted(names, key=len, reverse=True):
            text = re.sub(rf"\b{re.escape(_plain(name))}s?\b", f" {names[name]} ".lower(), text)
        for word in re.findall(r"-?\d+(?:\.\d+)?|[^\W\d]+", re.sub(FILLER, " ", text)):
            if not re.match(r"^([a-f]+|-?\d+)$", word):
                return None
            chosen.update(word if word.isalpha() else [word])
    return frozenset(word.upper() for word in chosen) or None
