// @ts-check
/** @file A change's files. However large it is, only a few hundred lines are drawn unasked. */
import { h } from "../../dom/h.js";
import { count, escapeInvisible, fileStatus } from "../../state/labels.js";
import { empty, pathView, whenLoaded, withValue } from "../controls.js";
import { paged } from "../lists.js";
import { LINES_AT_ONCE, linesView } from "./lines.js";
/** @import {Commands} from "../../app/app.js" */
/** @import {ChangedFile} from "../../net/types.js" */
/** @import {RunState} from "../../state/types.js" */

const FILTER_FROM = 10;
const [MOST_OPEN, OPEN_LINES] = [10, 400];

/**
 * @param {RunState} run
 * @param {ChangedFile[]} files
 * @param {boolean} canComment
 * @param {Commands} commands
 */
export function filesView(run, files, canComment, commands) {
  const wanted = files.length < FILTER_FROM ? "" : run.filter.trim().toLowerCase();
  const matching = files.filter(({ path }) => path.toLowerCase().includes(wanted));
  const { shown, pager } = paged(matching, run.page, (page) => commands.adjust({ page }));
  let room = OPEN_LINES;
  const cards = shown.map((file, at) => {
    const size = file.added + file.removed;
    const fits = at < MOST_OPEN && size <= room;
    if (fits) room -= size;
    const lines = run.opened.get(file.path) ?? (fits ? LINES_AT_ONCE : 0);
    return fileView(file, lines, run, canComment, commands);
  });
  return h(
    "section.files.stack",
    { "aria-label": "Changed files" },
    files.length >= FILTER_FROM &&
      h(
        "div.row",
        {},
        h("input.input.grow.lead", {
          id: "filter",
          type: "search",
          "aria-label": "Filter the files",
          placeholder: "Filter the files",
          value: run.filter,
          oninput: withValue((filter) => commands.adjust({ filter, page: 0 })),
        }),
        pager,
      ),
    canComment && h("p.quiet.small", {}, "Choose a line’s number to comment on it."),
    matching.length === 0 && empty("No path has that in it"),
    cards,
  );
}

/** @param {{added: number, removed: number}} counts */
export const lineCounts = ({ added, removed }) =>
  h(
    "span.counts",
    {},
    h("span.good.toned", {}, `+${added.toLocaleString("en")}`),
    " ",
    h("span.bad.toned", {}, `−${removed.toLocaleString("en")}`),
  );

/**
 * @param {ChangedFile} file
 * @param {number} lines how many to show; none if it is closed
 * @param {RunState} run
 * @param {boolean} canComment
 * @param {Commands} commands
 */
function fileView(file, lines, run, canComment, commands) {
  const { path, status, oldPath, binary } = file;
  const comments = canComment ? run.comments.filter((comment) => comment.path === path) : null;
  const loaded = file.diff === null ? (run.diffs.get(path) ?? {}) : { value: file };
  const lacksDiff = lines > 0 && file.diff === null && !run.diffs.has(path);
  const { text, tone } = fileStatus(status);
  return h(
    "div.file.card",
    { key: path, tabindex: -1, afterUpdate: lacksDiff && (() => commands.loadDiff(path)) },
    h(
      "button.file-name",
      {
        type: "button",
        "aria-label": `${path}: ${text}, ${file.added} added, ${file.removed} removed`,
        "aria-expanded": lines > 0,
        onclick: () => commands.showFile(path, lines > 0 ? 0 : LINES_AT_ONCE),
      },
      h("span.grow", {}, pathView(escapeInvisible(path))),
      !!comments?.length && h("span.badge.active", {}, count(comments.length, "comment")),
      status !== "modified" && h("span.badge", { class: tone }, text),
      binary ? h("span.badge.neutral", {}, "Binary") : lineCounts(file),
    ),
    lines > 0 && oldPath && h("p.aside", {}, "Was ", pathView(escapeInvisible(oldPath))),
    lines > 0
      ? whenLoaded(loaded, "the diff", (whole) => linesView(whole, lines, comments, commands))
      : [],
  );
}
