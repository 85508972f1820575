// A text area for code. Its own text is unseen, and lies exactly over a coloured copy.

import { coloured } from "./colours.js";
import { find } from "./page.js";

const INDENT = "    ";

export class CodeArea {
  #fileName = "";
  /** After Escape, Tab leaves the area, as it does any other field. */
  #letsTabLeave = false;

  /**
   * @param {HTMLElement} frame
   * @param {(text: string) => void} onEdit
   */
  constructor(frame, onEdit) {
    this.frame = frame;
    this.area = find("textarea", HTMLTextAreaElement, frame);
    this.copy = find(".coloured", HTMLElement, frame);
    this.numbers = find(".line-numbers", HTMLElement, frame);
    this.marker = find(".faulty-line", HTMLElement, frame);
    this.area.addEventListener("input", () => {
      this.#draw();
      onEdit(this.area.value);
    });
    this.area.addEventListener("keydown", (event) => this.#onKey(event));
    this.area.addEventListener("scroll", () => this.#follow());
  }

  /**
   * Shows a file. If it is the one on show, the caret stays by the text that it was at.
   * @param {string} fileName
   * @param {string} text
   */
  show(fileName, text) {
    const { area } = this;
    const old = area.value;
    if (fileName !== this.#fileName) {
      area.value = text;
      area.setSelectionRange(0, 0);
      area.scrollTo(0, 0);
    } else if (text !== old) {
      const shorter = Math.min(old.length, text.length);
      let [head, tail] = [0, 0];
      while (head < shorter && old[head] === text[head]) head++;
      while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
      area.setRangeText(text.slice(head, text.length - tail), head, old.length - tail, "preserve");
    } else {
      return;
    }
    this.#fileName = fileName;
    area.setAttribute("aria-label", `The code of ${fileName}`);
    this.#draw();
  }

  /**
   * Marks a line until the next edit, and puts the caret on it.
   * @param {number} line From 1.
   */
  pointTo(line) {
    const { area } = this;
    const start = area.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    area.setSelectionRange(start, start);
    const lineHeight = Number.parseFloat(getComputedStyle(area).lineHeight);
    area.scrollTo(0, line * lineHeight - area.clientHeight / 2);
    this.marker.style.setProperty("--line", String(line));
    this.marker.hidden = false;
  }

  #draw() {
    const text = this.area.value;
    this.copy.replaceChildren(coloured(this.#fileName, text));
    this.numbers.textContent = text.split("\n").map((_, index) => index + 1).join("\n");
    this.marker.hidden = true;
    this.#follow();
  }

  #follow() {
    this.frame.style.setProperty("--left", `${-this.area.scrollLeft}px`);
    this.frame.style.setProperty("--top", `${-this.area.scrollTop}px`);
  }

  /**
   * Replaces some of the text. No newer call than `execCommand` lets Undo take that back.
   * @param {number} start
   * @param {number} end
   * @param {string} text
   */
  #type(start, end, text) {
    this.area.setSelectionRange(start, end);
    if (text || start < end) document.execCommand(text ? "insertText" : "delete", false, text);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { value, selectionStart: start, selectionEnd: end } = this.area;
    const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
    const before = value.slice(lineStart, start);
    const isLeaving = this.#letsTabLeave;
    if (event.key !== "Shift") this.#letsTabLeave = event.key === "Escape";
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;

    if (event.key === "Enter") {
      const indent = before.slice(0, before.length - before.trimStart().length);
      const opensBlock = /[:{([]\s*$/.test(before) && !before.trimStart().startsWith("#");
      this.#type(start, end, `\n${indent}${opensBlock ? INDENT : ""}`);
    } else if (event.key === "Backspace" && start === end && /^ +$/.test(before)) {
      this.#type(start - (before.length % INDENT.length || INDENT.length), end, "");
    } else if (event.key !== "Tab" || isLeaving) {
      return;
    } else if (start === end && !event.shiftKey) {
      this.#type(start, end, INDENT.slice(before.length % INDENT.length));
    } else {
      const lineEnd = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
      const lines = value.slice(lineStart, lineEnd);
      const moved = event.shiftKey ? lines.replace(/^( {1,4}|\t)/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
      this.#type(lineStart, lineEnd, moved);
      const caret = Math.max(lineStart, start + moved.length - lines.length);
      if (start === end) this.area.setSelectionRange(caret, caret);
      else this.area.setSelectionRange(lineStart, lineStart + moved.length);
    }
    event.preventDefault();
  }
}
