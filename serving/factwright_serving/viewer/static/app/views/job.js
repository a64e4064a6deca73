// A check while it runs. It gives way to the result.
import { html } from "htm/preact";
import { useEffect, useState } from "preact/hooks";
import { link, Redirect } from "../address.js";
import { useTitle } from "../base.js";
import { count, sentenceCase, timecode } from "../format.js";
import { Empty, Loaded } from "../loading.js";
import { ActionButton, Bar, Section } from "../parts/controls.js";
import { EvidenceList } from "../parts/evidence.js";
import { CheckList, isOpen } from "../parts/ledger.js";
import { Refusal, request, requestJson, serverEvents } from "../server.js";
import { draft, sentDrafts, setDraft } from "./check.js";

const RECONNECT_MILLISECONDS = 2000;

export function jobPath(id) {
  return `v1/jobs/${encodeURIComponent(id)}`;
}

/** The job and its latest progress. A stream that breaks is taken up again. */
function useJob(id) {
  const [state, setState] = useState({});
  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    const path = jobPath(id);
    const change = (changes) => setState((before) => ({ ...before, ...changes }));
    const follow = async () => {
      change({ job: await requestJson(path, { signal }), error: null });
      for await (const [name, data] of serverEvents(`${path}/events`, signal)) {
        if (name === "progress") change({ progress: data });
        if (name === "result") change({ result: data });
        if (name === "end") return change({ job: data });
      }
      throw new Refusal("The connection was lost.");
    };
    const start = () =>
      follow().catch((error) => {
        if (signal.aborted) return;
        change({ error });
        if (![401, 403, 404].includes(error.status)) setTimeout(start, RECONNECT_MILLISECONDS);
      });
    start();
    return () => leaving.abort();
  }, [id]);
  return state;
}

function Elapsed({ since }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return html`<span class="number muted">${timecode(Math.max(0, now - new Date(since)) / 1000)}</span>`;
}

export function JobProgress({ job, error, doing, share }) {
  const cancel = () => request(`${jobPath(job.id)}/cancel`, { method: "POST" });
  return html`<div class="card stack">
    <div class="spread">
      <p class="working" role="status"><span class="spinner" />${error ? `${error.message} Trying again…` : doing}</p>
      <div class="actions">
        <${Elapsed} since=${job.created} /><${ActionButton} icon="cross" work=${cancel} done="Cancelling">Cancel<//>
      </div>
    </div>
    <${Bar} share=${share} />
  </div>`;
}

export function JobView({ at }) {
  const { job, progress, result, error } = useJob(at.job);
  useTitle("Checking");
  if (!job || error?.status === 404) return html`<${Loaded} from=${{ error }} />`;
  const [check] = job.checks;
  const title = html`<header class="title"><h1 class="claim" dir="auto">${check.claim}</h1></header>`;
  if (check.status === "cancelled" || check.status === "failed") {
    const edit = () => setDraft(sentDrafts.get(job.id) ?? { ...draft, claim: check.claim });
    const failed = check.status === "failed";
    return html`${title}
      <${Empty} title=${failed ? "The check failed" : "The check was cancelled"}>
        ${failed && html`<p role="alert" dir="auto">${result?.error}</p>`}
        <a href="#/" onClick=${edit}>Edit the claim</a>
        ${failed && html`<a href=${link("result", { run: check.id })}>See how far it got</a>`}
      <//>`;
  }
  if (job.status === "done") return html`<${Redirect} to=${link("result", { run: check.id })} />`;
  const { checks = [], evidence = [] } = progress ?? {};
  const settled = checks.filter((one) => !isOpen(one)).length;
  const share = `${settled} of ${count(checks.length, "check")} settled`;
  const doing = progress ? `Following the “${sentenceCase(progress.blueprint)}” blueprint: ${share}` : "Getting ready";
  return html`<div class="sections">
    ${title}
    <${JobProgress} job=${job} error=${error} doing=${doing} share=${settled / checks.length} />
    <div class="with-side arriving">
      <${Section} title="Evidence so far">
        ${
          evidence.length
            ? html`<${EvidenceList} evidence=${evidence} />`
            : html`<p class="muted">Quotes appear here as pages are read.</p>`
        }
      <//>
      <${Section} title="Checks">
        ${
          checks.length
            ? html`<${CheckList} checks=${checks} />`
            : html`<p class="muted">What must be verified appears here.</p>`
        }
      <//>
    </div>
  </div>`;
}
