"use strict";

const { RelayError, UnreliableCount, WaitTimeout } = require("./api.cjs");
const { assertFrames } = require("./assertion.cjs");
const { connect, startRelay } = require("./relay.cjs");

module.exports = { RelayError, UnreliableCount, WaitTimeout, assertFrames, connect, startRelay };
