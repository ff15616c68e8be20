// MathJax's settings. It typesets only what has the class "math", so other text stays text.
window.MathJax = {
  options: { enableMenu: false }, // Its menu loads files that we do not ship.
  svg: { fontCache: "global" },
  startup: {
    typeset: false,
    pageReady: async () => {
      await typeset(document.body);
      addEventListener("resize", () => markScrolling(document.body));
      addEventListener("toggle", ({ target }) => markScrolling(target), true);
      document.querySelector(":target")?.scrollIntoView(); // The formulas have moved it.
    },
  },
};

async function typeset(root) {
  await MathJax.typesetPromise?.([...root.querySelectorAll(".math:not(:has(mjx-container))")]);
  // A piece that is too wide shrinks a little, and scrolls only after that.
  for (const svg of root.querySelectorAll("mjx-container > svg[width$=ex]"))
    svg.style.setProperty("--natural", svg.getAttribute("width"));
  markScrolling(root);
}

function markScrolling(root) {
  const parts = [...root.querySelectorAll(".math, .table, pre")];
  const width = part => part.matches(".math") ? part.querySelector("svg")?.getBoundingClientRect().width : part.scrollWidth;
  const wide = parts.map(part => part.clientWidth > 0 && width(part) > part.offsetWidth + 2);
  parts.forEach((part, i) => part.classList.toggle("scrolls", wide[i]));
}
