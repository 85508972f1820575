// A person's game against bots. The site has the rules: it sends the board, and where each move leads.
// The address keeps the game, as `#table=7`, so that a reload goes on with it.

import { Refusal, ask, button, element, find, sentence, sleep } from "./page.js";

/** @typedef {number | [number, number]} Stroke A shape, or a stretch of the board's shapes. */
/** @typedef {{ text: string, draw: Stroke[] }} Move */
/** @typedef {{ name: string, corner: [number, number], size: [number, number] }} Spot */
/**
 * @typedef {object} Table As `web/table.rs` writes it.
 * @property {number} step
 * @property {[number, number]} size
 * @property {string[]} shapes SVG elements, which only a game's picture writes.
 * @property {number[]} board
 * @property {Spot[]} spots
 * @property {Move[]} moves
 * @property {string[]} seats
 * @property {string[]} told
 * @property {string | null} result
 */

/** A finger may miss a spot that is narrower than this many pixels, so it takes a second tap. */
const FINGER = 28;

const newGame = find("#new-game", HTMLFormElement);
const board = find("#hand-board", SVGSVGElement);
const [picture, spots] = ["#hand-picture", "#hand-spots"].map((id) => find(id, SVGGElement));
const [status, list, told] = ["#hand-status", "#hand-moves", "#hand-told"].map((id) => find(id, HTMLElement));
const typed = find("#hand-typed input", HTMLInputElement);

/** @type {Table} */
let table;
let address = "";
/** @type {string[]} The names of the spots that were clicked in this turn. */
let clicked = [];
let isBusy = false;

/**
 * Whether a word of a move's text begins with a spot's name. `3` does not begin `31`.
 * @param {string} word
 * @param {string} name
 */
const begins = (word, name) => word.startsWith(name) && !(/\d$/.test(name) && /^\d/.test(word.slice(name.length)));

/**
 * The moves that have a word of their own for each of these names, or the one that is called so.
 * @param {string[]} names
 */
function matching(names) {
  const named = table.moves.filter(({ text }) => text === names.join(" "));
  const matches = (/** @type {Move} */ { text }) => {
    const words = text.split(" ");
    return names.every((name) => {
      const index = words.findIndex((word) => begins(word, name));
      return index >= 0 && words.splice(index, 1);
    });
  };
  return named.length > 0 ? named : table.moves.filter(matches);
}

/** @param {Move} [move] Draws the board as this move would leave it. */
function draw(move) {
  const kept = (/** @type {Stroke} */ stroke) => (Array.isArray(stroke) ? table.board.slice(...stroke) : stroke);
  const shapes = move ? move.draw.flatMap(kept) : table.board;
  picture.innerHTML = shapes.map((shape) => table.shapes[shape]).join("");
}

/**
 * @param {Element} target
 * @param {Move | undefined} move
 */
function previewOn(target, move) {
  target.addEventListener("pointerenter", () => isBusy || draw(move));
  target.addEventListener("pointerleave", (event) => isBusy || isTouch(event) || draw());
}

/** @param {Event} event */
const isTouch = (event) => event instanceof PointerEvent && event.pointerType === "touch";

/** @param {Spot} spot */
function spotElement({ name, corner: [x, y], size: [width, height] }) {
  const isClicked = clicked.includes(name);
  const further = matching([...clicked, name]);
  if (further.length === 0 && !isClicked && matching([name]).length === 0) return [];
  const rect = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  for (const [key, value] of Object.entries({ x, y, width, height, rx: 6 })) rect.setAttribute(key, String(value));
  rect.dataset.spot = name;
  const scale = board.getBoundingClientRect().width / table.size[0];
  rect.classList.toggle("clicked", isClicked);
  rect.classList.toggle("open", further.length > 0 && Math.min(width, height) >= FINGER);
  previewOn(rect, further.length === 1 ? further[0] : undefined);
  let isTapped = false;
  rect.addEventListener("pointerdown", (event) => (isTapped = isTouch(event)));
  rect.addEventListener("click", () => {
    const isConfirmed = isClicked && matching(clicked).length === 1;
    if (!isConfirmed) clicked = further.length > 0 ? [...clicked, name] : isClicked ? [] : [name];
    const moves = matching(clicked);
    const mayHaveMissed = isTapped && scale * Math.min(width, height) < FINGER;
    if (moves.length === 1 && (isConfirmed || !mayHaveMissed)) return play(moves[0]);
    offer();
    draw(moves.length === 1 ? moves[0] : undefined);
  });
  return [rect];
}

