// What the site uses of the game viewer, which is arena/view/templates/web/viewer.js.

/** Shows other games, in the form of `web/animation.rs`. */
export function load(animations: unknown): void;

/** Plays the game on show from its start, and resolves at its end. */
export function playThrough(millisecondsAFrame: number): Promise<void>;

/** The move of this bot's that gave away most, if the judge found any. */
export function costliestMove(
  bot: string,
): { turn: number; words: string; cost: string; better: string; show: () => void } | undefined;
