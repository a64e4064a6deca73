// A verdict: its label, how sure it is, and why.
import { html } from "htm/preact";
import { NOTHING, percent, sentenceCase } from "../format.js";
import { Bar, Mark, Notice } from "./controls.js";

export const OUTCOMES = {
  right: ["true", "tick", "Right"],
  wrong: ["false", "cross", "Wrong"],
  failed: ["mixed", "warning", "Failed"],
  pending: ["unknown", "pending", "Pending"],
  unlabelled: ["unknown", "open", "No gold label"],
};

const BASES = {
  logprobs: "the judge's own token probabilities, which tend to be too sure",
  samples: "the votes of several replies of the judge",
  entailment: "how strongly the quotes support or contradict the claim",
  function: "a function that stood in for the judge",
};

export function toneOf(scheme, name) {
  const label = scheme?.labels.find((one) => one.name === name);
  if (label?.mixed) return "mixed";
  return label?.value > 0 ? "true" : label?.value < 0 ? "false" : "unknown";
}

export function Label({ scheme, name }) {
  return name ? html`<${Mark} tone=${toneOf(scheme, name)}>${sentenceCase(name)}<//>` : NOTHING;
}

export function Outcome({ of }) {
  const [tone, icon, name] = OUTCOMES[of];
  return html`<${Mark} tone=${tone} icon=${icon}>${name}<//>`;
}

/** A probability is never shown as a certainty. */
export function likelihood(share) {
  return share >= 0.995 ? ">99%" : share != null && share < 0.005 ? "<1%" : percent(share);
}

const CHANCES = [
  [0.9, "very likely"],
  [0.7, "likely"],
  [0.5, "more likely than not"],
  [0.2, "possible"],
  [0.05, "unlikely"],
  [0, "very unlikely"],
];

/** A probability that is not calibrated has not earned a percentage. */
function inWords(share) {
  return CHANCES.find(([least]) => share >= least)[1];
}

/** `text`, with each id of the evidence as a link to it. */
export function Cited({ text, evidence, linkTo }) {
  const known = new Set(evidence.map((item) => item.id));
  const unbracketed = text.replace(/\[(E\d+(?:[,;]? E\d+)*)\]/g, (_, ids) => ids.replace(/[,;]/g, ""));
  const parts = unbracketed.split(/\b(E\d+)\b/);
  return parts.map((part) => (known.has(part) ? html`<a class="citation" href=${linkTo(part)}>${part}</a>` : part));
}

export function Reading({ result: { reading } }) {
  return (
    reading &&
    html`<div class="reading">
      <strong>How the claim was read</strong>
      <p dir="auto">${reading}</p>
    </div>`
  );
}

export function VerdictCard({ detail, linkTo }) {
  const { result, scheme, outcome } = detail;
  const { verdict } = result;
  if (outcome === "pending") {
    const state = result.blueprint ? "This is what has been found so far." : "Its check has not begun.";
    return html`<${Notice} tone="unknown">There is no verdict yet. ${state}<//>`;
  }
  if (!verdict) return html`<${Notice} tone="false"><strong>The check failed.</strong> <bdi>${result.error}</bdi><//>`;
  const odds = Object.entries(verdict.probabilities).sort((a, b) => b[1] - a[1]);
  return html`<div class="card verdict tone-${toneOf(scheme, verdict.label)}">
    <div class="ruling">
      <div>
        ${result.rating && html`<p class="whose">The machine's verdict</p>`}
        <h2 class="label"><span class="unseen">Verdict: </span><${Label} scheme=${scheme} name=${verdict.label} /></h2>
        <p class="muted">${scheme.labels.find((one) => one.name === verdict.label)?.description}</p>
      </div>
      <ul class="odds" aria-label="How sure it is">
        ${odds.map(
          ([name, share]) =>
            html`<li>
              <span>${sentenceCase(name)}</span><${Bar} share=${share} tone=${toneOf(scheme, name)} />
              <span class="number">${verdict.uncalibrated ? likelihood(share) : inWords(share)}</span>
            </li>`,
        )}
      </ul>
    </div>
    <p class="rationale" dir="auto">
      <${Cited} text=${verdict.rationale} evidence=${result.evidence} linkTo=${linkTo} />
    </p>
    <${Reading} result=${result} />
    ${result.status === "partial" && html`<${Notice}>The investigation was cut short, so evidence may be missing.<//>`}
    ${result.notices.map((notice) => html`<${Notice}>${notice.message}<//>`)}
    <p class="note">
      ${
        verdict.uncalibrated
          ? "The percentages are calibrated on claims whose verdicts are known."
          : `These odds are not calibrated. They come from ${BASES[verdict.basis]}.`
      }
    </p>
  </div>`;
}
