// @ts-check
/** @file The element that shows its `value` as Markdown, once the server has parsed that. */
import { keepingScrolledToEnd } from "./follow.js";
import { patch } from "./patch.js";
/** @import {View} from "./h.js" */
/** @import {MarkdownParser} from "../net/markdown.js" */
/** @import {MarkdownNode} from "../net/types.js" */

const RETRY_MS = 2000;

/**
 * @param {MarkdownParser} parser
 * @param {(nodes: MarkdownNode[]) => View} view
 */
export function defineMarkdownElement(parser, view) {
  customElements.define(
    "markdown-text",
    class extends HTMLElement {
      #text = "";
      #parsing = false;

      get value() {
        return this.#text;
      }

      set value(text) {
        this.#text = text;
        const known = parser.known(text);
        if (known && !this.#parsing) patch(this, view(known));
        else this.#parse();
      }

      /** Text that streams in meanwhile waits for the next request. */
      async #parse() {
        if (this.#parsing) return;
        this.#parsing = true;
        const text = this.#text;
        const nodes = await parser.parse(text);
        this.#parsing = false;
        keepingScrolledToEnd(() => patch(this, view(nodes ?? [{ tag: "p", children: [text] }])));
        if (text !== this.#text) this.#parse();
        else if (!nodes) setTimeout(() => this.isConnected && this.#parse(), RETRY_MS);
      }
    },
  );
}
