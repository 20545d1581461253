// Draws scores as cards and bars, and coverage over time as a chart.

/** Formats a percentage. It is rounded down as in JaCoCo's reports, so that 100% means all. */
function percent(part, total, isBound) {
  return total ? `${isBound ? "≥" : ""}${Math.floor((100 * part) / total)}%` : "–";
}

function bar(score) {
  const part = (tag, amount) => {
    const element = el(tag);
    element.style.width = `${score.total ? (100 * amount) / score.total : 0}%`;
    return element;
  };
  return el("span.bar", { "aria-hidden": true }, part("span.old", score.before), part("span.new", score.after - score.before));
}

function change(score) {
  const before = score.after !== score.before && el("span.was", percent(score.before, score.total, score.beforeIsBound), " → ");
  return [before, el("b", percent(score.after, score.total, score.afterIsBound))];
}

function scoreCell(score) {
  return score.total ? el("span.score", { title: `${score.after} of ${score.total}` }, el("span", change(score)), bar(score)) : "–";
}

function scoreCards(subject, tests, depLc) {
  const { lines, branches, mutants } = scoresOf(subject);
  const card = (title, figure, ...rest) => el("div.card", el("h3", title), el("p.figure", figure), rest);
  const scoreCard = (title, score) => {
    const gain = score.after > score.before && el("span.gain", ` +${number(score.after - score.before)}`);
    const detail = score.total ? [`${number(score.after)} of ${number(score.total)}`, gain] : "Nothing to measure";
    return card(title, change(score), bar(score), el("p.muted", detail));
  };
  return el(
    "div.cards",
    scoreCard("Lines covered", lines),
    scoreCard("Branches covered", branches),
    scoreCard("Mutants killed", mutants),
    card("New tests", el("b", number(tests)), el("p.muted", el("b", `DepLC ${number(depLc)}`), ": lines of real collaborators that they run")),
  );
}

function legend(...keys) {
  return el("p.legend", keys.map(([kind, meaning]) => el("span", el(`i.${kind}`), meaning)));
}

/** Draws coverage over time, with one point for each run. The first point is the coverage before the first run. */
function historyChart(runs) {
  const [width, height, left, right, top, bottom] = [640, 210, 52, 34, 10, 26];
  const points = [
    { label: "Before", title: "Before the first run", figures: runs[0].before },
    ...runs.map((it) => ({
      label: day(it.time),
      title: `${moment(it.time)}${it.dryRun ? ", dry run" : ""}, ${count(it.tests, "new test")}`,
      figures: it.after,
      isDry: it.dryRun,
    })),
  ];
  const x = (at) => left + (at * (width - left - right)) / (points.length - 1);
  const y = (share) => top + (1 - share) * (height - top - bottom);
  const grid = [0, 0.25, 0.5, 0.75, 1].map((share) => [
    svg("line.grid", { x1: left, x2: width - right, y1: y(share), y2: y(share) }),
    svg("text", { x: left - 8, y: y(share) + 4, "text-anchor": "end" }, `${share * 100}%`),
  ]);
  const step = Math.ceil(points.length / 7);
  const labels = points.map(
    (point, at) => (points.length - 1 - at) % step === 0 && svg("text", { x: x(at), y: height - 6, "text-anchor": "middle" }, point.label),
  );
  const series = (kind) => {
    const placed = points.map((point, at) => ({ ...point, ...point.figures[kind], at })).filter((it) => it.total);
    const place = (it) => [x(it.at), y(it.covered / it.total)];
    const dot = (it) =>
      svg(
        it.isDry ? "circle.dry" : "circle",
        { cx: place(it)[0], cy: place(it)[1], r: points.length > 60 ? 1.5 : 3.5 },
        svg("title", `${it.title}: ${percent(it.covered, it.total)} ${kind} coverage`),
      );
    return svg(`g.${kind}`, svg("polyline", { points: placed.map(place).join(" ") }), placed.map(dot));
  };
  const description = { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Coverage over ${count(runs.length, "run")}` };
  const dry = runs.some((it) => it.dryRun) ? [["dry", "Dry run"]] : [];
  return [svg("svg.chart", description, grid, labels, series("branch"), series("line")), legend(["line", "Lines"], ["branch", "Branches"], ...dry)];
}
