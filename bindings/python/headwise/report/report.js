// The report of a recording.
const timeline = new Timeline({ modeBarButtons: [["toImage"]], doubleClick: false });

function showMovement(onset, duration) {
  const margin = Math.max(duration, 1);
  timeline.show(onset - margin, onset + duration + margin);
}

function showOnTimeline({ points }) {
  showMovement(points[0].customdata, 1);
  window.scrollTo({ top: 0, behavior: "smooth" });
}

async function start() {
  await timeline.show(0, timeline.end > 45 ? 30 : timeline.end);
  timeline.plot.on("plotly_relayout", (change) => {
    if ("xaxis.range[0]" in change || "xaxis.range[1]" in change) timeline.show(...timeline.plot.layout.xaxis.range);
  });
  timeline.plot.on("plotly_click", ({ points: [{ customdata }] }) => {
    if (customdata) showMovement(customdata[0], customdata[1]);
  });
  byId("earlier").onclick = () => timeline.move(-0.8);
  byId("later").onclick = () => timeline.move(0.8);
  byId("zoom-in").onclick = () => timeline.zoom(0.5);
  byId("zoom-out").onclick = () => timeline.zoom(2);
  byId("whole").onclick = () => timeline.show(0, timeline.end);
  byId("method").onchange = ({ target }) => drawFigure("directions", data.directions[target.selectedIndex]);
  document.onkeydown = (event) => {
    const isOurs = !(event.ctrlKey || event.metaKey || event.altKey || event.target === byId("method"));
    if (isOurs && timeline.navigate(event.key)) event.preventDefault();
  };

  (await drawFigure("main-sequence", data.mainSequence)).on("plotly_click", showOnTimeline);
  (await drawFigure("directions", data.directions[0])).on("plotly_click", showOnTimeline);
  await drawFigure("sampling", data.sampling);
  markReady();
}

start();
