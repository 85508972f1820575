// Keeps the parts of a page that are marked `data-live` up to date. Every page works without this.

for (const element of document.querySelectorAll("[data-address]")) {
  element.textContent = new URL(element.dataset.address, location.href).href;
}

/** Whether replacing this part would take the keyboard's place, a selection or an open note from the reader. */
function isInUse(part) {
  const selection = getSelection();
  const isSelected = !selection.isCollapsed && selection.containsNode(part, true);
  return isSelected || part.querySelector("details[open]") || part.contains(document.activeElement);
}

async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (next && !next.isEqualNode(part) && !isInUse(part)) part.replaceWith(next);
  }
}

while (document.querySelector("[data-live]")) {
  const seconds = document.querySelector("[data-waiting]") ? 1 : 5;
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  // A server that is restarting answers again at a later try.
  if (!document.hidden) await refresh().catch(() => {});
}
