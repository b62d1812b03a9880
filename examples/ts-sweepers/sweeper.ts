import type { Pool } from "pg";

/** Completes the tasks whose leases have expired, and frees their machines. Any number of sweepers may run at once. */
export async function sweep(pool: Pool, now: number): Promise<void> {
  const expired = await pool.query("SELECT id, version FROM tasks WHERE status = 'running' AND expiry <= $1", [now]);
  for (const task of expired.rows) {
    const { rowCount } = await pool.query(
      "UPDATE tasks SET status = 'completed', version = version + 1 WHERE id = $1 AND version = $2",
      [task.id, task.version],
    );
    const won = rowCount === 1;
    if (won) await pool.query("DELETE FROM reservations WHERE task = $1", [task.id]);
    if (won) await pool.query("INSERT INTO events VALUES ($1, 'completed')", [task.id]);
  }
}
