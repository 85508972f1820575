// Colours source code by its comments, strings, numbers and keywords.

import { element } from "./page.js";

const PYTHON_WORDS =
  "False None True and as assert async await break class continue def del elif else except finally " +
  "for from global if import in is lambda nonlocal not or pass raise return self try while with yield";
/** Those of C, C++ and Java. */
const C_WORDS =
  "auto bool break case char class const continue default do double else enum false float for if " +
  "int long namespace return short signed sizeof static struct switch true typedef unsigned void while " +
  "boolean catch extends final implements import new null package private public this throw try var";
const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?`;

/**
 * A comment or a string that is still being typed runs to the end of its line or of the file.
 * @param {string} comment
 * @param {string} string
 * @param {string} words
 */
function grammar(comment, string, words) {
  const keyword = String.raw`\b(?:${words.replaceAll(" ", "|")})\b`;
  const number = String.raw`\b\d[\w.]*`;
  const kinds = Object.entries({ comment, string, keyword, number });
  return new RegExp(kinds.map(([kind, pattern]) => `(?<${kind}>${pattern})`).join("|"), "g");
}

const PYTHON = grammar("#.*", `"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${QUOTED}`, PYTHON_WORDS);
const C = grammar(String.raw`//.*|/\*[^]*?(?:\*/|$)`, QUOTED, C_WORDS);

/**
 * @param {string} fileName
 * @param {string} text
 */
export function coloured(fileName, text) {
  const tokens = fileName.endsWith(".py") ? PYTHON : /\.(c|cc|cpp|h|hpp|java)$/.test(fileName) ? C : null;
  const pieces = new DocumentFragment();
  let done = 0;
  for (const token of tokens ? text.matchAll(tokens) : []) {
    const kind = Object.entries(token.groups ?? {}).find(([, matched]) => matched)?.[0];
    pieces.append(text.slice(done, token.index), element("span", token[0], kind));
    done = token.index + token[0].length;
  }
  pieces.append(text.slice(done));
  return pieces;
}
