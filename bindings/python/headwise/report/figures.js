// For a page whose data is a figure for each id.
Promise.all(Object.entries(data).map(([id, figure]) => drawFigure(id, figure))).then(markReady);
