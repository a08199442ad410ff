// @ts-check
/** @file What Muster saw for itself, as against what the team says. */
import { h } from "../../dom/h.js";
import { checkVerdict } from "../../state/labels.js";
import { pathView } from "../controls.js";
import { icon } from "../icons.js";
/** @import {Child} from "../../dom/h.js" */
/** @import {Check, Evidence} from "../../net/types.js" */
/** @import {Status} from "../../state/labels.js" */

const MOST_PATHS = 10;

/**
 * @param {Evidence} evidence
 * @param {boolean} ended
 */
export const evidenceView = ({ checks, changedChecks, conflictMarkers }, ended) =>
  h(
    "section.evidence.card",
    {},
    h("h2", {}, "Evidence"),
    h(
      "ul.stack",
      {},
      checks.map(checkView),
      checks.length === 0 &&
        item(
          { tone: "neutral", text: ended ? "No check was run" : "No check has run yet" },
          h("p.quiet", {}, "There is only the team’s word that this works."),
        ),
      warning("The team edited the checks", changedChecks),
      warning("Conflict markers are left", conflictMarkers),
    ),
  );

/** @param {Check} check */
const checkView = (check) =>
  item(
    checkVerdict(check),
    h("p", {}, h("code", {}, check.name)),
    check.passed
      ? check.failedBeforeWork && h("p.quiet", {}, "It failed before the work.")
      : check.summary && h("p.quiet", {}, check.summary),
  );

/**
 * @param {string} text
 * @param {string[]} paths
 */
const warning = (text, paths) =>
  paths.length > 0 &&
  item(
    { tone: "warn", text },
    ...paths.slice(0, MOST_PATHS).map((path) => h("p", {}, pathView(path))),
    paths.length > MOST_PATHS && h("p.quiet", {}, `and ${paths.length - MOST_PATHS} more`),
  );

/**
 * @param {Status} status
 * @param {...Child} details
 */
const item = ({ tone, text }, ...details) =>
  h(
    "li.small",
    { class: tone },
    icon(tone === "good" ? "check" : tone === "neutral" ? "info" : "alert"),
    h("div.grow", {}, h("strong.toned", {}, text), details),
  );
