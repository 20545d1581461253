// Listings of Java source.

const KEYWORDS =
  "abstract|assert|boolean|break|byte|case|catch|char|class|continue|default|do|double|else|enum|extends|false|final|" +
  "finally|float|for|if|implements|import|instanceof|int|interface|long|new|null|package|private|protected|public|" +
  "record|return|short|static|super|switch|synchronized|this|throw|throws|true|try|var|void|volatile|while";
const TOKEN_KINDS = [
  ["comment", /\/\/.*|\/\*[^]*?\*\//.source],
  ["string", /"""(?:\\[^]|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/.source],
  ["annotation", /@\w+/.source],
  ["keyword", `\\b(?:${KEYWORDS})\\b`],
];
const TOKEN = new RegExp(TOKEN_KINDS.map(([, pattern]) => `(${pattern})`).join("|"), "g");
const SHORTEST_FOLD = 12;
const CONTEXT_LINES = 4;

/** Splits a source into lines, and each line into tokens with their kinds, for highlighting. */
function tokenized(source) {
  const text = source.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  const lines = [[]];
  const add = (piece, kind) =>
    piece.split("\n").forEach((part, at) => {
      if (at) lines.push([]);
      if (part) lines.at(-1).push({ text: part, kind });
    });
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    add(text.slice(end, match.index));
    add(match[0], TOKEN_KINDS.find((_, at) => match[at + 1] !== undefined)[0]);
    end = match.index + match[0].length;
  }
  add(text.slice(end));
  return lines;
}

const highlighted = (line) => line.map((piece) => (piece.kind ? el(`span.${piece.kind}`, piece.text) : piece.text));

/**
 * Draws a source file. `marks` maps line numbers to a `kind`, `badge`, `title` and `notes`. Long unmarked stretches are
 * folded.
 */
function listing(file, marks = new Map()) {
  const lines = tokenized(file.text);
  const draw = (at) => {
    const { kind = "", badge = "", title = "", notes = [] } = marks.get(at + 1) ?? {};
    const code = el("code", highlighted(lines[at]));
    return [el(`div.row.${kind}`, { "data-line": at + 1, title }, el("span.badge", badge), code), notes];
  };
  const isNearMark = (at) => range(at + 1 - CONTEXT_LINES, at + 2 + CONTEXT_LINES).some((line) => marks.has(line));
  const rows = [];
  for (let at = 0; at < lines.length; ) {
    let end = at;
    while (marks.size && end < lines.length && !isNearMark(end)) end++;
    const stretch = range(at, Math.max(end, at + 1));
    const unfold = (event) => event.currentTarget.replaceWith(el("div", stretch.map(draw)));
    rows.push(stretch.length < SHORTEST_FOLD ? stretch.map(draw) : el("button.fold", { onclick: unfold }, `Show ${stretch.length} more lines`));
    at += stretch.length;
  }
  return el("div.listing", el("p.path", file.path), el("div.scroll", el("div.rows", rows)));
}

const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);

function coverageMarks(details) {
  const marks = new Map();
  for (const [line, ranBefore, ran, branchesBefore, branches, allBranches] of details.lines ?? []) {
    const isNew = ran > ranBefore || branches > branchesBefore;
    const [kind, sign, meaning] = !ran ? ["missed", "✕", "Not covered"] : isNew ? ["new", "+", "Newly covered"] : ["old", "", "Covered before"];
    const isPartial = ran && branches < allBranches;
    marks.set(line, {
      kind: isPartial ? `${kind}.partial` : kind,
      badge: isPartial ? `${branches}/${allBranches}` : sign,
      title: allBranches ? `${meaning}; ${branches} of ${allBranches} branches` : meaning,
    });
  }
  const note = (line, element) => {
    const mark = marks.get(line) ?? {};
    marks.set(line, { ...mark, notes: [...(mark.notes ?? []), element] });
  };
  details.mutation?.survivors?.forEach((it) => note(it.line, el("p.note.alive", el("b", `Mutant ${it.status} `), it.change)));
  details.findings.forEach((it) => it.line && note(it.line, el("p.note.broken", el("b", it.suppressed ? "Suppressed " : it.source === "crash" ? "Crash " : "Broken contract "), it.clause)));
  return marks;
}

/** Marks the lines of the new tests, each from its annotations to the closing brace at the same indentation. */
function newTestMarks(file, names) {
  const lines = file.text.split(/\r\n?|\n/);
  const marks = new Map();
  lines.forEach((line, at) => {
    const [, margin, name] = line.match(/^(\s*)(?:public )?void ([^\s(]+)\(/) ?? [];
    if (!names.includes(name)) return;
    const first = lines.findLastIndex((it, before) => before < at && !it.trim()) + 1;
    const last = lines.indexOf(`${margin}}`, at);
    range(first, Math.max(last, at) + 1).forEach((it) => marks.set(it + 1, { kind: "new", badge: "+", title: "New test" }));
  });
  return marks;
}
