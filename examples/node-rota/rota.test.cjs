"use strict";
// An ordinary test: it stages no order, and knows of the relay only its port.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { setTimeout } = require("node:timers/promises");
const { Pool } = require("pg");
const { leave } = require("./rota.cjs");

test("somebody stays on call", async (context) => {
  const port = Number(process.env.REPROOF_RELAY_PORT);
  const pool = new Pool({ host: "127.0.0.1", port, user: process.env.PGUSER ?? "postgres" });
  context.after(() => pool.end());
  await pool.query(`
    DROP TABLE IF EXISTS example_rota;
    CREATE TABLE example_rota (name text PRIMARY KEY, on_call boolean);
    INSERT INTO example_rota VALUES ('ann', true), ('bob', true)`);

  await Promise.all([leave(pool, "ann"), setTimeout(100).then(() => leave(pool, "bob"))]);

  const { rows } = await pool.query("SELECT name FROM example_rota WHERE on_call");
  assert.equal(rows.length, 1);
});
