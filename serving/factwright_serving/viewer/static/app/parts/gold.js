// A claim's result against what its fact-checkers found.
import { html } from "htm/preact";
import { count, sentenceCase } from "../format.js";
import { External, Facts, Mark, Section } from "./controls.js";
import { Outcome } from "./verdict.js";

export const STAGES = {
  failure: "The check ended without a verdict.",
  judge: "It saw at least half of the gold evidence.",
  budget: "The claim's budget cut the search short.",
  sourcing: "The gold sources never came up in a search.",
  selection: "The gold sources were among the results, but were passed over.",
  "leak policy": "The gold sources were kept out as leaks.",
  fetching: "The gold sources could not be fetched.",
  reading: "The gold sources were read, but their findings were not quoted.",
  unknown: "The claim has no gold evidence to tell by.",
};

export const FATES = {
  pending: ["unknown", "pending", "Pending"],
  unseen: ["false", "false", "Never came up"],
  skipped: ["false", "false", "Passed over"],
  blocked: ["mixed", "warning", "Blocked as a leak"],
  failed: ["mixed", "warning", "Not fetched"],
  read: ["mixed", "mixed", "Read, then dropped"],
  used: ["true", "true", "Shown to the judge"],
};

/** Also the outcomes of any source, which are fates under the same names. */
function Fate({ of }) {
  const [tone, icon, name] = FATES[of];
  return html`<${Mark} tone=${tone} icon=${icon}>${name}<//>`;
}

export function GoldVerdict({ detail, callLink }) {
  const { gold, outcome, result } = detail;
  if (!gold.label) return null;
  const shown = gold.sources.filter((source) => source.fate === "used").length;
  const stage = !["failure", "unknown"].includes(gold.stage) && gold.stage;
  return html`<div class="card gold">
    <div class="spread">
      <${Facts}
        of=${[
          html`<strong><${Outcome} of=${outcome} /></strong>`,
          outcome === "wrong" && html`Judged <strong>${sentenceCase(result.verdict.label)}</strong>`,
          html`The gold label is <strong>${sentenceCase(gold.label)}</strong>`,
        ]}
      />
      ${callLink}
    </div>
    ${
      (stage || gold.sources.length > 0) &&
      result.verdict &&
      html`<p class="note">
        ${stage && html`Most likely at fault: <strong>${stage}</strong>. ${STAGES[stage]} `}
        ${gold.sources.length > 0 && `The judge saw ${shown} of ${count(gold.sources.length, "gold source")}.`}
      </p>`
    }
  </div>`;
}

export function SourceList({ sources }) {
  return html`<ul class="fates">
    ${sources.map(
      ({ url, fate, outcome, reason }) =>
        html`<li>
          <${Fate} of=${fate ?? outcome} />
          <div><${External} url=${url} />${reason && html`<p class="note" dir="auto">${reason}</p>`}</div>
        </li>`,
    )}
  </ul>`;
}

export function GoldEvidence({ gold, upperBound }) {
  if (!gold.sources.length && !gold.findings.length) return null;
  const missedFirst = [...gold.sources].sort((a, b) => (a.fate === "used") - (b.fate === "used"));
  return html`<${Section}
    title="What the fact-checkers used"
    note=${upperBound ? `The “${upperBound}” arm chose the judge's evidence with this.` : "No agent could see any of this."}
  >
    <div class="halves">
      ${
        gold.sources.length > 0 &&
        html`<div class="card">
          <h3>Gold sources</h3>
          <${SourceList} sources=${missedFirst} />
        </div>`
      }
      ${
        gold.findings.length > 0 &&
        html`<div class="card">
          <h3>Gold findings</h3>
          <ul class="fates">
            ${gold.findings.map(
              ([{ question, text }, seen]) =>
                html`<li>
                  ${seen === null ? html`<${Fate} of="pending" />` : html`<${Mark} tone=${String(seen)}>${seen ? "Quoted" : "Missed"}<//>`}
                  <div>
                    ${question && html`<p class="note" dir="auto">${question}</p>`}
                    <p dir="auto">${text}</p>
                  </div>
                </li>`,
            )}
          </ul>
        </div>`
      }
    </div>
  <//>`;
}
