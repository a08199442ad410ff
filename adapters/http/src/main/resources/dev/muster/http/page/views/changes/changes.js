// @ts-check
/** @file What a run has made: its last word, evidence and files, and the way to apply them. */
import { h } from "../../dom/h.js";
import { count, sentence } from "../../state/labels.js";
import { button, empty, note, select, whenLoaded } from "../controls.js";
import { markdown } from "../markdown.js";
import { evidenceView } from "./evidence.js";
import { filesView, lineCounts } from "./files.js";
/** @import {Commands} from "../../app/app.js" */
/** @import {Run, WorkChange} from "../../net/types.js" */
/** @import {Applied, RunState} from "../../state/types.js" */

/** Past either, the last word is folded, so that the files stay near. */
const [SHORT_CHARACTERS, SHORT_LINES] = [700, 14];

/**
 * @param {RunState} run
 * @param {Run} detail
 * @param {boolean} canGoOn
 * @param {Commands} commands
 */
export const changesView = (run, detail, canGoOn, commands) =>
  h(
    "div.changes.stack",
    { key: "changes" },
    whenLoaded(run.change, "the change", (change) => {
      const { files, answer, evidence } = change;
      const ended = detail.outcome !== null;
      const hasEvidence = files.length > 0 || evidence.checks.length > 0;
      return [
        (files.length > 0 || change.iterations > 1) && toolbar(run, change, ended, commands),
        run.applied && appliedView(run.applied, detail.iteration, commands),
        (!!answer || hasEvidence) &&
          h(
            "div.account",
            {},
            answer && lastWord(answer, files.length > 0, run, commands),
            hasEvidence && evidenceView(evidence, ended),
          ),
        ...change.notices.map((notice) => note("neutral", sentence(notice))),
        files.length > 0
          ? filesView(run, files, canGoOn && ended && run.iteration === null, commands)
          : empty(
              ended ? "No file was changed" : "No change yet",
              ended ? undefined : "Work is shown here once a turn has ended.",
            ),
      ];
    }),
    run.change.error &&
      h(
        "div",
        {},
        button("Try again", () => commands.showIteration(null), { look: "slim" }),
      ),
  );

/**
 * @param {RunState} run
 * @param {WorkChange} change
 * @param {boolean} ended
 * @param {Commands} commands
 */
function toolbar(run, { files, iterations }, ended, commands) {
  /** @param {"added" | "removed"} side */
  const sum = (side) => files.reduce((total, file) => total + file[side], 0);
  /** @type {[string, string][]} */
  const earlier = Array.from({ length: Math.max(0, iterations - 1) }, (_, at) => [
    String(iterations - 1 - at),
    `After iteration ${iterations - 1 - at}`,
  ]);
  return h(
    "div.toolbar.row",
    {},
    h(
      "p.row.grow",
      {},
      h("strong", {}, `${count(files.length, "file")} changed`),
      lineCounts({ added: sum("added"), removed: sum("removed") }),
    ),
    h(
      "div.row",
      {},
      iterations > 1 &&
        select(
          { "aria-label": "Iteration", class: "fitted" },
          [["", "Latest work"], ...earlier],
          String(run.iteration ?? ""),
          (chosen) => commands.showIteration(chosen ? Number(chosen) : null),
        ),
      ended &&
        files.length > 0 &&
        button("Apply…", commands.showApply, { look: "solid active", icon: "apply" }),
    ),
  );
}

/**
 * @param {Applied} applied
 * @param {number} latest the run's iteration
 * @param {Commands} commands
 */
const appliedView = ({ text, saved, iteration }, latest, commands) =>
  h(
    "div.applied",
    {},
    note(
      saved && iteration === latest ? "good" : "neutral",
      h(
        "div.row",
        {},
        h(
          "p.grow.lead",
          {},
          text,
          saved && iteration < latest && ` That was the work of iteration ${iteration}.`,
        ),
        saved && button("Take it back…", () => commands.planTakeBack(saved), { look: "slim" }),
      ),
    ),
  );

/**
 * @param {string} answer
 * @param {boolean} aboveFiles
 * @param {RunState} run
 * @param {Commands} commands
 */
function lastWord(answer, aboveFiles, { wholeAnswer }, commands) {
  const long =
    aboveFiles && (answer.length > SHORT_CHARACTERS || answer.split("\n").length > SHORT_LINES);
  return h(
    "section.last-word.card",
    {},
    h("h2", {}, "The team’s last word"),
    markdown(answer, {
      class: long && !wholeAnswer && "folded-text",
      // What has the keyboard must be in sight.
      onkeyup: () => commands.adjust({ wholeAnswer: true }),
    }),
    long &&
      button(
        wholeAnswer ? "Show less" : "Read it all",
        () => commands.adjust({ wholeAnswer: !wholeAnswer }),
        {
          look: "slim",
          props: { "aria-expanded": wholeAnswer },
        },
      ),
  );
}
