// Names the move that cost a team most, in a game that it lost.

import { button } from "./page.js";
import { costliestMove } from "./viewer.js";

for (const line of document.querySelectorAll("[data-loser]")) {
  const move = costliestMove(line.getAttribute("data-loser") ?? "");
  if (!move) {
    line.textContent = "The judge found no move that cost anything.";
    continue;
  }
  const { turn, words, cost, better, show } = move;
  const text =
    `The move that cost most came at turn ${turn}, where the bot ${words}. ` +
    `That ${cost}, and ${better} was better. `;
  line.replaceChildren(text, button("Show it on the board", show));
}
