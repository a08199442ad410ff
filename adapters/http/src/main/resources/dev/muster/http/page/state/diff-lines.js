// @ts-check
/** @file One file's unified diff as numbered lines. */
import { cutMiddle, escapeInvisible } from "./labels.js";

const LONGEST_LINE = 2000;

/**
 * @typedef {object} DiffLine
 * @property {"+" | "-" | " " | ""} sign empty for what is not a line of the file
 * @property {number} number in the old file if it was removed, and else in the new
 * @property {string} text
 */

/**
 * @param {string} diff
 * @returns {DiffLine[]}
 */
export function diffLines(diff) {
  const start = diff.search(/^@@/m);
  const lines = start < 0 ? [] : diff.slice(start).replace(/\n$/, "").split("\n");
  let [old, now] = [0, 0];
  return lines.map((line) => {
    const sign = line.charAt(0);
    if (sign !== "+" && sign !== "-" && sign !== " ") {
      const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
      if (hunk) [old, now] = [Number(hunk[1]), Number(hunk[2])];
      return { sign: "", number: 0, text: shown(line) };
    }
    const number = sign === "-" ? old : now;
    if (sign !== "+") old++;
    if (sign !== "-") now++;
    return { sign, number, text: shown(line.slice(1)) };
  });
}

/** @param {string} text */
const shown = (text) => escapeInvisible(cutMiddle(text.replace(/\r$/, ""), LONGEST_LINE));
