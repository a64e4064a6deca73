// Data for a component, and what is shown until they come or if they do not.
import { html } from "htm/preact";
import { useEffect, useState } from "preact/hooks";
import { queryString } from "./address.js";
import { boot } from "./base.js";
import { Icon } from "./parts/icons.js";
import { read } from "./server.js";

const POLL_MILLISECONDS = 3000;
const RECENT_ANSWERS = 40;

/** Shown at once on going back, while they are asked for again. */
export const recentAnswers = new Map();

/**
 * Reads a route, unless `parameters` is null. `poll(data)` says whether to read it again in a while, and `keep` shows
 * the last answer until the next one has come.
 */
export function useData(route, parameters, { poll, keep } = {}) {
  const key = parameters && route + queryString(parameters);
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);
  const again = () => setRound((number) => number + 1);
  useEffect(() => {
    if (!key) return;
    const leaving = new AbortController();
    read(route, parameters, leaving.signal).then(
      (data) => {
        recentAnswers.delete(key);
        recentAnswers.set(key, data);
        if (recentAnswers.size > RECENT_ANSWERS) recentAnswers.delete(recentAnswers.keys().next().value);
        if (!leaving.signal.aborted) setState({ key, data });
      },
      (error) => leaving.signal.aborted || setState({ key, error }),
    );
    return () => leaving.abort();
  }, [key, round]);
  const polling = !boot.archive && state.key === key && state.data && poll?.(state.data);
  useEffect(() => {
    const timer = polling && setInterval(() => document.hidden || (clearInterval(timer), again()), POLL_MILLISECONDS);
    return () => clearInterval(timer);
  }, [state, polling]);
  const retry = () => (setState({}), again());
  if (state.key === key) return { ...state, retry };
  return { data: recentAnswers.get(key) ?? (keep ? state.data : undefined), busy: true, retry };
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
