// @ts-check
/** @file Starts the page, and draws it at most once a frame. */
import { startApp } from "./app/app.js";
import { keep } from "./app/kept.js";
import { notify } from "./app/notifications.js";
import { createStore } from "./app/store.js";
import { announcer } from "./dom/announcer.js";
import { keepingFocus } from "./dom/focus.js";
import { keepingScrolledToEnd } from "./dom/follow.js";
import { patch } from "./dom/patch.js";
import { announcements, titleOf } from "./state/announcements.js";
import { pageView } from "./views/page.js";

/** @param {string} id */
const element = (id) => /** @type {Element} */ (document.getElementById(id));

const announce = announcer(element("announcer"));
let frame = 0;

const store = createStore((before, after) => {
  // A hidden tab gets no frames, and its title is all that can be seen of it.
  if (titleOf(after) !== titleOf(before)) document.title = titleOf(after);
  announcements(before, after).forEach(announce);
  notify(before, after);
  keep(before, after);
  redraw();
});
const commands = startApp(store);
addEventListener("resize", redraw);

function redraw() {
  frame ||= requestAnimationFrame(draw);
}

function draw() {
  frame = 0;
  keepingFocus(() =>
    keepingScrolledToEnd(() => patch(element("app"), pageView(store.state(), commands))),
  );
}
