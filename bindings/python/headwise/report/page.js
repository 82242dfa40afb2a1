// What every page starts with.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const PLOT_CONFIG = {
  responsive: true,
  displaylogo: false,
  showSendToCloud: false, // Plotly's own default offers to upload the chart
  showTips: false,
  modeBarButtons: [["resetScale2d", "toImage"]],
  toImageButtonOptions: { format: "svg" },
};

function drawFigure(id, figure, config = {}) {
  byId(id).style.height = `${figure.layout.height}px`; // or a responsive plot collapses when it is redrawn
  return Plotly.react(byId(id), figure.data, figure.layout, { ...PLOT_CONFIG, ...config });
}

function markReady() {
  document.body.dataset.ready = "";
}
