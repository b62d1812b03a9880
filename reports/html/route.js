// What the page shows lives in its address, so that Back, a reload and a shared link all give the same thing.

/** @import { Child } from "./dom.js" */
import { el, having } from "./dom.js";

/** Empty means the default. A `path` that ends in a slash is a folder, and `q` is the filter. */
const emptyRoute = { view: "", q: "", path: "", function: "", suite: "", check: "", sort: "", group: "", cell: "" };

/** @typedef {typeof emptyRoute} Route */

const routeKeys = /** @type {(keyof Route)[]} */ (Object.keys(emptyRoute));

/** A bare `#ID` names a cell. @param {string} hash */
function routeOf(hash) {
  const params = new URLSearchParams(hash.includes("=") ? hash.slice(1) : `cell=${hash.slice(1)}`);
  const route = { ...emptyRoute };
  for (const key of routeKeys) route[key] = params.get(key) ?? "";
  return route;
}

/** @param {Partial<Route>} route */
export function hashOf(route) {
  const params = new URLSearchParams(routeKeys.flatMap((key) => (route[key] ? [[key, route[key]]] : [])));
  return `#${String(params).replaceAll("%2F", "/")}`;
}

/** @param {string} classes @param {Partial<Route>} route @param {Child[]} children */
export function link(classes, route, ...children) {
  return having(el("a", classes, ...children), { href: hashOf(route) });
}

/** Calls `draw` only when these keys have changed, so a view is as its reader left it. @param {(keyof Route)[]} keys @param {(route: Route) => void} draw */
export function whenChanged(keys, draw) {
  let drawn = "";
  return (/** @type {Route} */ route) => {
    const wanted = JSON.stringify(keys.map((key) => route[key]));
    if (wanted === drawn) return;
    drawn = wanted;
    draw(route);
  };
}

export class Router {
  /** @param {(left: Route, isReturn: boolean) => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.route = routeOf(location.hash);
    this.gesture = "";
    this.retry = 0;
    addEventListener("popstate", () => this.enter(routeOf(location.hash), "", true));
    addEventListener("click", (event) => {
      const hash = /** @type {Element} */ (event.target).closest("a[href^='#']")?.getAttribute("href");
      if (!hash || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      this.go(routeOf(hash));
    });
  }

  /** The steps of one gesture, such as typing, share an entry of the history. @param {Partial<Route>} changes */
  go(changes, gesture = "") {
    const route = { ...this.route, ...changes };
    const isNewStep = hashOf(route) !== hashOf(this.route) && !(gesture && gesture === this.gesture);
    this.write(isNewStep ? "pushState" : "replaceState", route);
    this.enter(route, isNewStep ? gesture : this.gesture, false);
  }

  /** Records what the page chose by itself. @param {Partial<Route>} changes */
  amend(changes) {
    this.route = { ...this.route, ...changes };
    this.write("replaceState", this.route);
  }

  /** @param {Route} route @param {string} gesture @param {boolean} isReturn */
  enter(route, gesture, isReturn) {
    const left = this.route;
    this.route = route;
    this.gesture = gesture;
    this.onChange(left, isReturn);
  }

  /** @param {"pushState" | "replaceState"} method @param {Route} route */
  write(method, route) {
    const hash = hashOf(route);
    const isWritten = () => hashOf(routeOf(location.hash)) === hash;
    clearTimeout(this.retry);
    try {
      if (!isWritten()) history[method](null, "", hash);
    } catch {
      // Browsers refuse changes that come as fast as a held key's. Some throw, and some ignore them.
    }
    if (!isWritten()) this.retry = setTimeout(() => this.amend({}), 1000);
  }
}
