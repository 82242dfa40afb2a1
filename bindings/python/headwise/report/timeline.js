const NARROWEST_VIEW = 0.2;
const COLUMNS = 1200; // about a pixel each
const MERGED_HOVER = "Movements from %{customdata[0]:.0f} s; click to zoom in<extra>%{fullData.name}</extra>";

function firstAtOrAfter(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

// The lowest and highest point in each of `columns` stretches of time: it looks the same, and draws far faster.
function envelope(times, values, from, to, columns) {
  const first = Math.max(firstAtOrAfter(times, from) - 1, 0);
  const last = Math.min(firstAtOrAfter(times, to) + 1, times.length);
  if (last - first <= 3 * columns) return { x: times.slice(first, last), y: values.slice(first, last) };
  const rows = [];
  for (let row = first; row < last; ) {
    const until = times[row] + (to - from) / columns;
    let [low, high] = [row, row];
    for (; row < last && times[row] <= until; row++) {
      if (values[row] < values[low] || Number.isNaN(values[low])) low = row;
      if (values[row] > values[high] || Number.isNaN(values[high])) high = row;
    }
    rows.push(Math.min(low, high), Math.max(low, high));
    if (Number.isNaN(values[row - 1])) rows.push(row - 1);
  }
  return { x: Float64Array.from(rows, (row) => times[row]), y: Float32Array.from(rows, (row) => values[row]) };
}

// A lane's events in view, as one broken line. Too many to tell apart become a stroke a column, of their total length.
function strokes({ onset, duration, amplitude, peak_velocity, height }, from, to, columns) {
  const rows = [];
  for (let row = 0; row < onset.length && onset[row] <= to; row++) if (onset[row] + duration[row] >= from) rows.push(row);
  const merged = rows.length > 2 * columns;
  const reach = merged ? (to - from) / columns : 0;
  const trace = { x: [], y: [], customdata: [], hovertemplate: merged ? MERGED_HOVER : data.eventHover };
  for (let next = 0; next < rows.length; ) {
    const row = rows[next++];
    let length = duration[row];
    while (next < rows.length && onset[rows[next]] < onset[row] + reach) length += duration[rows[next++]];
    for (const share of [0, 0.5, 1, NaN]) {
      trace.x.push(onset[row] + share * length);
      trace.y.push(height[row]);
      trace.customdata.push([onset[row], length, amplitude[row], peak_velocity[row]]);
    }
  }
  return trace;
}

// A figure from timeline.py that holds only what is in view, above a strip that shows the whole recording.
class Timeline {
  constructor(config, onView = () => {}) {
    Object.assign(this, { plot: byId("timeline"), strip: byId("overview"), figure: data.timeline, config, onView });
    this.end = Math.max(data.end, NARROWEST_VIEW);
    this.marker = this.addToStrip("view");
    this.loaded = this.load();
  }

  async load() {
    [this.series, ...this.lanes] = await Promise.all([data.series, ...data.lanes].map(unpackAll));
    this.drawStrip();
  }

  get width() {
    return this.to - this.from;
  }

  show(from, to) {
    const width = Math.min(Math.max(to - from, NARROWEST_VIEW), this.end);
    this.from = Math.min(Math.max((from + to - width) / 2, 0), this.end - width);
    this.to = this.from + width;
    this.place(this.marker, this.from, this.to);
    this.onView();
    // Many changes within one frame, as from a wheel, are drawn once.
    this.drawing ??= this.loaded.then(() => new Promise(requestAnimationFrame)).then(() => this.draw());
    return this.drawing;
  }

  move(widths) {
    return this.show(this.from + widths * this.width, this.to + widths * this.width);
  }

  zoom(factor, around = (this.from + this.to) / 2) {
    return this.show(around + (this.from - around) * factor, around + (this.to - around) * factor);
  }

  draw() {
    this.drawing = null;
    const { series, from, to } = this;
    this.figure.data.forEach((trace, number) => {
      const lane = this.lanes[number];
      Object.assign(trace, lane ? strokes(lane, from, to, COLUMNS) : envelope(series.time, series[trace.meta], from, to, COLUMNS));
    });
    Object.assign(this.figure.layout.xaxis, { range: [from, to], autorange: false });
    return drawFigure(this.plot.id, this.figure, this.config);
  }

  // Handles the arrow, plus and minus keys, and returns whether the key was one of those.
  navigate(key) {
    if (key === "ArrowLeft" || key === "ArrowRight") return this.move(key === "ArrowLeft" ? -0.25 : 0.25);
    return ["+", "=", "-"].includes(key) && this.zoom(key === "-" ? 2 : 0.5);
  }

  // Sets an element of the strip over a span of time.
  place(element, from, to) {
    element.style.left = `${(100 * from) / this.end}%`;
    element.style.width = `${(100 * (to - from)) / this.end}%`;
  }

  addToStrip(className) {
    return this.strip.appendChild(Object.assign(document.createElement("div"), { className }));
  }

  drawStrip() {
    const speed = envelope(this.series.time, this.series.speed, 0, this.end, COLUMNS / 2);
    const layout = {
      margin: { l: 0, r: 0, t: 2, b: 0 },
      xaxis: { visible: false, range: [0, this.end] },
      yaxis: { visible: false, rangemode: "tozero" },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
    };
    const trace = { ...speed, mode: "lines", line: { color: "#8793a1", width: 1 } };
    Plotly.newPlot(this.addToStrip("plot"), [trace], layout, { ...PLOT_CONFIG, staticPlot: true });
    this.strip.onpointerdown = this.strip.onpointermove = (event) => {
      if (!event.buttons) return;
      this.strip.setPointerCapture(event.pointerId);
      const centre = (event.offsetX / this.strip.clientWidth) * this.end;
      this.show(centre - this.width / 2, centre + this.width / 2);
    };
  }
}
