// A check while it runs. It gives way to the result.
import { html } from "htm/preact";
import { useEffect, useState } from "preact/hooks";
import { link, Redirect } from "../address.js";
import { useTitle } from "../base.js";
import { forgetSent } from "../drafts.js";
import { count, sentenceCase, timecode } from "../format.js";
import { Empty, Loaded } from "../loading.js";
import { ActionButton, Bar, Section } from "../parts/controls.js";
import { EvidenceList } from "../parts/evidence.js";
import { CheckList, isOpen } from "../parts/ledger.js";
import { Refusal, request, requestJson, serverEvents } from "../server.js";

const RECONNECT_MILLISECONDS = 2000;

export function jobPath(id) {
  return `v1/jobs/${encodeURIComponent(id)}`;
}

export function isFinal(error) {
  return [401, 403, 404].includes(error.status);
}

/** The job, and the latest progress of its check `wanted`, or of its only one. A stream that breaks is taken up again. */
function useJob(id, wanted) {
  const [state, setState] = useState({});
  useEffect(() => {
    setState({});
    const leaving = new AbortController();
    const { signal } = leaving;
    const path = jobPath(id);
    const change = (changes) => setState((before) => ({ ...before, ...changes }));
    const follow = async () => {
      change({ job: await requestJson(path, { signal }), error: null });
      for await (const [name, data] of serverEvents(`${path}/events`, signal)) {
        if (name === "end") return change({ job: data });
        if (wanted && data.id !== wanted) continue;
        if (name === "progress") change({ progress: data });
        if (name === "result") change({ result: data });
      }
      throw new Refusal("The connection was lost.");
    };
    const start = () =>
      follow().catch((error) => {
        if (signal.aborted) return;
        change({ error });
        if (!isFinal(error)) setTimeout(start, RECONNECT_MILLISECONDS);
      });
    start();
    return () => leaving.abort();
  }, [id, wanted]);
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
      <p class="working" role="status">
        <span
          class="spinner"
        />${error ? `${error.mayPass ? "The connection is lost." : error.message} Trying again…` : doing}
      </p>
      <div class="actions">
        <${Elapsed} since=${job.created} /><${ActionButton} icon="cross" work=${cancel} done="Cancelling">Cancel<//>
      </div>
    </div>
    <${Bar} share=${share} />
  </div>`;
}

/** With `revises`, it is a revision of that check. */
export function JobView({ at }) {
  const { job, progress, result, error } = useJob(at.job, at.check);
  useTitle("Checking");
  const check = job?.id === at.job && (job.checks.find(({ id }) => id === at.check) ?? job.checks[0]);
  const status = result?.status ?? check?.status;
  const succeeded = check && (status === "done" || status === "partial");
  useEffect(() => void (succeeded && forgetSent(at.job)), [succeeded]);
  if (!check || error?.status === 404) return html`<${Loaded} from=${{ error }} />`;
  if (succeeded) return html`<${Redirect} to=${link("result", { run: check.id })} />`;
  const title = html`<header class="title"><h1 class="claim" dir="auto">${check.claim}</h1></header>`;
  if (status === "cancelled" || status === "failed") {
    const [failed, noun] = [status === "failed", at.revises ? "revision" : "check"];
    const edit = at.revises
      ? html`<a href=${link("result", { run: at.revises, edit: job.id })}>Edit the revision</a>`
      : html`<a href=${link("", { edit: job.id, words: check.claim })}>Edit the claim</a>`;
    return html`${title}
      <${Empty} title="The ${noun} ${failed ? "failed" : "was cancelled"}">
        ${failed && html`<p role="alert" dir="auto">${result?.error ?? check.result?.error}</p>`} ${edit}
        ${failed && !at.revises && html`<a href=${link("result", { run: check.id })}>See how far it got</a>`}
      <//>`;
  }
  if (at.revises) {
    return html`<div class="sections">
      ${title}<${JobProgress} job=${job} error=${error} doing="Revising the result" />
    </div>`;
  }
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
