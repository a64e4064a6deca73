// A run's scores.
import { html } from "htm/preact";
import { count, NOTHING, percent, sentenceCase } from "../format.js";
import { Empty, Failure, Waiting } from "../loading.js";
import { Notice, Scroller, Section } from "./controls.js";
import { groupName } from "./table.js";

export const VERDICT_MEASURES = ["accuracy", "macro_f1", "mse"];
export const RECALL_MEASURES = ["source_recall", "recall_at_10", "finding_recall"];

export function figure(name, value) {
  if (value == null) return NOTHING;
  return /accuracy|recall|flips/.test(name) ? percent(value, 1) : value.toFixed(3);
}

function intervalOf(scores, name) {
  return scores.intervals[name]?.map((end) => figure(name, end)).join(" to ");
}

/** Takes the same room before the scores have come, so that nothing moves under the reader. */
export function Headlines({ scored }) {
  if (scored.error) return html`<div class="card"><${Failure} error=${scored.error} retry=${scored.retry} /></div>`;
  const { scores, titles } = scored.data ?? {};
  if (scores && !Object.keys(scores.counts).length) {
    const why = scores.claims ? "The claims came without gold labels or sources" : "No claim has ended yet";
    return html`<${Notice} tone="unknown">${why}, so nothing is scored.<//>`;
  }
  const tile = (name) =>
    html`<div>
      <dt>${titles[name]}</dt>
      <dd class="figure">${figure(name, scores[name])}</dd>
      <dd class="note">${intervalOf(scores, name) ?? "no gold data"}</dd>
    </div>`;
  const has = (names) => names.some((name) => scores?.[name] != null);
  const card = (title, names, note, lacking) =>
    html`<${Section} class="card headline" title=${title} aside=${html`<span class="note">${note}</span>`}>
      ${!scores && html`<${Waiting}>Scoring…<//>`}
      ${scores && (has(names) ? html`<dl>${names.map(tile)}</dl>` : html`<p class="state">${lacking}</p>`)}
    <//>`;
  const always =
    scores?.majority && `Always “${scores.majority.label}”: ${figure("accuracy", scores.majority.accuracy)}`;
  return html`<div class="halves">
    ${card("Verdicts", VERDICT_MEASURES, always, "The claims came without gold labels.")}
    ${card(
      "Evidence recall",
      RECALL_MEASURES,
      has(RECALL_MEASURES) && "With 95% intervals",
      "The claims came without gold sources.",
    )}
  </div>`;
}

/** Each row starts with its name. */
export function Figures({ label, columns, rows }) {
  return html`<${Scroller} label=${label}>
    <table class="figures">
      <thead>
        <tr>
          <td />
          ${columns.map((name) => html`<th scope="col">${name}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          ([name, ...cells]) =>
            html`<tr>
              <th scope="row">${name}</th>
              ${cells.map((cell) => html`<td>${cell}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  <//>`;
}

export function AllScores({ scores, titles, tableLink }) {
  const measured = Object.keys(titles).filter((name) => scores[name] != null);
  if (!measured.length)
    return html`<${Empty} title="Nothing is scored"
      ><p>Scores need claims that have a <code>label</code>, and have ended.</p><//
    >`;
  const rows = measured.map((name) => [
    titles[name],
    html`<strong>${figure(name, scores[name])}</strong>`,
    intervalOf(scores, name),
    figure(name, scores.majority?.[name]),
    count(scores.counts[name].claims),
  ]);
  const shown = ["accuracy", "mse", "source_recall", "finding_recall"].filter((name) => measured.includes(name));
  const breakdown = ([kind, groups]) => {
    const row = ([name, group]) => [
      kind === "modality"
        ? sentenceCase(name)
        : html`<a href=${tableLink({ [kind]: name })}>${groupName(kind, name)}</a>`,
      count(group.claims),
      ...shown.map((measure) => figure(measure, group[measure])),
    ];
    return html`<${Section} class="card" title="By ${kind}">
      <${Figures}
        label="By ${kind}"
        columns=${["Claims", ...shown.map((name) => titles[name])]}
        rows=${Object.entries(groups).map(row)}
      />
    <//>`;
  };
  return html`<div class="stack">
    <${Section} class="card" title="Every measure" note="A failed claim counts as wrong, with no evidence.">
      <${Figures}
        label="Every measure"
        columns=${["Value", "95% interval", "Always the commonest label", "Claims"]}
        rows=${rows}
      />
    <//>
    ${Object.entries(scores.breakdowns)
      .filter(([, groups]) => Object.keys(groups).length > 1)
      .map(breakdown)}
  </div>`;
}
