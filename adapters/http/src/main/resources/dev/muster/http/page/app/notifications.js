// @ts-check
/** @file The desktop's notifications, for a user who is looking at something else. */
import { alerts } from "../state/notices.js";
import { linkTo } from "../state/route.js";
/** @import {State} from "../state/types.js" */

/** Whether the browser would ask the user, who has not yet said yes or no. */
export const canAskToNotify = () => globalThis.Notification?.permission === "default";

/**
 * @param {State} before
 * @param {State} after
 */
export function notify(before, after) {
  if (globalThis.Notification?.permission !== "granted" || document.hasFocus()) return;
  for (const { id, title, text, run } of alerts(before.project, after.project)) {
    try {
      // With one tag, several tabs make one notification.
      const shown = new Notification(title, { body: text, tag: id });
      shown.onclick = () => {
        if (run) location.hash = linkTo(after.route, { run });
        focus();
        shown.close();
      };
    } catch {
      // A phone's browser allows them only to a service worker. The page shows the same.
    }
  }
}
