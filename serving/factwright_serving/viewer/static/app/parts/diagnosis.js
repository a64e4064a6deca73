// Where a run loses its accuracy, and what it costs.
import { html } from "htm/preact";
import { grouped } from "../base.js";
import { count, dollars, duration, percent, sentenceCase } from "../format.js";
import { Columns } from "./charts.js";
import { Bar, Scroller, Section } from "./controls.js";
import { STAGES } from "./gold.js";
import { Figures } from "./scores.js";

/** Each row is a name, a number, and perhaps a note and a link. */
function BarList({ rows, total }) {
  return html`<ul class="bars">
    ${rows.map(
      ([name, number, note, href]) =>
        html`<li>
          <div class="spread">
            <span>${href ? html`<a href=${href}>${name}</a>` : name}</span>
            <span class="number">${count(number)} <span class="muted">${percent(number / total)}</span></span>
          </div>
          <${Bar} share=${number / total} />
          ${note && html`<p class="note">${note}</p>`}
        </li>`,
    )}
  </ul>`;
}

function Funnel({ funnel }) {
  const { sources, never_attempted: unattempted, passed_over: passed, blocked, failed, dropped, shown } = funnel;
  const unseen = unattempted - passed - blocked;
  const rows = [
    ["Used by the fact-checkers", sources],
    ["Came up in a search", sources - unseen, `${count(unseen)} never did`],
    ["Attempted", sources - unattempted, `${count(passed)} were passed over, and ${count(blocked)} blocked as leaks`],
    ["Read", dropped + shown, `${count(failed)} could not be fetched`],
    ["Shown to the judge", shown, `${count(dropped)} were dropped after reading`],
  ];
  return html`<${Section} class="card" title="Source funnel" note="How far each gold source got."
    ><${BarList} rows=${rows} total=${sources}
  /><//>`;
}

function Faults({ faults, tableLink }) {
  const stages = [...grouped(faults, (fault) => fault.stage)].sort((a, b) => b[1].length - a[1].length);
  const rows = stages.map(([stage, all]) => [sentenceCase(stage), all.length, STAGES[stage], tableLink({ stage })]);
  return html`<${Section}
    class="card"
    title="Most likely at fault"
    note="For each wrong verdict. A pointer for reading its trace, not a proof."
  >
    <${BarList} rows=${rows} total=${faults.length} />
  <//>`;
}

function Confusion({ confusion, scheme, tableLink }) {
  const names = scheme.labels.map((label) => label.name);
  const most = Math.max(1, ...names.flatMap((gold) => Object.values(confusion[gold])));
  const cell = (gold, given) => {
    const number = confusion[gold][given];
    return html`<td class=${gold === given && "agreed"} style=${{ "--heat": percent(0.42 * Math.sqrt(number / most)) }}>
      ${
        number
          ? html`<a href=${tableLink({ gold, given })} aria-label="${number} with gold ${gold}, judged ${given}"
              >${count(number)}</a
            >`
          : 0
      }
    </td>`;
  };
  const breakable = (name) => sentenceCase(name).replaceAll("/", "/\u200b");
  return html`<${Section}
    class="card"
    title="Confusion matrix"
    note="Gold labels down, verdicts across. The right ones are outlined."
  >
    <${Scroller} label="Confusion matrix">
      <table class="confusion">
        <thead>
          <tr>
            <td />
            ${names.map((name) => html`<th scope="col">${breakable(name)}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${names.map(
            (gold) =>
              html`<tr>
                <th scope="row">${breakable(gold)}</th>
                ${names.map((given) => cell(gold, given))}
              </tr>`,
          )}
        </tbody>
      </table>
    <//>
  <//>`;
}

function RecallAndAccuracy({ quartiles }) {
  const range = ([low, high]) => (low === high ? percent(low) : `${percent(low)} to ${percent(high)}`);
  const bars = quartiles.map(({ recall, claims, accuracy }) => [[range(recall), count(claims, "claim")], accuracy]);
  return html`<${Section}
    class="card"
    title="Does evidence help?"
    note="Claims, grouped by how much of their gold evidence the judge saw."
  >
    <${Columns} bars=${bars} across="Evidence recall" up="Accuracy" format=${percent} most=${1} />
  <//>`;
}

function Spending({ scores, tally }) {
  const { usage } = scores;
  const ended = scores.claims || 1;
  const row = (name, total, format) => [name, format(total), format(total === null ? null : total / ended)];
  const whole = (number) => count(Number(number.toFixed(number < 100 ? 1 : 0)));
  const rows = [
    row("Time", usage.seconds, duration),
    row("Language-model calls", usage.model_calls, whole),
    row("Tokens in", usage.input_tokens, whole),
    row("Tokens out", usage.output_tokens, whole),
    row("Cost", usage.cost, dollars),
  ];
  const bars = tally?.histogram.map(([from, to, claims]) => [duration((from + to) / 2), claims]);
  return html`<${Section}
      class="card"
      title="Cost and time"
      note="Claims run side by side, so their times add up to more than the run's."
    >
      <${Figures} label="Cost and time" columns=${["In all", "A claim"]} rows=${rows} />
    <//>
    ${
      bars?.length > 0 &&
      html`<${Section}
        class="card"
        title="Time for a claim"
        note="Half took less than ${duration(tally.median_seconds)}."
      >
        <${Columns} bars=${bars} across="Time" up="Claims" touching />
      <//>`
    }`;
}

export function Diagnosis({ scores, tally, scheme, tableLink }) {
  return html`<div class="halves">
    ${scores.funnel && html`<${Funnel} funnel=${scores.funnel} />`}
    ${scores.faults.length > 0 && html`<${Faults} faults=${scores.faults} tableLink=${tableLink} />`}
    ${
      scores.labelled > 0 &&
      html`<${Confusion} confusion=${scores.confusion} scheme=${scheme} tableLink=${tableLink} />`
    }
    ${scores.recall_quartiles.length > 1 && html`<${RecallAndAccuracy} quartiles=${scores.recall_quartiles} />`}
    <${Spending} scores=${scores} tally=${tally} />
  </div>`;
}
