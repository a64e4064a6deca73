// @ts-check
// A post, link or file: the claims that were found in it, to edit and tick, and then the verdict on each.
import { html } from "htm/preact";
import { useEffect, useState } from "preact/hooks";
import { link } from "../address.js";
import { boot, useTitle } from "../base.js";
import { count, timecode } from "../format.js";
import { Empty, Loaded } from "../loading.js";
import { Facts, Notice, Section } from "../parts/controls.js";
import { EarlierChecks } from "../parts/earlier.js";
import { tooLong, Trouble, useSending } from "../parts/forms.js";
import { Label, Outcome } from "../parts/verdict.js";
import { requestJson } from "../server.js";
import { isFinal, jobPath, JobProgress } from "./job.js";

/** @typedef {import("../server.js").Refusal} Refusal */

const INPUT_POLL_MILLISECONDS = 600;
const TICKED_AT_FIRST = 5;
const SHOWN_AT_FIRST = 12;
const MOST_CHOSEN = 50;

/**
 * The job, which is asked for again until it has ended, through any loss of the server.
 * @param {string} id
 * @returns {{ job?: Job, error?: Refusal }}
 */
function useInputJob(id) {
  const [state, setState] = useState(/** @type {{ id?: string, job?: Job, error?: Refusal }} */ ({}));
  useEffect(() => {
    const leaving = new AbortController();
    const ask = async () => {
      if (leaving.signal.aborted) return;
      try {
        const job = await requestJson(jobPath(id), { signal: leaving.signal });
        setState({ id, job });
        if (["done", "cancelled"].includes(job.status)) return;
      } catch (thrown) {
        if (leaving.signal.aborted) return;
        const error = /** @type {Refusal} */ (thrown);
        setState((before) => ({ id, job: before.id === id ? before.job : undefined, error }));
        if (isFinal(error)) return;
      }
      setTimeout(ask, INPUT_POLL_MILLISECONDS);
    };
    ask();
    return () => leaving.abort();
  }, [id]);
  return state.id === id ? state : {};
}

/** @param {Place} place */
function placeInWords({ part, line, seconds }) {
  if (seconds != null) return `at ${timecode(seconds)}`;
  return part === "text" ? `line ${line}` : `${part}, line ${line}`;
}

/**
 * Where a claim is from, and in which words.
 * @param {{ found: ReportedClaim }} props
 */
function ClaimSource({ found }) {
  const { claim, quote, speaker, place, repeats } = found;
  return html`${quote && quote !== claim && html`<p class="note"><q dir="auto">${quote}</q></p>`}
    <${Facts}
      of=${[speaker, place ? placeInWords(place) : "in the picture", repeats.length > 0 && `said ${repeats.length + 1} times`]}
    />`;
}

/**
 * A long list is folded.
 * @template Item
 * @param {{ items: Item[], children: (item: Item) => unknown }} props
 */
function FoundList({ items, children }) {
  const [unfolded, setUnfolded] = useState(false);
  const shown = unfolded ? items : items.slice(0, SHOWN_AT_FIRST);
  return html`<ol class="found">
      ${shown.map(children)}
    </ol>
    ${
      shown.length < items.length &&
      html`<button type="button" onClick=${() => setUnfolded(true)}>Show ${items.length - shown.length} more</button>`
    }`;
}

