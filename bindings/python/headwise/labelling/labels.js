const SHORTEST = 0.008;

// The labels, with their history. Every change is sent to the server at once.
class Labels {
  constructor({ revision, events, rated }, onChange) {
    Object.assign(this, { revision, onChange, state: { events, rated }, past: [], future: [], failure: "" });
    this.saved = this.state;
  }

  get isSaved() {
    return this.saved === this.state;
  }

  // Nothing more can be edited while a save has failed, so no work piles up that could be lost.
  change(changes) {
    if (this.failure) return false;
    this.future = [{ ...this.state, ...changes }];
    this.redo();
    return true;
  }

  undo() {
    this.step(this.past, this.future);
  }

  redo() {
    this.step(this.future, this.past);
  }

  step(from, to) {
    if (this.failure || !from.length) return;
    to.push(this.state);
    this.state = from.pop();
    this.save();
  }

  // Takes out `before` and puts in `after`, either of which may be null, and counts `spans` as rated.
  replace(before, after, spans) {
    const events = this.state.events.filter((event) => event !== before).concat(after ?? []);
    events.sort((a, b) => a.onset - b.onset);
    return this.change({ events, rated: joined([...this.state.rated, ...spans]) });
  }

  rate(from, to, isRated) {
    const { rated } = this.state;
    return this.change({ rated: isRated ? joined([...rated, [from, to]]) : without(rated, [[from, to]]) });
  }

  covers(from, to) {
    return this.state.rated.some(([start, stop]) => start <= from + 1e-4 && stop >= to - 1e-4);
  }

  // The free time around a moment, since movements never overlap.
  room(time, ignored) {
    let [from, to] = [0, Infinity];
    for (const event of this.state.events.filter((it) => it !== ignored)) {
      if (event.onset <= time) from = Math.max(from, event.offset);
      else to = Math.min(to, event.onset);
    }
    return [from, to];
  }

  async save() {
    if (this.saving) return;
    this.saving = true;
    while (!this.isSaved) {
      queueMicrotask(this.onChange);
      const { state } = this;
      this.saved = null; // until the answer comes, not even an undo back to the last saved state is safe
      const body = JSON.stringify({ ...state, revision: this.revision });
      try {
        const response = await fetch(location.pathname, { method: "PUT", body });
        const text = await response.text();
        this.failure = response.ok ? "" : text;
        if (response.ok) [this.revision, this.saved] = [text, state];
      } catch {
        this.failure = "headwise label is no longer running. Start it again: all earlier edits were saved";
      }
      this.onChange();
      if (this.failure) await new Promise((resume) => setTimeout(resume, 2000));
    }
    this.saving = false;
  }
}

function joined(spans) {
  const result = [];
  for (const [from, to] of [...spans].sort((a, b) => a[0] - b[0])) {
    if (result.length && from <= result.at(-1)[1]) result.at(-1)[1] = Math.max(result.at(-1)[1], to);
    else result.push([from, to]);
  }
  return result;
}

function without(spans, holes) {
  const cut = (rest, [from, to]) =>
    rest.flatMap(([start, stop]) => [[start, Math.min(stop, from)], [Math.max(start, to), stop]]).filter(([a, b]) => a < b);
  return holes.reduce(cut, spans);
}
