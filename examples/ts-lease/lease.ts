import type { Redis } from "ioredis";

const COMPARE_AND_SET = `
  if redis.call("GET", KEYS[1]) ~= ARGV[1] then return 0 end
  redis.call("SET", KEYS[1], ARGV[2], "PX", ARGV[3])
  return 1`;

/** Holds one key, whose value is `OWNER:REVISION`. A renewal that gets no answer proves nothing about the lease. */
export class Lease {
  held = false;
  #revision = 0;
  #inFlight = false;

  constructor(
    private readonly redis: Redis,
    private readonly key: string,
    private readonly owner: string,
    private readonly ttlMs: number,
  ) {}

  async acquire(): Promise<void> {
    this.held = (await this.redis.set(this.key, this.#value(this.#revision), "PX", this.ttlMs, "NX")) === "OK";
  }

  /** For a timer, which fires whether or not the last renewal has returned. */
  async tick(): Promise<void> {
    if (!this.held || this.#inFlight) return;
    this.#inFlight = true;
    try {
      if (!(await this.#renew().catch(() => false))) await this.#reread();
    } catch {
      // No answer says nothing. The next tick asks again.
    } finally {
      this.#inFlight = false;
    }
  }

  async #renew(): Promise<boolean> {
    const values = [this.#value(this.#revision), this.#value(this.#revision + 1)];
    if ((await this.redis.eval(COMPARE_AND_SET, 1, this.key, ...values, this.ttlMs)) !== 1) return false;
    this.#revision += 1;
    return true;
  }

  async #reread(): Promise<void> {
    const stored = await this.redis.get(this.key);
    if (stored === null) return this.acquire();
    const [owner, revision] = stored.split(":");
    this.held = owner === this.owner;
    this.#revision = Number(revision);
  }

  #value(revision: number): string {
    return `${this.owner}:${revision}`;
  }
}
