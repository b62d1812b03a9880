"use strict";
// Calls to the relay's control API. They use no timer and no global `fetch`, since tests often fake both.

const { once } = require("node:events");
const { request } = require("node:http");
const { text } = require("node:stream/consumers");

class RelayError extends Error {
  /**
   * @param {string} message
   * @param {number} [status]
   */
  constructor(message, status) {
    super(message);
    this.name = new.target.name;
    this.status = status;
  }
}

class UnreliableCount extends RelayError {}
class WaitTimeout extends RelayError {}

/** One path of the API. */
class Route {
  /**
   * @param {string} control HOST:PORT.
   * @param {string} path
   */
  constructor(control, path = "") {
    this.control = control;
    this.path = path;
  }

  /** @param {string[]} segments */
  at(...segments) {
    return new Route(this.control, [this.path, ...segments.map(encodeURIComponent)].join("/"));
  }

  /**
   * @param {"GET" | "POST" | "PATCH" | "DELETE"} method
   * @param {{body?: object, query?: string}} [parts]
   * @returns {Promise<any>}
   */
  async call(method, { body, query = "" } = {}) {
    let status, answer;
    try {
      const sent = request(`http://${this.control}`, { method, path: this.path + query, agent: false });
      const [response] = await once(sent.end(body && JSON.stringify(body)), "response");
      status = response.statusCode;
      answer = JSON.parse((await text(response)) || "null");
    } catch (error) {
      throw new RelayError(`no relay answers at ${this.control}: ${error}`);
    }
    if (status < 300) return answer;
    if (status === 408) throw new WaitTimeout(answer.error, status);
    // To a POST or a PATCH, 409 says that a name or a port is taken.
    if (status === 409 && !body) throw new UnreliableCount(answer.error, status);
    throw new RelayError(answer?.error ?? `HTTP ${status}`, status);
  }
}

module.exports = { RelayError, Route, UnreliableCount, WaitTimeout };
