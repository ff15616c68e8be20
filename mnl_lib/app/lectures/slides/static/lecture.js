// Pages through the screens, and scales each to fit. The position is "#screen.step" in the address.
(() => {
  const byId = (id) => document.getElementById(id);
  const stage = byId("stage");
  const screens = [...document.querySelectorAll(".screen")];
  const stepsOf = (screen) => [...screen.querySelectorAll(".step")];
  // Every stop of the lecture, in order, as [screen, steps revealed].
  const stops = screens.flatMap((screen, i) => [0, ...stepsOf(screen)].map((_, step) => [i, step]));
  const clamp = (x, most) => Math.max(0, Math.min(x, most));
  let at = 0;
  let touched = false;
  const current = () => screens[stops[at][0]];

  // Steps still to come keep their room, so revealing one moves nothing.
  function fit() {
    const screen = current();
    const content = screen.firstElementChild;
    const { clientWidth: width, clientHeight: height } = screen;
    const explorer = screen.querySelector(".mnl-explorer");
    let percent = explorer ? Math.floor((100 * width) / 1000) : 100;
    // A caption that gets shorter must not move the slider under the lecturer's hand.
    if (touched) percent = Math.round(100 * screen.dataset.scale);
    for (; percent > 10; percent -= 2) {
      content.style.width = `${(100 * width) / percent}px`;
      const tall = (content.scrollHeight * percent) / 100 > height;
      if (!tall && content.scrollWidth <= content.clientWidth + 1) break;
    }
    screen.dataset.scale = content.style.scale = percent / 100;
  }

  function go(stop) {
    const previous = current();
    at = clamp(stop, stops.length - 1);
    const [index, revealed] = stops[at];
    const steps = stepsOf(current());
    if (current() !== previous) touched = false;
    screens.forEach((screen, i) => (screen.inert = i !== index));
    steps.forEach((step, i) => (step.inert = i >= revealed));
    byId("chapter").textContent = current().dataset.chapter;
    byId("keys").hidden = index > 0;
    byId("steps").textContent = steps.length
      ? "●".repeat(revealed + 1) + "○".repeat(steps.length - revealed)
      : "";
    byId("number").textContent = `${index + 1} / ${screens.length}`;
    stage.style.setProperty("--done", at / Math.max(1, stops.length - 1));
    history.replaceState(null, "", `#${index + 1}${revealed ? `.${revealed}` : ""}`);
    fit();
  }

  function followAddress() {
    const [screen, step] = location.hash.slice(1).split(".").map((part) => parseInt(part) || 0);
    const index = clamp(screen - 1, screens.length - 1);
    const first = stops.findIndex(([i]) => i === index);
    go(first + clamp(step ?? 0, stepsOf(screens[index]).length));
  }

  const MOVES = {
    PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, End: Infinity,
    PageUp: -1, ArrowLeft: -1, ArrowUp: -1, Home: -Infinity,
  };

  // A focused control keeps the keys that work it, but never a clicker's PageUp and PageDown.
  function belongsToControl({ key, target }) {
    if (key.startsWith("Page")) return false;
    return target.matches(key === " " ? "input" : "[role=slider], select");
  }

  function onKey(event) {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Escape") document.activeElement.blur();
    if (key.toLowerCase() === "f" && !event.target.matches("select")) {
      if (document.fullscreenElement) document.exitFullscreen();
      else document.documentElement.requestFullscreen();
    }
    if (!(key in MOVES) || belongsToControl(event)) return;
    event.preventDefault();
    event.stopPropagation();
    document.activeElement.blur();
    go(at + (key === " " && event.shiftKey ? -1 : MOVES[key]));
  }

  // Browsers may break a line between a formula and the comma or full stop that follows it.
  function keepPunctuation(formula) {
    const text = formula.nextSibling;
    const [marks] = text?.data?.match(/^[.,;:?)]+( ∎)?/) ?? [];
    if (!marks) return;
    text.splitText(marks.length);
    const together = document.createElement("span");
    together.style.whiteSpace = "nowrap";
    formula.before(together);
    together.append(formula, text);
  }

  function scaleStage() {
    stage.style.scale = Math.min(innerWidth / stage.offsetWidth, innerHeight / stage.offsetHeight);
  }

  addEventListener("keydown", onKey, true);
  addEventListener("hashchange", followAddress);
  addEventListener("resize", scaleStage);
  byId("back").onclick = () => go(at - 1);
  byId("next").onclick = () => go(at + 1);
  // Formulas, fonts and pictures arrive late, and captions change.
  const sizes = new ResizeObserver(() => requestAnimationFrame(fit));
  for (const screen of screens) {
    sizes.observe(screen.firstElementChild);
    for (const type of ["pointerdown", "focusin"]) {
      screen.addEventListener(type, () => (touched = true), true);
    }
  }
  scaleStage();
  followAddress();

  // Voilà sends no event when it has finished. A cell that failed must not hold the curtain down.
  const drawn = (cell) =>
    cell.querySelector(".mnl-explorer img")?.naturalWidth || cell.querySelector(".jp-RenderedText");
  const giveUp = Date.now() + 60_000;
  const waiting = setInterval(() => {
    const ready = window.themeLoaded && [...document.querySelectorAll(".cell.explorer")].every(drawn);
    if (!ready && Date.now() < giveUp) return;
    clearInterval(waiting);
    document.querySelectorAll(".screen mjx-container:not([display])").forEach(keepPunctuation);
    document.fonts.ready.then(() => {
      fit();
      byId("curtain").remove();
    });
  }, 100);
})();
