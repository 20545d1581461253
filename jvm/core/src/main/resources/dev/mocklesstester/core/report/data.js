// Reads what Page.java and PageData.java wrote.

const build = JSON.parse(document.querySelector("body > script[type='application/json']").textContent);
const run = build.history.runs.at(-1);

const modules = [...document.querySelectorAll(".module-data")].map((holder, position) => {
  const [summary, ...bundles] = holder.children;
  const module = { ...JSON.parse(summary.textContent), bundles, position };
  module.classes.forEach((entry, at) => Object.assign(entry, { module, bundle: Math.floor(at / holder.dataset.bundleSize) }));
  return module;
});

const classes = modules.flatMap((module) => module.classes);

/** Unpacks a class's full entry and its sources from its bundle. */
async function detailsOf(entry) {
  const packed = Uint8Array.from(atob(entry.module.bundles[entry.bundle].textContent), (char) => char.charCodeAt(0));
  const text = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const details = (await new Response(text).json()).find((it) => it.entry.class === entry.class);
  return { ...details.entry, ...details };
}

/** Gives the line, branch and mutation scores of a run, a module or a class, all in one form. */
function scoresOf({ before, after, mutationBefore, mutation }) {
  const coverage = (kind) => ({ before: before[kind].covered, after: after[kind].covered, total: after[kind].total });
  const mutants = {
    before: mutationBefore?.killed ?? 0,
    after: mutation?.killed ?? 0,
    total: mutation?.total ?? 0,
    beforeIsBound: mutationBefore?.isLowerBound,
    afterIsBound: mutation?.isLowerBound,
  };
  return { lines: coverage("line"), branches: coverage("branch"), mutants };
}

function addressOf(entry, ...more) {
  return `#class/${[entry.module.position, entry.class, ...more].map(encodeURIComponent).join("/")}`;
}

function nameOf(entry) {
  const start = entry.class.lastIndexOf(".") + 1;
  return [el("span.muted", entry.class.slice(0, start)), el("wbr"), entry.class.slice(start)];
}

const linkTo = (entry) => el("a.name", { href: addressOf(entry) }, nameOf(entry));
