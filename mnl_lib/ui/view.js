// The page's half of an explorer: it holds the controls' places, and asks view.py for pictures.
const REST = 400; // Milliseconds without a move, after which the picture is made sharp.
const PATIENCE = 3000; // Milliseconds without an answer, after which the page says so.
const STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, End: 1e9, Home: -1e9 };

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (text, onclick) => make("button", { type: "button", onclick }, text);

// Each control returns its element, and `show(place)`. It reports a new place by `page.move`.
const CONTROLS = {
  slider({ name, label, names, wide }, page) {
    const last = names.length - 1;
    const handle = make("div", { className: "noUi-handle", tabIndex: 0, role: "slider" });
    Object.assign(handle, { ariaLabel: label, ariaValueMin: 0, ariaValueMax: last });
    const track = make("div", { className: "noUi-base" }, handle);
    const readout = make("input", { className: "widget-readout", ariaLabel: `Type ${label}` });
    readout.style.width = `${Math.max(3, ...names.map((text) => text.length)) + 1}ch`;
    const element = make("div", { className: "widget-slider" }, make("label", {}, label), track, readout);
    element.classList.toggle("wide", wide);
    const go = (place) => page.move({ [name]: Math.max(0, Math.min(last, place)) });
    const follow = (event) => {
      const { left, width } = track.getBoundingClientRect();
      go(Math.round((last * ((event.touches?.[0] ?? event).clientX - left)) / width));
    };
    track.onpointerdown = (event) => {
      if (event.button) return;
      const drag = new AbortController();
      const listen = (type, action) => addEventListener(type, action, { signal: drag.signal });
      for (const type of ["mousemove", "touchmove"]) listen(type, follow);
      for (const type of ["pointerup", "pointercancel"]) listen(type, () => (drag.abort(), page.focus(name)));
      page.focus(name);
      if (event.target !== handle) follow(event);
    };
    element.addEventListener("focusin", () => (page.slider = name));
    readout.onfocus = () => readout.select();
    readout.onchange = () => page.type(name, readout.value);
    readout.onkeydown = ({ key }) => {
      if (key === "Escape") readout.value = names[page.places[name]];
      if (key === "Enter" || key === "Escape") page.focus(name);
    };
    const show = (place) => {
      handle.style.left = `${(100 * place) / (last || 1)}%`;
      Object.assign(handle, { ariaValueNow: place, ariaValueText: names[place] });
      readout.value = names[place];
    };
    return { element, show, handle, step: (by) => go(page.places[name] + by) };
  },

  choice({ name, label, names }, page) {
    const select = make("select", {}, ...names.map((text) => make("option", {}, text)));
    select.onchange = () => page.move({ [name]: select.selectedIndex });
    return { element: make("label", {}, label, select), show: (place) => (select.selectedIndex = place) };
  },

  toggle({ name, label }, page) {
    const box = make("input", { type: "checkbox", onchange: () => page.move({ [name]: box.checked }) });
    return { element: make("label", {}, box, label), show: (place) => (box.checked = place) };
  },

  pick({ name, label, names }, page) {
    const ticked = () => names.map((_, i) => i).filter((i) => buttons[i].ariaPressed === "true");
    const flip = (i) => () => {
      buttons[i].ariaPressed = buttons[i].ariaPressed !== "true";
      page.move({ [name]: ticked() });
    };
    const buttons = names.map((text, i) => button(text, flip(i)));
    const show = (place) => buttons.forEach((each, i) => (each.ariaPressed = place.includes(i)));
    return { element: make("div", { className: "row" }, label, ...buttons), show, ticked };
  },

  // The ticks are tomorrow's window. They follow the last day whenever the diary is set.
  diary({ name, label, names, K, days }, page) {
    const update = () => {
      const played = page.places[name].length;
      const refusal = played >= days ? "Finished" : ticks.ticked().length > K && `Only ${K} fit`;
      Object.assign(open, { disabled: !!refusal, textContent: refusal || `Open for day ${played + 1}` });
    };
    const ticks = CONTROLS.pick({ name, label, names }, { move: update });
    const open = button("", () => page.move({ [name]: [...page.places[name], ticks.ticked()] }));
    open.className = "primary";
    ticks.element.append(open);
    return { element: ticks.element, show: (place) => (ticks.show(place.at(-1) ?? []), update()) };
  },

  seed({ name, label }, page) {
    return { element: button(label, () => page.move({ [name]: page.places[name] + 1 })), show() {} };
  },
};

