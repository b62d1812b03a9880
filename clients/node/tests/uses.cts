// Only type-checked: the declarations from CommonJS and with Jest. The examples use them from ESM and with Vitest.

import { expect } from "@jest/globals";
import { RelayError, WaitTimeout, startRelay } from "reproof";
import "reproof/jest";

export async function uses(): Promise<RelayError> {
  await using relay = await startRelay({ protocol: "redis", upstream: "127.0.0.1:6379" });
  await using rule = await relay.count({ verb: "GET" });
  const result: string = await relay.barrier(2, { verb: "SET" }, async () => "done");
  expect(await rule.end()).toHaveFrames(result.length);
  // @ts-expect-error A misspelt field would match everything.
  await relay.count({ subjct: "k" });
  // @ts-expect-error
  expect(await rule.end()).toHaveFrames("1");
  return new WaitTimeout();
}
