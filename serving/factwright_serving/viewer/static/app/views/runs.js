// The list of runs.
import { html } from "htm/preact";
import { link } from "../address.js";
import { useTitle } from "../base.js";
import { count, modelName, moment, sentenceCase } from "../format.js";
import { Empty, Loaded, useData } from "../loading.js";
import { Facts, Mark, Pager } from "../parts/controls.js";

function lineageInWords({ mode, at, evidence }) {
  if (mode === "fork") return `a fork after ${count(at, "iteration")}`;
  if (mode === "revision") return "an editor's revisions";
  return mode === "rescore" ? `a rescore on the “${evidence}” evidence arm` : "a replay";
}

export function runFacts({ claims, ended, model, judge, guidance, lineage, upper_bound: upperBound, started }) {
  return [
    ended < claims
      ? html`<${Mark} tone="mixed" icon="pending">${count(ended)} of ${count(claims, "claim")} checked<//>`
      : count(claims, "claim"),
    sentenceCase(`by ${modelName(model)}`),
    judge !== model && `judged by ${modelName(judge)}`,
    `guidance: ${guidance}`,
    lineage && lineageInWords(lineage),
    upperBound && "an upper bound",
    started && moment(started),
  ];
}

export function RunsView({ at }) {
  useTitle("Runs");
  const run = ({ name, heading, problem }) =>
    html`<li>
      <a href=${link("run", { run: name })} dir="auto">${name}</a>
      ${
        heading ? html`<${Facts} of=${runFacts(heading)} />` : html`<${Mark} tone="false" icon="warning">${problem}<//>`
      }
    </li>`;
  const list = ({ entries, more, size }) => {
    if (!entries.length) {
      return html`<${Empty} title="No run is open"
        ><p>Name one or more, as in <code>factwright view runs/example</code>.</p><//
      >`;
    }
    return html`<ul class="entries">
        ${entries.map(run)}
      </ul>
      <${Pager} offset=${Number(at.offset ?? 0)} shown=${entries.length} size=${size} more=${more} />`;
  };
  return html`<section class="narrow sections">
    <header class="title"><h1>Runs</h1></header>
    <${Loaded} from=${useData("runs", { offset: at.offset }, { poll: () => true })}>${list}<//>
  </section>`;
}
