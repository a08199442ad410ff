// @ts-check
/** @file What a tool call would do, or did. */
import { h, memoized } from "../dom/h.js";
import { escapeInvisible } from "../state/labels.js";
import { partsOf } from "../state/request.js";
import { excerpt } from "./controls.js";
import { diffView } from "./diff.js";
/** @import {ToolCall} from "../net/types.js" */
/** @import {Part} from "../state/request.js" */

const SCRIPT = /^(|command|cmd|script|code)$/;

export const requestView = memoized((/** @type {ToolCall} */ call) =>
  h("div.request", {}, partsOf(call).map(partView)),
);

/** @param {Part} part */
function partView({ label, text, diff }) {
  const shown = escapeInvisible(text.replaceAll("\r\n", "\n"));
  const name = escapeInvisible(label);
  if (diff) return diffView("the file", shown);
  const caption = h("span.quiet", {}, `${name}: `);
  if (SCRIPT.test(label)) return excerpt("What it asks for", shown);
  return shown.includes("\n")
    ? h("div.small", {}, caption, excerpt(name, shown))
    : h("p.small", {}, caption, h("code", {}, shown));
}
