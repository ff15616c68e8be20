"""What went wrong with the formulas on a page of the book or a screen of a lecture."""

_FAULTS = r"""root => {
  const failed = 'mjx-merror, [data-mml-node=merror], mtext[mathcolor=red]';
  const faults = [...root.querySelectorAll(failed)].map(e => 'MathJax: ' + e.textContent);
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const {parentElement: parent, data} = texts.currentNode;
    // An explorer's caption and a table from `ui.table` may give a price in dollars.
    const prices = parent.closest('figcaption, .mnl-explorer, .rich, .jp-RenderedHTML');
    const tex = prices ? /\\[A-Za-z([]/ : /\\[A-Za-z([]|\$|[_^]\{/;
    if (!parent.closest('script, style, pre, code, mjx-container') && tex.test(data))
      faults.push('raw TeX: ' + data.trim().slice(0, 80));
  }
  return faults;
}"""


def maths_faults(locator):
    """Raw TeX, formulas that MathJax refused, and unknown commands, which it only paints red."""
    return locator.evaluate(_FAULTS)
