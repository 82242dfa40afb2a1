// Draws the labels over the timeline. Text from files goes in as text, never as HTML.
const MOST_MARKERS = 300;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function mark(className, from, to, colour, ...children) {
  const made = element("div", { className }, ...children);
  made.style.left = `${(100 * (from - timeline.from)) / timeline.width}%`;
  if (to !== null) made.style.width = `${(100 * (to - from)) / timeline.width}%`;
  made.style.setProperty("--colour", colour);
  return made;
}

function classOf(name) {
  return data.classes.find((it) => it.name === name) ?? { name, title: name, colour: "#66727f" };
}

function movementMark(event) {
  const { onset, offset } = view.drag?.event === event ? view.drag.moved : event;
  const { title, colour } = classOf(event.kind);
  return mark(event === view.selected ? "movement selected" : "movement", onset, offset, colour, title);
}

function markerMarks() {
  const trials = data.pages.filter((page) => page.name);
  const markers = [
    ...trials.map((page) => ({ time: page.to, text: "", colour: "#e5484d" })),
    ...trials.map((page) => ({ time: page.from, text: "", colour: "#3a9d4f" })),
    ...data.markers.map((marker) => ({ ...marker, colour: "#ab4aba" })),
  ].filter(({ time }) => time >= timeline.from && time <= timeline.to);
  if (markers.length > MOST_MARKERS) return [];
  // A marker at a trial's edge goes under that edge's diamond.
  return markers.reverse().map(({ time, text, colour }) => mark("marker", time, null, colour, markers.length < 30 ? text : ""));
}

function drawMarks() {
  const { from, to } = timeline;
  const { events, rated } = labels.state;
  const marks = [
    ...without([[from, to]], rated).map((span) => mark("unrated", ...span, "")),
    ...events.filter((event) => event.offset > from && event.onset < to).map(movementMark),
    ...markerMarks(),
  ];
  if (view.pending !== null) marks.push(mark("pending", ...pendingSpan(), classOf(view.kind).colour));
  byId("marks").replaceChildren(...marks);
  drawCursor();
}

function drawCursor() {
  byId("cursor").style.left = `${(100 * (view.cursor - timeline.from)) / timeline.width}%`;
  byId("cursor").textContent = `${view.cursor.toFixed(3)} s`;
}

function drawControls() {
  const { events, rated } = labels.state;
  const { name, from, to } = data.pages[currentPage()];
  const done = data.pages.filter((page) => labels.covers(page.from, page.to)).length;
  byId("page").textContent = name || `${from.toFixed(0)} to ${to.toFixed(0)} s`;
  byId("progress").textContent =
    `${done} of ${data.pages.length} ${name ? "trials" : "pages"} rated · ${events.length} marked`;
  byId("status").textContent = labels.failure ? `Not saved: ${labels.failure}.` : labels.isSaved ? "Saved" : "Saving…";
  byId("status").className = labels.failure ? "failed" : "";
  byId("undo").disabled = !labels.past.length;
  byId("redo").disabled = !labels.future.length;
  byId("delete").disabled = !view.selected;
  [...byId("classes").children].forEach((button, number) => {
    button.ariaPressed = data.classes[number].name === (view.selected?.kind ?? view.kind);
  });
  const bands = rated.map((span) => {
    const band = element("div");
    timeline.place(band, Math.max(span[0], 0), Math.min(span[1], timeline.end));
    return band;
  });
  byId("rated").replaceChildren(...bands);
}

function draw() {
  if (!labels.state.events.includes(view.selected)) view.selected = null;
  drawMarks();
  drawControls();
}
