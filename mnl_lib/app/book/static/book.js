// The theme, the contents, and the preview of a claim.
const $ = selector => document.querySelector(selector);
const on = (type, selector, act) => document.addEventListener(type, event => {
  const found = event.target.closest?.(selector);
  if (found) act(found, event);
});
const book = {};
const bookData = (claims, numbers) => Object.assign(book, { claims, numbers });

{
  const root = document.documentElement, system = matchMedia("(prefers-color-scheme: dark)");
  // A browser may refuse storage. The choice then lasts for this page.
  const stored = act => { try { return act(localStorage); } catch {} };
  const paint = (mode = stored(s => s.mode)) =>
    root.dataset.theme = ["light", "dark"].includes(mode) ? mode : system.matches ? "dark" : "light";
  paint();
  system.onchange = () => paint();
  on("click", "#theme", () => {
    const mode = paint(root.dataset.theme === "dark" ? "light" : "dark");
    stored(s => s.mode = mode);
  });
}

{
  const open = shown => $("#open-contents").setAttribute("aria-expanded", shown);
  on("click", "#open-contents", button => open(button.getAttribute("aria-expanded") === "false"));
  on("click", "#contents a, main, #open-search", () => open(false));
  addEventListener("keydown", ({ key }) => key === "Escape" && open(false));
}

{
  let shown, timer, finger;
  const hide = () => { clearTimeout(timer); $("#preview").hidden = true; shown = null; };
  async function preview(link) {
    clearTimeout(timer);
    if (link === shown || link.closest("#preview, dialog")) return;
    const box = $("#preview"), [address, statement] = book.claims[link.textContent];
    box.innerHTML = `${statement}<a class="go" href="${address}">Go to ${link.textContent} →</a>`;
    box.hidden = false;
    shown = link;
    await typeset(box);
    const at = link.getBoundingClientRect(), { offsetWidth: width, offsetHeight: height } = box;
    const above = at.bottom + height > innerHeight && at.top - height > $("header").offsetHeight;
    box.style.left = `${Math.max(8, Math.min(at.left - 24, document.documentElement.clientWidth - width - 8))}px`;
    box.style.top = `${scrollY + (above ? at.top - height - 4 : at.bottom + 4)}px`;
  }
  on("pointerdown", "*", (element, { pointerType }) => {
    finger = pointerType !== "mouse" && element !== shown;
    if (!element.closest("a.claim, #preview")) hide();
  });
  on("pointerover", "a.claim", (link, { pointerType }) => pointerType === "mouse" && preview(link));
  on("focusin", "a.claim:focus-visible", preview);
  on("focusout", "a.claim", (_, { relatedTarget }) => relatedTarget && !relatedTarget.closest("#preview") && hide());
  on("pointerover", "#preview", () => clearTimeout(timer));
  on("pointerout", "a.claim, #preview", (_, { pointerType }) => {
    clearTimeout(timer);
    if (pointerType === "mouse") timer = setTimeout(hide, 300);
  });
  // The first tap shows the statement, and the second goes to it.
  on("click", "a", (link, event) => {
    if (finger && event.detail && link.matches("main a.claim")) { event.preventDefault(); preview(link); }
    else hide();
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && hide());
}
