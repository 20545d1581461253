// Elements are made here and nowhere else. A string child always becomes a text node.

/** Makes an HTML element. `tag` may have classes, as in "td.number". Attributes named on… are listeners. */
function el(tag, ...content) {
  const [name, ...classes] = tag.split(".");
  return fill(document.createElement(name), classes, content);
}

function svg(tag, ...content) {
  const [name, ...classes] = tag.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), classes, content);
}

function fill(element, classes, content) {
  classes.filter(Boolean).forEach((name) => element.classList.add(name));
  for (const item of content.flat(Infinity)) {
    if (item === null || item === undefined || item === false) continue;
    if (typeof item !== "object" || item instanceof Node) {
      element.append(item);
      continue;
    }
    for (const [key, value] of Object.entries(item)) {
      if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
      else element.setAttribute(key, value);
    }
  }
  return element;
}

function section(id, title, ...content) {
  return el("section", { id }, el("h2", title), content);
}

/** Makes a table in which every column but the first is aligned to the right. */
function table(headings, rows) {
  const cells = (tag, row) => el("tr", row.map((cell, at) => el(at ? `${tag}.number` : tag, cell)));
  return el("div.scroll", el("table", el("thead", cells("th", headings)), el("tbody", rows.map((row) => cells("td", row)))));
}

function facts(pairs) {
  return el("dl", pairs.filter(Boolean).map(([name, value]) => [el("dt", name), el("dd", value)]));
}

/** Draws the first few items, and more on request, so that a long list costs nothing until it is read. */
function paged(items, size, holder, draw) {
  let shown = 0;
  const more = el("button.more", { onclick: () => grow(size * 4) });
  function grow(by) {
    fill(holder, [], items.slice(shown, shown + by).map(draw));
    shown = Math.min(items.length, shown + by);
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    more.hidden = shown === items.length;
  }
  grow(size);
  return more;
}

function pagedList(items, size, draw) {
  const holder = el("div");
  return [holder, paged(items, size, holder, draw)];
}

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 4 });
const number = (value) => numbers.format(value);
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : /(s|ch)$/.test(noun) ? "es" : "s"}`;
const sum = (items, of) => items.reduce((total, item) => total + (of(item) ?? 0), 0);
const day = (time) => new Date(time).toLocaleDateString("en", { month: "short", day: "numeric" });
const moment = (time) => new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
