// @ts-check
/** @file The parts that every view is made of. */
import { h } from "../dom/h.js";
import { sentence } from "../state/labels.js";
import { icon } from "./icons.js";
/** @import {Child, Props} from "../dom/h.js" */
/** @import {IconName} from "./icons.js" */
/** @import {Status, Tone} from "../state/labels.js" */

/**
 * A button. One that is `off` stays in the tab order, so it does not drop the focus. Unless it
 * `repeats`, a double click counts once, since the second could land on whatever took its place.
 * @param {string} text
 * @param {((event: MouseEvent) => void) | "submit"} action
 * @param {{look?: string, icon?: IconName, label?: string, off?: boolean, repeats?: boolean,
 *   props?: Props}} [options]
 */
export function button(text, action, options = {}) {
  return h(
    "button.button",
    {
      type: action === "submit" ? "submit" : "button",
      class: options.look,
      "aria-label": options.label,
      title: text ? undefined : options.label,
      "aria-disabled": options.off || undefined,
      onclick: (/** @type {MouseEvent} */ event) => {
        if (options.off || (event.detail > 1 && !options.repeats)) event.preventDefault();
        else if (action !== "submit") action(event);
      },
      ...options.props,
    },
    options.icon && icon(options.icon),
    text,
  );
}

/** @param {string} path it wraps after a slash where it can */
export const pathView = (path) =>
  h(
    "code",
    {},
    path.split(/(?<=\/)/).flatMap((part) => [part, h("wbr")]),
  );

/** @param {Status} status */
export const badge = ({ text, tone }) => h("span.badge", { class: tone }, h("span.dot"), text);

/** @type {Record<Tone, IconName>} */
const NOTE_ICONS = { neutral: "info", active: "info", good: "check", warn: "alert", bad: "alert" };

/**
 * @param {Tone} tone
 * @param {...(Child | Child[])} content
 */
export const note = (tone, ...content) =>
  h("div.note", { class: tone }, icon(NOTE_ICONS[tone]), h("div.grow", {}, ...content));

/**
 * A failure, which a screen reader hears at once.
 * @param {string | false | undefined} message
 */
export const failure = (message) =>
  !!message && h("div", { role: "alert" }, note("bad", sentence(message)));

/**
 * @param {string} title
 * @param {string} [hint]
 */
export const empty = (title, hint) => h("p.empty", {}, h("strong", {}, title), hint);

/**
 * A value's view, after any failure to read it; or that it is on its way.
 * @template T
 * @param {import("../state/types.js").Loaded<T>} loaded
 * @param {string} what
 * @param {(value: T) => Child | Child[]} view
 * @returns {Child[]}
 */
export function whenLoaded({ value, error }, what, view) {
  const content = value ? view(value) : !error && h("p.empty", {}, `Loading ${what}…`);
  return [failure(error), content].flat();
}

/**
 * Verbatim text in a box that the keyboard can scroll.
 * @param {string} label
 * @param {...(Child | Child[])} content
 */
export const excerpt = (label, ...content) =>
  h("pre.excerpt", { tabindex: 0, role: "group", "aria-label": label }, ...content);

/**
 * @param {string} label
 * @param {import("../dom/h.js").View} control one with an id
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  const { id } = control.props;
  const described = hint ? { "aria-describedby": `${id}-hint` } : {};
  return h(
    "div.field",
    {},
    h("label", { for: id }, label),
    { ...control, props: { ...control.props, ...described } },
    hint && h("p.quiet.small", { id: `${id}-hint` }, hint),
  );
}

/**
 * @param {Props} props
 * @param {[value: string, text: string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export const select = (props, options, chosen, choose) =>
  h(
    "select.input",
    { ...props, onchange: withValue(choose) },
    options.map(([value, text]) =>
      h("option", { key: value, value, selected: value === chosen }, text),
    ),
  );

/**
 * @param {Child} label
 * @param {boolean} checked
 * @param {boolean} disabled
 * @param {() => void} toggle
 */
export const checkbox = (label, checked, disabled, toggle) =>
  h(
    "label.check",
    {},
    h("input", { type: "checkbox", checked, disabled, onchange: toggle }),
    label,
  );

/** @param {(value: string) => void} use */
export const withValue = (use) => (/** @type {Event} */ event) =>
  use(/** @type {HTMLInputElement} */ (event.target).value);

/** @param {() => void} action */
export const submitting = (action) => (/** @type {Event} */ event) => {
  event.preventDefault();
  action();
};

/** @param {KeyboardEvent} event */
export function submitOnControlEnter(event) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  /** @type {HTMLTextAreaElement} */ (event.target).form?.requestSubmit();
}
