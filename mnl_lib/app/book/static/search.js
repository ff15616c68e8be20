// Search: claims by id or title first, then headings, then paragraphs that hold every word.
{
  let passages, loading;
  const MOST = 30, FORMULA = /(\\\(.*?\\\)|\\\[.*?\\\])/s;
  const plain = text => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();
  const make = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };
  const pattern = words => RegExp(`(${words.map(word => word.replace(/[^\p{L}\d]/gu, "\\$&")).join("|")})`, "i");

  const excerpt = (text, words) => text.split(FORMULA).flatMap((part, i) =>
    i % 2 ? make("span", { className: "math" }, part)
    : part.split(pattern(words)).map((piece, j) => j % 2 ? make("mark", {}, piece) : piece));

  function search() {
    const query = plain($("#search input").value).trim(), words = query.split(/\s+/);
    const holds = text => words.every(word => text.includes(word));
    const claims = Object.entries(book.claims).map(([id, [href, html]]) => {
      const statement = make("div", { innerHTML: html }), name = statement.querySelector(".name");
      for (const link of statement.querySelectorAll("a")) link.replaceWith(link.textContent);
      const rank = words.includes(plain(id)) ? 0 : holds(plain(name.textContent)) ? 2 : -1;
      return { rank, make: () => [make("a", { href }, name), statement] };
    });
    const seen = new Set();
    const found = (passages ?? []).map(([href, heading, text, folded]) => ({
      rank: !holds(folded) ? -1 : heading.endsWith(text) ? 1 : folded.includes(query) ? 3 : 4, href,
      make: () => [make("a", { href }, ...excerpt(heading, words)), make("p", {}, ...heading.endsWith(text) ? [] : excerpt(text, words))],
    }));
    const results = [...claims, ...found].filter(r => query && r.rank >= 0).sort((a, b) => a.rank - b.rank)
      .filter(({ href }) => !href || (!seen.has(href) && seen.add(href))); // One for each section.
    $("#search ol").replaceChildren(...results.slice(0, MOST).map(r => make("li", {}, ...r.make())));
    $("#search [role=status]").textContent = !query ? "" : !passages ? "Loading…"
      : results.length > MOST ? `The first ${MOST} of ${results.length} places.` : results.length ? "" : "Nothing found.";
    typeset($("#search ol"));
  }

  window.bookPassages = all => {
    passages = all.map(passage => [...passage, plain(passage[2])]);
    search();
  };
  function open() {
    document.head.append(loading ??= make("script", { src: "static/passages.js" }));
    $("#search").showModal();
    $("#search input").select();
  }
  on("click", "#open-search", open);
  on("keydown", "body", (_, event) => {
    if (event.key === "/" && !event.target.matches("input")) { event.preventDefault(); open(); }
  });
  on("input", "#search input", search);
  on("submit", "#search form", (_, event) => { event.preventDefault(); $("#search li a")?.click(); });
  on("click", "#search", (dialog, { target }) => (target === dialog || target.closest("a, button")) && dialog.close());
}
