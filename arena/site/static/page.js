// What the site's scripts share. Text from users enters a page only through `element`.

/**
 * The element that a template is known to hold.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} within
 * @returns {T}
 */
export function find(selector, kind, within = document) {
  const found = within.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${selector}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} text
 * @param {string} className
 */
export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/**
 * @param {string} text
 * @param {() => unknown} onClick
 */
export function button(text, onClick, className = "") {
  const made = Object.assign(element("button", text, className), { type: "button" });
  made.addEventListener("click", onClick);
  return made;
}

/** @param {number} seconds */
export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

/** The site has answered no, so asking again would not help. */
export class Refusal extends Error {}

/**
 * The site's answer as JSON. With `fields`, they are posted as a form.
 * @param {string} address
 * @param {Record<string, string>} [fields]
 * @returns {Promise<any>}
 */
export async function ask(address, fields) {
  const key = document.querySelector("[name=form_key]")?.getAttribute("value") ?? "";
  const post = fields && { method: "POST", body: new URLSearchParams({ ...fields, form_key: key }) };
  const headers = { accept: "application/json" };
  const response = await fetch(address, { headers, signal: AbortSignal.timeout(45_000), ...post });
  const answer = await response.json();
  if (response.ok) return answer;
  throw new (response.status < 500 ? Refusal : SiteFailure)(answer.error);
}

class SiteFailure extends Error {}

/**
 * What went wrong, as a sentence.
 * @param {unknown} error
 */
export function sentence(error) {
  const isExplained = error instanceof Refusal || error instanceof SiteFailure;
  const text = isExplained ? error.message : "the site cannot be reached";
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
