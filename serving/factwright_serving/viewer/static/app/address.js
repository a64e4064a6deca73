// All that is shown follows from the address, `#/view?name=value`, so every view has a link, on disk too.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { useWindowEvent } from "./base.js";

export function queryString(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => ![undefined, null, "", false].includes(value));
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export function link(view, parameters = {}) {
  return `#/${view}${queryString(parameters)}`;
}

function currentAddress() {
  const [view, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  return { view, at: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

/** The link to this view with some parameters changed. */
export function linkHere(changes) {
  const { view, at } = currentAddress();
  return link(view, { ...at, ...changes });
}

/** Goes there without adding to the history. */
export function replaceAddress(address) {
  history.replaceState(history.state, "", address);
  dispatchEvent(new Event("hashchange"));
}

export function Redirect({ to }) {
  useEffect(() => replaceAddress(to), [to]);
  return null;
}

/** For each place that the reader has left: its whole address then, and how far down they were. */
const lastSeen = new Map();

function placeOf({ view, at }) {
  return JSON.stringify([view, at.run, at.claim, at.job, at.against]);
}

/** The link to a view as the reader left it, with its filters and at its position. */
export function linkBack(view, at = {}) {
  return lastSeen.get(placeOf({ view, at }))?.address ?? link(view, at);
}

/** Scrolls there as soon as the page has grown enough, unless the reader moves first. Returns how to give up. */
function scrollWhenLoaded(top) {
  const waiting = new AbortController();
  const attempt = () => (scrollTo(0, top), Math.abs(scrollY - top) < 1 && waiting.abort());
  const growth = new ResizeObserver(attempt);
  growth.observe(document.body);
  waiting.signal.onabort = () => growth.disconnect();
  for (const name of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(name, () => waiting.abort(), { signal: waiting.signal });
  }
  attempt();
  return () => waiting.abort();
}

/** The address, and `place`, which changes when the reader has gone to another page and not just within one. */
export function useAddress() {
  const [address, setAddress] = useState(currentAddress);
  const [place, shown] = [placeOf(address), link(address.view, address.at)];
  useWindowEvent("hashchange", () => {
    lastSeen.set(place, { address: shown, top: scrollY });
    setAddress(currentAddress());
  });
  useLayoutEffect(() => {
    history.scrollRestoration = "manual";
    const seen = lastSeen.get(place);
    const isList = ["run", "runs", "compare"].includes(address.view);
    if (lastSeen.size) document.querySelector("main").focus({ preventScroll: true });
    return scrollWhenLoaded(seen?.address === shown && (isList || history.state?.visited) ? seen.top : 0);
  }, [place]);
  useLayoutEffect(() => history.replaceState({ visited: true }, ""), [address]);
  return { ...address, place };
}
