// @ts-check
// What the search agent did with its tools, turn by turn.
import { html } from "htm/preact";
import { linkHere } from "../address.js";
import { External, Facts, Section } from "./controls.js";
import { Icon } from "./icons.js";

/** @type {Record<string, [string, string]>} Each one's icon and verb. */
const TOOLS = {
  search: ["search", "Searched"],
  read: ["page", "Read"],
  open: ["chevron", "Opened"],
  cite: ["tick", "Cited"],
  calculate: ["equals", "Calculated"],
  report: ["info", "Reported"],
};

/** @param {{ use: ToolUse }} props */
function Use({ use: { tool, what, notes, url } }) {
  const [icon, verb] = TOOLS[tool];
  const words = tool === "calculate" ? html`<code dir="ltr">${what}</code>` : what;
  return html`<li>
    <span class="tool"><${Icon} name=${icon} />${verb}</span>
    <div><${External} url=${url ?? ""}>${words}<//>${notes.length > 0 && html`<${Facts} of=${notes} />`}</div>
  </li>`;
}

/** @param {{ turn: Turn }} props */
function TurnItem({ turn: { number, span, thought, uses, remarks } }) {
  return html`<li>
    <span class="step">${number}</span>
    <div>
      <div class="spread">
        <p class="muted" dir="auto">${span ? thought || "Chosen by the model." : "By rule."}</p>
        ${span && html`<a class="small" href=${linkHere({ span })}>See the call</a>`}
      </div>
      <ul class="uses">
        ${uses.map((use) => html`<${Use} use=${use} />`)}
      </ul>
      ${remarks.map((remark) => html`<p class="note remark" dir="auto">${remark}</p>`)}
    </div>
  </li>`;
}

/** @param {{ turns: Turn[] }} props */
export function Research({ turns }) {
  if (!turns.length) return null;
  const starts = turns.flatMap((x, n) => (x.task !== turns[n - 1]?.task || x.number <= turns[n - 1].number ? [n] : []));
  const tasks = starts.map(
    (start, n) =>
      html`<h3>${turns[start].task}</h3>
        <ol class="iterations">
          ${turns.slice(start, starts[n + 1]).map((turn) => html`<${TurnItem} turn=${turn} />`)}
        </ol>`,
  );
  return html`<${Section} title="Research" note="Each turn of the search agent, with the tools that it used.">
    <div class="card stack research">${tasks}</div>
  <//>`;
}
