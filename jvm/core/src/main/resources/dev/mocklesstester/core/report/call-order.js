// Draws the order in which a class's methods may be called. States stand on an ellipse, with a new object at the left.

const EDGE_KINDS = [
  ["required", "Must come first"],
  ["seen", "Seen in the project, with its probability"],
  ["allowed", "Allowed"],
  ["blocked", "Fails"],
];
const STATE_HEIGHT = 30;

function callOrderGraph({ edges, methodsLeftOut }) {
  const names = inCallingOrder(edges);
  const [width, height] = [920, Math.min(460, 180 + 35 * names.length)];
  const states = new Map(
    names.map((name, at) => {
      const angle = Math.PI * (1 + (2 * at) / names.length);
      const label = name === null ? "new object" : name.length > 26 ? `${name.slice(0, 25)}…` : name;
      const [x, y] = [width / 2 + 0.72 * height * Math.cos(angle), height / 2 + (height / 2 - 70) * Math.sin(angle)];
      return [name, { name, label, x, y, width: 26 + label.length * 7.9 }];
    }),
  );
  const arrows = edges.map((edge) => arrow(edge, states.get(edge.from ?? null), states.get(edge.to), height));
  const focus = (state) =>
    arrows.forEach((it, at) => it.classList.toggle("faint", Boolean(state) && (edges[at].from ?? null) !== state.name));
  const boxes = [...states.values()].map((state) =>
    svg(
      state.name === null ? "g.state.start" : "g.state",
      { tabindex: 0, onmouseenter: () => focus(state), onfocus: () => focus(state), onmouseleave: () => focus(), onblur: () => focus() },
      svg("title", state.name ?? state.label),
      svg("rect", { x: state.x - state.width / 2, y: state.y - STATE_HEIGHT / 2, width: state.width, height: STATE_HEIGHT, rx: 15 }),
      svg("text", { x: state.x, y: state.y + 4.5 }, state.label),
    ),
  );
  const heads = EDGE_KINDS.map(([kind]) =>
    svg(
      `marker.${kind}`,
      { id: `head-${kind}`, viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 10, markerHeight: 10, markerUnits: "userSpaceOnUse", orient: "auto" },
      svg("polygon", { points: "0,0 10,5 0,10" }),
    ),
  );
  return el(
    "div.card",
    el("p.muted", "A state is the last method that changed the object. Point at one to see what may follow. Calls without an arrow are allowed."),
    svg("svg.graph", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Typestate graph" }, svg("defs", heads), arrows, boxes),
    legend(...EDGE_KINDS.filter(([kind]) => edges.some((edge) => edge.kind === kind))),
    methodsLeftOut > 0 && el("p.muted", `${count(methodsLeftOut, "method")} with fewer rules left out. The inspect goal draws them all.`),
  );
}

/** Orders the states breadth first from a new object, so that the usual order of calls runs clockwise. */
function inCallingOrder(edges) {
  const order = new Set([null]);
  const open = edges.filter((edge) => edge.kind !== "blocked");
  for (const state of order) open.forEach((edge) => (edge.from ?? null) === state && order.add(edge.to));
  edges.forEach((edge) => order.add(edge.from ?? null).add(edge.to));
  return [...order];
}

function arrow(edge, from, to, height) {
  let path, middle;
  if (from === to) {
    const side = from.y > height / 2 + 1 ? 1 : -1;
    const [x, y] = [from.x, from.y + (side * STATE_HEIGHT) / 2];
    path = `M${x - 10},${y} C${x - 34},${y + side * 42} ${x + 34},${y + side * 42} ${x + 10},${y}`;
    middle = { x, y: y + side * 41 };
  } else {
    // Bend the arrow to one side, which keeps it apart from an arrow in the other direction.
    const bend = { x: (from.x + to.x) / 2 + (to.y - from.y) * 0.1, y: (from.y + to.y) / 2 - (to.x - from.x) * 0.1 };
    const [start, end] = [rim(from, bend), rim(to, bend)];
    path = `M${start.x},${start.y} Q${bend.x},${bend.y} ${end.x},${end.y}`;
    middle = { x: (start.x + 2 * bend.x + end.x) / 4, y: (start.y + 2 * bend.y + end.y) / 4 };
  }
  return svg(
    `g.edge.${edge.kind}`,
    svg("title", `${from.label} → ${to.label}: ${edge.kind}`),
    svg("path", { d: path, "marker-end": `url(#head-${edge.kind})` }),
    edge.kind === "seen" && svg("text", { x: middle.x, y: middle.y + 4 }, edge.probability.toFixed(2)),
  );
}

/** Where the line from a state's centre to a point leaves its box. */
function rim(state, point) {
  const [dx, dy] = [point.x - state.x, point.y - state.y];
  const share = Math.min((state.width / 2 + 3) / Math.abs(dx), (STATE_HEIGHT / 2 + 3) / Math.abs(dy));
  return { x: state.x + dx * share, y: state.y + dy * share };
}
