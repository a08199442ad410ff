// @ts-check
/** @file Line icons on a grid of 16. They only decorate: a label always says the same. */
import { h } from "../dom/h.js";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";

const PATHS = {
  alert: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
  apply: "M8 2v8M4.5 6.5L8 10l3.5-3.5M2.5 13.5h11",
  bell: "M4 7a4 4 0 0 1 8 0v3l1.5 1.5h-11L4 10zM6.5 14h3",
  branch:
    "M4.5 2v8.5M4.5 10.5a1.75 1.75 0 1 0 .01 0M11.5 3a1.75 1.75 0 1 0 .01 0M11.5 6.5c0 3-3 3-6 4",
  check: "M3 8.5l3.2 3.2L13 4.5",
  cross: "M4 4l8 8M12 4l-8 8",
  info: `${RING}M8 7.5V11M8 5v.01`,
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  overlap: "M2 2h8v8H2zM6 6h8v8H6z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M5 3l8 5-8 5z",
  plus: "M8 3v10M3 8h10",
  rewind: "M2.5 2.5V6H6M2.8 6A5.6 5.6 0 1 1 2.7 9.6",
  stop: "M4 4h8v8H4z",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: PATHS[name] }));
