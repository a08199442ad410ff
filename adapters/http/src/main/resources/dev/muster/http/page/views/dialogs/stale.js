// @ts-check
/** @file What a dialog says when its plan was outdated by the time it was confirmed. */
import { h } from "../../dom/h.js";
import { note } from "../controls.js";

export const staleNote = () =>
  h(
    "div",
    { role: "alert" },
    note("warn", "Things changed while you looked, so nothing was done. This is the plan now."),
  );