/** @param {{ job: Job, report: InputReport }} props */
function ChoiceForm({ job, report: { claims } }) {
  const [choices, setChoices] = useState(() => {
    const ticked = claims.filter((found) => found.checkable).slice(0, TICKED_AT_FIRST);
    return claims.map((found, number) => ({ number, claim: found.claim, ticked: ticked.includes(found) }));
  });
  const sending = useSending();
  /** @type {(number: number, changes: Partial<Choice>) => void} */
  const change = (number, changes) =>
    setChoices((before) => before.map((one) => (one.number === number ? { ...one, ...changes } : one)));
  /** @param {string} claim */
  const troubleWith = (claim) => tooLong("This claim", claim, boot.checking.limits.claim);
  const chosen = choices.filter(({ ticked }) => ticked).map(({ number, claim }) => ({ number, claim }));

  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    sending.send(async () => {
      if (!chosen.length) throw new Error("Tick at least one claim.");
      if (chosen.length > MOST_CHOSEN) throw new Error(`Tick at most ${MOST_CHOSEN} claims at a time.`);
      if (chosen.some(({ claim }) => !claim.trim())) throw new Error("A ticked claim is empty. Type it, or untick it.");
      if (chosen.some(({ claim }) => troubleWith(claim))) throw new Error("A ticked claim is too long.");
      const [body, headers] = [JSON.stringify({ claims: chosen }), { "Content-Type": "application/json" }];
      const made = await requestJson(`${jobPath(job.id)}/checks`, { method: "POST", body, headers });
      location.hash = link("input", { job: made.id, from: job.id });
    });
  };

  /** @param {Choice} choice */
  const row = ({ number, claim, ticked }) =>
    html`<li key=${number}>
      <input
        type="checkbox"
        checked=${ticked}
        aria-label="Check claim ${number + 1}"
        onChange=${() => change(number, { ticked: !ticked })}
      />
      <div>
        <textarea
          value=${claim}
          dir="auto"
          rows="2"
          aria-label="Claim ${number + 1}"
          onInput=${(/** @type {{ target: HTMLTextAreaElement }} */ { target }) => change(number, { claim: target.value })}
        />
        <${Trouble} words=${troubleWith(claim)} />
        ${claims[number].reason && html`<p class="note"><strong>Not checkable.</strong> <bdi>${claims[number].reason}</bdi></p>`}
        <${ClaimSource} found=${claims[number]} />
      </div>
    </li>`;
  return html`<form class="stack" onSubmit=${submit}>
    <p class="muted">Tick the claims to check, and mend their wording. Each is checked by itself.</p>
    <${FoundList} items=${choices}>${row}<//>
    <button class="primary" aria-disabled=${Boolean(sending.busy)}>
      ${sending.busy ? "Sending…" : `Check ${count(chosen.length, "claim")}`}
    </button>
    ${sending.error && html`<${Notice} tone="false" role="alert">${sending.error.message}<//>`}
  </form>`;
}

/** @param {{ report: InputReport, from?: string }} props */
function InputVerdicts({ report: { claims, summary }, from }) {
  const checked = claims.flatMap((found) => (found.result ? [{ found, result: found.result }] : []));
  const { scheme } = boot.checking;
  /** @param {{ found: ReportedClaim, result: CheckResult }} one */
  const row = ({ found, result: { id, claim, verdict, error, matches } }) => {
    return html`<li>
      <div>
        <div class="spread">
          <a href=${link("result", { run: id })} dir="auto">${claim}</a>
          ${verdict ? html`<${Label} scheme=${scheme} name=${verdict.label} />` : html`<${Outcome} of="failed" />`}
        </div>
        <${EarlierChecks} matches=${matches.filter(({ relation }) => relation !== "related")} />
        <p dir="auto">${verdict ? verdict.rationale.replace(/ ?\[E\d+(?:[,;]? E\d+)*\]/g, "") : error}</p>
        <${ClaimSource} found=${found} />
      </div>
    </li>`;
  };
  /** @param {ReportedClaim} found */
  const left = (found) =>
    html`<li>
      <div>
        <p dir="auto">${found.claim}</p>
        <p class="note" dir="auto">${found.unchecked}</p>
      </div>
    </li>`;
  const unchecked = claims.filter(({ result }) => !result);
  return html`<p class="rationale" role="status">${summary}</p>
    <ol class="found verdicts">
      ${checked.map(row)}
    </ol>
    ${
      unchecked.length > 0 &&
      html`<${Section}
        title="Not checked"
        aside=${from && html`<a href=${link("input", { job: from })}>Choose again</a>`}
        ><${FoundList} items=${unchecked}>${left}<//><//
      >`
    }`;
}

/** @param {{ job: Job, error?: Refusal }} props */
function InputProgress({ job, error }) {
  const open = job.checks.filter(({ status }) => status === "queued" || status === "running");
  const ended = job.checks.length - open.length;
  const doing = job.checks.length
    ? `${ended} of ${count(job.checks.length, "claim")} checked`
    : "Reading it, and finding its claims";
  return html`<${JobProgress} job=${job} error=${error} doing=${doing} share=${ended / job.checks.length} />`;
}

/** @param {{ at: Record<string, string> }} props */
export function InputView({ at }) {
  const { job, error } = useInputJob(at.job);
  const title = job?.checks.length ? "Verdicts" : "The claims in it";
  useTitle(title);
  if (!job || error?.status === 404) return html`<${Loaded} from=${{ error }} />`;
  const { report } = job;
  const back = html`<a href=${link("", { edit: at.from ?? job.id })}>Edit what you gave</a>`;
  let content;
  if (job.status === "queued" || job.status === "running")
    content = html`<${InputProgress} job=${job} error=${error} />`;
  else if (!report) content = html`<${Empty} title="It was cancelled">${back}<//>`;
  else if (report.error) {
    content = html`<${Empty} title="It could not be read"
      ><p role="alert" dir="auto">${report.error}</p>
      ${back}<//
    >`;
  } else if (!report.claims.length) content = html`<${Empty} title="No claim was found in it">${back}<//>`;
  else if (job.checks.length) content = html`<${InputVerdicts} report=${report} from=${at.from} />`;
  else content = html`<${ChoiceForm} key=${job.id} job=${job} report=${report} />`;
  return html`<div class="narrow sections">
    <header class="title">
      <h1>${title}</h1>
      ${report?.title && html`<p class="muted" dir="auto">${report.title}</p>`}
    </header>
    ${report?.notices.map((notice) => html`<${Notice}>${notice.message}<//>`)} ${content}
  </div>`;
}
