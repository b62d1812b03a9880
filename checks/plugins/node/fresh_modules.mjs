// Hooks of node's loader. An ES module cannot be unloaded, so each round imports it under a new address.

/** @type {{round: Int32Array, kept: string}} `kept` is the folder whose modules stay as they are. */
let settings;

/** @param {typeof settings} given */
export function initialize(given) {
  settings = given;
}

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  if (!found.url.startsWith("file:") || found.url.startsWith(settings.kept)) return found;
  const url = new URL(found.url);
  url.searchParams.set("reproof", String(Atomics.load(settings.round, 0)));
  return { ...found, url: url.href };
}
