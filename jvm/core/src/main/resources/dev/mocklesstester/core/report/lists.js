// The lists of classes, findings, missed lines and skips.

const shareOf = (kind) => (entry) => {
  const score = scoresOf(entry)[kind];
  return score.total ? score.after / score.total : -1;
};
const missedLines = (entry) => entry.after.line.total - entry.after.line.covered;
const aliveMutants = (entry) => (entry.mutation ? entry.mutation.total - entry.mutation.killed : 0);
const gainedLines = (entry) => entry.after.line.covered - entry.before.line.covered;

/** Each column has a heading, a function that gives its sort key, and one that gives its cell. */
const CLASS_COLUMNS = [
  ["Class", (entry) => entry.class, (entry) => [linkTo(entry), tagsOf(entry)]],
  ["New tests", (entry) => entry.tests, (entry) => entry.tests || "–"],
  ...[["Lines", "lines"], ["Branches", "branches"], ["Mutants killed", "mutants"]].map(([heading, kind]) => [
    heading,
    shareOf(kind),
    (entry) => scoreCell(scoresOf(entry)[kind]),
  ]),
  ["Lines missed", missedLines, (entry) => number(missedLines(entry))],
  ["DepLC", (entry) => entry.depLc, (entry) => (entry.tests ? number(entry.depLc) : "–")],
];

const CLASS_FILTERS = {
  "All classes": () => true,
  "With new tests": (entry) => entry.tests > 0,
  "With missed lines": missedLines,
  "With mutants alive": aliveMutants,
  "With findings": (entry) => entry.findings.length,
  "Skipped or withheld": (entry) => entry.skipped,
};

function tagsOf(entry) {
  const open = entry.findings.filter((finding) => !finding.suppressed).length;
  return [
    modules.length > 1 && el("span.tag", entry.module.module),
    entry.skipped && el(entry.status === "withheld" ? "span.tag.bad" : "span.tag", entry.skipped.code),
    open > 0 && el("span.tag.bad", count(open, "finding")),
  ];
}

function classTable() {
  const search = el("input", { type: "search", placeholder: "Filter by name", "aria-label": "Filter by name", oninput: draw });
  const filter = el("select", { "aria-label": "Show", onchange: draw }, Object.keys(CLASS_FILTERS).map((name) => el("option", name)));
  const [found, holder] = [el("span.muted"), el("div")];
  let order = { key: gainedLines, sign: -1 };
  function heading([name, key], at) {
    const sort = () => {
      order = { key, sign: order.key === key ? -order.sign : at ? -1 : 1 };
      draw();
    };
    const direction = order.key !== key ? "none" : order.sign > 0 ? "ascending" : "descending";
    return el(at ? "th.number" : "th", { "aria-sort": direction }, el("button", { onclick: sort }, name));
  }
  function draw() {
    const wanted = search.value.trim().toLowerCase();
    const isWanted = (entry) => `${entry.module.module} ${entry.class}`.toLowerCase().includes(wanted);
    const shown = classes.filter(CLASS_FILTERS[filter.value]).filter(isWanted);
    const keys = new Map(shown.map((entry) => [entry, order.key(entry)]));
    shown.sort((a, b) => order.sign * ((keys.get(a) > keys.get(b)) - (keys.get(a) < keys.get(b))));
    const body = el("tbody");
    const row = (entry) => el("tr", CLASS_COLUMNS.map(([, , cell], at) => el(at ? "td.number" : "td", cell(entry))));
    const more = paged(shown, 25, body, row);
    found.textContent = count(shown.length, "class");
    holder.replaceChildren(el("div.scroll", el("table", el("thead", el("tr", CLASS_COLUMNS.map(heading))), body)), more);
  }
  draw();
  return el("div.card", el("div.tools", search, filter, found, legend(["old", "Existing tests"], ["new", "New tests"])), holder);
}

