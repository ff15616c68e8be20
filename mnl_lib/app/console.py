"""Spell out the symbols that a console's or a pipe's encoding lacks."""

import codecs
import io
import sys
import unicodedata

SPELLING = {
    "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "−": "-", "±": "+/-", "×": "x", "·": "*", "∗": "*",
    "√": "sqrt", "∞": "inf", "Σ": "sum ", "∈": " in ", "→": "->", "û": "u_hat", "ū": "u_bar",
    "\N{COMBINING MACRON}": "_bar", "′": "'", "⌈": "ceil(", "⌉": ")", "✓": "ok", "✗": "x",
    "–": "-", "—": "-", "“": '"', "”": '"', "‘": "'", "’": "'", "†": "+",
}  # fmt: skip


def _spell(symbol: str, before: str) -> str:
    if symbol in SPELLING:
        return SPELLING[symbol]
    name = unicodedata.name(symbol, "").replace("LAMDA", "LAMBDA").split()
    if name[:1] == ["GREEK"]:
        return name[-1].lower() if symbol.islower() else name[-1].title()
    plain = unicodedata.normalize("NFKD", symbol).replace("−", "-").encode("ascii", "ignore")
    for kind, sign in ("<super>", "^"), ("<sub>", "_"):  # 10⁶ is not 106.
        if unicodedata.decomposition(symbol).startswith(kind):
            return sign * (not unicodedata.decomposition(before).startswith(kind)) + plain.decode()
    return (plain or symbol.encode("ascii", "backslashreplace")).decode()


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = " " + error.object
    return "".join(_spell(text[i + 1], text[i]) for i in range(error.start, error.end)), error.end


def spell_out_symbols() -> None:
    codecs.register_error("mnl_spell_out", _spell_out)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="mnl_spell_out")
