// Pages through the screens, and scales each to fit. The position is "#screen.step" in the address.
addEventListener("DOMContentLoaded", () => {
  const byId = (id) => document.getElementById(id);
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const warn = (text) => Object.assign(byId("trouble"), { textContent: text, hidden: !text });
  const stage = byId("stage");
  if (!stage?.querySelector(".screen")) return warn("The lecture did not finish loading. Reload this page, or run mnl present again.");

  const EXPLORER = ".mnl-explorer, figure.explorer";
  const SLIDER = "[role=slider], [type=range]";
  const screens = all(".screen");
  const stepsOf = (screen) => all(".step", screen);
  // Every stop of the lecture, in order, as [screen, steps revealed].
  const stops = screens.flatMap((screen, i) => [0, ...stepsOf(screen)].map((_, step) => [i, step]));
  const clamp = (x, most) => Math.max(0, Math.min(x, most));
  let at = 0;
  let touched = false;
  let typed = ""; // The number of a screen, until Enter.
  const current = () => screens[stops[at][0]];

  // Steps still to come keep their room, so revealing one moves nothing.
  function fit(screen) {
    const content = screen.querySelector(".content");
    const { clientWidth: width, clientHeight: height } = content.parentElement;
    let percent = screen.querySelector(EXPLORER) ? Math.floor((100 * width) / 1000) : 100;
    // A caption that gets shorter must not move the slider under the lecturer's hand.
    if (touched && screen === current()) percent = Math.round(100 * screen.dataset.scale);
    for (; percent > 10; percent -= 2) {
      content.style.width = `${(100 * width) / percent}px`;
      const tall = (content.scrollHeight * percent) / 100 > height;
      if (!tall && content.scrollWidth <= content.clientWidth + 1) break;
    }
    screen.dataset.scale = content.style.scale = percent / 100;
  }

  const hasArrows = (element) => element.closest(EXPLORER)?.querySelector(SLIDER) || element.matches(SLIDER);

  function hint() {
    byId("keys").textContent = typed ? `Go to screen ${typed}: press Enter`
      : hasArrows(document.activeElement) ? "← →: slider \u2003 space: next"
      : at ? "" : "→: next \u2003 24, Enter: screen 24 \u2003 F: full screen";
  }

  function go(stop) {
    const previous = current();
    at = clamp(stop, stops.length - 1);
    const [index, revealed] = stops[at];
    const steps = stepsOf(current());
    if (current() !== previous) touched = false;
    document.activeElement.blur();
    screens.forEach((screen, i) => (screen.inert = i !== index));
    steps.forEach((step, i) => (step.inert = i >= revealed));
    byId("steps").textContent = steps.length
      ? "●".repeat(revealed + 1) + "○".repeat(steps.length - revealed)
      : "";
    byId("number").textContent = `${index + 1} / ${screens.length}`;
    stage.style.setProperty("--done", at / Math.max(1, stops.length - 1));
    history.replaceState(null, "", `#${index + 1}${revealed ? `.${revealed}` : ""}`);
    hint();
    fit(current());
  }

  function jump(place) {
    const [screen, step] = place.split(".").map((part) => parseInt(part) || 0);
    const index = clamp(screen - 1, screens.length - 1);
    go(stops.findIndex(([i]) => i === index) + clamp(step ?? 0, stepsOf(screens[index]).length));
  }

  // She may add #24 to an address that ends in #12.
  const followAddress = () => jump(location.hash.split(/#|%23/).at(-1));

  const MOVES = {
    PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, End: Infinity,
    PageUp: -1, ArrowLeft: -1, ArrowUp: -1, Home: -Infinity,
  };

  // In the book's explorer the arrow keys work the slider last used or, after a preset, the first.
  const lastUsed = new WeakMap();
  const sliderOf = (figure) => lastUsed.get(figure) ?? figure?.querySelector("[type=range]");

  function onKey(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || key === "Shift") return;
    const writing = target.matches("select, textarea, input:not([type=range], [type=checkbox], [type=radio])");
    // A control keeps the keys that work it, but never a clicker's PageUp and PageDown.
    if (writing && !key.startsWith("Page")) return void (key === "Escape" && target.blur());
    const number = typed;
    typed = /^\d$/.test(key) ? (typed + key).slice(-3) : key === "Backspace" ? typed.slice(0, -1) : "";
    if (key === "Escape") target.blur();
    if (key.toLowerCase() === "f") {
      if (document.fullscreenElement) document.exitFullscreen();
      else document.documentElement.requestFullscreen();
    }
    hint();
    if (key in MOVES && key !== " " && !key.startsWith("Page") && hasArrows(target)) {
      const slider = sliderOf(target.closest("figure.explorer"));
      if (!slider || slider === target) return;
      slider.focus();
      slider.value = clamp(+slider.value + MOVES[key], +slider.max);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    } else if (key === "Enter" && number) jump(number);
    else if (!(key in MOVES) || (key === " " && target.matches("summary, [type=checkbox]:focus-visible"))) return;
    else go(at + (key === " " && event.shiftKey ? -1 : MOVES[key]));
    event.preventDefault();
    event.stopPropagation();
  }

  function onClick({ target, detail }) {
    const figure = target.closest("figure.explorer");
    if (figure && target.matches("[type=range]")) lastUsed.set(figure, target);
    if (target.matches("button[data-frame]")) lastUsed.delete(figure);
    if (detail && !target.closest("select, label:has(select)")) sliderOf(figure)?.focus({ preventScroll: true });
    // A click marks the class's choice. The answer comes on its own screen.
    const option = target.closest(".vote li button");
    if (option) for (const b of all("li button", option.closest(".vote"))) b.ariaPressed = b === option && b.ariaPressed !== "true";
  }

  let finger = null;
  function onTouch({ type, target, touches, changedTouches: [{ clientX: x, clientY: y }] }) {
    const free = touches.length === 1 && visualViewport.scale < 1.05 && !target.closest("input, .widget-slider");
    if (type === "touchstart") return void (finger = free && { x, y });
    if (finger && Math.abs(x - finger.x) > 40 + Math.abs(y - finger.y)) go(at + Math.sign(finger.x - x));
    finger = null;
  }

  function scaleStage() {
    const { clientWidth: width, clientHeight: height } = document.documentElement;
    stage.style.setProperty("--scale", Math.min(width / 1280, height / 720));
  }

  addEventListener("keydown", onKey, true);
  addEventListener("click", onClick);
  addEventListener("hashchange", followAddress);
  addEventListener("resize", scaleStage);
  addEventListener("beforeprint", () => screens.forEach(fit));
  for (const type of ["touchstart", "touchend"]) addEventListener(type, onTouch);
  for (const type of ["focusin", "focusout"]) addEventListener(type, hint);
  addEventListener("focusin", ({ target }) => {
    if (target.matches("figure.explorer [type=range]")) lastUsed.set(target.closest("figure"), target);
  });
  byId("back").onclick = () => go(at - 1);
  byId("next").onclick = () => go(at + 1);
  // Formulas, fonts and pictures arrive late, and captions change.
  const sizes = new ResizeObserver(() => requestAnimationFrame(() => fit(current())));
  for (const screen of screens) {
    sizes.observe(screen.querySelector(".content"));
    for (const type of ["pointerdown", "focusin"]) screen.addEventListener(type, () => (touched = true), true);
  }
  scaleStage();
  followAddress();

  // The red bar. A lost server explains missing pictures too, so it comes first.
  let lost = "", late = "";
  const report = () => warn(lost || late);

  // A live lecture asks after its kernel, so that a loss shows before a slider is moved.
  const { baseUrl, kernelId } = JSON.parse(byId("jupyter-config-data")?.textContent ?? "{}");
  let kernelGone = false;
  async function watch() {
    // Each question about a kernel that is gone would put a warning in her terminal.
    const address = kernelGone ? "favicon.ico" : `api/kernels/${kernelId}`;
    const reply = await fetch(baseUrl + address, { cache: "no-store" }).catch(() => null);
    kernelGone ||= reply?.status === 404;
    const serving = reply?.ok || reply?.status === 404;
    lost = !serving ? "The server has stopped, so the pictures cannot move. Run mnl present again, and use its new page."
      : kernelGone ? "Python has stopped, so the pictures cannot move. Reload this page." : "";
    report();
    if (!reply || serving) setTimeout(watch, 2000); // A refusal comes from another server.
  }
  if (kernelId) watch();

  // Voilà sends no event when it has drawn the explorers. After a minute she may start without them.
  const drawn = () => all(".live-explorer").every((holder) => holder.querySelector("img")?.naturalWidth);
  const patience = Date.now() + 60_000;
  const waiting = setInterval(async () => {
    const ready = drawn();
    late = !ready && Date.now() > patience ? "Some pictures are still loading. If they do not come, reload this page." : "";
    report();
    if (ready) {
      clearInterval(waiting);
      await Promise.allSettled([MathJax.startup.promise, document.fonts.ready]);
      fit(current());
      stage.ariaBusy = false;
    }
    if (ready || late || lost) byId("curtain")?.remove();
  }, 50);
});
