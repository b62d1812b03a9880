import { randomUUID } from "node:crypto";
import pg from "pg";
import { startRelay } from "reproof";
import "reproof/vitest";
import { afterAll, beforeEach, expect, test } from "vitest";
import { sweep } from "./sweeper.js";

const relay = await startRelay({ protocol: "postgres", upstream: process.env.POSTGRES_ADDRESS ?? "127.0.0.1:5432" });
const schema = `example_${randomUUID().slice(0, 8)}`;
const user = process.env.PGUSER ?? "postgres";
const pool = new pg.Pool({ host: relay.host, port: relay.port, user, options: `-c search_path=${schema}` });
afterAll(() => pool.end());

beforeEach(async () => {
  await pool.query(`
    CREATE SCHEMA ${schema};
    CREATE TABLE tasks (id text, status text, version int, expiry int);
    CREATE TABLE reservations (task text);
    CREATE TABLE events (task text, kind text);
    INSERT INTO tasks VALUES ('old', 'running', 5, 100), ('new', 'running', 1, 900);
    INSERT INTO reservations VALUES ('old'), ('new')`);
  return () => pool.query(`DROP SCHEMA ${schema} CASCADE`);
});

/** Both have read the task before either writes it. */
const race = () =>
  relay.barrier(2, { verb: "Execute", subject: "UPDATE tasks *" }, () => Promise.all([sweep(pool, 500), sweep(pool, 500)]));

test("two sweepers complete a task once", async () => {
  await race();
  expect((await pool.query("SELECT * FROM events")).rows).toEqual([{ task: "old", kind: "completed" }]);
});

test("the losing sweeper frees nothing", async () => {
  await using releases = await relay.count({ verb: "Execute", subject: "DELETE FROM reservations *" });
  await race();

  // A second release would find no row. Only the count shows it.
  expect((await pool.query("SELECT task FROM reservations")).rows).toEqual([{ task: "new" }]);
  expect(await releases.read()).toHaveFrames(1);
});
