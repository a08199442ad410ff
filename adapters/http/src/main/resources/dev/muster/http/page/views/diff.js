// @ts-check
/** @file A unified diff, with its signs kept so that colour is not the only clue. */
import { h } from "../dom/h.js";
import { escapeInvisible } from "../state/labels.js";
import { excerpt } from "./controls.js";

/** Each match is a run of lines of one kind, so that a long diff needs few elements. */
const BLOCKS = /(?:\+[^\n]*\n)+|(?:-[^\n]*\n)+|(?:@[^\n]*\n)+|(?:[^-+@\n][^\n]*\n|\n)+/g;

/** @type {Record<string, string>} */
const TONES = { "+": "good", "-": "bad", "@": "neutral" };

/**
 * A diff that Muster made, without the lines that only name its file.
 * @param {string} path
 * @param {string} diff or a line that says why there is none
 */
export const diffView = (path, diff) =>
  wholeDiffView(`Changes to ${path}`, diff.slice(Math.max(0, diff.search(/^@@/m))));

/**
 * @param {string} label
 * @param {string} diff
 */
export function wholeDiffView(label, diff) {
  const text = escapeInvisible(diff.replaceAll("\r\n", "\n"));
  const runs = (text.endsWith("\n") ? text : `${text}\n`).match(BLOCKS) ?? [];
  return h(
    "div.diff",
    {},
    excerpt(
      label,
      runs.map((lines) => h("span", { class: TONES[lines.charAt(0)] }, lines)),
    ),
  );
}
