// @ts-check
/** @file Lists that may be of any length, shown a part at a time. */
import { h } from "../dom/h.js";
import { button, excerpt } from "./controls.js";

const PAGE = 50;

/**
 * @template T
 * @param {T[]} items
 * @param {number} wanted the page, from 0
 * @param {(page: number) => void} turn
 */
export function paged(items, wanted, turn) {
  const last = Math.max(0, Math.ceil(items.length / PAGE) - 1);
  const page = Math.min(wanted, last);
  const shown = items.slice(page * PAGE, (page + 1) * PAGE);
  const pager =
    last > 0 &&
    h(
      "div.row",
      {},
      button("Previous", () => turn(page - 1), { look: "slim", repeats: true, off: page === 0 }),
      button("Next", () => turn(page + 1), { look: "slim", repeats: true, off: page === last }),
      h(
        "span.quiet.small",
        {},
        `${page * PAGE + 1}–${page * PAGE + shown.length} of ${items.length}`,
      ),
    );
  return { shown, pager };
}

/**
 * Lines behind a summary that counts them; nothing if there are none.
 * @param {string} title
 * @param {string[]} lines
 */
export const collapsibleList = (title, lines) =>
  lines.length > 0 && disclosure(`${title} (${lines.length})`, lines.join("\n"));

/**
 * @param {string} title
 * @param {string} text
 */
export const disclosure = (title, text) =>
  h("details.folded", {}, h("summary", {}, title), excerpt(title, text));
