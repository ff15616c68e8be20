"""Sphinx's settings. `mnl site` copies this folder, and adds the chapters to the copy."""

from typing import Any

from docutils import nodes

project = html_title = "The MNL bandit"
extensions = ["myst_nb", "sphinx.ext.githubpages"]
exclude_patterns = ["_static"]

nb_execution_mode = "off"
nb_render_markdown_format = "myst"  # The claims' statements hold formulas, their checks tables.
nb_merge_streams = True
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_dmath_allow_labels = False
myst_heading_anchors = 3

mathjax_path = "mathjax/tex-svg-full.js"
mathjax3_config = {"options": {"enableMenu": False}}  # Its menu loads files that we do not ship.

html_theme = "sphinx_book_theme"
html_static_path = ["_static"]
html_css_files = ["book.css"]
html_copy_source = False
html_use_index = False
html_show_copyright = False
html_show_search_summary = False  # An excerpt would show its formulas as TeX.
html_context = {"default_mode": "light"}  # The pictures are drawn on white.
html_theme_options = {
    "use_download_button": False,
    "home_page_in_toc": True,
    "article_header_end": [],
    "navbar_persistent": [],  # The sidebar has the search box.
    "footer_content_items": [],
    "navigation_with_keys": False,
}


def _keep_formulas(_: Any, page: nodes.document) -> None:
    """Sphinx would wrap a formula of several lines in `split`, where `\\tag` is an error."""
    for formula in page.findall(nodes.math_block):
        formula["nowrap"] = formula["no-wrap"] = True
        formula[:] = [nodes.Text(rf"\[{formula.astext()}\]")]


def setup(app: Any) -> None:
    app.connect("doctree-read", _keep_formulas)
