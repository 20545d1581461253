// The front page.

function overview() {
  const findings = classes.flatMap((entry) => entry.findings.map((finding) => [entry, finding]));
  findings.sort(([, a], [, b]) => a.suppressed - b.suppressed);
  const skipped = classes.filter((entry) => entry.skipped ?? entry.limited);
  const causes = causesOfMissedLines();
  const profiled = modules.filter((module) => module.testProfile);
  const notes = modules.flatMap((module) => notesOf(module).map((note) => [prefixOf(module), note]));
  const tested = classes.filter((entry) => entry.tests > 0).length;
  const outcome = run.tests ? `${count(run.tests, "new test")} for ${count(tested, "class")}` : "No new tests";
  return el(
    "div",
    el("h1", build.title),
    el("p.lead", `${outcome}${run.dryRun ? ", in a dry run" : ""} · ${moment(run.time)}`),
    modules.map((module) => module.failures.map((failure) => el("p.callout.bad", el("b", "Failed "), prefixOf(module), failure))),
    scoreCards(run, run.tests, sum(classes, (entry) => entry.depLc)),
    el("div.pair", el("div.card", el("h3", "Coverage over time"), historyChart(build.history.runs)), el("div.card", el("h3", "This run"), runFacts())),
    findings.length > 0 && section("findings", "Findings", pagedList(findings, 5, (pair) => findingCard(...pair))),
    modules.some((module) => module.uncoveredChanges) && section("changes", "Changed lines", uncoveredChanges()),
    modules.length > 1 && section("modules", "Modules", moduleTable()),
    section("classes", "Classes", classTable()),
    causes.length > 0 && section("missed", "Missed lines", causes.map(causeCard)),
    skipped.length > 0 && section("skips", "Skips", skipGroups(skipped)),
    profiled.length > 0 && section("comparison", "Test style", profiles(profiled)),
    notes.length > 0 && section("notes", "Notes", pagedList(notes, 10, (note) => el("p.callout", note))),
  );
}

const prefixOf = (module) => (modules.length > 1 ? `${module.module}: ` : "");

function notesOf(module) {
  return [...module.failingExistingTests.map((test) => `${test} failed before any test was generated.`), ...module.notes];
}

function runFacts() {
  const distinct = (of) => [...new Set(modules.flatMap(of))].filter(Boolean).join(", ");
  const usage = modules.map((module) => module.llm).filter(Boolean);
  const total = (field) => number(sum(usage, (it) => it[field]));
  const priced = build.history.runs.filter((it) => it.cost !== undefined);
  const thresholds = modules.flatMap((module) => module.thresholds.map((it) => ({ ...it, module })));
  const verdict = (it) => el(it.met ? "span.tag.good" : "span.tag.bad", `${prefixOf(it.module)}${it.option} ${it.minimum}% ${it.actual === undefined ? "not measured" : it.met ? "met" : "missed"}`);
  const isRecorded = build.history.runs.some((it) => it.tokens > 0);
  return facts([
    ["Classes", `${number(classes.length)}${modules.length > 1 ? ` in ${modules.length} modules` : ""}`],
    ["Mutants not killed", run.mutation.total ? number(run.mutation.total - run.mutation.killed) : "not measured"],
    ["Engine", distinct((module) => module.engine)],
    ["Guard", distinct((module) => module.guardLayers) || "no code was run"],
    usage.length > 0 && ["Model", `${distinct((module) => module.llm?.name ?? module.llm?.provider)}: ${total("calls")} calls, ${total("cachedCalls")} cached`],
    ["Tokens", usage.length ? `${total("inputTokens")} in, ${total("outputTokens")} out${usage.some((it) => it.estimated) ? " (estimated)" : ""}` : "none"],
    ["Cost", run.cost !== undefined ? number(run.cost) : usage.length ? "no prices are set" : "none"],
    isRecorded && ["All runs", `${count(sum(build.history.runs, (it) => it.tokens), "token")}${priced.length ? `, cost ${number(sum(priced, (it) => it.cost))}` : ""}`],
    thresholds.length > 0 && ["Thresholds", thresholds.sort((a, b) => a.met - b.met).slice(0, 9).map(verdict)],
  ]);
}

function moduleTable() {
  const row = (module) => [
    module.module,
    number(module.tests),
    ...Object.values(scoresOf(module)).map(scoreCell),
    number(sum(module.classes, (entry) => entry.depLc)),
  ];
  return el("div.card", table(["Module", "New tests", "Lines", "Branches", "Mutants killed", "DepLC"], modules.map(row)));
}

/** Shows the test profile of one module at a time, because percentiles cannot be added up. */
function profiles(profiled) {
  const holder = el("div", comparison(profiled[0].testProfile));
  const show = (event) => holder.replaceChildren(comparison(profiled[event.target.selectedIndex].testProfile));
  const choice = el("select", { "aria-label": "Module", onchange: show }, profiled.map((module) => el("option", module.module)));
  return [modules.length > 1 && el("div.tools", choice), holder];
}
