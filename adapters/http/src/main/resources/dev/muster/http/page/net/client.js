// @ts-check
/** @file Requests to the API, with the token and with failures put into words. */

/** Long enough for a rewind, which may wait two minutes for another process. */
const TIMEOUT_MS = 180_000;

/** An answer that is no success; or with status 0, no answer. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const statusOf = (error) => (error instanceof ApiError ? error.status : 0);

/**
 * A template tag that makes each value one segment of a path, or one value of a query.
 * @param {TemplateStringsArray} fixed
 * @param {...(string | number | boolean)} values
 */
export const path = (fixed, ...values) => String.raw(fixed, ...values.map(encodeURIComponent));

/** @typedef {ReturnType<typeof client>} Client */

/**
 * @param {() => string} token
 * @param {() => void} refused called when the server does not accept the present token
 */
export function client(token, refused) {
  /**
   * @param {string} route
   * @param {RequestInit} init
   */
  async function open(route, init) {
    const sent = token();
    const headers = { ...init.headers, Authorization: `Bearer ${sent}` };
    const response = await fetch(`api/v1${route}`, { ...init, headers, cache: "no-store" }).catch(
      () => {
        throw new ApiError(0, "The server does not answer.");
      },
    );
    if (response.ok) return response;
    if (response.status === 401 && sent === token()) refused();
    const problem = await response.json().catch(() => null);
    throw new ApiError(
      response.status,
      problem?.detail ?? `The server answered ${response.status}.`,
    );
  }

  /**
   * @param {string} method
   * @param {string} route
   * @param {object} [body]
   * @returns {Promise<any>}
   */
  async function call(method, route, body) {
    const content = body && {
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    };
    const response = await open(route, {
      method,
      signal: AbortSignal.timeout(TIMEOUT_MS),
      ...content,
    });
    const text = await response.text();
    return text ? JSON.parse(text) : null;
  }

  return { open, call };
}
