// @ts-check
/** @file The files and lines in which one worktree meets the others. It follows the radar. */
import { h } from "../../dom/h.js";
import { overlapsOf } from "../../state/overlaps.js";
import { collisionSeverity, count, humanize } from "../../state/labels.js";
import { badge, empty, note, pathView } from "../controls.js";
import { collapsibleList } from "../lists.js";
import { dayText } from "../time.js";
/** @import {CollidingFile, Collisions, Member, Range} from "../../net/types.js" */
/** @import {Overlaps} from "../../state/overlaps.js" */
/** @import {OverlapsDialog} from "../../state/types.js" */
/** @import {Content} from "./dialog.js" */

const MOST_FILES = 50;

/** @type {Record<string, string>} */
const KINDS = {
  content: "",
  identical: "The same change on both sides",
  "delete-edit": "Deleted on one side, edited on the other",
  "add-add": "Added on both sides",
  "file-folder": "A file on one side, a folder on the other",
  "migration-number": "Two migrations with one number",
};

/**
 * @param {OverlapsDialog} dialog
 * @param {Collisions | null} report
 * @param {Member[]} members
 * @returns {Content}
 */
export function overlapsDialog({ worktree, title }, report, members) {
  const { pairs, againstBase, unknown, files } = overlapsOf(report, worktree);
  return {
    title: `Overlaps of ${title}`,
    body: [
      files === 0 && unknown.length === 0 && empty("Nothing overlaps now"),
      ...pairs.map((pair) => pairView(pair, members)),
      againstBase.length > 0 &&
        h(
          "section.pair",
          { key: "base" },
          h("h3", {}, "Would conflict with the base branch"),
          filesView(againstBase),
        ),
      unknown.length > 0 &&
        note(
          "warn",
          h("strong", {}, "Not all could be checked"),
          unknown.map((reason) => h("p", {}, reason)),
        ),
      pairs.some((pair) => pair.files.some(({ ranges }) => ranges.length > 0)) &&
        h(
          "p.quiet.small",
          { key: "lines" },
          "Lines are numbered as in the commit that both sides share.",
        ),
    ],
  };
}

/**
 * @param {Overlaps["pairs"][number]} pair
 * @param {Member[]} members
 */
function pairView({ peer, files, confirmed, firstSeenAt }, members) {
  const names = members.filter(({ worktree }) => worktree === peer).map(({ name }) => name);
  const since = `${count(files.length, "file")}, since ${dayText(firstSeenAt)}`;
  return h(
    "section.pair",
    { key: `with ${peer}` },
    h("h3", {}, `With ${names.join(", ") || peer}`),
    h("p.quiet.small", {}, confirmed ? since : `${since}. The latest look could not check this.`),
    filesView(files),
  );
}

/** @param {CollidingFile[]} files */
function filesView(files) {
  const hotFirst = [...files].sort(
    (one, other) => Number(other.severity === "hot") - Number(one.severity === "hot"),
  );
  return [
    h("ul.rows.card", {}, hotFirst.slice(0, MOST_FILES).map(fileView)),
    collapsibleList(
      "More files",
      hotFirst
        .slice(MOST_FILES)
        .map((file) => `${file.path}: ${placeOf(file)} (${collisionSeverity(file.severity).text})`),
    ),
  ];
}

/** @param {CollidingFile} file */
const fileView = (file) =>
  h(
    "li.row",
    { key: file.path },
    h("div.grow.lead", {}, pathView(file.path), h("p.quiet.small", {}, placeOf(file))),
    badge(collisionSeverity(file.severity)),
  );

/** @param {CollidingFile} file */
const placeOf = ({ ranges, kind }) =>
  [linesOf(ranges), KINDS[kind] ?? humanize(kind)].filter(Boolean).join(" · ");

/** @param {Range[]} ranges */
function linesOf(ranges) {
  const spans = ranges
    .map(({ start, end }) => (start === end ? `${start}` : `${start}–${end}`))
    .join(", ");
  return spans && `${/\D/.test(spans) ? "Lines" : "Line"} ${spans}`;
}
