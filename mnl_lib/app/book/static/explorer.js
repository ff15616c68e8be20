// Live explorers. A frame is [positions, picture, caption], and all were drawn ahead of time.
// The listeners are on the document, so a control works from the moment that it can be seen.
(() => {
  const tables = new WeakMap();
  function table(figure) {
    if (!tables.has(figure)) tables.set(figure, JSON.parse(figure.dataset.frames));
    return tables.get(figure);
  }
  const same = (a, b) => String(a) === String(b);
  const inputs = (figure, { name }) => [...figure.querySelectorAll("[name]")].filter(e => e.name === name);
  const say = (figure, text) => figure.querySelector(".moved").textContent = text;
  const fail = figure => {
    figure.classList.add("failed");
    say(figure, "This picture could not be loaded. Check the connection, and try again.");
  };

  // What it costs to move a control that the reader did not move, or not to there.
  const NEVER = 1000;
  function apart({ kind, labels }, a, b) {
    if (same(a, b)) return 0;
    if (kind === "seed") return 0.05 + b / 1000;
    if (kind === "slider") return 1 + Math.abs(a - b) / labels.length;
    if (kind === "pick") return 1 + labels.filter((_, k) => a.includes(k) !== b.includes(k)).length / labels.length;
    return kind === "fixed" ? NEVER : 2;
  }

  // What it costs to answer a move from `from` to `wanted` with `place`. A slider may go on to its
  // next drawn stop, if that lets the other controls stay where they are.
  function missed(control, from, wanted, place) {
    const { kind, labels } = control;
    if (same(place, wanted)) return 0;
    if (kind === "slider" && (place - from) * (wanted - from) > 0) return 2 * Math.abs(place - wanted) / labels.length;
    if (kind === "seed" && place !== from) return (place - wanted + labels.length) % labels.length / 1000;
    const obeyed = k => wanted.includes(k) === from.includes(k) || wanted.includes(k) === place.includes(k);
    return kind === "pick" && labels.every((_, k) => obeyed(k)) ? apart(control, place, wanted) : NEVER;
  }

  // The number of the frame that best answers a move of control i.
  function nearest({ controls, frames }, now, i, wanted, dragging) {
    const from = frames[now][0], weight = controls[i].kind === "seed" ? NEVER : 1; // A sample is of this setting.
    const costs = frames.map(([state]) => controls.reduce((sum, control, j) =>
      sum + (j === i ? missed(control, from[i], wanted, state[i]) : weight * apart(control, from[j], state[j])), 0));
    const best = costs.indexOf(Math.min(...costs));
    // Under a finger the handle waits until the next stop is the nearer one, or it would flicker.
    const early = dragging && Math.abs(frames[best][0][i] - wanted) >= Math.abs(from[i] - wanted);
    return early || costs[best] >= NEVER ? now : best;
  }

  // Put a control in its place, and return its name if it had to move.
  function set(figure, control, place, moved) {
    const elements = inputs(figure, control), box = elements[0]?.closest(".control");
    for (const input of elements) {
      if (input.type === "checkbox") input.checked = control.kind === "pick" ? place.includes(+input.value) : place;
      else if (input.type !== "button") input.value = place;
      if (input.type === "range") input.ariaValueText = control.labels[place];
    }
    box?.querySelector("output")?.replaceChildren(control.labels[place]);
    box?.classList.toggle("jumped", moved);
    return moved && (control.kind === "seed" ? "the sample" : control.label.replace(/:$/, ""));
  }

  // `touched` is the control that the reader moved, if any, and `wanted` is where to.
  function show(figure, { controls, frames }, number, touched, wanted) {
    const last = +(figure.dataset.frame ?? 0), [state, file, caption] = frames[number];
    figure.dataset.frame = number;
    const surprise = (i, kind) => touched >= 0 &&
      (i === touched ? kind === "pick" && !same(state[i], wanted) : !same(state[i], frames[last][0][i]));
    const moved = controls.map((c, i) => set(figure, c, state[i], surprise(i, c.kind))).filter(Boolean);
    const setting = places => places.filter((_, i) => controls[i].kind !== "seed").join(";");
    for (const button of figure.querySelectorAll("[aria-pressed]"))
      button.setAttribute("aria-pressed", setting(frames[button.dataset.frame][0]) === setting(state));
    say(figure, number === last && controls[touched]?.kind === "seed" ? "Only one sample was drawn for this setting."
      : moved.length ? `That setting was not drawn, so ${moved.join(" and ")} moved to the nearest that was.` : "");
    figure.querySelector("figcaption").innerHTML = caption;

    const image = figure.querySelector("img");
    figure.classList.toggle("failed", !file);
    image.onload = () => {
      if (!image.complete) return; // The event was the last picture's.
      figure.querySelector(".rest")?.style.setProperty("background-image", `url("${image.src}")`);
      figure.removeAttribute("aria-busy");
    };
    image.onerror = () => { figure.removeAttribute("aria-busy"); fail(figure); };
    if (!file) return figure.removeAttribute("aria-busy");
    image.src = `frames/${file}`;
    if (image.complete && image.naturalWidth) image.onload();
  }

  // A slider's next stop either way, so that a step need not wait for the disk or the network.
  function preload(slider) {
    const figure = slider.closest("figure.explorer"), data = table(figure);
    const i = data.controls.findIndex(c => c.name === slider.name);
    for (const step of [-1, 1]) {
      const [, file] = data.frames[nearest(data, +(figure.dataset.frame ?? 0), i, +slider.value + step)];
      if (file) new Image().src = `frames/${file}`;
    }
  }

  let dragging = false;
  function move(input) {
    const figure = input.closest("figure.explorer");
    const ticked = inputs(figure, input).filter(e => e.checked).map(e => +e.value), value = +input.value;
    figure.setAttribute("aria-busy", "true"); // The old picture is hidden until the new one is here.
    const data = table(figure);
    if (input.dataset.frame) return show(figure, data, +input.dataset.frame);
    const now = +(figure.dataset.frame ?? 0), i = data.controls.findIndex(c => c.name === input.name);
    const { kind, labels } = data.controls[i];
    const wanted = { pick: ticked, toggle: ticked.length > 0, seed: (data.frames[now][0][i] + 1) % labels.length }[kind] ?? value;
    show(figure, data, nearest(data, now, i, wanted, dragging && kind === "slider"), i, wanted);
  }

  const on = (type, selector, act) => document.addEventListener(type, ({ target }) => {
    const found = target.closest?.(`figure.explorer ${selector}`);
    if (found) act(found);
  });
  on("input", "[name]", move);
  on("click", "button", move);
  for (const type of ["pointerover", "focusin", "input"]) on(type, "[type=range]", preload);
  on("click", ".picture", picture => picture.classList.toggle("large"));
  on("pointerdown", "[name]", () => dragging = true);
  for (const type of ["pointerup", "pointercancel", "keydown"]) addEventListener(type, () => dragging = false, true);
})();
