export {};

interface FrameMatchers<R> {
  /** Of `await rule.read()` or `await rule.end()`: exactly that many frames matched. */
  toHaveFrames(expected: number): R;
}

// For @types/jest.
declare global {
  namespace jest {
    interface Matchers<R> extends FrameMatchers<R> {}
  }
}

// For @jest/globals.
declare module "expect" {
  interface Matchers<R> extends FrameMatchers<R> {}
}
