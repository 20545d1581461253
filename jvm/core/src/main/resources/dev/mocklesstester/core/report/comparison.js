// The summary of analyze-tests: hand-written and generated tests side by side.

const PROFILE_WORDS = {
  ncloc: "lines of code",
  complexity: "cyclomatic complexity",
  densityByCalls: "assertions, % of calls",
  densityByLines: "assertions, % of lines",
  setUp: "set-up",
  tearDown: "teardown",
  assertionsInTearDown: "assertions in teardown",
  jupiter: "JUnit 5 or 6",
};

function comparison(profile) {
  const sides = [profile.existing, profile.generated];
  const words = (key) => PROFILE_WORDS[key] ?? key.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const card = (title, rows) => rows.length > 0 && el("div.card", table([title, "Hand-written", "Generated"], rows));
  const keys = (of, isUsed) => [...new Set(sides.flatMap((side) => Object.keys(of(side)).filter((key) => isUsed(of(side)[key]))))];
  const shares = (title, of, whole) => {
    const cell = (side, key) => (whole(side) ? [el("span.muted", `${number(of(side)[key] ?? 0)} · `), percent(of(side)[key] ?? 0, whole(side))] : "–");
    return card(title, keys(of, Boolean).map((key) => [words(key), ...sides.map((side) => cell(side, key))]));
  };
  const measures = (title, of) => {
    const cell = (it) => (it ? [String(it.p50), el("span.muted", ` (${it.p25}–${it.p75})`)] : "–");
    return card(title, keys(of, (it) => it.p90).map((key) => [words(key), ...sides.map((side) => cell(of(side)[key]))]));
  };
  const tests = (side) => side.tests;
  return el(
    "div.columns",
    card("In all", ["classes", "tests"].map((key) => [key, ...sides.map((side) => number(side[key]))])),
    measures("A test: median (middle half)", (side) => side.measures),
    shares("Tests by scope", (side) => side.scopes, tests),
    shares("Tests with", (side) => side.features, tests),
    shares("Assertions by kind", (side) => side.assertionKinds, (side) => sum(Object.values(side.assertionKinds), Number)),
    shares("Structured input", (side) => side.inputs, tests),
    measures("A set-up method", (side) => side.setUp.measures),
    measures("A teardown method", (side) => side.tearDown.measures),
  );
}
