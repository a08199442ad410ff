// @ts-check
/** @file What a tool call would do, or did. */
import { h, memoized } from "../dom/h.js";
import { count, escapeInvisible } from "../state/labels.js";
import { partsOf } from "../state/request.js";
import { excerpt } from "./controls.js";
import { wholeDiffView } from "./diff.js";
/** @import {ToolCall} from "../net/types.js" */
/** @import {Part} from "../state/request.js" */

const LINES_IN_VIEW = 8;
const SCRIPT = /^(|command|cmd|script|code)$/;

export const requestView = memoized((/** @type {ToolCall} */ call) =>
  h(
    "div.request",
    {},
    partsOf(call).flatMap((part) => [lengthOf(part), partView(part)]),
  ),
);

/** @param {Part} part one that may go on out of sight says so */
function lengthOf({ text }) {
  const lines = text.trimEnd().split("\n").length;
  return lines > LINES_IN_VIEW && h("p.quiet.small", {}, `${count(lines, "line")}:`);
}

/** @param {Part} part */
function partView({ label, text, diff }) {
  const shown = escapeInvisible(text.replaceAll("\r\n", "\n"));
  const name = escapeInvisible(label);
  if (diff) return wholeDiffView("The edit", text);
  const caption = h("span.quiet", {}, `${name}: `);
  if (SCRIPT.test(label)) return excerpt("What it asks for", shown);
  return shown.includes("\n")
    ? h("div.small", {}, caption, excerpt(name, shown))
    : h("p.small", {}, caption, h("code", {}, shown));
}
