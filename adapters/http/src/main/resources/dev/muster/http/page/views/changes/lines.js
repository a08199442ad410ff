// @ts-check
/** @file A file's diff with numbered lines, and the user's comments between them. */
import { focusSoon } from "../../dom/focus.js";
import { h, memoized } from "../../dom/h.js";
import { diffLines } from "../../state/diff-lines.js";
import { count } from "../../state/labels.js";
import { button, withValue } from "../controls.js";
/** @import {Commands} from "../../app/app.js" */
/** @import {ChangedFile, LineComment} from "../../net/types.js" */
/** @import {DiffLine} from "../../state/diff-lines.js" */

export const LINES_AT_ONCE = 500;

/** @type {Record<string, string>} */
const TONES = { "+": "good", "-": "bad", "": "neutral" };

/** @type {Record<string, number>} */
const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20, Home: -1e9, End: 1e9 };

const linesOf = memoized((/** @type {ChangedFile} */ file) => diffLines(file.diff ?? ""));

/**
 * @param {ChangedFile} file
 * @param {number} most lines to show
 * @param {LineComment[] | null} comments null if none may be made
 * @param {Commands} commands
 */
export function linesView(file, most, comments, commands) {
  const all = linesOf(file);
  if (all.length === 0) return h("p.aside", {}, whyNoLines(file));
  const first = all.find(({ sign }) => sign);
  const rows = all.slice(0, most).flatMap((line) => {
    const comment = comments?.find(
      (each) => each.line === line.number && each.removed === (line.sign === "-"),
    );
    const row = !comments ? plainRow(line) : line === first ? firstRow(line) : laterRow(line);
    return comment ? [row, commentView(comment, commands)] : [row];
  });
  /** @param {MouseEvent} event */
  function comment(event) {
    const number = numberAt(event);
    if (!number) return;
    const { line, sign } = number.dataset;
    commands.comment({ path: file.path, line: Number(line), removed: sign === "-" }, null);
    focusSoon(() => number.parentElement?.nextElementSibling?.querySelector("textarea"));
  }
  return [
    h(
      "div.lines",
      { role: "group", "aria-label": `Changes to ${file.path}`, onclick: comment, onkeydown: move },
      rows,
    ),
    all.length > most &&
      h(
        "p.aside",
        {},
        button(
          `Show more (${count(all.length - most, "line")} left)`,
          () => commands.showFile(file.path, most + LINES_AT_ONCE),
          { look: "slim", repeats: true },
        ),
      ),
  ];
}

/** @param {ChangedFile} file */
function whyNoLines({ binary, diff }) {
  if (binary) return "A binary file has no lines to show.";
  const mode = /^old mode (\d+)\nnew mode (\d+)/m.exec(diff ?? "");
  if (mode) return `Its mode changed from ${mode[1]} to ${mode[2]}.`;
  return !diff || diff.startsWith("diff ") ? "No line has changed." : diff;
}

/** @param {Event} event */
const numberAt = ({ target }) =>
  target instanceof HTMLElement && target.matches("button.number") ? target : null;

/**
 * A diff is one stop for Tab, and these keys move within it.
 * @param {KeyboardEvent} event
 */
function move(event) {
  const [from, step] = [numberAt(event), STEPS[event.key]];
  if (!from || !step || event.altKey) return;
  event.preventDefault();
  const all = [...(from.closest(".lines")?.querySelectorAll("button.number") ?? [])];
  const to = all[Math.max(0, Math.min(all.length - 1, all.indexOf(from) + step))];
  /** @type {HTMLElement} */ (to).focus();
}

/** @param {{line: number, removed: boolean}} place */
const labelOf = ({ line, removed }) => `Comment on ${removed ? "removed " : ""}line ${line}`;

/** @param {number | null} tabindex of its number; null if that is no button */
const rowView = (tabindex) =>
  memoized((/** @type {DiffLine} */ { sign, number, text }) =>
    h(
      "div.line",
      { class: TONES[sign] },
      tabindex === null || !sign
        ? h("span.number", {}, sign && String(number))
        : h(
            "button.number",
            {
              type: "button",
              tabindex,
              "data-line": number,
              "data-sign": sign,
              "aria-label": labelOf({ line: number, removed: sign === "-" }),
              "aria-description": sign + text,
            },
            String(number),
          ),
      h("span.sign", {}, sign),
      h("code", {}, text),
    ),
  );

const [plainRow, firstRow, laterRow] = [rowView(null), rowView(0), rowView(-1)];

/**
 * @param {LineComment} comment
 * @param {Commands} commands
 */
function commentView(comment, commands) {
  /**
   * @param {Event} event
   * @param {boolean} removes
   */
  function leave(event, removes) {
    const row = /** @type {Element} */ (event.target).closest(".comment")?.previousElementSibling;
    row?.querySelector("button")?.focus();
    if (removes) commands.removeComment(comment);
  }
  return h(
    "div.comment",
    { key: labelOf(comment) },
    h("textarea.input", {
      rows: 1,
      "aria-label": `Your ${labelOf(comment).toLowerCase()}`,
      placeholder: "What should change here?",
      value: comment.text,
      oninput: withValue((text) => commands.comment(comment, text)),
      onkeydown: (/** @type {KeyboardEvent} */ event) =>
        void (event.key === "Escape" && leave(event, !comment.text.trim())),
    }),
    button("", (event) => leave(event, true), {
      look: "plain",
      icon: "trash",
      label: `Remove the ${labelOf(comment).toLowerCase()}`,
    }),
  );
}
