// Data for a component, and what is shown until they come or if they do not.
import { html } from "htm/preact";
import { useEffect, useState } from "preact/hooks";
import { queryString } from "./address.js";
import { boot, useWindowEvent } from "./base.js";
import { Notice } from "./parts/controls.js";
import { Icon } from "./parts/icons.js";
import { read } from "./server.js";

const POLL_MILLISECONDS = 3000;
const RECENT_ANSWERS = 40;

/** Shown at once on going back, while they are asked for again. */
export const recentAnswers = new Map();

/** The reads that have failed for the moment, while what they last gave is still shown. */
const interrupted = new Set();

/**
 * Reads a route, unless `parameters` is null, or has `load` do so. `poll(data)` says whether to read it again in a
 * while, and `keep` shows the last answer until the next one has come. A failure that may pass is tried again.
 */
export function useData(route, parameters, { poll, keep, load } = {}) {
  const key = parameters && route + queryString(parameters);
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);
  const again = () => setRound((number) => number + 1);
  useEffect(() => {
    if (!key) return;
    const leaving = new AbortController();
    (load ?? read)(route, parameters, leaving.signal).then(
      (data) => {
        recentAnswers.delete(key);
        recentAnswers.set(key, data);
        if (recentAnswers.size > RECENT_ANSWERS) recentAnswers.delete(recentAnswers.keys().next().value);
        if (!leaving.signal.aborted) setState({ key, data });
      },
      (error) =>
        leaving.signal.aborted ||
        setState((before) => {
          const data = before.key === key ? before.data : recentAnswers.get(key);
          return error.mayPass && data && !boot.archive ? { key, data, lost: true } : { key, error };
        }),
    );
    return () => leaving.abort();
  }, [key, round]);
  const now = state.key === key ? state : {};
  const polling = !boot.archive && (now.lost || now.error?.mayPass || (now.data && poll?.(now.data)));
  useEffect(() => {
    const timer = polling && setInterval(() => document.hidden || (clearInterval(timer), again()), POLL_MILLISECONDS);
    return () => clearInterval(timer);
  }, [state, polling]);
  useEffect(() => {
    if (!now.lost) return;
    const change = (method) => (interrupted[method](setState), dispatchEvent(new Event("connectionchange")));
    change("add");
    return () => change("delete");
  }, [now.lost]);
  const retry = () => (setState({}), again());
  if (state.key === key) return { ...state, retry };
  return { data: recentAnswers.get(key) ?? (keep ? state.data : undefined), busy: true, retry };
}

export function ConnectionNotice() {
  const [lost, setLost] = useState(false);
  useWindowEvent("connectionchange", () => setLost(interrupted.size > 0));
  const words = "The connection is lost, so this may be out of date. Trying again…";
  return lost && html`<div class="connection"><${Notice} role="status">${words}<//></div>`;
}

/** Several reads as one, whose data are the list of theirs. */
export function together(reads) {
  const data = reads.every((one) => one.data !== undefined) ? reads.map((one) => one.data) : undefined;
  return reads.find((one) => one.error) ?? { data };
}

/** Its child is a function of the data. */
export function Loaded({ from, saying = "Loading", children }) {
  if (from.error) return html`<${Failure} error=${from.error} retry=${from.retry} />`;
  return from.data === undefined ? html`<${Waiting}>${saying}…<//>` : children(from.data);
}

export function Waiting({ children }) {
  return html`<div class="state waiting" role="status"><span class="spinner" />${children}</div>`;
}

export function Failure({ error, retry }) {
  const missing = error.status === 404;
  return html`<div class="state" role="alert">
    <${Icon} name=${missing ? "search" : "warning"} />
    <strong>${missing ? "Not found" : "This cannot be shown"}</strong>
    <p>${error.message}</p>
    ${retry && !missing && html`<button onClick=${retry}>Try again</button>`}
  </div>`;
}

export function Empty({ title, children }) {
  return html`<div class="state"><strong>${title}</strong>${children}</div>`;
}
