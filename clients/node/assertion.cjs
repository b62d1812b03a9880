"use strict";
// The assertion on a count, and how frames are shown when it fails.

const { AssertionError } = require("node:assert");

/** @import {Count, Frame, Match} from "./index.js" */

const MOST_LINES = 20;

/**
 * Only for marking frames. The count is the relay's.
 * @param {Match} match
 * @param {Frame} frame
 */
function seemsToMatch({ direction, verb = "*", subject = "*" }, frame) {
  /** @type {(pattern: string, flags: string) => RegExp} */
  const whole = (pattern, flags) => new RegExp(`^${pattern.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*")}$`, flags);
  if (direction && direction !== frame.direction) return false;
  return whole(verb, "si").test(frame.verb) && whole(subject, "s").test(frame.subject);
}

/**
 * @param {Match} match
 * @param {Frame[]} frames
 * @param {boolean} [tooMany] Otherwise the frames that did not match may show why.
 */
function listFrames(match, frames, tooMany = false) {
  if (frames.length === 0) return "No frame crossed the relay while the rule was armed.";
  const matching = new Set(frames.filter((frame) => seemsToMatch(match, frame)));
  const others = tooMany && matching.size > 0 ? [] : frames;
  const shown = new Set([...new Set([...matching, ...others])].slice(0, MOST_LINES));
  const lines = frames
    .filter((frame) => shown.has(frame))
    .map((frame) => {
      const what = `${frame.verb} ${frame.subject}`.replace(/[\s\p{Cc}]+/gu, " ").trim();
      const arrow = frame.direction === "upstream" ? "->" : "<-";
      return `${matching.has(frame) ? "*" : " "} connection ${frame.connection} ${arrow} ${what} (${frame.fate})`;
    });
  if (shown.size < frames.length) lines.push(`  and ${frames.length - shown.size} more`);
  return lines.join("\n");
}

/**
 * A matcher for Vitest and Jest. It is synchronous, so that a forgotten `await` fails rather than passes.
 * @param {Count} count
 * @param {number} expected
 */
function toHaveFrames(count, expected) {
  if (typeof count?.matched !== "number" || !Array.isArray(count.frames)) {
    throw new TypeError("expected a count, which `await rule.read()` or `await rule.end()` gives");
  }
  if (!Number.isInteger(expected)) throw new TypeError(`expected a number of frames, not ${expected}`);
  const pass = count.matched === expected;
  const message = () =>
    `rule "${count.rule.name}" matched ${count.matched} of ${count.seen} frames, ` +
    `expected ${pass ? "any other number" : expected}\n${listFrames(count.rule, count.frames, count.matched > expected)}`;
  return { pass, message };
}

/** @type {typeof import("./index.js").assertFrames} */
function assertFrames(count, expected) {
  const { pass, message } = toHaveFrames(count, expected);
  if (!pass) throw new AssertionError({ message: message(), actual: count.matched, expected, stackStartFn: assertFrames });
}

module.exports = { assertFrames, listFrames, toHaveFrames };
