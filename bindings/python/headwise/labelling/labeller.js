// What the mouse and the keys do.
const view = { cursor: 0, page: 0, pending: null, selected: null, drag: null, kind: data.classes[0].name };
const labels = new Labels(JSON.parse(byId("labels").textContent), draw);
const timeline = new Timeline({ staticPlot: true }, draw);
const surface = byId("surface");
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// The page last turned to, unless the view has left it.
function currentPage() {
  const centre = (timeline.from + timeline.to) / 2;
  const distance = (page) => Math.max(page.from - centre, centre - page.to, 0);
  const { from, to } = data.pages[view.page];
  if (to <= timeline.from || from >= timeline.to) {
    view.page = data.pages.reduce((best, page, at) => (distance(page) < distance(data.pages[best]) ? at : best), 0);
  }
  return view.page;
}

function turnTo(page) {
  view.page = clamp(page, 0, data.pages.length - 1);
  const { from, to } = data.pages[view.page];
  const margin = Math.max(0.6, 0.05 * (to - from));
  Object.assign(view, { cursor: from, selected: null });
  return timeline.show(from - margin, to + margin);
}

// Editing a movement counts the page that it starts in as rated, or else the one that it runs into.
function edit(before, after) {
  const { onset, offset } = after ?? before;
  const touched = data.pages.filter((page) => page.from < offset && page.to > onset);
  const page = touched.includes(data.pages[currentPage()]) ? data.pages[currentPage()] : touched[0];
  if (labels.replace(before, after, page ? [[page.from, page.to]] : [])) view.selected = after;
}

function pendingSpan() {
  const [from, to] = labels.room(view.pending);
  const other = clamp(view.cursor, from, to);
  return [Math.min(view.pending, other), Math.max(view.pending, other)];
}

function markAtCursor() {
  if (view.pending === null) {
    view.selected = labels.state.events.find((it) => it.onset <= view.cursor && view.cursor < it.offset) ?? null;
    if (!view.selected) view.pending = view.cursor;
    return;
  }
  const [onset, offset] = pendingSpan();
  view.pending = null;
  if (offset - onset >= SHORTEST) edit(null, { onset, offset, kind: view.kind, others: {} });
}

// The event with one edge, or with no `edge` the whole of it, moved as far as its neighbours allow.
function shifted(event, edge, shift) {
  const [from, free] = labels.room((event.onset + event.offset) / 2, event);
  const to = Math.min(free, Math.max(timeline.end, event.offset));
  const least = edge === "offset" ? event.onset + SHORTEST - event.offset : Math.min(from - event.onset, 0);
  const most = edge === "onset" ? event.offset - SHORTEST - event.onset : Math.max(to - event.offset, 0);
  const by = clamp(shift, least, most);
  return { ...event, onset: event.onset + (edge === "offset" ? 0 : by), offset: event.offset + (edge === "onset" ? 0 : by) };
}

function edgeToCursor(edge) {
  if (view.selected) edit(view.selected, shifted(view.selected, edge, view.cursor - view.selected[edge]));
}

function chooseClass(number) {
  if (number >= data.classes.length) return;
  view.kind = data.classes[number].name;
  if (view.selected && view.selected.kind !== view.kind) edit(view.selected, { ...view.selected, kind: view.kind });
}

function moveCursor(time) {
  view.cursor = clamp(time, 0, timeline.end);
  if (view.cursor < timeline.from || view.cursor > timeline.to) {
    timeline.show(view.cursor - timeline.width / 2, view.cursor + timeline.width / 2);
  }
}

function select(step) {
  const { events } = labels.state;
  const nearest = step > 0 ? events.find((it) => it.offset > view.cursor) : events.findLast((it) => it.onset <= view.cursor);
  view.selected = view.selected ? (events[events.indexOf(view.selected) + step] ?? view.selected) : (nearest ?? null);
  if (view.selected) moveCursor(view.selected.onset);
}

const actions = {
  previous: () => turnTo(currentPage() - 1),
  next: () => turnTo(currentPage() + 1),
  delete: () => view.selected && edit(view.selected, null),
  undo: () => labels.undo(),
  redo: () => labels.redo(),
  done() {
    const { from, to } = data.pages[currentPage()];
    if (labels.covers(from, to) || labels.rate(from, to, true)) actions.next();
  },
};

