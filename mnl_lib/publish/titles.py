"""A chapter's title also goes where nothing is typeset: footers, browser tabs, search results."""

import re


def plain(title: str) -> str:
    """Spell a simple formula in Unicode."""
    return re.sub(r"\\sqrt\{(\w+)\}", r"√(\1)", title).replace("$", "")
