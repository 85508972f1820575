// Steps through the games of report/animation.rs. Names and messages enter the page only as text.

const MILLISECONDS_A_FRAME = 600;
const COLOURS = 8;

const byId = (id) => document.getElementById(id);
const { size, shapes, games } = JSON.parse(byId("animations").textContent);
const [board, slider, moves, odds] = ["board", "slider", "moves", "odds"].map(byId);

let game;
let pictures;
let position = 0;
let timer = null;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

const seatLabel = (seat, text) => element("span", text, `colour-${seat % COLOURS}`);

/** Each frame's shapes. A stroke is one shape, or a stretch of the frame before. */
function develop(frames) {
  let picture = [];
  const expand = (stroke) => (Array.isArray(stroke) ? picture.slice(...stroke) : shapes[stroke]);
  return frames.map((frame) => (picture = frame.draw.flatMap(expand)));
}

/** A frame in words, as elements. */
function describe({ seat, turn, words, loss }) {
  if (seat === undefined) return [element("small", ""), "The start"];
  const parts = [element("small", turn ?? ""), seatLabel(seat, game.bots[seat]), ` ${words} `];
  return loss ? [...parts, element("em", `gave away ${loss.toFixed(1)} %`)] : parts;
}

function listMoves() {
  moves.replaceChildren();
  game.frames.forEach((frame, index) => {
    const line = moves.appendChild(element("li", ""));
    line.append(...describe(frame));
    line.addEventListener("click", () => jump(index));
  });
}

function plotOdds() {
  odds.hidden = game.frames[0].chance === undefined;
  if (odds.hidden) return;
  const points = game.frames.map((frame, index) => `L${index} ${100 - frame.chance}`);
  odds.querySelector("svg").setAttribute("viewBox", `0 0 ${slider.max} 100`);
  byId("odds-area").setAttribute("d", `M0 100${points.join("")}V100Z`);
}

function showOdds({ chance }) {
  const share = (seat, percent) => seatLabel(seat, `${game.bots[seat]} ${percent.toFixed(1)} %`);
  const caption = odds.querySelector("figcaption");
  caption.replaceChildren("Chance to win: ", share(0, chance), " ", share(1, 100 - chance));
  byId("odds-marks").setAttribute("d", `M0 50H${slider.max}M${position} 0V100`);
}

function show(index) {
  position = Math.max(0, Math.min(index, game.frames.length - 1));
  const [frame, line] = [game.frames[position], moves.children[position]];
  board.innerHTML = pictures[position].join("");
  slider.value = position;
  byId("caption").replaceChildren(...describe(frame));
  if (!odds.hidden) showOdds(frame);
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
  timer = setInterval(() => (isOver() ? pause() : show(position + 1)), MILLISECONDS_A_FRAME);
  byId("play").textContent = "Pause";
}

function jump(index) {
  pause();
  show(index);
}

function choose(id) {
  game = games.find((other) => other.id === id);
  pictures = develop(game.frames);
  slider.max = game.frames.length - 1;
  for (const pick of byId("picks").children) {
    pick.setAttribute("aria-pressed", Number(pick.dataset.game) === id);
  }
  const seats = game.bots.map((bot, seat) => seatLabel(seat, `Seat ${seat + 1}: ${bot}`));
  byId("seats").replaceChildren(element("b", `Game ${id}`), ...seats);
  byId("result").textContent = game.result;
  listMoves();
  plotOdds();
  jump(0);
}

/** Where each button, and its key, leads. */
const STEPS = [
  { button: "first", key: "Home", to: () => 0 },
  { button: "back", key: "ArrowLeft", to: () => position - 1 },
  { button: "next", key: "ArrowRight", to: () => position + 1 },
  { button: "last", key: "End", to: () => Infinity },
];

function onKey(event) {
  const step = STEPS.find(({ key }) => key === event.key);
  const { top, bottom } = board.getBoundingClientRect();
  // Away from the board, and with a modifier, the keys keep their usual jobs.
  const isInView = bottom > 0 && top < innerHeight;
  if (step && isInView && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    jump(step.to());
  }
}

board.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
for (const { button, to } of STEPS) byId(button).addEventListener("click", () => jump(to()));
for (const link of document.querySelectorAll("[data-game]")) {
  link.addEventListener("click", () => choose(Number(link.dataset.game)));
}
byId("play").addEventListener("click", () => (timer ? pause() : play()));
slider.addEventListener("input", () => jump(slider.valueAsNumber));
document.addEventListener("keydown", onKey);
choose(games[0].id);
