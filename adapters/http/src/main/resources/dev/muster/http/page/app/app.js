// @ts-check
/** @file Joins the store, the server and the address, and gives the views their commands. */
import { defineMarkdownElement } from "../dom/markdown-element.js";
import { client, statusOf } from "../net/client.js";
import { markdownParser } from "../net/markdown.js";
import { keepToken, keptToken, takeToken, tokenIn } from "../net/token.js";
import { routeOf } from "../state/route.js";
import { documentView } from "../views/markdown.js";
import { changeCommands } from "./changes.js";
import { pageCommands } from "./commands.js";
import { dialogCommands } from "./dialogs.js";
import { createFeeds } from "./feeds.js";
/** @import {Store} from "./store.js" */

/** @typedef {ReturnType<typeof startApp>} Commands */

/** @param {Store} store */
export function startApp(store) {
  const { dispatch } = store;
  let token = "";
  const refuse = () => dispatch({ type: "access", access: "refused" });
  const api = client(() => token, refuse);
  const feeds = createFeeds(store, api);
  defineMarkdownElement(markdownParser(api), documentView);

  /** @param {string} given */
  async function signIn(given) {
    token = given;
    if (!token) return dispatch({ type: "access", access: "missing" });
    // No other character can be sent in a header.
    if (/[^ -~]/.test(token)) return refuse();
    try {
      const { projects } = await api.call("GET", "/projects");
      keepToken(given);
      dispatch({ type: "access", access: "granted", projects });
      feeds.sync(true);
    } catch (error) {
      if (statusOf(error) !== 401) dispatch({ type: "access", access: "unreachable" });
    }
  }

  function readAddress() {
    const given = takeToken();
    dispatch({ type: "routed", route: routeOf(location.hash) });
    if (given === null && store.state().access === "granted") feeds.sync();
    else signIn(given ?? (token || keptToken()));
  }

  addEventListener("hashchange", readAddress);
  document.addEventListener("visibilitychange", () => {
    if (store.state().access === "granted") feeds.sync(true);
  });
  readAddress();

  return {
    ...pageCommands(store, api, feeds),
    ...changeCommands(store, api, feeds),
    ...dialogCommands(store, api, feeds),
    /** @param {string} text a token, or an address with one */
    signIn: (text) => store.attempt("sign in", () => signIn(tokenIn(text) ?? text.trim())),
    signInAgain: () => store.attempt("sign in", () => signIn(token)),
  };
}
