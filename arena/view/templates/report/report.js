// Switches between the whole run and one bot, as the address says: `#bot=NAME`.

const MAX_MATCHES = 8;

const [search, matches] = ["search", "matches"].map((id) => document.getElementById(id));
const views = [...document.querySelectorAll("section.bot")];
const title = document.title;
let shown;

function followAddress() {
  const name = new URLSearchParams(location.hash.slice(1)).get("bot");
  const view = views.find((view) => view.dataset.bot === name);
  if (view === shown) return;
  shown = view;
  for (const other of views) other.hidden = other !== view;
  document.body.classList.toggle("one-bot", Boolean(view));
  document.getElementById("games").hidden = Boolean(view && !view.querySelector(".pick"));
  document.title = view ? `${name} · ${title}` : title;
  if (view) {
    scrollTo(0, 0);
    view.querySelector("h2").focus({ preventScroll: true });
  } else {
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }
}

const PLAIN_LETTERS = [..."abcdefghijklmnopqrstuvwxyz", "ae", "oe"];
const alphabet = new Intl.Collator("en", { sensitivity: "base" });

/**
 * Unicode does not take `ł` or `ø` apart, but it sorts them with their plain letters.
 * @param {string} letter
 */
const plainLetter = (letter) => PLAIN_LETTERS.find((plain) => alphabet.compare(plain, letter) === 0) ?? letter;

/**
 * Without letter case, accents or marks, so that `zoe l` finds `Zoë_Łoś`.
 * @param {string} text
 */
function folded(text) {
  const letters = text.toUpperCase().toLowerCase().normalize("NFKD").replace(/[^\p{L}\p{N}\s]/gu, "");
  return letters.replace(/(?![a-z])\p{Script=Latin}/gu, plainLetter);
}

function listMatches() {
  const typed = search.value.trim();
  const words = folded(typed).split(/\s+/);
  const found = views.map((view) => view.dataset.bot).filter((name) => words.every((word) => folded(name).includes(word)));
  found.sort((a, b) => (b === typed) - (a === typed) || a.length - b.length);
  const items = found.slice(0, MAX_MATCHES).map((name) => {
    const link = Object.assign(document.createElement("a"), { textContent: name });
    link.href = `#${new URLSearchParams({ bot: name })}`;
    return link;
  });
  if (found.length === 0) items.push("No bot has such a name.");
  if (found.length > MAX_MATCHES) items.push(`and ${found.length - MAX_MATCHES} more`);
  matches.replaceChildren();
  for (const item of typed ? items : []) matches.appendChild(document.createElement("li")).append(item);
}

function closeSearch() {
  search.value = "";
  matches.replaceChildren();
}

function onSearchKey(event) {
  const stops = [search, ...matches.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) stops[stops.indexOf(event.target) + step]?.focus();
  else if (event.key === "Enter" && event.target === search) stops[1]?.click();
  else if (event.key === "Escape") closeSearch();
  else return;
  event.preventDefault();
}

/** Names a cell's two bots when it is pointed at. Written into every cell, they would outweigh the page. */
function nameCell({ target: cell, currentTarget: table }) {
  if (cell.matches("td[style]")) {
    const botOf = (row) => row.querySelector("a").title;
    const opponent = botOf(table.rows[cell.cellIndex - 1]);
    cell.title = `${botOf(cell.parentElement)} scores ${cell.textContent} % against ${opponent}`;
  }
}

search.addEventListener("input", listMatches);
search.parentElement.addEventListener("keydown", onSearchKey);
matches.addEventListener("click", () => setTimeout(closeSearch));
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
document.querySelector("table.cross tbody").addEventListener("pointerover", nameCell);
addEventListener("hashchange", followAddress);
followAddress();
