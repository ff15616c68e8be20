// The page's half of an explorer: it holds the controls' places, and asks view.py for pictures.
const PAUSE = 30; // Milliseconds that a new picture has to itself, before any is drawn ahead.
const REST = 400; // Milliseconds without a move, after which the picture is made sharp.
const PATIENCE = 3000; // Milliseconds without an answer, after which the page says so.
const KEPT = 8; // Pictures drawn ahead.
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
    let heading = 1;
    const go = (place) => {
      heading = Math.sign(place - page.places[name]) || heading;
      page.move({ [name]: Math.max(0, Math.min(last, place)) });
    };
    const neighbours = () =>
      [heading, -heading].map((by) => page.places[name] + by).filter((place) => place in names);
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
    return { element, show, handle, neighbours, step: (by) => go(page.places[name] + by) };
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
  const image = make("img", { src: plan.picture, alt: plan.alt, width, height, draggable: false });
  image.style.aspectRatio = `${width} / ${height}`; // A sharper picture must not move the page.
  const bar = make("progress");
  const halt = button("Stop", () => {
    stopped = !stopped;
    write();
    if (!stopped && !asked) ask();
  });
  const caption = make("span", {}, plan.caption);
  const notice = make("b");
  const status = make("div", { role: "status", className: "tex2jax_ignore" }, notice, caption);

  let asked = null; // The request on its way. There is never more than one.
  let moved = false; // Whether a control has moved since it was sent.
  let quick = false; // Whether the last drawing was quick enough to risk another, unasked.
  let [progress, stopped, sharpness, since] = [1, false, 1, performance.now()];
  const typed = {}; // What she has typed into readouts, until the kernel has read it.
  const ready = new Map(); // The answers drawn ahead, by their places. A failure is kept as null.
  const key = JSON.stringify;

  function ask(request = {}) {
    asked = { page: id, places: page.places, typed: { ...typed }, ...request };
    [moved, since] = [false, performance.now()];
    model.send(asked);
  }

  function write(warning = "") {
    if (progress < 1 && !bar.isConnected) status.prepend(bar, halt);
    if (progress >= 1) for (const part of [bar, halt]) part.remove();
    bar.value = progress;
    halt.textContent = stopped ? "Go on" : "Stop";
    notice.textContent = warning || (stopped && progress < 1 ? "Stopped." : "");
  }

  function show(reply, scale = 1) {
    [sharpness, since] = [scale, performance.now()];
    stopped ||= !reply.picture && !moved;
    progress = reply.stopped ? Math.min(progress, 0.999) : (reply.progress ?? 1);
    if (!reply.stopped) caption.textContent = reply.caption ?? "";
    image.style.opacity = reply.error ? 0 : 1; // It belongs to other values.
    if (reply.picture) image.src = reply.picture;
    write(reply.error);
    setTimeout(drawAhead, PAUSE);
  }

  // Bring the picture up to date with the controls.
  function catchUp() {
    const reply = !Object.keys(typed).length && ready.get(key(page.places));
    if (reply) show(reply);
    if (asked) {
      moved = true;
      asked.overtaken ||= !!reply;
    } else if (!reply || reply.progress < 1) ask();
  }

  function hear(reply) {
    if (reply.page !== id) return;
    const request = asked;
    asked = null;
    quick = reply.quick ?? quick;
    for (const name in request.typed) {
      if (typed[name] === request.typed[name]) set({ [name]: reply.places[name] });
    }
    if (request.ahead) {
      ready.set(key(request.places), reply.picture ? reply : null);
      if (ready.size > KEPT) ready.delete(ready.keys().next().value);
    } else if (!request.overtaken) show(reply, request.scale);
    if (moved) catchUp();
    else if (request.ahead) drawAhead();
    else if (progress < 1 && !stopped) ask({ more: true });
  }

  // While the slider rests under her hand, fetch the first picture at the stop on either side.
  function drawAhead() {
    if (asked || stopped || !quick || !page.slider || !root.matches(":focus-within")) return;
    const near = controls[page.slider].neighbours().map((place) => ({ ...page.places, [page.slider]: place }));
    const places = near.find((each) => !ready.has(key(each)));
    if (places) ask({ places, ahead: true });
  }

  // No event tells of every change in the picture's size on the screen, so look now and then.
  function look() {
    const rested = performance.now() - since;
    const unasked = asked?.scale || asked?.ahead;
    if (asked && (moved || !unasked) && rested > PATIENCE) {
      image.style.opacity = 0.35;
      write("Waiting for Python. If the kernel was restarted, run all cells again.");
    }
    drawAhead();
    if (asked || stopped || rested < REST) return;
    const { top, bottom, width: shown } = image.getBoundingClientRect();
    const scale = (shown * devicePixelRatio) / width;
    const seen = bottom > 0 && top < innerHeight && !image.closest("[inert]");
    if (seen && scale > 1.05 * sharpness) ask({ scale });
  }

  function set(places) {
    page.places = { ...page.places, ...places };
    for (const name in places) {
      delete typed[name]; // The later move wins.
      controls[name].show(places[name]);
    }
  }

  const page = {
    places: plan.places,
    slider: plan.controls.find(({ kind }) => kind === "slider")?.name, // The one that keys move.
    move(places) {
      const before = key([page.places, typed]);
      set(places);
      if (key([page.places, typed]) === before && !stopped) return;
      stopped = false;
      catchUp();
    },
    type(name, text) {
      typed[name] = text;
      stopped = false;
      catchUp();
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
    if (detail && !target.closest("select, .widget-readout, [role=status] > span, label:has(select)")) page.focus();
  };
  root.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter")) return;
    event.stopPropagation();
    if (event.target.matches("select, .widget-readout") || !(event.key in STEPS)) return;
    event.preventDefault();
    controls[page.slider]?.step(STEPS[event.key]);
  };

  // While she was away, she may have changed something that her own drawing uses.
  root.addEventListener("focusin", ({ relatedTarget }) => root.contains(relatedTarget) || ready.clear());

  set(plan.places);
  el.append(root);
  model.on("msg:custom", hear);
  const looking = setInterval(look, REST / 2);
  return () => {
    clearInterval(looking);
    model.off("msg:custom", hear);
  };
}

export default { render };
