// The ledger of checks: as it stands, and as it changed.
import { html } from "htm/preact";
import { sentenceCase } from "../format.js";
import { Mark, Scroller } from "./controls.js";
import { Cited } from "./verdict.js";

const STATUSES = {
  supported: ["true", "true", "Supported"],
  refuted: ["false", "false", "Refuted"],
  unclear: ["mixed", "unknown", "Unclear"],
  unchecked: ["unknown", "open", "Not checked"],
};

export function isOpen(check) {
  return check.status === "unclear" || check.status === "unchecked";
}

function Status({ of }) {
  const [tone, icon, name] = STATUSES[of.status];
  return html`<${Mark} tone=${tone} icon=${icon}>${name}<//>`;
}

export function CheckList({ checks, evidence = [], linkTo }) {
  return html`<ul class="checks">
    ${checks.map(
      (check) =>
        html`<li key=${check.id + check.status}>
          <p dir="auto">${check.description || sentenceCase(check.id)}</p>
          ${check.answer && html`<p class="note" dir="auto">${check.answer}</p>`}
          <p class="small">
            <${Status} of=${check} /> ${" "}
            ${linkTo && html`<${Cited} text=${check.evidence.join(" ")} evidence=${evidence} linkTo=${linkTo} />`}
          </p>
        </li>`,
    )}
  </ul>`;
}

/** A row for each check and a column for each of `ledgers`, which are pairs of a heading and its checks. */
export function LedgerTable({ label, ledgers, absent, chosen }) {
  const keyOf = (check) => `${check.id} ${check.description}`; // two runs give one id to different questions
  const checks = new Map(ledgers.flatMap(([, list]) => list).map((check) => [keyOf(check), check]));
  if (!checks.size) return html`<p class="muted">No checks were opened.</p>`;
  const cell = (key, column) => {
    const [now, before] = [column, column - 1].map((n) => ledgers[n]?.[1].find((check) => keyOf(check) === key));
    const classes = [now && now.status === before?.status && "same", column === chosen && "chosen"];
    return html`<td class=${classes.filter(Boolean).join(" ")} data-title=${ledgers[column][0]}>
      ${now ? html`<${Status} of=${now} />` : html`<span class="muted">${absent}</span>`}
    </td>`;
  };
  return html`<${Scroller} label=${label}>
    <table class="ledger">
      <thead>
        <tr>
          <th>Check</th>
          ${ledgers.map(([name], n) => html`<th class=${n === chosen && "chosen"}><bdi>${name}</bdi></th>`)}
        </tr>
      </thead>
      <tbody>
        ${[...checks].map(
          ([key, { id, description }]) =>
            html`<tr>
              <th scope="row"><span dir="auto">${description || sentenceCase(id)}</span></th>
              ${ledgers.map((_, column) => cell(key, column))}
            </tr>`,
        )}
      </tbody>
    </table>
  <//>`;
}
