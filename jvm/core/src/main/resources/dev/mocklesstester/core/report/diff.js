// The page of diff. It reads what DiffPage.java wrote.

const { title, modules } = JSON.parse(document.querySelector("body > script[type='application/json']").textContent);

const STATUSES = {
  differs: { kind: "missed", badge: "≠", title: "Causes a difference" },
  "no-difference-seen": { kind: "new", badge: "", title: "Run, with no difference seen" },
  "not-reached": { kind: "unreached", badge: "?", title: "Never reached" },
  "not-compared": { kind: "old", badge: "+", title: "New code, not compared" },
};

function moduleView({ outline, sources }) {
  const hasCrash = outline.groups.some((group) => group.examples.some((it) => it.isCrash));
  const keys = Object.values(STATUSES).map((it) => [it.kind, it.title]);
  return el(
    "div",
    el("h1", modules.length > 1 ? outline.module : title),
    el("p.lead"),
    el(`p.callout.${hasCrash ? "bad" : outline.groups.length ? "warn" : ""}`, outline.headline),
    outline.groups.length > 0 && el("section", el("h2", "Differences"), pagedList(outline.groups, 25, groupView)),
    outline.sections.map((it) => el("section", el("h2", it.title), el("div.card", pagedList(it.items, 25, itemView)))),
    sources.length > 0 && el("section", el("h2", "Changed sources"), legend(...keys), pagedList(sources, 10, sourceView)),
  );
}

function groupView({ causes, examples }) {
  const cause = causes.length ? ["Caused by ", el("span.name", causes.join(", "))] : "Not traced to a changed line";
  return el("div", el("h3", cause), examples.map(exampleView));
}

function exampleView({ title, subject, isCrash, difference }) {
  const java = [difference.example, difference.expression].filter(Boolean).join("\n");
  const test = difference.testSource && listing({ path: difference.test, text: difference.testSource });
  return el(
    `div.callout.${isCrash ? "bad" : "warn"}`,
    el("p", el("b", title), " in ", el("span.name", subject)),
    el("pre", tokenized(java).map((line) => [highlighted(line), "\n"])),
    facts([
      ["Was", el("code.step", difference.was)],
      ["Now", el("code.step", difference.now)],
    ]),
    test ? el("details", el("summary", isCrash ? "Its test, which fails now" : "Its test"), test) : null,
  );
}

const itemView = ({ place, text }) => el("p.skip", place && el("span.name", `${place} `), text);

function sourceView(source) {
  const marks = new Map();
  for (const { firstLine, lastLine, status } of source.changes) {
    range(firstLine, (lastLine ?? firstLine) + 1).forEach((line) => marks.set(line, STATUSES[status]));
  }
  return listing(source, marks);
}

fill(document.querySelector("header"), [], [el("span.brand", "MocklessTester"), el("span.muted", "diff")]);
document.querySelector("main").replaceChildren(...(modules.length ? modules.map(moduleView) : [el("h1", "No module was compared.")]));
document.title = `${title} · MocklessTester`;
