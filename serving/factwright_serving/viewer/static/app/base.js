// What every other file uses.
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";

/** `checking`: claims can be checked here, within these limits. `archive`: this is an export, and these are its data. */
export const boot = JSON.parse(document.getElementById("boot").textContent);

/** Calls the latest `listener` for each such event of the window, while the component is shown. */
export function useWindowEvent(name, listener) {
  const latest = useRef();
  latest.current = listener;
  useLayoutEffect(() => {
    const call = (event) => latest.current(event);
    addEventListener(name, call);
    return () => removeEventListener(name, call);
  }, [name]);
}

export function useTitle(title) {
  useEffect(() => {
    document.title = title ? `${title.slice(0, 80)} · Factwright` : "Factwright";
  }, [title]);
}

/** A value in the browser's storage, or only in memory where that is forbidden. */
export function remembered(storage, name) {
  let value = null;
  try {
    value = window[storage].getItem(name);
  } catch {}
  return {
    get: () => value,
    set(next) {
      value = next;
      try {
        if (next === null) window[storage].removeItem(name);
        else window[storage].setItem(name, next);
      } catch {}
    },
  };
}

export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
