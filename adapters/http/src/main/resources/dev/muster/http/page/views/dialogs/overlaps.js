// @ts-check
/** @file The files and lines in which one worktree meets the others. It follows the radar. */
import { h } from "../../dom/h.js";
import { dangerOf, overlapsOf } from "../../state/overlaps.js";
import { collisionSeverity, humanize } from "../../state/labels.js";
import { badge, empty, excerpt, note, pathView } from "../controls.js";
import { collapsibleList } from "../lists.js";
import { dayText } from "../time.js";
/** @import {CollidingFile, Collisions, Member, Place, Range} from "../../net/types.js" */
/** @import {Overlaps} from "../../state/overlaps.js" */
/** @import {OverlapsDialog} from "../../state/types.js" */
/** @import {Content} from "./dialog.js" */

/** @typedef {(worktree: string) => string} Naming calls a worktree by its members, if any */

const MOST_FILES = 50;

/** @type {Record<string, string>} */
const KINDS = {
  content: "",
  identical: "The same change on both sides",
  "delete-edit": "Deleted on one side, edited on the other",
  "add-add": "Added on both sides",
  "file-folder": "A file on one side, a folder on the other",
  "migration-number": "Two migrations with one number",
  "removed-name": "Uses a name that the other side removed",
};

/**
 * @param {OverlapsDialog} dialog
 * @param {Collisions | null} report
 * @param {Member[]} members
 * @returns {Content}
 */
export function overlapsDialog({ worktree, title }, report, members) {
  const { pairs, againstBase, unknown, files } = overlapsOf(report, worktree);
  /** @type {Naming} */
  const nameOf = (session) =>
    members
      .filter((member) => member.worktree === session)
      .map(({ name }) => name)
      .join(", ") || session;
  return {
    title: `Overlaps of ${title}`,
    body: [
      files + pairs.length + unknown.length === 0 && empty("Nothing overlaps now"),
      ...pairs.map((pair) => pairView(pair, nameOf)),
      againstBase.length > 0 &&
        h(
          "section.pair",
          { key: "base" },
          h("h3", {}, "Would conflict with the base branch"),
          filesView(againstBase, nameOf),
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
 * @param {Naming} nameOf
 */
function pairView({ peer, files, confirmed, firstSeenAt }, nameOf) {
  const since = `Since ${dayText(firstSeenAt)}`;
  return h(
    "section.pair",
    { key: `with ${peer}` },
    h("h3", {}, `With ${nameOf(peer)}`),
    h("p.quiet.small", {}, confirmed ? since : `${since}. The latest look could not check this.`),
    filesView(files, nameOf),
  );
}

/**
 * @param {CollidingFile[]} files
 * @param {Naming} nameOf
 */
function filesView(files, nameOf) {
  const hotFirst = [...files].sort(
    (one, other) => Number(other.severity === "hot") - Number(one.severity === "hot"),
  );
  return [
    h(
      "ul.rows.card",
      {},
      hotFirst.slice(0, MOST_FILES).map((file) => fileView(file, nameOf)),
    ),
    collapsibleList(
      "More files",
      hotFirst
        .slice(MOST_FILES)
        .map(
          (file) => `${file.path}: ${placeOf(file)} (${collisionSeverity(dangerOf(file)).text})`,
        ),
    ),
  ];
}

/**
 * @param {CollidingFile} file
 * @param {Naming} nameOf
 */
const fileView = (file, nameOf) =>
  h(
    "li.row",
    { key: file.path },
    h(
      "div.grow.lead",
      {},
      file.check
        ? [
            h(
              "p",
              {},
              `The merge of ${file.check.sessions.map(nameOf).join(" and ")} fails the check`,
            ),
            h("p.quiet.small", {}, "Each of them passes it alone."),
            excerpt("The check’s output", file.check.excerpt),
          ]
        : [pathView(file.path), h("p.quiet.small", {}, placeOf(file))],
      (file.names ?? []).map(({ name, removed, used }) =>
        h(
          "p.small",
          {},
          h("code", {}, name),
          ` was removed ${placeText(removed, nameOf)}, and is used ${placeText(used, nameOf)}.`,
        ),
      ),
    ),
    badge(collisionSeverity(dangerOf(file))),
  );

/** @param {CollidingFile} file */
const placeOf = ({ ranges, kind }) =>
  [linesOf(ranges), KINDS[kind] ?? humanize(kind)].filter(Boolean).join(" · ");

/**
 * @param {Place} place
 * @param {Naming} nameOf
 */
const placeText = ({ session, path, line }, nameOf) =>
  `by ${nameOf(session)} (${path}, line ${line})`;

/** @param {Range[]} ranges */
function linesOf(ranges) {
  const spans = ranges
    .map(({ start, end }) => (start === end ? `${start}` : `${start}–${end}`))
    .join(", ");
  return spans && `${/\D/.test(spans) ? "Lines" : "Line"} ${spans}`;
}
