// Draws the server's Plotly figures, moves their markers, and gives each a table.

const MARK = "mark";
// With no mode bar there is also no button that sends a chart to Plotly's cloud.
const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true, showTips: false };

const charts = new WeakMap();
const observer = new IntersectionObserver(
  entries => entries.forEach(entry => chartOf(entry.target).setInView(entry.isIntersecting)),
  { rootMargin: "400px" },
);
let loading;

/** @param {HTMLElement} element */
export function chartOf(element) {
  if (!charts.has(element)) charts.set(element, new Chart(element));
  return charts.get(element);
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const element of document.querySelectorAll(".chart")) chartOf(element).recolour();
});

// Paper has no scrolling, so every chart is drawn for it.
addEventListener("beforeprint", () => {
  if (window.Plotly) for (const element of document.querySelectorAll(".chart")) chartOf(element).draw();
});

/** A copy of a trace or a layout with the parts that a frame changes. */
function merged(still, moving = {}) {
  const isObject = value => value?.constructor === Object;
  const parts = Object.entries(moving).map(([key, part]) => [key, isObject(part) ? merged(still?.[key], part) : part]);
  return { ...structuredClone(still), ...Object.fromEntries(parts) };
}

function loadPlotly() {
  loading ??= new Promise(resolve => {
    const script = Object.assign(document.createElement("script"), { onload: resolve });
    script.onerror = () => setTimeout(() => ((loading = null), script.remove(), resolve(loadPlotly())), 5_000);
    script.src = document.querySelector("meta[name=plotly]").content;
    document.head.append(script);
  });
  return loading;
}

class Chart {
  constructor(element) {
    this.element = element;
    this.details = element.parentElement.querySelector("details");
    this.details.addEventListener("toggle", () => this.tabulate());
    this.show(element.dataset.figure, element.dataset.marks, () => false);
    observer.observe(element);
    loadPlotly().then(() => this.schedule());
  }

  /** @param {string} figure @param {string} marks @param {(axis: number, place: number) => boolean} wasVisited */
  show(figure, marks, wasVisited) {
    if (figure !== this.source) this.figure = null;
    Object.assign(this, { source: figure, marksSource: marks, marks: JSON.parse(marks), wasVisited, isStale: true });
    this.schedule();
  }

  recolour() {
    Object.assign(this, { figure: null, isStale: true });
    this.schedule();
  }

  setInView(inView) {
    this.inView = inView;
    this.schedule();
  }

  /** However many events a drag fires, the chart is drawn once for each frame of the screen. */
  schedule() {
    this.request ||= requestAnimationFrame(() => {
      this.request = 0;
      this.tabulate();
      if (this.isStale && this.inView && window.Plotly) this.draw();
    });
  }

  /** JSON from the server, with its colours and fonts looked up. */
  resolved(json) {
    const style = getComputedStyle(this.element);
    return JSON.parse(json, (_, value) => {
      const token = typeof value === "string" && value.match(/^var\((--[\w-]+)\)$/);
      return token ? style.getPropertyValue(token[1]).trim() : value;
    });
  }

  parsed() {
    return (this.figure ??= this.resolved(this.source));
  }

  /** The series, less the points that the student has yet to visit. */
  lines() {
    const { visited } = this.marks;
    const lines = this.parsed().data.filter(trace => trace.meta !== MARK);
    const seen = line => line.y.map((y, place) => (this.wasVisited(visited.axis, place) ? y : null));
    return visited ? lines.map(line => ({ ...line, y: seen(line), mode: "lines+markers" })) : lines;
  }

  draw() {
    this.isStale = false;
    if (this.marks.points) return this.drawCurve();
    const [still, moving] = [this.parsed(), this.resolved(this.marksSource)];
    const data = still.data.map((trace, n) => (moving.data[n] ? merged(trace, moving.data[n]) : trace));
    Plotly.react(this.element, data, merged(still.layout, moving.layout), CONFIG);
  }

  drawCurve() {
    const { data, layout } = this.parsed();
    const points = this.marks.points;
    const x = points[0]?.[0] ?? null;
    // On a logarithmic axis, Plotly places labels by their exponents.
    const place = layout.xaxis.type === "log" ? Math.log10(x) : x;
    const across = (place - layout.xaxis.range[0]) / (layout.xaxis.range[1] - layout.xaxis.range[0]);
    const xanchor = across < 0.2 ? "left" : across > 0.8 ? "right" : "center";
    const move = (items, to) => items?.map(item => (item.name === MARK ? { ...item, ...to, visible: x !== null } : item));
    const markers = data.filter(trace => trace.meta === MARK);
    Plotly.react(
      this.element,
      [...this.lines(), ...markers.map(trace => ({ ...trace, x: points.map(p => p[0]), y: points.map(p => p[1]) }))],
      {
        ...layout,
        shapes: move(layout.shapes, { x0: x, x1: x }),
        annotations: move(layout.annotations, { x: place, xanchor, text: this.marks.label }),
      },
      CONFIG,
    );
  }

  /** Other charts' tables come from the server. A curve's would repeat its points, and give away unvisited ones. */
  tabulate() {
    if (!this.details.open || !this.marks.points) return;
    const number = value => value.toLocaleString("en-GB", { maximumSignificantDigits: 8 });
    const isMarked = (x, y) => this.marks.points.some(point => point[0] === x && point[1] === y);
    const row = (x, y) =>
      `<tr${isMarked(x, y) ? ' aria-current="true"' : ""}><th scope="row">${number(x)}</th><td>${number(y)}</td></tr>`;
    // The server has escaped the names.
    const tables = this.lines().map(
      line => `<table class="data numbers">
        <thead><tr><th scope="col">${this.parsed().layout.meta.x}</th><th scope="col">${line.name}</th></tr></thead>
        <tbody>${line.x.map((x, n) => (x === null || line.y[n] === null ? "" : row(x, line.y[n]))).join("")}</tbody></table>`,
    );
    this.details.querySelector(".scroll").innerHTML = tables.join("");
  }
}
