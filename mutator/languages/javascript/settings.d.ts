// The function that language.cpp adds behind runtime.js.
declare function __reproof_settings(): {
  table: string;
} & Record<"alarm" | "mode" | "limit" | "hits" | "loaded" | "header" | "probing" | "firstSlot" | "mostHits", number>;

// The one function of Babel's that outline.cjs uses.
declare module "@babel/parser" {
  export function parse(text: string, options: object): unknown;
}
