// @ts-check
/** @file A unified diff, with its signs kept so that colour is not the only clue. */
import { h } from "../dom/h.js";
import { excerpt } from "./controls.js";

/** Each match is a run of lines of one kind, so that a long diff needs few elements. */
const BLOCKS = /(?:\+[^\n]*\n)+|(?:-[^\n]*\n)+|(?:@[^\n]*\n)+|(?:[^-+@\n][^\n]*\n|\n)+/g;

/** @type {Record<string, string>} */
const TONES = { "+": "good", "-": "bad", "@": "neutral" };

/**
 * @param {string} path
 * @param {string} diff or a line that says why there is none
 */
export function diffView(path, diff) {
  const hunks = diff.slice(Math.max(0, diff.search(/^@@/m)));
  const runs = (hunks.endsWith("\n") ? hunks : `${hunks}\n`).match(BLOCKS) ?? [];
  return h(
    "div.diff",
    {},
    excerpt(
      `Changes to ${path}`,
      runs.map((lines) => h("span", { class: TONES[lines.charAt(0)] }, lines)),
    ),
  );
}