function findingCard(entry, finding, proof) {
  const place = [nameOf(entry), finding.method && `#${finding.method}`, finding.line ? `:${finding.line}` : null];
  return el(
    finding.suppressed ? "div.callout" : "div.callout.bad",
    el(
      "p",
      el("a.name", { href: addressOf(entry, "source", finding.line ?? "") }, place),
      finding.source === "crash" ? " fails with " : " breaks ",
      el("b", finding.contract),
      el("span.tag", finding.source),
      finding.suppressed && el("span.tag", "suppressed"),
    ),
    el("p", finding.clause),
    !(finding.clause && finding.message?.endsWith(finding.clause)) && el("pre", finding.message),
    el("p.muted", finding.id, finding.test && ` · ${finding.test}`),
    proof && el("details", el("summary", "The test that fails"), listing(proof)),
  );
}

function reason(skip) {
  return [el("p", skip.reason.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1))), el("p.step", el("b", "Next step "), skip.nextStep)];
}

/** Names a class, and links the first line of each run of its lines to the source. */
function linesOf(module, place) {
  const entry = module.classes.find((it) => it.class === place.class);
  const runs = [];
  for (const line of place.lines) {
    if (runs.at(-1)?.last !== line - 1) runs.push({ first: line });
    runs.at(-1).last = line;
  }
  const link = ({ first, last }) => el("a", { href: addressOf(entry, "source", first) }, first === last ? first : `${first}–${last}`);
  return el("p", linkTo(entry), runs.map((run, at) => [at ? ", " : ": ", link(run)]));
}

function uncoveredChanges() {
  const places = modules.flatMap((module) => (module.uncoveredChanges ?? []).map((place) => [module, place]));
  const missed = sum(places, ([, place]) => place.lines.length);
  const heading = missed ? `No test covers ${count(missed, "changed line")}:` : "Tests cover every changed line of the selected classes.";
  return el("div.card", el("p", heading), pagedList(places, 10, (pair) => linesOf(...pair)));
}

/** Joins the causes of all modules, and puts that with the most lines first. */
function causesOfMissedLines() {
  const byCode = new Map();
  for (const module of modules) {
    for (const { code, lines, classes: places } of module.missedLines ?? []) {
      if (!byCode.has(code)) byCode.set(code, { code, lines: 0, places: [] });
      byCode.get(code).lines += lines;
      places.forEach((place) => byCode.get(code).places.push([module, place]));
    }
  }
  return [...byCode.values()].sort((a, b) => b.lines - a.lines);
}

function causeCard({ code, lines, places }, rank) {
  places.sort(([, a], [, b]) => b.lines.length - a.lines.length);
  return el(
    "details.card",
    rank < 3 ? { open: "" } : null,
    el("summary", el("b", code), el("span.muted", ` ${count(lines, "line")} in ${count(places.length, "class")}`)),
    pagedList(places, 3, ([module, place]) => el("div.skip", linesOf(module, place), reason(place))),
  );
}

/** Groups the skipped classes by code. A group that needs no action from the user starts closed. */
function skipGroups(entries) {
  const groups = new Map();
  for (const entry of entries) {
    const { code } = entry.skipped ?? entry.limited;
    if (!groups.has(code)) groups.set(code, []);
    groups.get(code).push(entry);
  }
  const needsNothing = (code) => ["unchanged", "already-covered", "nothing-new", "no-code", "bare-accessors", "generated"].includes(code);
  const item = (entry) => el("div.skip", el("p", linkTo(entry), entry.skipped ? null : el("span.tag", "partly tested")), reason(entry.skipped ?? entry.limited));
  return [...groups]
    .sort(([a, first], [b, second]) => needsNothing(a) - needsNothing(b) || second.length - first.length)
    .map(([code, members]) =>
      el(
        "details.card",
        needsNothing(code) ? null : { open: "" },
        el("summary", el("b", code), el("span.muted", ` ${count(members.length, "class")}`)),
        pagedList(members, 3, item),
      ),
    );
}
