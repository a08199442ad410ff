// @ts-check
/** @file What has happened out of sight, until the user dismisses it. */
import { h } from "../dom/h.js";
import { linkTo } from "../state/route.js";
import { button } from "./controls.js";
/** @import {Commands} from "../app/app.js" */
/** @import {ProjectState, State} from "../state/types.js" */

/**
 * @param {State} state
 * @param {ProjectState} project
 * @param {Commands} commands
 */
export const noticesView = ({ route }, { notices }, commands) =>
  notices.length > 0 &&
  h(
    "section.notices",
    { "aria-label": "Notices", tabindex: -1 },
    notices.map(({ id, tone, title, text, run }) =>
      h(
        "div.notice",
        { key: id, class: tone },
        h(
          "p.grow",
          {},
          h("strong", {}, `${title}. `),
          run && run !== route.run ? h("a", { href: linkTo(route, { run }) }, text) : text,
        ),
        button("", () => commands.dismissNotice(id), {
          look: "plain slim",
          icon: "cross",
          label: `Dismiss: ${title}`,
        }),
      ),
    ),
  );
