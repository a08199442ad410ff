// @ts-check
/** @file A review's verdict, its reviewers' statuses and its findings. */
import { h } from "../dom/h.js";
import { findingSeverity, reviewerStatus, sentence, verdict } from "../state/labels.js";
import { badge, empty, note, pathView, select, whenLoaded } from "./controls.js";
import { collapsibleList, paged } from "./lists.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Finding, Review, ReviewReport, Run} from "../net/types.js" */
/** @import {RunState} from "../state/types.js" */

/**
 * @param {RunState} run
 * @param {Run} detail
 * @param {Commands} commands
 */
export const reviewView = (run, detail, commands) =>
  h(
    "div.stack.narrow",
    { key: "review" },
    whenLoaded(run.reviews, "the review", ({ reviews }) => {
      const index = run.review ?? reviews.length - 1;
      const review = reviews[index];
      if (!review) {
        const title = detail.outcome ? "This run had no review" : "No review yet";
        return empty(
          title,
          "One comes from a team of reviewers, or from the panel that checks finished work.",
        );
      }
      const choices = reviews.map(
        (each, at) => /** @type {[string, string]} */ ([String(at), titleOf(each)]),
      );
      return [
        reviews.length > 1 &&
          select(
            { "aria-label": "Which review", class: "fitted" },
            choices,
            String(index),
            (chosen) => commands.adjust({ review: Number(chosen), page: 0 }),
          ),
        ...reportView(review.report, run, commands),
      ];
    }),
  );

/** @param {Review} review */
const titleOf = ({ iteration, by, report }) =>
  `Iteration ${iteration}, by the ${by}: ${verdict(report.verdict).text}`;

/**
 * @param {ReviewReport} report
 * @param {RunState} run
 * @param {Commands} commands
 */
function reportView(report, run, commands) {
  const { text, tone } = verdict(report.verdict);
  const { shown, pager } = paged(report.findings, run.page, (page) => commands.adjust({ page }));
  return [
    h("div.verdict", {}, note(tone, h("strong", {}, `${text}. `), sentence(report.reason))),
    h("h2", {}, `Findings (${report.findings.length})`),
    pager,
    shown.length > 0
      ? h("ol.findings.rows.card", {}, shown.map(findingView))
      : h("p.quiet", {}, "None was reported."),
    h("h2", {}, "Reviewers"),
    h(
      "ul.reviewers.rows.card",
      {},
      report.reviewers.map(({ name, status, reason }) =>
        h(
          "li",
          { key: name },
          h("div.row", {}, h("strong.grow", {}, name), badge(reviewerStatus(status))),
          reason && h("p.quiet.small", {}, sentence(reason)),
        ),
      ),
    ),
    collapsibleList("Files that nobody reviewed", report.unreviewed),
    collapsibleList("Excluded files", report.excluded),
    collapsibleList("Notices", report.notices),
  ];
}

/** @param {Finding} finding */
function findingView(finding) {
  const { severity, file, line, endLine, problem, fix, category, dismissed, sources } = finding;
  const { text, tone } = dismissed
    ? { text: `Dismissed: ${findingSeverity(severity).text}`, tone: "neutral" }
    : findingSeverity(severity);
  const lines =
    line === null ? "" : endLine === null || endLine === line ? `:${line}` : `:${line}–${endLine}`;
  const reviewers = [...new Set(sources.map(({ reviewer }) => reviewer))].join(", ");
  return h(
    "li.finding",
    {},
    h("div.row", {}, h("span.badge", { class: tone }, text), file && pathView(file + lines)),
    h("p.prose", {}, problem),
    fix && h("p.prose", {}, h("strong", {}, "Fix: "), fix),
    h("p.quiet.small", {}, [`From ${reviewers}`, category].filter(Boolean).join(" · ")),
  );
}
