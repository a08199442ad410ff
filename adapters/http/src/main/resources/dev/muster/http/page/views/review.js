// @ts-check
/** @file A review's verdict, its reviewers' statuses and its findings. */
import { h } from "../dom/h.js";
import { count, findingSeverity, reviewerStatus, sentence, verdict } from "../state/labels.js";
import {
  badge,
  button,
  empty,
  excerpt,
  failure,
  note,
  pathView,
  select,
  whenLoaded,
} from "./controls.js";
import { collapsibleList, paged } from "./lists.js";
import { markdown } from "./markdown.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Finding, Review, Run} from "../net/types.js" */
/** @import {RunState, State} from "../state/types.js" */

/**
 * @param {State} state
 * @param {RunState} run
 * @param {Run} detail
 * @param {boolean} canStart
 * @param {Commands} commands
 */
export const reviewView = ({ tasks }, run, detail, canStart, commands) =>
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
        failure(tasks.finding?.error),
        ...reportView(review, run, canStart && (detail.controllable || !!detail.outcome), commands),
      ];
    }),
  );

/** @param {Review} review */
const titleOf = ({ iteration, by, report }) =>
  `Iteration ${iteration}, by the ${by}: ${verdict(report.verdict).text}`;

/**
 * @param {Review} review
 * @param {RunState} run
 * @param {boolean} canFix
 * @param {Commands} commands
 */
function reportView({ report, base }, run, canFix, commands) {
  const { text, tone } = verdict(report.verdict);
  const { shown, pager } = paged(report.findings, run.page, (page) => commands.adjust({ page }));
  const open = report.findings.filter(({ dismissed }) => !dismissed);
  return [
    h(
      "div.verdict",
      {},
      note(
        tone,
        h("strong", {}, `${text}. `),
        sentence(report.reason),
        base &&
          h(
            "p.base.quiet.small",
            {},
            "Compared with ",
            h("code", {}, [base.name, base.commit.slice(0, 7)].filter(Boolean).join(" at ")),
          ),
      ),
    ),
    h(
      "div.row",
      {},
      h("h2.grow", {}, `Findings (${report.findings.length})`),
      canFix &&
        open.length > 1 &&
        button(`Fix all ${open.length}…`, () => commands.fixFindings(open), { look: "slim" }),
    ),
    pager,
    shown.length > 0
      ? h(
          "ol.findings.rows.card",
          {},
          shown.map((finding) => findingView(finding, canFix, commands)),
        )
      : h("p.quiet", {}, "None was reported."),
    h("h2", {}, "Reviewers"),
    h(
      "ul.reviewers.rows.card",
      {},
      report.reviewers.map(({ name, status, reason, unread = [] }) =>
        h(
          "li",
          { key: name },
          h("div.row", {}, h("strong.grow", {}, name), badge(reviewerStatus(status))),
          reason && h("p.quiet.small", {}, sentence(reason)),
          unread.length > 0 &&
            h(
              "div.unread.small",
              {},
              h("p.quiet", {}, "It also said this, which could not be read as a finding:"),
              excerpt(`Unread words of ${name}`, unread.join("\n")),
            ),
        ),
      ),
    ),
    collapsibleList("Files that nobody reviewed", report.unreviewed),
    collapsibleList("Excluded files", report.excluded),
    collapsibleList("Notices", report.notices),
  ];
}

/**
 * @param {Finding} finding
 * @param {boolean} canFix
 * @param {Commands} commands
 */
function findingView(finding, canFix, commands) {
  const { severity, file, line, endLine, problem, fix, category, dismissed, sources } = finding;
  const { text, tone } = dismissed
    ? { text: `Dismissed: ${findingSeverity(severity).text}`, tone: "neutral" }
    : findingSeverity(severity);
  const lines =
    line === null ? "" : endLine === null || endLine === line ? `:${line}` : `:${line}–${endLine}`;
  const reviewers = [...new Set(sources.map(({ reviewer }) => reviewer))].join(", ");
  const about = problem.slice(0, 80);
  return h(
    "li.finding",
    { class: dismissed && "quiet" },
    h(
      "div.row",
      {},
      h("span.badge", { class: tone }, text),
      file && pathView(file + lines),
      !finding.anchored &&
        h("span.badge.neutral", { title: "The diff does not show this line" }, "Not in the diff"),
    ),
    wording(problem, fix),
    sources.length > 1 &&
      h(
        "details.folded",
        {},
        h("summary", {}, `As each put it (${count(sources.length, "source")})`),
        h(
          "ul.sources",
          {},
          sources.map((source) =>
            h(
              "li.small",
              {},
              h("strong", {}, `${source.reviewer} · ${findingSeverity(source.severity).text}`),
              wording(source.problem, source.fix),
            ),
          ),
        ),
      ),
    h(
      "div.row",
      {},
      h("p.quiet.small.grow.lead", {}, [`From ${reviewers}`, category].filter(Boolean).join(" · ")),
      button(
        dismissed ? "Restore" : "Dismiss",
        () => commands.dismissFinding(finding.fingerprint, !dismissed),
        {
          look: "slim",
          label: `${dismissed ? "Restore" : "Dismiss"}: ${about}`,
        },
      ),
      canFix &&
        !dismissed &&
        button("Fix…", () => commands.fixFindings([finding]), {
          look: "slim",
          label: `Fix… ${about}`,
        }),
    ),
  );
}

/**
 * @param {string} problem
 * @param {string} fix
 */
const wording = (problem, fix) => [markdown(problem), fix && markdown(`**Fix:** ${fix}`)];
