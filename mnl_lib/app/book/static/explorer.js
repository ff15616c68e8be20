// Live explorers. A frame is [positions, picture, caption], and all were drawn ahead of time.
// The listeners are on the document, so a control works from the moment that it can be seen.
(() => {
  const tables = {}, arrived = {};
  window.explorerFrames = (name, controls, frames) => arrived[name]({ controls, frames });

  // A figure's table is loaded at the first touch.
  const table = ({ dataset: { frames: name } }) => tables[name] ??= new Promise((resolve, reject) => {
    arrived[name] = resolve;
    const onerror = () => { delete tables[name]; reject(); };
    document.head.append(Object.assign(document.createElement("script"), { src: `frames/${name}.js`, onerror }));
  });
  const same = (a, b) => String(a) === String(b);
  const inputs = (figure, { name }) => [...figure.querySelectorAll("[name]")].filter(e => e.name === name);
  const say = (figure, text) => figure.querySelector(".moved").textContent = text;
  const fail = figure => {
    figure.classList.add("failed");
    say(figure, "This picture could not be loaded. Check the connection, and try again.");
  };

  function apart({ kind, labels }, a, b) {
    if (same(a, b)) return 0;
    if (kind === "seed") return 0.05 + b / 1000;
    if (kind === "slider") return 1 + Math.abs(a - b) / labels.length;
    if (kind === "pick") return 1 + labels.filter((_, i) => a.includes(i) !== b.includes(i)).length / labels.length;
    return kind === "fixed" ? 100 : 2;
  }

  // The frame that best answers a move of control i. A slider may go on to its next drawn stop,
  // if that lets the other controls stay where they are.
  function nearest({ controls, frames }, now, i, wanted, dragging) {
    const from = frames[now][0], { kind, labels } = controls[i];
    const missed = place =>
      same(place, wanted) ? 0
      : kind === "slider" && (place - from[i]) * (wanted - from[i]) > 0 ? 2 * Math.abs(place - wanted) / labels.length
      : kind === "seed" && place !== from[i] ? (place - wanted + labels.length) % labels.length / 1000
      : kind === "pick" && place.length - from[i].length && flipped(place) ? 10 * apart(controls[i], place, wanted)
      : 1000;
    const flipped = place => labels.every((_, k) =>
      wanted.includes(k) === from[i].includes(k) || wanted.includes(k) === place.includes(k));
    const others = state => controls.reduce((sum, c, j) => sum + (j === i ? 0 : apart(c, from[j], state[j])), 0);
    const costs = frames.map(([state]) => missed(state[i]) + others(state));
    const best = costs.indexOf(Math.min(...costs));
    // Under a finger the handle waits until the next stop is the nearer one, or it would flicker.
    const early = dragging && Math.abs(frames[best][0][i] - wanted) > Math.abs(from[i] - wanted);
    return early || costs[best] >= 1000 ? now : best;
  }

  function show(figure, { controls, frames }, number, touched) {
    const before = frames[figure.dataset.frame ?? 0][0], [state, file, caption] = frames[number];
    const moved = [];
    figure.dataset.frame = number;
    controls.forEach((control, i) => {
      const place = state[i], label = control.labels[place], elements = inputs(figure, control);
      const box = elements[0]?.closest(".control");
      let jumped = touched >= 0 && i !== touched && !same(place, before[i]);
      for (const input of elements) {
        if (input.type === "checkbox") {
          const checked = control.kind === "pick" ? place.includes(+input.value) : place > 0;
          jumped ||= i === touched && input.checked !== checked;
          input.checked = checked;
        } else if (input.type !== "button") input.value = place;
        if (input.type === "range") input.ariaValueText = label;
      }
      box?.querySelector("output")?.replaceChildren(label);
      box?.classList.toggle("jumped", jumped);
      if (jumped && box) moved.push(control.kind === "seed" ? "the sample" : box.querySelector("span").textContent.replace(/:$/, ""));
    });
    for (const button of figure.querySelectorAll("[aria-pressed]"))
      button.setAttribute("aria-pressed", same(frames[button.dataset.frame][0].filter((_, i) => controls[i].kind !== "seed"), state.filter((_, i) => controls[i].kind !== "seed")));
    say(figure, moved.length ? `That setting was not drawn, so ${moved.join(" and ")} moved to the nearest that was.` : "");
    figure.querySelector("figcaption").innerHTML = caption;

    const image = figure.querySelector("img");
    figure.classList.toggle("failed", !file);
    image.onload = () => {
      figure.querySelector(".rest")?.style.setProperty("background-image", `url("${image.src}")`);
      figure.removeAttribute("aria-busy");
    };
    image.onerror = () => { figure.removeAttribute("aria-busy"); fail(figure); };
    if (!file) return figure.removeAttribute("aria-busy");
    image.src = `frames/${file}`;
    if (image.complete && image.naturalWidth) image.onload();
    // The next stop either way, so that a step over a network need not wait.
    if (controls[touched]?.kind === "slider")
      for (const step of [-1, 1]) {
        const next = frames[nearest({ controls, frames }, number, touched, state[touched] + step)][1];
        if (next) new Image().src = `frames/${next}`;
      }
  }

  let dragging = false;
  async function move(input) {
    const figure = input.closest("figure.explorer");
    const ticked = inputs(figure, input).filter(e => e.checked).map(e => +e.value), value = +input.value;
    figure.setAttribute("aria-busy", "true"); // The old picture is hidden until the new one is here.
    const data = await table(figure).catch(() => fail(figure));
    if (!data) return;
    if (input.dataset.frame) return show(figure, data, +input.dataset.frame, -1);
    const now = +(figure.dataset.frame ?? 0), i = data.controls.findIndex(c => c.name === input.name);
    const { kind, labels } = data.controls[i];
    const wanted = { pick: ticked, toggle: ticked.length, seed: (data.frames[now][0][i] + 1) % labels.length }[kind] ?? value;
    show(figure, data, nearest(data, now, i, wanted, dragging && kind === "slider"), i);
  }

  const on = (type, selector, act) => document.addEventListener(type, ({ target }) => {
    const found = target.closest?.(`figure.explorer ${selector}`);
    if (found) act(found);
  });
  on("input", "[name]", move);
  on("click", "button", move);
  on("click", ".picture", picture => picture.classList.toggle("large"));
  on("pointerdown", "[name]", () => dragging = true);
  for (const type of ["pointerup", "pointercancel", "keydown"]) addEventListener(type, () => dragging = false, true);
  for (const type of ["pointerover", "focusin"])
    on(type, ":is(.controls, .presets)", part => table(part.closest("figure")).catch(() => {}));
})();
