// The editor on a team's page: its files, and the buttons that try the draft and hand it in.

import { CodeArea } from "./code_area.js";
import { Draft } from "./draft.js";
import { Refusal, ask, button, find, sentence, sleep } from "./page.js";
import { followTrial, showTrialTrouble } from "./trial.js";

/** The site has the last word. This spares the reader a draft that it cannot save. */
const FILE_NAME = /^\w[\w.-]{0,59}$/;

const editor = find("#editor", HTMLElement);
const { root = "", team = "" } = editor.dataset;
const teamPage = new URL(`${root}teams/${team}`, location.href).href;
const tabs = find("#files", HTMLElement);
const status = find("#draft-status", HTMLElement);
const trialForm = find("#trial-form", HTMLFormElement);

let current = "bot.py";
const draft = new Draft(`${teamPage}/draft`, showFiles, say);
const code = new CodeArea(find("#code", HTMLElement), (text) => draft.edit(current, text));

/**
 * @param {string} text
 * @param {boolean} isTrouble
 */
function say(text, isTrouble) {
  if (status.textContent !== text) status.textContent = text;
  status.classList.toggle("trouble", isTrouble);
}

function showFiles() {
  const names = [...draft.files.keys()].sort();
  if (!names.includes(current)) current = names[0] ?? "bot.py";
  if (tabs.dataset.names !== names.join()) {
    tabs.dataset.names = names.join();
    tabs.replaceChildren(...names.map((name) => button(name, () => open(name))));
  }
  for (const tab of tabs.children) tab.setAttribute("aria-current", String(tab.textContent === current));
  code.show(current, draft.files.get(current) ?? "");
  const conflicts = names.filter((name) => /^<{7} /m.test(draft.files.get(name) ?? ""));
  find("#conflict", HTMLElement).hidden = conflicts.length === 0;
  find("#conflict b", HTMLElement).textContent = conflicts.join(", ");
}

/** @param {string} name */
function open(name) {
  current = name;
  showFiles();
}

/** @type {import("./trial.js").Source} */
const source = {
  has: (name) => draft.files.has(name),
  pointTo(name, line, takesFocus) {
    open(name);
    code.pointTo(line);
    if (takesFocus) code.area.focus();
  },
};

find("#new-file", HTMLElement).addEventListener("click", () => {
  const name = prompt("The new file's name, such as search.py")?.trim();
  if (!name) return;
  if (!FILE_NAME.test(name)) return alert("A file's name has letters, digits, _ and -, as in search.py.");
  if (!draft.files.has(name)) draft.edit(name, "");
  open(name);
  code.area.focus();
});

find("#delete-file", HTMLElement).addEventListener("click", () => {
  if (draft.files.size < 2) return alert("A draft needs at least one file.");
  if (!confirm(`Delete ${current} from the whole team's draft?`)) return;
  draft.edit(current, null);
  showFiles();
});

find("#replace-draft", HTMLFormElement).addEventListener("submit", async (event) => {
  event.preventDefault();
  const { value, text } = find("#replace-draft select", HTMLSelectElement).selectedOptions[0];
  if (!confirm(`Replace the whole team's draft with ${text}?`)) return;
  try {
    /** @type {import("./draft.js").Saved} */
    const { files } = await ask(`${teamPage}/sources${value && `?version=${value}`}`);
    for (const name of [...draft.files.keys()]) draft.edit(name, null);
    for (const [name, text] of Object.entries(files)) draft.edit(name, text);
    showFiles();
  } catch (error) {
    alert(sentence(error));
  }
});

trialForm.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (trialForm.hasAttribute("aria-busy")) return;
  trialForm.setAttribute("aria-busy", "true");
  try {
    await draft.save();
    const against = find("select", HTMLSelectElement, trialForm).value;
    const { id } = await ask(`${teamPage}/trials`, { against });
    await followTrial(`${root}api/trials/${id}`, `${root}trials/${id}`, source);
  } catch (error) {
    showTrialTrouble(sentence(error));
  }
  trialForm.removeAttribute("aria-busy");
});

// There is no such form after the deadline.
const handIn = document.querySelector("#hand-in-form");
if (handIn instanceof HTMLFormElement) {
  handIn.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (handIn.hasAttribute("aria-busy")) return;
    handIn.setAttribute("aria-busy", "true");
    await draft.save().then(
      () => handIn.submit(),
      () => handIn.removeAttribute("aria-busy"),
    );
  });
}

code.area.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Enter") trialForm.requestSubmit();
});

for (let isOpen = false; !isOpen; ) {
  try {
    await draft.open();
    isOpen = true;
    find("fieldset", HTMLFieldSetElement, editor).disabled = false;
  } catch (error) {
    say(sentence(error), true);
    if (error instanceof Refusal) break;
    await sleep(3);
  }
}
