/// <reference lib="esnext.disposable" />

export type Protocol = "nats" | "mongodb" | "redis" | "postgres" | "http" | "lines" | "raw";
/** `upstream` is from the client to the server. */
export type Direction = "upstream" | "downstream";
export type Action = "count" | "hold" | "drop" | "duplicate" | "delay" | "close" | "explore";

/** Which frames a rule is for. In `verb` and `subject`, `*` matches any text. */
export interface Match {
  /** For reports, so keep it the same in every run. By default, the action and the verb. */
  name?: string;
  direction?: Direction;
  verb?: string;
  subject?: string;
}

export interface RuleOptions extends Match {
  action: Action;
  /** The action ends after this many frames. Counting goes on. */
  limit?: number;
  /** For `delay`. */
  ms?: number;
}

export interface WaitOptions {
  /** Under `reproof/vitest` or `reproof/jest` a wait ends just before its test would. Elsewhere the default is 4000. */
  timeoutMs?: number;
}

export interface Frame {
  sequence: number;
  connection: number;
  direction: Direction;
  verb: string;
  subject: string;
  size: number;
  /** Milliseconds since the epoch. */
  time: number;
  fate: "forwarded" | "held" | "released" | "dropped" | "duplicated" | "delayed" | "closed";
  exchange: number;
}

/** A count that can be trusted. */
export interface Count {
  rule: RuleOptions;
  /** Matching frames, whatever became of them. */
  matched: number;
  held: number;
  /** All frames while the rule was armed, in both directions. */
  seen: number;
  /** Those of the `seen` frames that are among the relay's last 1,024. */
  frames: Frame[];
}

/** It ends at `end()`, with its `await using`, or with its test under `reproof/vitest` or `reproof/jest`. */
export interface Rule extends AsyncDisposable {
  readonly name: string;
  /** The count so far, or the final one. Rejects with `UnreliableCount` rather than give one that may be too low. */
  read(): Promise<Count>;
  /** Resolves once that many frames have matched. Rejects with `WaitTimeout`. */
  waitFor(frames: number, options?: WaitOptions): Promise<void>;
  /** Lets the oldest held frames go on, by default all, and gives their number. The rule stays armed. */
  release(frames?: number): Promise<number>;
  /** Takes the final count, then releases what the rule held. Rejects as `read` does. */
  end(): Promise<Count>;
}

export interface ToxicSettings {
  /** The chance that a connection is affected, from 0 to 1. */
  toxicity?: number;
  attributes?: Record<string, number>;
}

export interface ToxicOptions extends ToxicSettings {
  type: "latency" | "bandwidth" | "slow_close" | "timeout" | "reset_peer" | "slicer" | "limit_data" | "noop";
  name?: string;
  /** By default `downstream`. */
  stream?: Direction;
}

/** It ends as a rule does. */
export interface Toxic extends AsyncDisposable {
  readonly name: string;
  read(): Promise<Required<ToxicOptions>>;
  update(settings: ToxicSettings): Promise<Required<ToxicOptions>>;
  end(): Promise<void>;
}

export interface ProxyOptions {
  protocol: Protocol;
  /** The real server, as HOST:PORT. */
  upstream: string;
  /** For reports. By default `default`. */
  name?: string;
  /** By default a free loopback port. */
  listen?: string;
  enabled?: boolean;
  /** Clients never follow addresses that the server advertises. */
  directClients?: boolean;
}

export interface ProxyState extends Required<ProxyOptions> {
  toxics: Required<ToxicOptions>[];
}

/** Stands in front of one server. */
export interface RelayProxy {
  readonly name: string;
  /** Where clients connect, as HOST:PORT. */
  readonly address: string;
  readonly host: string;
  readonly port: number;

  arm(rule: RuleOptions): Promise<Rule>;
  count(match?: Match): Promise<Rule>;
  hold(match?: Match & { limit?: number }): Promise<Rule>;
  /** Arms a rule for as long as `steps` take. */
  during<T>(rule: RuleOptions, steps: (rule: Rule) => T | PromiseLike<T>): Promise<T>;
  /** Runs `steps`, and holds matching frames until that many have come. Gives what `steps` give. */
  barrier<T>(frames: number, match: Match & WaitOptions, steps: () => T | PromiseLike<T>): Promise<T>;
  rules(): Promise<RuleOptions[]>;
  /** The last 1,024, oldest first. */
  frames(): Promise<Frame[]>;
  warnings(): Promise<string[]>;

  addToxic(toxic: ToxicOptions): Promise<Toxic>;
  toxics(): Promise<Required<ToxicOptions>[]>;

  read(): Promise<ProxyState>;
  /** Disabling it, or changing an address, drops its connections. */
  update(changes: Partial<Pick<ProxyOptions, "listen" | "upstream" | "enabled">>): Promise<ProxyState>;
  delete(): Promise<void>;
}

/** The API of one `reproof relay`, which may have many proxies. */
export interface Control {
  /** HOST:PORT. */
  readonly address: string;
  createProxy(options: ProxyOptions): Promise<RelayProxy>;
  /** Leaves equal proxies alone, and replaces those that differ. */
  populate(proxies: (ProxyOptions & { name: string })[]): Promise<RelayProxy[]>;
  proxy(name?: string): Promise<RelayProxy>;
  proxies(): Promise<RelayProxy[]>;
  /** Enables all proxies and removes all toxics. Rules stay. */
  reset(): Promise<void>;
  /** That of the Toxiproxy API. */
  version(): Promise<string>;
}

/** A relay with one proxy. It ends at `stop()`, with its `await using`, or with this process. */
export interface Relay extends RelayProxy, AsyncDisposable {
  readonly control: Control;
  stop(): Promise<void>;
}

/** `program` is the path of reproof: by default the one in this package, or else the one on PATH. */
export function startRelay(options: ProxyOptions & { program?: string }): Promise<Relay>;

/** For a relay that is running already. `address` is its `--control`. */
export function connect(address: string): Control;

/** Throws an AssertionError that lists the frames, unless exactly that many matched. */
export function assertFrames(count: Count, expected: number): void;

export class RelayError extends Error {
  /** The HTTP status, if the relay answered. */
  readonly status: number | undefined;
}
export class UnreliableCount extends RelayError {}
export class WaitTimeout extends RelayError {}