/** The moves that fit what was clicked and typed. */
function offered() {
  const squeeze = (/** @type {string} */ text) => text.toLowerCase().replace(/[\s*]/g, "");
  const wanted = squeeze(typed.value);
  const moves = matching(clicked).filter(({ text }) => squeeze(text).startsWith(wanted));
  return moves.sort((a, b) => Number(squeeze(b.text) === wanted) - Number(squeeze(a.text) === wanted));
}

function offer() {
  const buttons = offered().map((move) => {
    const made = button(move.text, () => play(move));
    previewOn(made, move);
    made.addEventListener("focus", () => isBusy || !made.matches(":focus-visible") || draw(move));
    made.addEventListener("blur", () => isBusy || draw());
    return made;
  });
  const showAll = () => {
    clicked = [];
    offer();
    draw();
  };
  list.replaceChildren(...buttons, ...(clicked.length > 0 ? [button("All moves", showAll, "link")] : []));
  spots.replaceChildren(...table.spots.flatMap(spotElement));
}

/** @param {Table} next */
function show(next) {
  const hadFocus = list.contains(document.activeElement) || newGame.contains(document.activeElement);
  const before = new Set([...picture.children].map((shape) => shape.outerHTML));
  const toldBefore = told.children.length;
  [table, clicked, isBusy, typed.value] = [next, [], false, ""];
  find("#hand", HTMLElement).hidden = false;
  board.setAttribute("viewBox", `0 0 ${table.size.join(" ")}`);
  board.dataset.step = String(table.step);
  draw();
  for (const shape of picture.children) shape.classList.toggle("new", before.size > 0 && !before.has(shape.outerHTML));
  offer();
  find("#hand-seats", HTMLElement).replaceChildren(...table.seats.map((seat) => element("span", seat)));
  told.append(...table.told.slice(toldBefore).map((line) => element("li", line)));
  told.scrollTop = told.scrollHeight;
  find("#hand-typed", HTMLElement).hidden = table.result !== null;
  status.textContent = table.result ?? "Your move.";
  const focus = table.result ? newGame.querySelector("button") : list.querySelector("button");
  if (hadFocus || table.result) focus?.focus({ preventScroll: true });
}

/**
 * Shows the game once it is past a step. The site takes a move only at its own step, so it may be sent again.
 * @param {number} step
 * @param {string} [move] Its index.
 */
async function advance(step, move) {
  const followed = address;
  isBusy = true;
  status.textContent = "The bot is thinking…";
  while (address === followed) {
    try {
      /** @type {Table | { error: string } | null} */
      const next = await (move ? ask(address, { step: String(step), move }) : ask(`${address}?step=${step}`));
      if (next && "error" in next) throw new Refusal(next.error);
      if (next && address === followed) return show(next);
    } catch (error) {
      if (address !== followed) return;
      status.textContent = sentence(error);
      if (error instanceof Refusal) return;
      await sleep(2);
    }
  }
}

/** @param {Move} move */
async function play(move) {
  if (isBusy) return;
  draw(move);
  spots.replaceChildren();
  await advance(table.step, String(table.moves.indexOf(move)));
}

/** @param {string} id */
async function follow(id) {
  address = `${newGame.action}/${encodeURIComponent(id)}`;
  history.replaceState(null, "", `#table=${id}`);
  told.replaceChildren();
  picture.replaceChildren();
  await advance(0);
}

newGame.addEventListener("submit", async (event) => {
  event.preventDefault();
  const fields = [...new FormData(newGame)].map(([name, value]) => [name, String(value)]);
  try {
    await follow((await ask(newGame.action, Object.fromEntries(fields))).id);
  } catch (error) {
    status.textContent = sentence(error);
  }
});

typed.addEventListener("input", offer);
find("#hand-typed", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  const [first, ...others] = offered();
  const isNamed = first?.text.toLowerCase() === typed.value.trim().toLowerCase();
  if (first && (isNamed || others.length === 0)) play(first);
});

list.addEventListener("keydown", (event) => {
  const { previousElementSibling: previous, nextElementSibling: next } = document.activeElement ?? list;
  const target = { ArrowLeft: previous, ArrowUp: previous, ArrowRight: next, ArrowDown: next }[event.key];
  if (!(target instanceof HTMLElement)) return;
  event.preventDefault();
  target.focus();
});

const resumed = new URLSearchParams(location.hash.slice(1)).get("table");
if (resumed) await follow(resumed);
else if (newGame.hasAttribute("data-starts")) newGame.requestSubmit();
