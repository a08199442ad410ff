// @ts-check
/** @file A tool call's input as a person reads it: lines and diffs, with nothing left out. */
/** @import {ToolCall} from "../net/types.js" */

/** @typedef {{label: string, text: string, diff?: boolean}} Part */

const CONTEXT = 3;
const BEFORE = /^old_?(string|str|text)$/i;
const AFTER = /^(new_?(string|str|text)|content|file_text)$/i;

/**
 * @param {ToolCall} call
 * @returns {Part[]}
 */
export function partsOf({ input, paths, kind }) {
  // An agent that gives several diffs gives one object a line.
  const objects = objectsIn([input]) ?? objectsIn(input.split("\n"));
  const parts = objects
    ? objects.flatMap((object) => fieldsOf(object, "", kind === "edit"))
    : [{ label: "", text: unescaped(input), diff: kind === "edit" && isDiff(input) }].filter(
        ({ text }) => text,
      );
  const unnamed = paths.filter((path) => !parts.some(({ text }) => text === path));
  return [...unnamed.map((text) => ({ label: "file", text })), ...parts];
}

/** @param {string[]} texts */
function objectsIn(texts) {
  try {
    const values = texts.map((text) => JSON.parse(text));
    return values.every((value) => value?.constructor === Object) ? values : null;
  } catch {
    return null;
  }
}

/** @param {string} input which is no longer JSON if it was too long, and was cut */
const unescaped = (input) =>
  input.startsWith('{"')
    ? input.replace(/\\(["\\nt])/g, (escape) => JSON.parse(`"${escape}"`))
    : input;

/** @param {string} text */
const isDiff = (text) => /^(@@ -\d|\*\*\* Begin Patch)/m.test(text);

/**
 * @param {unknown} value
 * @param {string} label
 * @param {boolean} edits whether the call is an edit
 * @returns {Part[]}
 */
function fieldsOf(value, label, edits) {
  if (value === null) return [];
  if (typeof value !== "object") {
    const text = String(value);
    return [{ label, text, diff: edits && isDiff(text) }];
  }
  if (Array.isArray(value) && value.every((word) => typeof word === "string"))
    return [{ label, text: value.map(quoted).join(" ") }];
  const fields = Object.entries(value);
  /** @param {RegExp} name */
  const find = (name) =>
    fields.find(([key, text]) => edits && name.test(key) && typeof text === "string");
  const [before, after] = [find(BEFORE), find(AFTER)];
  const others = fields.filter((field) => !after || (field !== before && field !== after));
  return [
    ...others.flatMap(([key, inner]) => fieldsOf(inner, label ? `${label}.${key}` : key, edits)),
    ...(after ? [{ label, text: diffOf(before?.[1] ?? "", after[1]), diff: true }] : []),
  ];
}

/** @param {string} word of a command */
const quoted = (word) =>
  /^[\w./:=@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/**
 * All between the lines that both begin with and those that both end with counts as replaced.
 * @param {string} before
 * @param {string} after
 */
function diffOf(before, after) {
  /** @param {string} text */
  const linesOf = (text) => (text ? text.replace(/\n$/, "").split("\n") : []);
  const [old, now] = [linesOf(before), linesOf(after)];
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === now[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return [
    ...old.slice(Math.max(0, head - CONTEXT), head).map((line) => ` ${line}`),
    ...old.slice(head, old.length - tail).map((line) => `-${line}`),
    ...now.slice(head, now.length - tail).map((line) => `+${line}`),
    ...old
      .slice(old.length - tail)
      .slice(0, CONTEXT)
      .map((line) => ` ${line}`),
  ].join("\n");
}
