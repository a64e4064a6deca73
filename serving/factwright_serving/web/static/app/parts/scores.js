// A run's scores, and where it loses them.
"use strict";

const VERDICT_MEASURES = ["accuracy", "macro_f1", "mse"];
const RECALL_MEASURES = ["source_recall", "recall_at_10", "finding_recall"];

function figure(name, value) {
  if (value == null) return NOTHING;
  return /accuracy|recall|flips/.test(name) ? percent(value, 1) : value.toFixed(3);
}

function intervalOf(scores, name) {
  return scores.intervals[name]?.map((end) => figure(name, end)).join(" to ");
}

/** Takes the same room before the scores have come, so that nothing moves under the reader. */
function Headlines({ scored }) {
  if (scored.error) return html`<div class="card"><${Failure} error=${scored.error} retry=${scored.retry} /></div>`;
  const { scores, titles } = scored.data ?? {};
  if (scores && !Object.keys(scores.counts).length) {
    return html`<${Notice} tone="unknown">The claims came without gold labels or sources, so nothing is scored.<//>`;
  }
  const tile = (name) => html`<div>
    <dt>${titles[name]}</dt>
    <dd class="figure">${figure(name, scores[name])}</dd>
    <dd class="note">${intervalOf(scores, name) ?? "no gold data"}</dd>
  </div>`;
  const card = (title, names, note) => html`<${Section} class="card headline" title=${title} aside=${html`<span class="note">${note}</span>`}>
    ${scores ? html`<dl>${names.map(tile)}</dl>` : html`<${Waiting}>Scoring…<//>`}
  <//>`;
  const always = scores?.majority && `Always “${scores.majority.label}”: ${figure("accuracy", scores.majority.accuracy)}`;
  return html`<div class="halves">
    ${card("Verdicts", VERDICT_MEASURES, always)} ${card("Evidence recall", RECALL_MEASURES, scores && "With 95% intervals")}
  </div>`;
}

/** Each row is a name, a number, and perhaps a note and a link. */
function BarList({ rows, total }) {
  return html`<ul class="bars">
    ${rows.map(
      ([name, number, note, href]) => html`<li>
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
  return html`<${Section} class="card" title="Source funnel" note="How far each gold source got."><${BarList} rows=${rows} total=${sources} /><//>`;
}

function Faults({ faults, tableLink }) {
  const stages = [...grouped(faults, (fault) => fault.stage)].sort((a, b) => b[1].length - a[1].length);
  const rows = stages.map(([stage, all]) => [sentenceCase(stage), all.length, STAGES[stage], tableLink({ stage })]);
  return html`<${Section} class="card" title="Most likely at fault" note="For each wrong verdict. A pointer for reading its trace, not a proof.">
    <${BarList} rows=${rows} total=${faults.length} />
  <//>`;
}

function Confusion({ confusion, scheme, tableLink }) {
  const names = scheme.labels.map((label) => label.name);
  const most = Math.max(1, ...names.flatMap((gold) => Object.values(confusion[gold])));
  const cell = (gold, given) => {
    const number = confusion[gold][given];
    return html`<td class=${gold === given && "agreed"} style=${{ "--heat": percent(0.42 * Math.sqrt(number / most)) }}>
      ${number ? html`<a href=${tableLink({ gold, given })} aria-label="${number} with gold ${gold}, judged ${given}">${count(number)}</a>` : 0}
    </td>`;
  };
  const breakable = (name) => sentenceCase(name).replaceAll("/", "/\u200b");
  return html`<${Section} class="card" title="Confusion matrix" note="Gold labels down, verdicts across. The right ones are outlined.">
    <${Scroller} label="Confusion matrix">
      <table class="confusion">
        <thead><tr><td />${names.map((name) => html`<th scope="col">${breakable(name)}</th>`)}</tr></thead>
        <tbody>${names.map((gold) => html`<tr><th scope="row">${breakable(gold)}</th>${names.map((given) => cell(gold, given))}</tr>`)}</tbody>
      </table>
    <//>
  <//>`;
}

function RecallAndAccuracy({ quartiles }) {
  const range = ([low, high]) => (low === high ? percent(low) : `${percent(low)} to ${percent(high)}`);
  const bars = quartiles.map(({ recall, claims, accuracy }) => [[range(recall), count(claims, "claim")], accuracy]);
  return html`<${Section} class="card" title="Does evidence help?" note="Claims, grouped by how much of their gold evidence the judge saw.">
    <${Columns} bars=${bars} across="Evidence recall" up="Accuracy" format=${percent} most=${1} />
  <//>`;
}

function Spending({ scores, tally }) {
  const { usage } = scores;
  const ended = scores.claims - scores.pending || 1;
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
  return html`<${Section} class="card" title="Cost and time" note="Claims run side by side, so their times add up to more than the run's.">
      <${Figures} label="Cost and time" columns=${["In all", "A claim"]} rows=${rows} />
    <//>
    ${bars?.length > 0 &&
    html`<${Section} class="card" title="Time for a claim" note="Half took less than ${duration(tally.median_seconds)}.">
      <${Columns} bars=${bars} across="Time" up="Claims" touching />
    <//>`}`;
}

/** Each row starts with its name. */
function Figures({ label, columns, rows }) {
  return html`<${Scroller} label=${label}>
    <table class="figures">
      <thead><tr><td />${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
      <tbody>${rows.map(([name, ...cells]) => html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
    </table>
  <//>`;
}

function Diagnosis({ scores, tally, scheme, tableLink }) {
  return html`<div class="halves">
    ${scores.funnel && html`<${Funnel} funnel=${scores.funnel} />`}
    ${scores.faults.length > 0 && html`<${Faults} faults=${scores.faults} tableLink=${tableLink} />`}
    ${scores.labelled > 0 && html`<${Confusion} confusion=${scores.confusion} scheme=${scheme} tableLink=${tableLink} />`}
    ${scores.recall_quartiles.length > 1 && html`<${RecallAndAccuracy} quartiles=${scores.recall_quartiles} />`}
    <${Spending} scores=${scores} tally=${tally} />
  </div>`;
}

function AllScores({ scores, titles, tableLink }) {
  const measured = Object.keys(titles).filter((name) => scores[name] != null);
  if (!measured.length) return html`<${Empty} title="Nothing is scored"><p>Give the claims a <code>label</code>, and run them again.</p><//>`;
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
      kind === "modality" ? sentenceCase(name) : html`<a href=${tableLink({ [kind]: name })}>${groupName(kind, name)}</a>`,
      count(group.claims),
      ...shown.map((measure) => figure(measure, group[measure])),
    ];
    return html`<${Section} class="card" title="By ${kind}">
      <${Figures} label="By ${kind}" columns=${["Claims", ...shown.map((name) => titles[name])]} rows=${Object.entries(groups).map(row)} />
    <//>`;
  };
  return html`<div class="stack">
    <${Section} class="card" title="Every measure" note="A failed or pending claim counts as wrong, with no evidence.">
      <${Figures} label="Every measure" columns=${["Value", "95% interval", "Always the commonest label", "Claims"]} rows=${rows} />
    <//>
    ${Object.entries(scores.breakdowns).filter(([, groups]) => Object.keys(groups).length > 1).map(breakdown)}
  </div>`;
}
