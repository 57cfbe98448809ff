/** Keeps the user from leaving a form, or acting on what it holds, while it has unsaved changes. */
import type { AroundNavHandler } from "wouter";

/** Asks the user, and calls `goOn` unless they keep editing. `verb` names it on the buttons. */
export type Guard = (verb: string, goOn: () => void) => void;

let current: { guard: Guard; url: URL } | null = null;

/** Called with null before leaving a form whose changes no longer matter. */
export function setGuard(guard: Guard | null) {
  current = guard && { guard, url: new URL(location.href) };
}

export function unlessUnsaved(verb: string, goOn: () => void) {
  if (current) current.guard(verb, goOn);
  else goOn();
}

export const guardNavigation: AroundNavHandler = (navigate, to, options) => {
  const goOn = () => navigate(to, options);
  if (new URL(to, location.href).pathname !== location.pathname)
    return unlessUnsaved("leave", goOn);
  goOn();
  if (current) current.url = new URL(location.href);
};

addEventListener("beforeunload", (event) => current && event.preventDefault());

// Back cannot be refused, so it is undone before the router, which listens later, hears of it.
addEventListener("popstate", (event) => {
  if (!current || current.url.pathname === location.pathname) return;
  event.stopImmediatePropagation();
  history.pushState(null, "", current.url);
  unlessUnsaved("leave", () => history.back());
});