function render({ model, el }) {
  const plan = model.get("plan");
  const [width, height] = plan.size;
  const id = Math.random(); // One output may be shown twice, and each copy hears every answer.
  const image = make("img", { alt: plan.alt, width, height, draggable: false });
  image.style.aspectRatio = `${width} / ${height}`; // A sharper picture must not move the page.
  const bar = make("progress");
  const halt = button("Stop", () => ((stopped = !stopped), write(), stopped || ask({})));
  const caption = make("span", {}, plan.caption);
  const notice = make("b");
  const status = make("div", { role: "status", className: "tex2jax_ignore" }, notice, caption);

  let asked = null; // The request on its way. There is never more than one.
  let waiting = null; // What to ask next, if a control has moved since.
  let [progress, stopped, sharpness, since] = [1, false, 1, performance.now()];

  function ask(request) {
    if (asked) return void (waiting = { typed: { ...waiting?.typed, ...request.typed } });
    [asked, waiting, since] = [request, null, performance.now()];
    model.send({ ...request, page: id, places: page.places });
  }

  function write(warning = "") {
    if (progress < 1 && !bar.isConnected) status.prepend(bar, halt);
    if (progress >= 1) for (const part of [bar, halt]) part.remove();
    bar.value = progress;
    halt.textContent = stopped ? "Go on" : "Stop";
    notice.textContent = warning || (stopped && progress < 1 ? "Stopped." : "");
  }

  function paint(bytes) {
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(new Blob([bytes]));
  }

  function hear(reply, [picture] = []) {
    if (reply.page !== id) return;
    const { typed = {}, scale = 1 } = asked;
    [asked, sharpness, since] = [null, scale, performance.now()];
    for (const name in typed) set({ [name]: reply.places[name] });
    stopped ||= !picture && !waiting;
    progress = reply.stopped ? Math.min(progress, 0.999) : (reply.progress ?? 1);
    if (!reply.stopped) caption.textContent = reply.caption ?? "";
    image.style.opacity = reply.error ? 0 : 1; // It belongs to other values.
    if (picture) paint(picture);
    write(reply.error);
    if (waiting) ask(waiting);
    else if (progress < 1 && !stopped) ask({ more: true });
  }

  // No event tells of every change in the picture's size on the screen, so look now and then.
  function look() {
    const rested = performance.now() - since;
    if (asked && (waiting || !asked.scale) && rested > PATIENCE) {
      image.style.opacity = 0.35;
      write("Waiting for Python. If the kernel was restarted, run this cell again.");
    }
    if (asked || stopped || rested < REST) return;
    const { top, bottom, width: shown } = image.getBoundingClientRect();
    const scale = (shown * devicePixelRatio) / width;
    const seen = bottom > 0 && top < innerHeight && !image.closest("[inert]");
    if (seen && scale > 1.05 * sharpness) ask({ scale });
  }

  function set(places) {
    page.places = { ...page.places, ...places };
    for (const name in places) controls[name].show(places[name]);
  }

  const page = {
    places: plan.places,
    slider: plan.controls.find(({ kind }) => kind === "slider")?.name, // The one that keys move.
    move(places) {
      const before = JSON.stringify(page.places);
      const typed = [asked?.typed, waiting?.typed].filter((texts) => Object.keys(texts ?? {}).length);
      for (const name in places) for (const texts of typed) delete texts[name]; // The later move wins.
      set(places);
      if (JSON.stringify(page.places) === before && !stopped && !typed.length) return;
      stopped = false;
      ask({});
    },
    type(name, text) {
      stopped = false;
      ask({ typed: { [name]: text } });
    },
    focus: (name = page.slider) => controls[name]?.handle.focus({ preventScroll: true }),
  };
  const controls = Object.fromEntries(plan.controls.map((c) => [c.name, CONTROLS[c.kind](c, page)]));
  const elements = (seeds) =>
    plan.controls.filter(({ kind }) => (kind === "seed") === seeds).map(({ name }) => controls[name].element);
  const preset = ({ name, places, named = [] }) =>
    button(name, () => {
      if (!named.includes(page.slider)) page.slider = named.find((n) => controls[n].step) ?? page.slider;
      page.move(places);
    });
  const reset = preset({ name: "Reset", places: plan.places });
  const top = make("div", { className: "row" }, ...elements(false));
  const buttons = make("div", { className: "row" }, ...plan.presets.map(preset), ...elements(true), reset);
  const root = make("div", { className: "mnl-explorer", tabIndex: -1 }, top, buttons, image, status);

  // After any click the arrow keys work a slider. Left to Jupyter, they would scroll and fold cells.
  root.onclick = ({ target, detail }) => {
    if (detail && !target.closest("select, .widget-readout, [role=status], label:has(select)")) page.focus();
  };
  root.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter")) return;
    event.stopPropagation();
    if (event.target.matches("select, .widget-readout") || !(event.key in STEPS)) return;
    event.preventDefault();
    controls[page.slider]?.step(STEPS[event.key]);
  };

  set(plan.places);
  paint(model.get("opening"));
  el.append(root);
  model.on("msg:custom", hear);
  const looking = setInterval(look, REST / 2);
  return () => {
    clearInterval(looking);
    model.off("msg:custom", hear);
    URL.revokeObjectURL(image.src);
  };
}

export default { render };
