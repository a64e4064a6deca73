// All that is shown follows from the address, `#/view?name=value`, so every view has a link, on disk too.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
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

/** The address, and `place`, which changes when the reader has gone to another page and not just within one. */
export function useAddress() {
  const [address, setAddress] = useState(currentAddress);
  const place = JSON.stringify([address.view, address.at.run, address.at.claim, address.at.job]);
  const scrolled = useRef(new Map());
  useWindowEvent("hashchange", () => {
    scrolled.current.set(place, scrollY);
    setAddress(currentAddress());
  });
  useLayoutEffect(() => {
    history.scrollRestoration = "manual";
    scrollTo(0, history.state?.visited ? (scrolled.current.get(place) ?? 0) : 0);
    if (scrolled.current.size) document.querySelector("main").focus({ preventScroll: true });
  }, [place]);
  useLayoutEffect(() => history.replaceState({ visited: true }, ""), [address]);
  return { ...address, place };
}
