// @ts-check
// What people have made of a result: their rating, what they changed, and the revisions that followed.
import { html } from "htm/preact";
import { link } from "../address.js";
import { boot } from "../base.js";
import { count, moment } from "../format.js";
import { useData } from "../loading.js";
import { External, Facts, Notice, Pairs } from "./controls.js";
import { entryFacts, entryLink, hasOpenChecks } from "./history.js";
import { Cited, Label, toneOf } from "./verdict.js";

/** @param {string} time */
function when(time) {
  return moment(Date.parse(time) / 1000);
}

/** @param {{ detail: Detail }} props */
export function RatingCard({ detail: { result, scheme } }) {
  const { rating, verdict } = result;
  if (!rating || !verdict) return null;
  return html`<div class="card rating tone-${toneOf(scheme, rating.label)}">
    <div>
      <p class="whose">The editor's rating</p>
      <h2 class="label"><${Label} scheme=${scheme} name=${rating.label} /></h2>
    </div>
    ${rating.note && html`<p class="rationale" dir="auto">${rating.note}</p>`}
    <p class="note">
      Set by <bdi>${rating.author}</bdi> on ${when(rating.time)}. The article and ClaimReview carry this rating.
    </p>
  </div>`;
}

/** @param {Revision} revision */
export function changesInWords({ struck, added, asked }) {
  const changes = [
    struck.length > 0 && `struck ${struck.map(({ id }) => id).join(", ")}`,
    added.length > 0 && `added ${count(added.length, "source")}`,
    asked && "asked a question",
  ];
  return changes.filter(Boolean).join("; ");
}

/** @param {{ run: string, result: CheckResult, linkTo: (id: string) => string }} props */
export function RevisionNotice({ run, linkTo, result: { revision, rating, checks, evidence } }) {
  if (!revision) return null;
  const { parent, parent_run: folder, author, time, struck, added, asked, note } = revision;
  const links = html`<a href=${link("result", { run: parent })}>See the result before it</a>, or${" "}
    <a href=${link("compare", { run: parent, against: run })}>compare the two</a>.`;
  const origin = html`It was made from <bdi>${parent}</bdi>${folder && html` in <bdi>${folder}</bdi>`}.`;
  const check = checks.findLast(({ description }) => description === asked);
  const answer = check && [check.answer, ...check.evidence].join(" ").trim();
  const changes = [
    ...struck.map(({ id, quote }) => [`Struck ${id}`, html`<s>${quote}</s>`]),
    ...added.map((name) => ["Added", html`<${External} url=${name} />`]),
    ["Asked", asked],
    ["Answer", answer && html`<${Cited} text=${answer} evidence=${evidence} linkTo=${linkTo} />`],
    ["Note", rating?.time !== time && note],
  ];
  return html`<${Notice} tone="unknown">
    <div class="revised">
      <p>
        <strong>Revised by <bdi>${author}</bdi></strong> on ${when(time)}. ${boot.checking ? links : origin}
      </p>
      <${Pairs} of=${changes} />
    </div>
  <//>`;
}

/** @param {{ run: string }} props */
export function LaterRevisions({ run }) {
  /** @type {HistoryEntry[]} */
  const entries = useData("history", { parent: run }, { poll: hasOpenChecks }).data?.entries ?? [];
  const later = entries.filter(({ status }) => status !== "failed");
  if (!later.length) return null;
  return html`<${Notice} tone="unknown">
    <strong>This result has been revised.</strong>
    <ul class="later">
      ${later.map(
        (entry) =>
          html`<li>
            <a href=${entryLink(entry)}>${moment(entry.created)}</a>
            <${Facts} of=${entryFacts(entry)} />
          </li>`,
      )}
    </ul>
  <//>`;
}
