import "vitest";

declare module "vitest" {
  interface Assertion<T = any> {
    /** Of `await rule.read()` or `await rule.end()`: exactly that many frames matched. */
    toHaveFrames(expected: number): void;
  }
}
