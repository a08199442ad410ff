// @ts-check
/** @file Descriptions of elements. A string is only ever a text node, so text cannot be markup. */

/**
 * Attributes, but for `key`, which tells siblings apart; `on…`, a listener; `value`, `checked` and
 * `selected`, which are properties; and `afterUpdate`, which is called after the element is updated.
 * @typedef {Record<string, unknown>} Props
 * @typedef {{tag: string, props: Props, children: (View | string)[]}} View
 * @typedef {View | string | false | null | undefined} Child
 */

/**
 * @param {string} selector a tag and its classes, as in `p.quiet.small`
 * @param {Props} [props]
 * @param {...(Child | Child[])} children
 * @returns {View}
 */
export function h(selector, props = {}, ...children) {
  const [tag = "div", ...classes] = selector.split(".");
  const names = [...classes, props.class].filter(Boolean).join(" ");
  return {
    tag,
    props: names ? { ...props, class: names } : props,
    // What is absent keeps its place as an empty text, so its siblings keep their elements.
    children: children.flat().map((child) => child || ""),
  };
}

/**
 * Gives the same result for the same immutable value. `patch` passes over a view that it has seen.
 * @template {object} T
 * @template R
 * @param {(value: T) => R} make
 * @returns {(value: T) => R}
 */
export function memoized(make) {
  /** @type {WeakMap<T, R>} */
  const made = new WeakMap();
  return (value) => {
    const known = made.get(value) ?? make(value);
    made.set(value, known);
    return known;
  };
}
