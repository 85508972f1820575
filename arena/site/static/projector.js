// Plays one recent game after another, and turns the pages of standings that overflow the screen.

import { ask, find, sleep } from "./page.js";
import { load, playThrough } from "./viewer.js";

/** A long game is played faster, to take about this many seconds. */
const SECONDS_A_GAME = 45;
const SECONDS_A_PAGE = 10;

const standings = find("#projected-standings", HTMLElement);
setInterval(() => {
  const { scrollTop, scrollHeight, clientHeight } = standings;
  const isAtEnd = scrollTop + clientHeight >= scrollHeight - 1;
  standings.scrollTo({ top: isAtEnd ? 0 : scrollTop + 0.85 * clientHeight, behavior: "smooth" });
}, 1000 * SECONDS_A_PAGE);

for (;;) {
  const animations = await ask("projector/game").catch(() => null);
  if (animations) {
    find("#projected-game", HTMLElement).hidden = false;
    load(animations);
    const pace = (1000 * SECONDS_A_GAME) / animations.games[0].frames.length;
    await playThrough(Math.max(150, Math.min(pace, 1200)));
  }
  await sleep(5);
}
