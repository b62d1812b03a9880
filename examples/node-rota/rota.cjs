"use strict";

/**
 * Takes a doctor off call, unless nobody else is on it.
 * @param {import("pg").Pool} pool
 * @param {string} doctor
 * @returns {Promise<void>}
 */
async function leave(pool, doctor) {
  const client = await pool.connect();
  try {
    await client.query("BEGIN");
    const { rows } = await client.query("SELECT name FROM example_rota WHERE on_call ORDER BY name FOR UPDATE");
    if (rows.length > 1) await client.query("UPDATE example_rota SET on_call = false WHERE name = $1", [doctor]);
    await client.query("COMMIT");
    client.release();
  } catch (error) {
    // Closing the connection rolls its transaction back.
    client.release(true);
    throw error;
  }
}

module.exports = { leave };
