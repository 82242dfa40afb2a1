"use strict";

// Plotly's own default offers to upload the chart.
const PLOT_CONFIG = { responsive: true, displaylogo: false, showSendToCloud: false, showTips: false };
const NARROWEST_VIEW = 0.2;

function unpack({ dtype, bdata }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return dtype === "f8" ? new Float64Array(bytes.buffer) : new Float32Array(bytes.buffer);
}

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

// A figure from timeline.py that holds only what is in view, above a strip that shows the whole recording.
class Timeline {
  constructor(plot, strip, data, config, onView = () => {}) {
    Object.assign(this, { plot, strip, onView, figure: data.timeline, config: { ...PLOT_CONFIG, ...config } });
    this.time = unpack(data.time);
    this.series = Object.fromEntries(Object.entries(data.series).map(([name, values]) => [name, unpack(values)]));
    this.end = Math.max(this.time.at(-1) ?? 0, NARROWEST_VIEW);
    plot.style.height = `${this.figure.layout.height}px`; // or a responsive plot collapses when it is redrawn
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
    this.drawing ??= new Promise(requestAnimationFrame).then(() => this.draw());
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
    const { data, layout } = this.figure;
    for (const trace of data.filter((it) => it.meta)) {
      Object.assign(trace, envelope(this.time, this.series[trace.meta], this.from, this.to, 1200));
    }
    Object.assign(layout.xaxis, { range: [this.from, this.to], autorange: false });
    return Plotly.react(this.plot, data, layout, this.config);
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

  drawStrip() {
    const [plot, marker] = ["plot", "view"].map((className) =>
      this.strip.appendChild(Object.assign(document.createElement("div"), { className })),
    );
    this.marker = marker;
    const speed = envelope(this.time, this.series.speed, 0, this.end, 600);
    const layout = {
      margin: { l: 0, r: 0, t: 2, b: 0 },
      xaxis: { visible: false, range: [0, this.end] },
      yaxis: { visible: false, rangemode: "tozero" },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
    };
    const trace = { ...speed, mode: "lines", line: { color: "#8793a1", width: 1 } };
    Plotly.newPlot(plot, [trace], layout, { ...PLOT_CONFIG, staticPlot: true });
    this.strip.onpointerdown = this.strip.onpointermove = (event) => {
      if (!event.buttons) return;
      this.strip.setPointerCapture(event.pointerId);
      const centre = (event.offsetX / this.strip.clientWidth) * this.end;
      this.show(centre - this.width / 2, centre + this.width / 2);
    };
  }
}
