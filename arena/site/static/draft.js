// A team's draft, kept in step with the site, which merges the edits of team-mates.
//
// An edit names the text that it started from, so sending it twice does no harm. Until the site has
// an edit it is also in this browser's storage, where the next visit finds it.

import { Refusal, ask, sentence } from "./page.js";

/** @typedef {{ name: string, base: string | null, text: string | null }} Edit Null is no file. */
/** @typedef {{ files: Record<string, string> }} Saved */

const MILLISECONDS_TO_SAVE = 500;
const MILLISECONDS_TO_POLL = 4000;

export class Draft {
  /** @type {Map<string, string>} As they are on show. */
  files = new Map();
  /** @type {Map<string, string>} What the edits that are not yet sent started from. */
  #bases = new Map();
  /** @type {Edit[]} Sent with no answer. They go again unchanged, as the site may have them. */
  #unanswered = [];
  #timer = 0;
  /** @type {Promise<unknown>} One exchange ends before the next begins. */
  #exchange = Promise.resolve();

  /**
   * @param {string} address
   * @param {() => void} onFiles Called when `files` may have changed.
   * @param {(text: string, isTrouble: boolean) => void} onStatus
   */
  constructor(address, onFiles, onStatus) {
    this.address = address;
    this.onFiles = onFiles;
    this.onStatus = onStatus;
    this.keyPrefix = `${address} `;
    this.key = `${this.keyPrefix}${Math.random()}`;
    addEventListener("beforeunload", (event) => this.#keep() || event.preventDefault());
  }

  /** Hands in what earlier visits left unsaved, and fetches the draft. */
  async open() {
    const left = Object.keys(storage() ?? {}).filter((key) => key.startsWith(this.keyPrefix));
    for (const key of left) {
      /** @type {Edit[][]} */
      const batches = JSON.parse(storage()?.getItem(key) ?? "[]");
      for (const edits of batches) {
        try {
          await ask(this.address, { edits: JSON.stringify(edits) });
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          // Such as a file that is too large. It goes on show, to be mended.
          for (const { name, base, text } of edits) {
            put(this.#bases, name, this.files.has(name) ? (this.#bases.get(name) ?? null) : base);
            put(this.files, name, text);
          }
        }
      }
      if (this.#keep()) storage()?.removeItem(key);
    }
    this.#adopt(await ask(this.address));
    this.#saveIn(0);
  }

  /**
   * @param {string} name
   * @param {string | null} text Null removes the file.
   */
  edit(name, text) {
    put(this.files, name, text);
    this.#keep();
    this.onStatus("Saving…", false);
    this.#saveIn(MILLISECONDS_TO_SAVE);
  }

  /** Resolves once the site has every edit so far, and rejects if it cannot have them now. */
  save() {
    const exchange = this.#exchange.then(() => this.#send());
    this.#exchange = exchange.catch((error) => {
      const safety = this.#keep() ? "Your changes are kept in this browser." : "Keep this page open.";
      this.onStatus(`Not saved. ${sentence(error)} ${safety}`, true);
    });
    return exchange;
  }

  /** @param {number} milliseconds */
  #saveIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      const timer = this.#timer;
      if (!document.hidden || this.#unsent().length > 0) await this.save().catch(() => {});
      if (this.#timer === timer) this.#saveIn(MILLISECONDS_TO_POLL);
    }, milliseconds);
  }

  /** @returns {Edit[]} */
  #unsent() {
    const bases = this.#basesOnceAnswered();
    const names = [...new Set([...bases.keys(), ...this.files.keys()])];
    const edits = names.map((name) => ({ name, base: bases.get(name) ?? null, text: this.files.get(name) ?? null }));
    return edits.filter(({ base, text }) => base !== text);
  }

  #basesOnceAnswered() {
    const bases = new Map(this.#bases);
    for (const { name, text } of this.#unanswered) put(bases, name, text);
    return bases;
  }

  async #send() {
    const isRetry = this.#unanswered.length > 0;
    if (!isRetry) this.#unanswered = this.#unsent();
    this.#keep();
    const edits = this.#unanswered;
    /** @type {Saved} */
    let saved;
    try {
      saved = await ask(this.address, edits.length > 0 ? { edits: JSON.stringify(edits) } : undefined);
    } catch (error) {
      if (error instanceof Refusal) this.#unanswered = [];
      throw error;
    }
    [this.#bases, this.#unanswered] = [this.#basesOnceAnswered(), []];
    this.#adopt(saved);
    if (isRetry) await this.#send();
  }

  /**
   * Takes the site's text of each file that has no newer edit here. The others merge when they are sent.
   * @param {Saved} saved
   */
  #adopt(saved) {
    const edited = this.#unsent().map(({ name }) => name);
    const files = new Map(Object.entries(saved.files));
    for (const name of new Set([...files.keys(), ...this.files.keys()])) {
      if (edited.includes(name)) continue;
      put(this.files, name, files.get(name) ?? null);
      put(this.#bases, name, files.get(name) ?? null);
    }
    this.#keep();
    this.onFiles();
    if (edited.length === 0) this.onStatus("Saved.", false);
  }

  /** Whether all that the site may lack is in the browser's storage. */
  #keep() {
    const batches = [this.#unanswered, this.#unsent()].filter((edits) => edits.length > 0);
    try {
      if (batches.length > 0) localStorage.setItem(this.key, JSON.stringify(batches));
      else localStorage.removeItem(this.key);
      return true;
    } catch {
      return batches.length === 0;
    }
  }
}

/** A browser may be set to allow no storage. */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

/**
 * @param {Map<string, string>} files
 * @param {string} name
 * @param {string | null} text
 */
function put(files, name, text) {
  if (text === null) files.delete(name);
  else files.set(name, text);
}