const keys = {
  arrowleft: ({ shiftKey }) => moveCursor(view.cursor - (shiftKey ? timeline.width / 25 : SHORTEST)),
  arrowright: ({ shiftKey }) => moveCursor(view.cursor + (shiftKey ? timeline.width / 25 : SHORTEST)),
  " ": markAtCursor,
  escape: () => Object.assign(view, { pending: null, selected: null, drag: null }),
  j: () => select(-1),
  k: () => select(1),
  i: () => edgeToCursor("onset"),
  o: () => edgeToCursor("offset"),
  r: () => labels.rate(timeline.from, timeline.to, true),
  u: () => labels.rate(timeline.from, timeline.to, false),
  p: actions.previous,
  n: actions.next,
  pageup: actions.previous,
  pagedown: actions.next,
  enter: actions.done,
  delete: actions.delete,
  backspace: actions.delete,
  "ctrl z": ({ shiftKey }) => (shiftKey ? labels.redo() : labels.undo()),
  "ctrl y": actions.redo,
  ...Object.fromEntries([..."+=-"].map((key) => [key, () => timeline.zoom(key === "-" ? 2 : 0.5, view.cursor)])),
  ...Object.fromEntries([..."123456789"].map((key) => [key, () => chooseClass(key - 1)])),
};

document.onkeydown = (event) => {
  const key = (event.ctrlKey || event.metaKey ? "ctrl " : "") + event.key.toLowerCase();
  const pressesButton = event.target.matches("button") && (key === " " || key === "enter");
  if (!keys[key] || event.altKey || pressesButton || (view.drag && key !== "escape")) return;
  event.preventDefault();
  keys[key](event);
  draw();
};

function timeAt({ clientX }) {
  const { left, width } = surface.getBoundingClientRect();
  return timeline.from + clamp((clientX - left) / width, 0, 1) * timeline.width;
}

// The movement under the pointer, and its edge if one is within a few pixels. A narrow one keeps a middle to grab.
function grabbed(time) {
  const reach = (6 * timeline.width) / surface.clientWidth;
  const { events } = labels.state;
  const within = (slack) => events.find((it) => it.onset - slack <= time && time < it.offset + slack);
  const event = view.pending === null && (within(0) ?? within(reach));
  if (!event) return {};
  const inner = Math.min(reach, (event.offset - event.onset) / 3);
  return { event, edge: time < event.onset + inner ? "onset" : time > event.offset - inner ? "offset" : null };
}

surface.onpointerdown = (pointer) => {
  if (pointer.button) return;
  surface.setPointerCapture(pointer.pointerId);
  view.cursor = timeAt(pointer);
  const { event, edge } = grabbed(view.cursor);
  if (event) view.selected = event;
  else markAtCursor();
  view.drag = { event, moved: event, edge, time: view.cursor, x: pointer.clientX };
  draw();
};

surface.onpointermove = (pointer) => {
  const { drag } = view;
  view.cursor = timeAt(pointer);
  const { event, edge } = drag ?? grabbed(view.cursor);
  surface.style.cursor = edge ? "ew-resize" : event ? "grab" : "";
  if (drag) drag.began ||= Math.abs(pointer.clientX - drag.x) > 3;
  if (drag?.event && drag.began) drag.moved = shifted(drag.event, drag.edge, view.cursor - drag.time);
  if (drag || view.pending !== null) drawMarks();
  else drawCursor();
};

surface.onpointerup = () => {
  const { event, moved, began } = view.drag ?? {};
  view.drag = null;
  if (began && event) edit(event, moved);
  else if (began && view.pending !== null) markAtCursor();
  draw();
};

surface.onpointercancel = keys.escape;

surface.onwheel = (wheel) => {
  wheel.preventDefault();
  if (Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY)) timeline.move(wheel.deltaX / surface.clientWidth);
  else timeline.zoom(1.002 ** wheel.deltaY, timeAt(wheel));
};

function wire(button, action) {
  button.onclick = (click) => {
    if (click.detail) button.blur(); // after a mouse click, Space and Enter keep their usual work
    action();
    draw();
  };
  return button;
}

for (const [id, action] of Object.entries(actions)) wire(byId(id), action);
data.classes.forEach(({ title, colour }, number) => {
  const swatch = element("i", { style: `background:${colour}` });
  byId("classes").append(wire(element("button", { title: `Key ${number + 1}` }, swatch, title), () => chooseClass(number)));
});
window.onbeforeunload = (event) => (labels.isSaved ? undefined : event.preventDefault());

const { l, r, t, b } = data.timeline.layout.margin;
surface.style.inset = `${t - 26}px ${r}px ${b}px ${l}px`;
const firstUnrated = data.pages.findIndex((page) => !labels.covers(page.from, page.to));
turnTo(firstUnrated).then(markReady);
