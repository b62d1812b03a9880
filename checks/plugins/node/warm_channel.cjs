// The named pipes on which a warm process gets its requests and gives its answers, a line of JSON each.
"use strict";

// Taken before any test can mock them.
const { openSync, readSync, writeSync } = require("node:fs");
const { join } = require("node:path");
const { folder } = require("./results.cjs");

const { parse, stringify } = JSON;

/** Empty if this process serves the whole suite. warm_parts.cjs names the others. */
const ownPart = process.env.REPROOF_WARM_PART ?? "";

/** @param {string} part */
const pipesOf = (part) => ["requests", "answers"].map((name) => join(folder, name + part));

class Channel {
  buffer = Buffer.alloc(65536);
  unread = "";

  constructor(part = ownPart) {
    const [requests, answers] = pipesOf(part);
    this.requests = openSync(requests, "r");
    this.answers = openSync(answers, "w");
  }

  /** Nothing else runs while it waits. */
  next() {
    while (!this.unread.includes("\n")) {
      const size = readSync(this.requests, this.buffer);
      if (size === 0) process.kill(process.pid, "SIGKILL");
      this.unread += this.buffer.toString("latin1", 0, size);
    }
    const end = this.unread.indexOf("\n");
    const request = parse(this.unread.slice(0, end));
    this.unread = this.unread.slice(end + 1);
    return request;
  }

  /** @param {object} message */
  answer(message) {
    const bytes = Buffer.from(stringify(message) + "\n");
    for (let sent = 0; sent < bytes.length; ) sent += writeSync(this.answers, bytes, sent);
  }
}

module.exports = { Channel, ownPart, pipesOf };
