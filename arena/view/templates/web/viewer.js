// Steps through the games of web/animation.rs. Names and messages enter the page only as text.
// The address keeps the place, as `#game=17&move=40`.

const MILLISECONDS_A_FRAME = 600;
const COLOURS = 8;
/** A smaller label on the board is enlarged to this many pixels. */
const SMALLEST_LABEL = 11;
/** What a move must give away, in percent, to be a blunder or a mistake. Less is a slip. */
const BLUNDER = 10;
const MISTAKE = 3;
/** Each seat's worst moves are marked however little they lost. */
const WORST_A_SEAT = 3;

const byId = (id) => document.getElementById(id);
const [board, slider, moves, odds, better] = ["board", "slider", "moves", "odds", "better"].map(byId);
let { size, sides, shapes, games } = board ? JSON.parse(byId("animations").textContent) : {};

let game;
/** By frame, the numbers of its shapes. */
let pictures;
/** The frames that are marked on the curve, in order. */
let marked;
let position = 0;
let showsBetter = false;
let timer = null;
let addressTimer = null;
/** Games that a script loads are not in the address. */
let isLoaded = false;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function button(text, className, onClick) {
  const made = Object.assign(element("button", text, className), { type: "button" });
  made.addEventListener("click", onClick);
  return made;
}

/** Gives an element the colour of a seat's pieces, or of the palette if they have none. */
function painted(node, seat) {
  node.classList.add(`colour-${seat % COLOURS}`);
  if (sides[seat]?.colour) node.style.setProperty("--colour", sides[seat].colour);
  return node;
}

const seatLabel = (seat, text) => painted(element("span", text, "swatch"), seat);
const severity = (loss) => (loss >= BLUNDER ? "blunder" : loss >= MISTAKE ? "mistake" : "slip");
const lossAt = (index) => game.frames[index].better.loss;

/** @param {{loss: number, proved?: boolean, threw_away_win?: boolean}} better */
function costOf({ loss, proved, threw_away_win }) {
  if (threw_away_win) return "threw away a won game (proved)";
  return `gave away ${loss.toFixed(1)} % (${proved ? "proved" : "estimate"})`;
}

/** A stroke is one shape, or a stretch of the picture before. */
const expand = (strokes, before) =>
  strokes.flatMap((stroke) => (Array.isArray(stroke) ? before.slice(...stroke) : stroke));

/** A frame in words, as elements. */
function describe({ seat, turn, words, better }) {
  if (seat === undefined) return [element("small", ""), "The start"];
  const parts = [element("small", turn ?? ""), seatLabel(seat, game.bots[seat]), ` ${words} `];
  if (!better) return parts;
  const kind = severity(better.loss);
  const name = kind === "slip" ? "" : `${kind}: `;
  return [...parts, element("em", `${name}${costOf(better)}`, kind)];
}

const printedIn = ({ printed }) => (printed ? [element("pre", printed)] : []);

// The board

/** Draws the move that was played, or the better one with rings where it differs. */
function drawBoard() {
  const [before, played] = [pictures[position - 1], pictures[position]];
  const picture = showsBetter ? expand(game.frames[position].better.draw, before) : played;
  board.innerHTML = picture.map((shape) => shapes[shape]).join("");
  board.classList.toggle("instead", showsBetter);
  if (showsBetter) {
    const ring = (className) => (shape) => {
      board.insertAdjacentHTML("beforeend", shapes[shape]);
      board.lastElementChild.classList.add(className);
    };
    const differs = (shape) => !shapes[shape].startsWith("<text");
    const isDisc = (shape) => shapes[shape].startsWith("<circle");
    const onlyIn = (one, ...others) => one.filter((shape) => others.every((o) => !o.includes(shape)));
    onlyIn(before, picture).filter(isDisc).forEach(ring("left"));
    const arrived = onlyIn(picture, before, played).filter(differs);
    (arrived.length ? arrived : onlyIn(picture, before).filter(differs)).forEach(ring("arrived"));
  } else if (before) {
    markPlacedDisc(before, played);
  }
  enlargeLabels();
}

/**
 * Puts a dot on the one disc that a move added, as in Othello, where it is lost among those that it turned.
 * @param {number[]} before
 * @param {number[]} after
 */
function markPlacedDisc(before, after) {
  const centres = (/** @type {number[]} */ picture) =>
    new Set(picture.flatMap((shape) => /^<circle (cx='\d+' cy='\d+')/.exec(shapes[shape])?.[1] ?? []));
  const [old, now] = [centres(before), centres(after)];
  const added = [...now].filter((centre) => !old.has(centre));
  if (added.length === 1 && now.size === old.size + 1) {
    board.insertAdjacentHTML("beforeend", `<circle class="placed" ${added[0]} r="6"/>`);
  }
}

function enlargeLabels() {
  const { width, height } = board.getBoundingClientRect();
  const scale = Math.min(width / size[0], height / size[1]);
  for (const label of board.querySelectorAll("text")) {
    const isSmall = scale > 0 && label.getAttribute("font-size") * scale < SMALLEST_LABEL;
    if (isSmall) label.style.fontSize = `${SMALLEST_LABEL / scale}px`;
    else label.removeAttribute("style");
  }
}

