// @ts-check
/** @file An agent's Markdown. Its HTML stays text, and our markers become words. */
import { h } from "../dom/h.js";
import { cutMiddle } from "../state/labels.js";
/** @import {Child, Props, View} from "../dom/h.js" */
/** @import {MarkdownNode} from "../net/types.js" */

const LONGEST = 150_000;
const TAGS = /^(p|ul|ol|li|blockquote|code|em|strong|br|hr|thead|tbody|tr|th|td)$/;
const MARKER =
  /(\[\[ ?[a-z_]+ ?]]|^NO_FINDINGS$|^REVIEW_INCOMPLETE\b|(?<![\w@])@worker[:：] ?[^\s:：]+(?:(?: [^\s:：]+){0,2}(?:[:：]|$))?)/im;
const CODE_BLOCK = /^ *(`{3,}(?=[^`\n]*$)|~{3,})[^]*?(?:^ *\1|(?![^]))/;
const TASK_LINE = /^[*_` ]{0,5}(?:@end[*_`. ]*$|@worker[:：].*)/;
const FINDING_ROW = /^(?:critical|high|medium|low)\|.*\|.*/;
const OUR_LINES = new RegExp(
  [CODE_BLOCK, TASK_LINE, FINDING_ROW].map(({ source }) => source).join("|"),
  "gim",
);

/** @type {Record<string, [tone: string, text: string]>} */
const MARKERS = {
  GROUP_REFLECT_COMPLETE: ["good", "Says the goal is met"],
  NEEDS_ITERATION: ["warn", "Asks for more work"],
  BLOCKED: ["warn", "Needs you"],
  NO_FINDINGS: ["good", "No findings"],
  REVIEW_INCOMPLETE: ["warn", "Review incomplete"],
  ONE_SIDE_KEPT: ["neutral", "Kept one side"],
};

/**
 * @param {string} text
 * @param {Props} [props]
 */
export const markdown = (text, props = {}) =>
  h("markdown-text", { ...props, value: withOurLinesApart(cutMiddle(text, LONGEST)) });

/**
 * Outside code, sets tasks apart from the paragraph or list before them, and lists findings.
 * @param {string} text
 */
const withOurLinesApart = (text) =>
  text.replace(OUR_LINES, (line, fence) => {
    if (fence) return line;
    if (!/^[*_` ]*@/.test(line)) return `- ${line.replaceAll("|", " · ")}`;
    return /@worker/i.test(line) ? `\n${line}\n` : "";
  });

/** @param {MarkdownNode[]} nodes */
export const documentView = (nodes) => h("div.markdown", {}, nodes.flatMap(nodeView));

/**
 * Only the tags and attributes that are named here reach the document.
 * @param {MarkdownNode} node
 * @returns {Child | Child[]}
 */
function nodeView(node) {
  if (typeof node === "string")
    return node.split(MARKER).map((part, at) => (at % 2 === 1 && markerView(part)) || part);
  const { tag, href = "", start, align } = node;
  if (tag === "pre" || tag === "code") {
    const text = textOf(node);
    const marker = MARKER.exec(text)?.[0] === text.trim() && markerView(text.trim());
    return marker || (tag === "pre" ? scrolling("pre", "Code", text) : h("code", {}, text));
  }
  const children = node.children.flatMap(nodeView);
  if (tag === "table") return scrolling("div.table", "Table", h("table", {}, children));
  if (tag === "a" && /^(https?|mailto):/i.test(href))
    return h("a", { href, title: href, target: "_blank", rel: "noopener noreferrer" }, children);
  // The page's own headings rank above an agent's.
  if (/^h\d$/.test(tag)) return h(tag < "h3" ? "h3" : "h4", {}, children);
  return h(TAGS.test(tag) ? tag : "span", { start, align }, children);
}

/**
 * @param {MarkdownNode} node
 * @returns {string}
 */
const textOf = (node) => (typeof node === "string" ? node : node.children.map(textOf).join(""));

/**
 * @param {string} selector
 * @param {string} label
 * @param {Child} content
 */
const scrolling = (selector, label, content) =>
  h(selector, { tabindex: 0, role: "group", "aria-label": label }, content);

/**
 * @param {string} marker
 * @returns {View | undefined}
 */
function markerView(marker) {
  const [tone, text] = marker.startsWith("@")
    ? ["active", `Task for ${marker.split(/[:：]/)[1]?.trim()}`]
    : (MARKERS[marker.replace(/[[\] ]/g, "").toUpperCase()] ?? []);
  return text ? h("span.badge", { class: tone }, text) : undefined;
}
