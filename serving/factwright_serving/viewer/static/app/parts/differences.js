// @ts-check
// The claims on which two runs differ, and what cannot be compared.
import { html } from "htm/preact";
import { link } from "../address.js";
import { boot } from "../base.js";
import { count } from "../format.js";
import { chosenLines, pageOf, paired } from "../lines.js";
import { Empty, Loaded, together, useData } from "../loading.js";
import { Mark, Notice, Pager } from "./controls.js";
import { SearchBox } from "./table.js";
import { Label, Outcome } from "./verdict.js";

/** @param {{ scheme: Scheme }[]} sides */
function haveSameLabels(sides) {
  return (
    new Set(sides.map(({ scheme }) => JSON.stringify(scheme.labels.map(({ name }) => name).toSorted()))).size === 1
  );
}

/** @param {{ name: string, upperBound: string | null }} props */
export function RunName({ name, upperBound }) {
  return html`<bdi>${name}</bdi>${upperBound && html` <${Mark} tone="mixed" icon="warning">Upper bound<//>`}`;
}

/** @param {{ sides: (RunHeading & { name: string })[] }} props */
export function Incomparable({ sides }) {
  const bounds = sides.map(
    ({ name, upper_bound: arm }) =>
      arm &&
      html`<${Notice}>
        <strong><bdi>${name}</bdi> is an upper bound.</strong> Its “${arm}” arm consulted gold data, so no real system
        could do the same.
      <//>`,
  );
  const labels = html`<${Notice}>
    <strong>Their verdicts cannot be compared,</strong> since one has the${" "}
    ${sides.map(({ scheme }) => `“${scheme.name}”`).join(" labels and the other the ")} labels.${" "}
    ${!boot.checking && html`<code>factwright rescore --labels</code> judges a run in other labels.`}
  <//>`;
  return html`${bounds}${!haveSameLabels(sides) && labels}`;
}

/**
 * Says no more than is known: it takes a verdict from each run to agree.
 * @param {ReturnType<typeof paired>} pairs
 * @param {boolean} comparable
 */
function pairsInWords({ shared, ended, differing, agreeing, failedInBoth, unshared }, comparable) {
  return [
    comparable && agreeing + differing.length > 0 && `The verdicts agree on ${count(agreeing, "claim")}.`,
    failedInBoth > 0 && `${count(failedInBoth, "claim")} failed in both.`,
    shared > ended.length && `${count(shared - ended.length, "claim has", "claims have")} yet to end in both.`,
    shared > 0 && unshared > 0 && `${count(unshared, "claim is", "claims are")} in only one of the runs.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {ReturnType<typeof paired>} pairs
 * @param {number} listed How many claims there are before the search.
 */
function whyNone({ shared, ended, agreeing }, listed) {
  if (!shared) return ["The runs have no claim in common", "It takes the same id and the same words in both."];
  if (!ended.length) return ["No claim has ended in both runs yet", "They appear here as they end."];
  if (listed)
    return ["No claim matches the search", `Without it, there ${listed > 1 ? "are" : "is"} ${count(listed)}.`];
  if (!agreeing) return ["No claim has a verdict in both runs", "So there is nothing to compare."];
  return ["No verdict differs", "To see how any claim was checked in both, open it and choose Compare."];
}

/** @param {{ line: TableLine & { other: TableLine } }} props */
function Change({ line: { outcome, other } }) {
  const missed = ["wrong", "failed"];
  if (missed.includes(outcome) && other.outcome === "right") return html`<${Mark} tone="true" icon="up">Fixed<//>`;
  if (outcome === "right" && missed.includes(other.outcome)) return html`<${Mark} tone="false" icon="down">Broken<//>`;
  return html`<span class="muted">Changed</span>`;
}

/** @param {{ at: Record<string, string>, headings: RunHeading[] }} props */
export function DifferingClaims({ at, headings }) {
  const { run, against, offset, search } = at;
  const [names, comparable] = [[run, against], haveSameLabels(headings)];
  const sheets = names.map((name) => useData("lines", { run: name }, { poll: (/** @type {Sheet} */ x) => x.changing }));
  /** @param {TableLine} line @param {number} side */
  const verdict = ({ given, outcome }, side) =>
    html`<td data-title=${names[side]}>
      ${given ? html`<${Label} scheme=${headings[side].scheme} name=${given} />` : html`<${Outcome} of=${outcome} />`}
    </td>`;
  /** @param {TableLine & { other: TableLine }} line */
  const row = (line) =>
    html`<tr key=${line.id}>
      <td class="id">${line.id}</td>
      <th scope="row"><a href=${link("compare", { run, against, claim: line.id })} dir="auto">${line.claim}</a></th>
      ${[line, line.other].map(verdict)} ${comparable && html`<td><${Change} line=${line} /></td>`}
    </tr>`;
  /** @param {Sheet[]} both */
  const table = ([first, second]) => {
    const pairs = paired(first.lines, second.lines);
    const listed = comparable ? pairs.differing : pairs.ended;
    const { lines, total, size } = pageOf(chosenLines(listed, { search }), offset, first.size);
    const summary = html`<p class="note summary">${pairsInWords(pairs, comparable)}</p>`;
    const [title, why] = whyNone(pairs, listed.length);
    if (!total) return html`${summary}<${Empty} title=${title}><p>${why}</p><//>`;
    return html`${summary}
      <table class="rows">
        <caption role="status">
          ${count(total, "claim")} ${comparable ? "with different verdicts" : "in both runs"}
        </caption>
        <thead>
          <tr>
            <th class="id">Id</th>
            <th>Claim</th>
            ${names.map((name, n) => html`<th><${RunName} name=${name} upperBound=${headings[n].upper_bound} /></th>`)}
            ${comparable && html`<th>In the second</th>`}
          </tr>
        </thead>
        <tbody>
          ${lines.map(row)}
        </tbody>
      </table>
      <${Pager} offset=${Number(offset ?? 0)} shown=${lines.length} size=${size} total=${total} />`;
  };
  return html`<section aria-label="The claims of both runs" class="stack">
    <div class="filters" role="search"><${SearchBox} value=${search} /></div>
    <${Loaded} from=${together(sheets)} saying="Reading both runs">${table}<//>
  </section>`;
}
