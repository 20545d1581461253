// Shows what the address asks for: #SECTION, or #class/MODULE/NAME/TAB/LINE.

const main = document.querySelector("main");
const front = overview();
let frontScroll = 0;
let shownEntry;

async function route() {
  const asked = location.hash;
  const [place, position, name, tab, line] = asked.slice(1).split("/");
  const entry = place === "class" && modules[position]?.classes.find((it) => encodeURIComponent(it.class) === name);
  if (front.isConnected) frontScroll = scrollY;
  if (entry) {
    const details = await detailsOf(entry);
    if (asked !== location.hash) return;
    const top = entry === shownEntry ? scrollY : 0;
    main.replaceChildren(classPage(entry, details, tab));
    scrollTo(0, top);
    const row = line && main.querySelector(`.tabs ~ .listing [data-line="${Number(line)}"]`);
    if (row) {
      row.classList.add("target");
      row.scrollIntoView({ block: "center" });
    }
  } else {
    main.replaceChildren(front);
    const target = document.getElementById(place);
    if (target) target.scrollIntoView();
    else scrollTo(0, place ? 0 : frontScroll);
  }
  shownEntry = entry;
  document.title = `${entry ? entry.class : build.title} · MocklessTester`;
}

fill(document.querySelector("header"), [], [
  el("a.brand", { href: "#top" }, "MocklessTester"),
  el("nav", [...front.querySelectorAll("section")].map((it) => el("a", { href: `#${it.id}` }, it.firstChild.textContent))),
]);
addEventListener("hashchange", route);
route();
