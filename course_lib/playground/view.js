// Paints the frames that Python sends, and reports what the student does. No mathematics is here.

const MARGIN = { left: 42, right: 6, top: 6, bottom: 36 };
const PATIENCE_MS = 4000;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEYS =
  "Keys: arrows move a point (Shift: further) · N, P next, previous · A add · R relabel · " +
  "Delete · Enter click";

function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  }
  return node;
}

function filled(node, attributes = {}, ...children) {
  node.append(...children);
  return set(node, attributes);
}

const html = (tag, ...rest) => filled(document.createElement(tag), ...rest);
const svg = (tag, ...rest) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);
const outline = (places) => `M${places.map((p) => p.map((v) => v.toFixed(1))).join("L")}`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function button(onclick, ...content) {
  return Object.assign(html("button", { type: "button" }, ...content), { onclick });
}

function marker(shape, r) {
  if (shape === "o") return `M${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
  const corners = {
    s: [[-0.88, -0.88], [0.88, -0.88], [0.88, 0.88], [-0.88, 0.88]],
    D: [[0, -1.2], [1.2, 0], [0, 1.2], [-1.2, 0]],
    "^": [[0, -1.25], [1.15, 0.8], [-1.15, 0.8]],
  }[shape];
  return `${outline(corners.map(([x, y]) => [x * r, y * r]))}Z`;
}

/** Keeps one request in flight. Meanwhile, a newer move replaces the one that is waiting. */
class Line {
  waiting = [];
  sent = [];
  ticket = null;

  constructor(model, onSilence) {
    Object.assign(this, { model, onSilence });
  }

  send(event) {
    const last = this.waiting.at(-1);
    const same = ["do", "point", "handle", "name"].every((key) => last?.[key] === event[key]);
    if (same && ["move", "drag", "set", "tick"].includes(event.do)) {
      if (event.by) event.by = event.by.map((step, axis) => step + last.by[axis]);
      this.waiting.pop();
    }
    this.waiting.push(event);
    this.flush();
  }

  flush() {
    if (this.ticket || !this.waiting.length) return;
    this.ticket = Math.random().toString(36);
    this.sent = this.waiting.splice(0);
    this.timer = setTimeout(() => {
      // The request may be lost, as after an interrupt. The next one need not wait for it.
      this.onSilence();
      this.ticket = null;
      this.flush();
    }, PATIENCE_MS);
    this.model.send({ ticket: this.ticket, events: this.sent });
  }

  received(frame) {
    if (this.ticket && frame.ticket !== this.ticket) return;
    clearTimeout(this.timer);
    this.ticket = null;
    this.sent = [];
    this.flush();
  }

  /** The latest such event that no frame has answered yet. */
  unanswered(test) {
    return [...this.sent, ...this.waiting].findLast(test);
  }
}

/** The picture, and the pointer and keys on it. */
class Plot {
  dots = new Map();
  tool = { do: "move" };

  constructor(stage, line, onDescribe) {
    Object.assign(this, { stage, line, onDescribe });
    this.axes = svg("g", { class: "axes", "aria-hidden": true });
    this.shapes = svg("svg", { "aria-hidden": true });
    this.marks = svg("g");
    this.tags = svg("g", { class: "tags", "aria-hidden": true });
    this.node = svg("svg", { role: "application", "aria-label": `${stage.title}\n${KEYS}` });
    this.node.append(this.axes, this.shapes, this.marks, this.tags);
    const listen = (type, handler) => this.node.addEventListener(type, handler, { passive: false });
    listen("pointerdown", (event) => this.press(event));
    listen("pointermove", (event) => this.pull(event));
    listen("pointerup", (event) => this.release(event));
    listen("pointercancel", () => this.release());
    listen("pointerleave", () => this.describe(this.current));
    listen("keydown", (event) => this.key(event));
    // A finger on a point drags it. Anywhere else, it scrolls the page.
    listen("touchstart", (event) => this.grip?.id !== undefined && event.preventDefault());
  }

  resize(width) {
    const { ticks, axes, aspect } = this.stage;
    const across = width - MARGIN.left - MARGIN.right;
    const up = across / aspect;
    const [x, y, foot] = [MARGIN.left, MARGIN.top, MARGIN.top + up];
    this.size = [across, up];
    set(this.node, { width, height: foot + MARGIN.bottom });
    set(this.shapes, { x, y, width: across, height: up, viewBox: `${x} ${y} ${across} ${up}` });
    const label = (text, attributes) => svg("text", attributes, String(text).replace("-", "−"));
    this.axes.replaceChildren(
      svg("rect", { x, y, width: across, height: up }),
      ...ticks[0].flatMap((tick) => {
        const [at] = this.toPixels([tick, 0]);
        return [svg("path", { d: `M${at},${y}v${up}` }), label(tick, { x: at, y: foot + 15 })];
      }),
      ...ticks[1].flatMap((tick) => {
        const [, at] = this.toPixels([0, tick]);
        const text = label(tick, { x: x - 6, y: at + 4, class: "end" });
        return [svg("path", { d: `M${x},${at}h${across}` }), text];
      }),
      label(axes[0], { x: x + across / 2, y: foot + 31 }),
      label(axes[1], { transform: `translate(11 ${y + up / 2}) rotate(-90)` }),
    );
  }

  toPixels([x, y]) {
    const [left, right, bottom, top] = this.stage.window;
    return [
      MARGIN.left + ((x - left) / (right - left)) * this.size[0],
      MARGIN.top + ((top - y) / (top - bottom)) * this.size[1],
    ];
  }

  placeOf(event) {
    const [left, right, bottom, top] = this.stage.window;
    const box = this.axes.firstChild.getBoundingClientRect();
    return [
      left + ((event.clientX - box.left) / box.width) * (right - left),
      top - ((event.clientY - box.top) / box.height) * (top - bottom),
    ];
  }

  paint(frame) {
    if (!this.size) return;
    // Nodes are kept from frame to frame, since a touch ends when its node is removed.
    const paths = frame.shapes.flatMap(({ pen, paths, handle }) => {
      const d = paths.map((path) => outline(path.map((at) => this.toPixels(at)))).join("");
      const drawn = {
        d,
        fill: pen.width ? "none" : pen.colour,
        stroke: pen.width ? pen.colour : "none",
        opacity: pen.opacity,
        "stroke-width": pen.width,
        "stroke-dasharray": pen.dashed ? "6 5" : "none",
        "data-handle": "",
      };
      const grip = { ...drawn, opacity: 0, "stroke-width": 16, "stroke-dasharray": "none" };
      return handle ? [drawn, { ...grip, "data-handle": handle }] : [drawn];
    });
    while (this.shapes.children.length < paths.length) this.shapes.append(svg("path"));
    [...this.shapes.children].forEach((node, i) => set(node, paths[i] ?? { d: "" }));

    const dots = new Map([...frame.handles, ...frame.points].map((dot) => [dot.id, dot]));
    const hadFocus = this.node.matches(":focus-within");
    for (const [id, { node, label }] of this.dots) {
      if (!dots.has(id)) {
        this.dots.delete(id);
        node.remove();
        label.remove();
      }
    }
    for (const dot of dots.values()) this.paintDot(dot);
    if (!this.dots.has(this.current)) {
      const first = frame.handles[0] ?? frame.points.find((dot) => dot.ringed) ?? frame.points[0];
      this.choose(first?.id, hadFocus);
    }
    // With no points left, the plot itself takes the keys that add one.
    set(this.node, { tabindex: this.dots.size ? -1 : 0 });
    this.describe(this.described);
  }

  paintDot(dot) {
    let { node, label } = this.dots.get(dot.id) ?? {};
    if (!node) {
      node = svg("g", { class: "dot", role: "button", tabindex: -1, "data-id": dot.id });
      node.append(svg("circle", { class: "halo" }), svg("circle"), svg("path"));
      this.marks.append(node);
      label = this.tags.appendChild(svg("text"));
    }
    const [halo, ring, mark] = node.children;
    const radius = dot.radius * clamp(this.size[0] / 480, 0.6, 1);
    // The student's hand is ahead of Python's answer.
    const ahead = this.line.unanswered((event) => event.to && (event.point ?? event.handle) === dot.id);
    const held = this.grip?.moved && this.grip.id === dot.id ? this.dots.get(dot.id).at : null;
    this.dots.set(dot.id, { ...dot, node, label });
    this.put(dot.id, held ?? ahead?.to ?? dot.at);
    set(node, { "aria-label": dot.about });
    set(halo, { r: radius + 8 });
    set(ring, { r: dot.ringed ? radius + 5 : 0, class: "ring" });
    set(mark, { d: marker(dot.look.shape, radius), class: dot.filled ? "filled" : "hollow" });
    mark.style.setProperty("--own", dot.look.colour);
    write(set(label, { y: -radius - 11 }), dot.tag);
  }

  put(id, at) {
    const dot = Object.assign(this.dots.get(id), { at });
    const transform = `translate(${this.toPixels(at)})`;
    [dot.node, dot.label].forEach((node) => set(node, { transform }));
  }

  choose(id, focus = true) {
    this.dots.get(this.current)?.node.setAttribute("tabindex", -1);
    this.current = id;
    const node = set(this.dots.get(id)?.node ?? this.node, { tabindex: 0 });
    if (focus) node.focus({ preventScroll: true });
    this.describe(id);
  }

  describe(id) {
    this.described = id;
    this.onDescribe(this.dots.get(id)?.about ?? "");
  }

  /** The nearest dot within a finger's or a pointer's reach. */
  dotNear(event) {
    const [x, y] = this.toPixels(this.placeOf(event));
    let [nearest, least] = [undefined, event.pointerType === "touch" ? 24 : 14];
    for (const [id, dot] of this.dots) {
      const [dotX, dotY] = this.toPixels(dot.at);
      const distance = Math.hypot(dotX - x, dotY - y);
      if (distance < least) [nearest, least] = [id, distance];
    }
    return nearest;
  }

  press(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    const onLine = this.tool.do === "move" ? event.target.dataset.handle : "";
    const id = this.dotNear(event) ?? (onLine || undefined);
    this.grip = { id, from: this.placeOf(event), at: this.dots.get(id)?.at, event };
    if (id === undefined) return;
    event.preventDefault();
    this.node.setPointerCapture(event.pointerId);
    this.choose(id);
  }

  pull(event) {
    const { grip } = this;
    if (!grip) {
      const id = this.dotNear(event);
      this.node.classList.toggle("over", id !== undefined || !!event.target.dataset.handle);
      return this.describe(id ?? this.current);
    }
    if (!event.buttons) return this.release();
    if (!event.isPrimary) return;
    const travel = Math.hypot(event.clientX - grip.event.clientX, event.clientY - grip.event.clientY);
    grip.moved ||= travel > (this.tool.do === "move" ? 0 : 5);
    if (grip.moved && this.dots.has(grip.id)) {
      this.move(grip.id, this.placeOf(event).map((v, axis) => grip.at[axis] + v - grip.from[axis]));
    }
  }

  release(event) {
    const { grip } = this;
    this.grip = null;
    if (!grip) return;
    if (event && !grip.moved) this.use(this.tool, grip.id, grip.from);
    // A handle may have a place of its own to go back to.
    if (grip.moved && typeof grip.id === "string") this.line.send({ do: "look" });
  }

  move(id, place) {
    const [left, right, bottom, top] = this.stage.window;
    const { at, vertical } = this.dots.get(id);
    const to = [vertical ? at[0] : clamp(place[0], left, right), clamp(place[1], bottom, top)];
    const by = to.map((v, axis) => v - at[axis]);
    this.put(id, to);
    const handle = typeof id === "string";
    this.line.send(handle ? { do: "drag", handle: id, to, by } : { do: "move", point: id, to });
  }

  use(tool, id, place) {
    if (tool?.do === "add") this.line.send({ do: "add", label: tool.label, to: place });
    else if (tool && tool.do !== "move" && typeof id === "number") {
      this.line.send({ do: tool.do, point: id });
    }
  }

  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { tools, nudges, window: [left, right, bottom, top] } = this.stage;
    const [id, ids] = [this.current, [...this.dots.keys()]];
    const dot = this.dots.get(id);
    const at = dot?.at ?? [(left + right) / 2, (bottom + top) / 2];
    const shifted = (steps, size) => at.map((v, axis) => v + steps[axis] * size * nudges[axis]);
    const named = (name) => tools.find((tool) => tool.do === name);
    const alike = tools.find((tool) => tool.look && tool.look.name === dot?.look.name);
    const beside = shifted([1, -1], 4);
    const key = event.key.toLowerCase();
    if (event.key in ARROWS) {
      if (dot) this.move(id, shifted(ARROWS[event.key], event.shiftKey ? 5 : 1));
    } else if (key === "n" || key === "p") {
      this.choose(ids.at((ids.indexOf(id) + (key === "n" ? 1 : -1)) % ids.length));
    } else if (key === "a") this.use(alike ?? named("add"), id, beside);
    else if (key === "r") this.use(named("relabel"), id);
    else if (key === "delete" || key === "backspace") this.use(named("delete"), id);
    else if (key === "enter" || key === " ") this.use(this.tool, id, beside);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}

/** A row of buttons, of which one is down. */
function segments(label, contents, onChoose) {
  const buttons = contents.map((content, i) => button(() => onChoose(i), ...content));
  const node = html("div", { class: "segments", role: "group", "aria-label": label }, ...buttons);
  const show = (index) => buttons.forEach((each, i) => set(each, { "aria-pressed": i === index }));
  return { node, show };
}

function toolbar(stage, plot) {
  const tools = [{ do: "move", text: "Move" }, ...stage.tools];
  const contents = tools.map(({ text, look }) => {
    if (!look) return [text];
    const icon = svg("svg", { viewBox: "-7 -7 14 14", role: "img", "aria-label": look.name });
    icon.append(svg("path", { d: marker(look.shape, 5.5), fill: look.colour }));
    return [`${text} `, icon];
  });
  const row = segments("What a click does", contents, choose);
  function choose(index) {
    plot.tool = tools[index];
    set(plot.node, { "data-tool": plot.tool.do });
    row.show(index);
  }
  choose(0);
  return row.node;
}

function control(name, { label, options, slider }, line) {
  const send = (index) => {
    line.send({ do: "set", name, index });
    show(index);
  };
  const input = html("input", { type: "range", max: options.length - 1, "aria-label": label });
  input.oninput = () => send(input.valueAsNumber);
  const value = html("b");
  const row = segments(label, options.map((option) => [option]), send);
  const node = html("div", { class: "setting" }, html("span", {}, label));
  node.append(...(slider ? [input, value] : [row.node]));
  function show(index) {
    row.show(index);
    set(input, { "aria-valuetext": options[index] }).value = index;
    write(value, options[index]);
  }
  function update({ index, unused }) {
    show(line.unanswered((event) => event.name === name)?.index ?? index);
    input.disabled = unused;
    node.classList.toggle("unused", unused);
  }
  return { node, update };
}

function sparkline({ name, values }) {
  const top = Math.max(...values) || 1;
  const places = values.map((v, i) => [(200 * i) / Math.max(values.length - 1, 20), 48 - (46 * v) / top]);
  const chart = svg("svg", { viewBox: "0 0 200 50", preserveAspectRatio: "none", "aria-hidden": true });
  chart.append(svg("path", { d: `${outline(places)}h0.1` }));
  return [chart, html("small", {}, name)];
}

function render({ model, el }) {
  const stage = model.get("stage");
  const sentence = html("p", { class: "sentence", role: "status" });
  const line = new Line(model, () =>
    say("Python has not answered yet. If the kernel was restarted, run this cell again.", true),
  );
  const about = html("small", { class: "about" });
  const plot = new Plot(stage, line, (text) => write(about, text));
  const picture = html("div", { class: "picture" }, plot.node);
  const [readings, curve] = [html("dl"), html("div", { class: "curve" })];
  const first = model.get("frame");
  const buttons = Object.keys(first.buttons).map((kind) =>
    set(button(() => line.send({ do: kind })), { "data-do": kind }),
  );
  const reset = button(() => line.send({ do: "reset" }), "Reset");
  const controls = Object.entries(first.settings).map(([name, s]) => [name, control(name, s, line)]);
  const root = html(
    "div",
    // JupyterLab would take A, R and the arrows for its own commands.
    { class: "svm-play", "data-lm-suppress-shortcuts": true },
    html("style", {}, stage.css),
    html("header", {}, html("strong", {}, stage.title), toolbar(stage, plot), reset),
    html(
      "div",
      { class: "body" },
      html("div", { class: "left" }, picture, about),
      html(
        "div",
        { class: "side" },
        html("div", { class: "buttons" }, ...buttons),
        ...controls.map(([, { node }]) => node),
        readings,
        curve,
        sentence,
      ),
    ),
    html("small", {}, stage.key),
    html("small", {}, KEYS),
  );
  el.append(root);

  let [ticker, visible] = [null, true];

  function say(text, trouble) {
    sentence.classList.toggle("trouble", trouble);
    if (sentence.dataset.text === text) return;
    sentence.dataset.text = text;
    sentence.replaceChildren(...text.split("`").map((s, i) => (i % 2 ? html("code", {}, s) : s)));
  }

  function pace() {
    const seconds = model.get("frame").pace;
    const running = seconds !== null && visible;
    // A screen reader cannot keep up with a running algorithm.
    set(sentence, { "aria-live": running ? "off" : "polite" });
    if (!running) ticker = clearTimeout(ticker);
    else {
      ticker ??= setTimeout(() => {
        ticker = null;
        line.send({ do: "tick" });
      }, 1000 * seconds);
    }
  }

  function paint() {
    const frame = model.get("frame");
    line.received(frame);
    plot.paint(frame);
    buttons.forEach((each) => write(each, frame.buttons[each.dataset.do]));
    controls.forEach(([name, { update }]) => update(frame.settings[name]));
    readings.replaceChildren(
      ...frame.readings.map(({ name, value, alarm }) =>
        html("div", { class: alarm ? "alarm" : "" }, html("dt", {}, name), html("dd", {}, value)),
      ),
    );
    curve.replaceChildren(...(frame.curve ? sparkline(frame.curve) : []));
    say(frame.sentence, frame.trouble);
    pace();
  }

  const sizes = new ResizeObserver(() => {
    if (picture.clientWidth < 100) return;
    plot.resize(picture.clientWidth);
    plot.paint(model.get("frame"));
  });
  const sight = new IntersectionObserver((entries) => {
    visible = entries.at(-1).isIntersecting;
    pace();
  });
  sizes.observe(picture);
  sight.observe(root);
  model.on("change:frame", paint);
  paint();
  return () => {
    model.off("change:frame", paint);
    [sizes, sight].forEach((observer) => observer.disconnect());
    [ticker, line.timer].forEach(clearTimeout);
  };
}

export default { render };
