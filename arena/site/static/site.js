// Keeps the parts of a page that are marked `data-live` up to date, and sends each form only once.

import { sleep } from "./page.js";

for (const element of document.querySelectorAll("[data-address]")) {
  element.textContent = new URL(element.getAttribute("data-address") ?? "", location.href).href;
}

/** How long a form that was sent ignores its button, in case the browser's Stop was pressed. */
const SECONDS_BUSY = 20;

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !(form instanceof HTMLFormElement) || form.method !== "post") return;
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  form.setAttribute("aria-busy", "true");
  sleep(SECONDS_BUSY).then(() => form.removeAttribute("aria-busy"));
});

// The Back button shows a page as it was left.
addEventListener("pageshow", () => {
  for (const form of document.forms) form.removeAttribute("aria-busy");
});

/** These attributes are the reader's doing. */
const READERS_OWN = ["open", "aria-busy"];

/**
 * Makes a node like another, in place, so that the focus, a selection and an open note all stay.
 * @param {ChildNode} shown
 * @param {ChildNode} fresh
 */
function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (!(shown instanceof Element && fresh instanceof Element) || shown.tagName !== fresh.tagName) {
    return shown.replaceWith(fresh);
  }
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (READERS_OWN.includes(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  const [before, after] = [[...shown.childNodes], [...fresh.childNodes]];
  after.forEach((child, index) => (index < before.length ? update(before[index], child) : shown.append(child)));
  before.slice(after.length).forEach((child) => child.remove());
}

async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(30_000) });
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (next) update(part, next);
  }
}

/** @param {boolean} isCutOff */
function showConnection(isCutOff) {
  document.getElementById("cut-off")?.toggleAttribute("hidden", !isCutOff);
}

while (document.querySelector("[data-live]")) {
  await sleep(document.querySelector("[data-waiting]") ? 1 : 5);
  if (!document.hidden) showConnection(await refresh().then(() => false, () => true));
}
