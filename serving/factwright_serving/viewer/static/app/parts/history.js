// @ts-check
// A list of checks, and checking one again.
import { html } from "htm/preact";
import { link, queryString } from "../address.js";
import { boot } from "../base.js";
import { moment } from "../format.js";
import { requestJson } from "../server.js";
import { ActionButton, Facts, Mark } from "./controls.js";
import { changesInWords } from "./revision.js";
import { Label, Outcome } from "./verdict.js";

/** @param {HistoryEntry} entry */
function isUnderWay({ status }) {
  return status === "queued" || status === "running";
}

/** @param {{ entries: HistoryEntry[] }} history */
export function hasOpenChecks({ entries }) {
  return entries.some(isUnderWay);
}

/** @param {HistoryEntry} entry */
export function entryLink({ id, job, parent }) {
  return job ? link("job", { job, check: id, revises: parent }) : link("result", { run: id });
}

/** @param {HistoryEntry} entry */
export function entryFacts(entry) {
  const { status, given, rating, revision, parent } = entry;
  if (isUnderWay(entry)) {
    const state = status === "running" ? "Running" : "Waiting its turn";
    return [html`<${Mark} tone="mixed" icon="pending">${state}<//>`, parent && "a revision"];
  }
  if (!given) return [html`<${Outcome} of="failed" />`, parent && "a revision"];
  return [
    html`<${Label} scheme=${boot.checking.scheme} name=${rating?.label ?? given} />`,
    rating && html`rated by <bdi>${rating.author}</bdi>`,
    rating && rating.label !== given && `the machine said ${given}`,
    revision && revision.time !== rating?.time && html`revised by <bdi>${revision.author}</bdi>`,
    revision && changesInWords(revision),
  ];
}

/**
 * From the start, with the same date, speaker, files and effort, and not from the cache.
 * @param {{ run: string }} props
 */
export function CheckAgain({ run }) {
  const work = async () => {
    const job = await requestJson(`ui/again${queryString({ run })}`, { method: "POST" });
    location.hash = link("job", { job: job.id });
  };
  return html`<${ActionButton} icon="again" done="Started" work=${work}>Check again<//>`;
}

/** @param {{ entries: HistoryEntry[] }} props */
export function CheckHistory({ entries }) {
  /** @param {HistoryEntry} entry */
  const row = (entry) =>
    html`<li key=${entry.id}>
      <a href=${entryLink(entry)} dir="auto">${entry.claim}</a>
      <div class="spread">
        <${Facts} of=${[...entryFacts(entry), moment(entry.created)]} />
        ${!isUnderWay(entry) && html`<${CheckAgain} run=${entry.id} />`}
      </div>
    </li>`;
  return html`<ul class="entries history">
    ${entries.map(row)}
  </ul>`;
}
