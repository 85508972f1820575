// Follows a trial, and shows its result, its games and its error.

import { Refusal, ask, button, element, find, sleep } from "./page.js";
import { load } from "./viewer.js";

/**
 * @typedef {object} Trial
 * @property {"waiting" | "done" | "failed"} state
 * @property {number | null} place In the queue, from 1. Null once it has begun.
 * @property {string} against
 * @property {number} games
 * @property {number[]} scores
 * @property {string | null} reason
 * @property {string} log
 */

/**
 * @typedef {object} Source The code that was tried.
 * @property {(name: string) => boolean} has
 * @property {(name: string, line: number, takesFocus: boolean) => void} pointTo
 */

/** A place in the code, as Python, a compiler or Java's stack trace writes it. */
const PLACE = /File "([^"\n]+)", line (\d+)|(?:^(?:\.\/)?|(?<=\())([\w./-]+):(\d+)(?=[:)])/gm;

const [section, status, games, reason, log, boards] = ["", "-status", "-games", "-reason", "-log", "-boards"].map(
  (part) => find(`#trial${part}`, HTMLElement),
);

/** @param {string} text */
export function showTrialTrouble(text) {
  section.hidden = false;
  status.textContent = text;
}

/** @param {number} score */
const outcome = (score) => (score === 1 ? "won" : score === 0 ? "lost" : "drawn");

/** @param {Trial} trial */
function summary({ state, place, against, scores }) {
  if (state === "failed") return "Your bot failed.";
  if (place !== null) return `Waiting: number ${place} in the queue.`;
  if (state === "waiting") return `Playing game ${scores.length + 1} against ${against}…`;
  const count = (/** @type {string} */ word) => scores.filter((score) => outcome(score) === word).length;
  const draws = count("drawn") > 0 ? `, drew ${count("drawn")}` : "";
  return `Against ${against}, your bot won ${count("won")}${draws} and lost ${count("lost")}.`;
}

/**
 * Shows an error with a button for each of its places, and points to the one where it arose.
 * @param {string} text
 * @param {Source} source
 */
function showReason(text, source) {
  const places = [...text.matchAll(PLACE)].filter((place) => source.has(place[1] ?? place[3]));
  const pointTo = (/** @type {RegExpExecArray} */ place, /** @type {boolean} */ takesFocus) =>
    source.pointTo(place[1] ?? place[3], Number(place[2] ?? place[4]), takesFocus);
  let done = 0;
  reason.replaceChildren();
  for (const place of places) {
    reason.append(text.slice(done, place.index), button(place[0], () => pointTo(place, true), "link"));
    done = place.index + place[0].length;
  }
  reason.append(text.slice(done));
  reason.hidden = false;
  // A traceback ends with its cause, and the others begin with it.
  const cause = places.findLast((place) => place[1]) ?? places[0];
  if (cause) pointTo(cause, false);
}

/**
 * @param {string} address
 * @param {number} index
 */
async function showGame(address, index) {
  const animations = await ask(`${address}/games/${index}`);
  [...games.children].forEach((game, other) => game.setAttribute("aria-current", String(other === index)));
  boards.hidden = false;
  load(animations);
}

/**
 * Resolves when the trial has ended.
 * @param {string} statusAddress
 * @param {string} address
 * @param {Source} source
 */
export async function followTrial(statusAddress, address, source) {
  showTrialTrouble("Starting…");
  games.replaceChildren();
  reason.hidden = log.hidden = boards.hidden = true;
  section.scrollIntoView({ block: "nearest" });
  for (let pause = 0.1; ; pause = Math.min(1, pause * 1.15)) {
    await sleep(pause);
    /** @type {Trial | null} */
    const trial = await ask(statusAddress).catch((error) => (error instanceof Refusal ? Promise.reject(error) : null));
    if (!trial) continue;
    const shown = games.children.length;
    for (const [index, score] of [...trial.scores.entries()].slice(shown)) {
      const label = `Game ${index + 1}: ${outcome(score)}`;
      games.append(button(label, () => showGame(address, index), outcome(score)));
    }
    if (trial.state === "failed" && trial.games > 0) await showGame(address, trial.games - 1);
    else if (shown === 0 && trial.games > 0) await showGame(address, 0);
    if (status.textContent !== summary(trial)) status.textContent = summary(trial);
    if (trial.state === "waiting") continue;
    // With no game, the log is the compiler's, which the reason refers to.
    const isLogPartOfIt = trial.games === 0;
    if (trial.reason) showReason(isLogPartOfIt ? trial.log + trial.reason : trial.reason, source);
    log.hidden = !trial.log || isLogPartOfIt;
    log.replaceChildren(element("summary", "All that it printed"), element("pre", trial.log));
    return;
  }
}
