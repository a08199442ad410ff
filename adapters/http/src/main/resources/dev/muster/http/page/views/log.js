// @ts-check
/** @file The run's own events, oldest first. */
import { h, memoized } from "../dom/h.js";
import { MOST_LINES, withAllowed } from "../state/log.js";
import { empty } from "./controls.js";
import { clock } from "./time.js";
/** @import {SettledPermission} from "../net/types.js" */
/** @import {Line} from "../state/log.js" */

const lineView = memoized((/** @type {Line} */ { key, at, tone, text, detail }) =>
  h(
    "li",
    { key, class: tone },
    clock(at),
    h("span.rail", {}, h("span.dot")),
    h("div.grow", {}, text, detail && h("p.quiet.small.prose", {}, detail)),
  ),
);

/**
 * @param {Line[]} log
 * @param {SettledPermission[]} settled the run's
 */
export const logView = (log, settled) =>
  h(
    "div.log.stream.card.narrow",
    { key: "log", role: "group", "aria-label": "The run’s log", tabindex: 0 },
    log.length === MOST_LINES &&
      h("p.quiet.small", {}, `Only the latest ${MOST_LINES} lines are shown.`),
    log.length > 0
      ? h("ol.timeline", {}, withAllowed(log, settled).map(lineView))
      : empty("Nothing has happened yet"),
  );