// The curve

/** By frame, each seat's chance. A frame that was not judged keeps that of the one before. */
function chancesByFrame() {
  let chances = game.bots.map(() => 100 / game.bots.length);
  return game.frames.map((frame) => (chances = frame.chances ?? chances));
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Stacks the seats' chances, with the first seat at the bottom. */
function plotOdds() {
  odds.hidden = !game.frames.some((frame) => frame.chances);
  byId("mistake-keys").hidden = odds.hidden;
  const chances = chancesByFrame();
  const top = (index, seat) => 100 - sum(chances[index].slice(0, seat + 1));
  const areas = game.bots.map((_, seat) => {
    const area = document.createElementNS(board.namespaceURI, "path");
    const points = chances.map((_, index) => `L${index} ${top(index, seat)}`);
    area.setAttribute("d", `M0 100${points.join("")}V100Z`);
    return painted(area, seat);
  });
  odds.querySelector("svg").setAttribute("viewBox", `0 0 ${Math.max(slider.max, 1)} 100`);
  byId("odds-areas").replaceChildren(...areas.reverse());
  markMistakes((index) => top(index, Math.min(game.frames[index].seat, game.bots.length - 2)));
}

function markMistakes(heightAt) {
  const faulty = [...game.frames.keys()].filter((index) => game.frames[index].better);
  const isProved = (index) => Boolean(game.frames[index].better.proved);
  faulty.sort((a, b) => isProved(b) - isProved(a) || lossAt(b) - lossAt(a));
  const worstOf = (_, seat) => faulty.filter((i) => game.frames[i].seat === seat).slice(0, WORST_A_SEAT);
  const worst = game.bots.flatMap(worstOf);
  marked = faulty.filter((index) => lossAt(index) >= MISTAKE || worst.includes(index));

  const opener = (index, text, className) => {
    const { seat, turn } = game.frames[index];
    const made = button(text, `${className} ${severity(lossAt(index))}`, () => jump(index, true));
    made.title = `Turn ${turn}: ${game.bots[seat]} ${costOf(game.frames[index].better)}`;
    made.setAttribute("aria-label", made.title);
    return made;
  };
  const mark = (index) => {
    const made = Object.assign(opener(index, "", "mark"), { tabIndex: -1 });
    made.style.left = `${(100 * index) / slider.max}%`;
    made.style.top = `${heightAt(index)}%`;
    made.style.setProperty("--root-of-loss", Math.sqrt(lossAt(index)));
    return made;
  };
  const chip = (index) => {
    const made = opener(index, "", "chip");
    const { seat, turn } = game.frames[index];
    made.append(seatLabel(seat, `${turn}: `), element("b", `−${lossAt(index).toFixed(1)} %`));
    return made;
  };
  // The worst lie on top.
  byId("marks").replaceChildren(...marked.map(mark).reverse());
  byId("worst").replaceChildren(worst.length ? "Worst turns: " : "The judge found no mistake.", ...worst.map(chip));
  marked.sort((a, b) => a - b);
}

function showOdds() {
  const share = (percent, seat) => seatLabel(seat, `${game.bots[seat]} ${percent.toFixed(1)} %`);
  const title = game.frames[position].proved ? "Proved result:" : "Chance to win:";
  odds.querySelector("figcaption").replaceChildren(title, ...chancesByFrame()[position].map(share));
  byId("odds-cursor").setAttribute("d", `M0 50H${slider.max}M${position} 0V100`);
}

// Moving about

function show(index, withBetter = false) {
  position = Math.max(0, Math.min(index, game.frames.length - 1));
  const [frame, line] = [game.frames[position], moves.children[position]];
  showsBetter = withBetter && Boolean(frame.better);
  drawBoard();
  slider.value = position;
  byId("caption").replaceChildren(...describe(frame), ...printedIn(frame));
  byId("viewer").classList.toggle("ended", position === game.frames.length - 1);
  better.hidden = !frame.better;
  better.setAttribute("aria-pressed", showsBetter);
  if (frame.better) {
    const { text } = frame.better;
    better.textContent = showsBetter ? `The board shows the better move, ${text}` : `Show the better move, ${text}`;
  }
  if (!odds.hidden) showOdds();
  moves.querySelector(".current")?.classList.remove("current");
  line.classList.add("current");
  moves.scrollTop = line.offsetTop - moves.clientHeight / 2;
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  const isOver = () => position === game.frames.length - 1;
  if (isOver()) show(0);
  timer = setInterval(() => (isOver() ? jump(position) : show(position + 1)), MILLISECONDS_A_FRAME);
  byId("play").textContent = "Pause";
}

/** Goes where the reader asked. Browsers limit how often the address may change, so that waits. */
function jump(index, withBetter = false) {
  pause();
  show(index, withBetter);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, 400);
}

function writeAddress() {
  if (isLoaded) return;
  const address = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
  address.set("game", game.id);
  if (position > 0) address.set("move", position);
  else address.delete("move");
  history.replaceState(null, "", `#${address}`);
}

function choose(chosen, index = 0) {
  game = chosen;
  board.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  byId("absent").hidden = true;
  byId("viewer").hidden = false;
  let picture = [];
  pictures = game.frames.map((frame) => (picture = expand(frame.draw, picture)));
  slider.max = game.frames.length - 1;
  for (const pick of document.querySelectorAll(".pick")) {
    pick.setAttribute("aria-current", gameOf(pick) === game);
  }
  const seats = game.bots.map((bot, seat) => seatLabel(seat, `${bot}: ${sides[seat]?.words ?? `seat ${seat + 1}`}`));
  byId("seats").replaceChildren(element("b", `Game ${game.id}`), ...seats);
  byId("result").textContent = game.result;
  const lines = game.frames.map((frame, index) => {
    const line = element("li", "");
    line.append(...describe(frame), ...printedIn(frame));
    line.addEventListener("click", () => jump(index));
    return line;
  });
  moves.replaceChildren(...lines);
  plotOdds();
  pause();
  show(index);
}

const withId = (id) => games.find((other) => String(other.id) === id);
const gameOf = (pick) => withId(pick.dataset.game ?? pick.dataset.shows);

/** Shows the game that the address names. If it names none, shows the first that the page offers. */
function followAddress() {
  clearTimeout(addressTimer);
  const address = new URLSearchParams(location.hash.slice(1));
  const offered = [...document.querySelectorAll(".pick")].filter((pick) => pick.offsetParent).map(gameOf);
  const named = withId(address.get("game"));
  if (named) {
    choose(named, Number.parseInt(address.get("move"), 10) || 0);
    if (offered.length > 0) byId("viewer").scrollIntoView();
  } else if (address.get("game")) {
    pause();
    for (const pick of document.querySelectorAll(".pick")) pick.removeAttribute("aria-current");
    byId("viewer").hidden = true;
    byId("absent").hidden = false;
    byId("absent").textContent = `Game ${address.get("game")} is not on this page, which holds only some of the games.`;
    byId("absent").scrollIntoView({ block: "center" });
  } else if (!offered.includes(game) || byId("viewer").hidden) {
    choose(offered[0] ?? games[0]);
  }
}

/** What each key does, and the button that does the same. */
const ACTIONS = [
  { key: "Home", id: "first", act: () => jump(0) },
  { key: "ArrowLeft", id: "back", act: () => jump(position - 1) },
  { key: "ArrowRight", id: "next", act: () => jump(position + 1) },
  { key: "End", id: "last", act: () => jump(Infinity) },
  { key: "b", id: "better", act: () => jump(position, !showsBetter) },
  { key: "n", act: () => jump(marked.find((index) => index > position) ?? position, true) },
  { key: "p", act: () => jump(marked.findLast((index) => index < position) ?? position, true) },
];

function onKey(event) {
  const action = ACTIONS.find(({ key }) => key.toLowerCase() === event.key?.toLowerCase());
  const { top, bottom } = board.getBoundingClientRect();
  // Away from the board, in a text field, and with a modifier, the keys keep their usual jobs.
  const isInView = bottom > 0 && top < innerHeight;
  const isTaken = event.target.matches("input:not(#slider), textarea, select, .scroll");
  if (action && isInView && !(isTaken || event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    action.act();
  }
}

function listen() {
  for (const { id, act } of ACTIONS) byId(id)?.addEventListener("click", act);
  for (const pick of document.querySelectorAll(".pick")) {
    pick.addEventListener("click", () => {
      choose(gameOf(pick));
      // A link writes the address itself.
      if (pick.matches("button")) writeAddress();
      byId("viewer").scrollIntoView();
    });
  }
  byId("play").addEventListener("click", () => (timer ? jump(position) : play()));
  slider.addEventListener("input", () => jump(slider.valueAsNumber));
  odds.querySelector("svg").addEventListener("click", ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    jump(Math.round(((clientX - left) / width) * slider.max));
  });
  document.addEventListener("keydown", onKey);
  new ResizeObserver(enlargeLabels).observe(byId("table"));
}

// For the scripts of a league's site. Their types are in its viewer.d.ts.

export function load(animations) {
  if (!games) listen();
  ({ size, sides, shapes, games } = animations);
  isLoaded = true;
  choose(games[0]);
}

export async function playThrough(millisecondsAFrame) {
  for (const index of game.frames.keys()) {
    show(index);
    await new Promise((resolve) => setTimeout(resolve, millisecondsAFrame));
  }
}

export function costliestMove(bot) {
  const own = marked.filter((index) => game.bots[game.frames[index].seat] === bot);
  const [index] = own.sort((a, b) => lossAt(b) - lossAt(a));
  if (index === undefined) return undefined;
  const { turn, words, better } = game.frames[index];
  return { turn, words, cost: costOf(better), better: better.text, show: () => jump(index, true) };
}

if (games?.length) {
  listen();
  addEventListener("hashchange", followAddress);
  followAddress();
}
