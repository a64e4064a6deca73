// A run's claims, searched, filtered and sorted.
import { html } from "htm/preact";
import { useEffect, useState } from "preact/hooks";
import { link, linkHere, replaceAddress } from "../address.js";
import { count, duration, languageName, NOTHING, percent, sentenceCase } from "../format.js";
import { chosenLines, FILTERS, pageOf } from "../lines.js";
import { Empty, Loaded, useData } from "../loading.js";
import { Mark, Pager, Select } from "./controls.js";
import { Icon } from "./icons.js";
import { Label, Outcome, OUTCOMES } from "./verdict.js";

const CHOICES = [...FILTERS, "search", "stage", "sort"];

export function groupName(kind, name) {
  return kind === "language" ? languageName(name) : kind === "outcome" ? OUTCOMES[name]?.[2] : sentenceCase(name);
}

export function refine(changes) {
  replaceAddress(linkHere({ ...changes, offset: null }));
}

export function SearchBox({ value = "", label = "Search the claims" }) {
  const [typed, setTyped] = useState(value);
  useEffect(() => setTyped(value), [value]);
  useEffect(() => {
    const timer = typed !== value && setTimeout(() => refine({ search: typed }), 200);
    return () => clearTimeout(timer);
  }, [typed]);
  return html`<input
    type="search"
    dir="auto"
    aria-label=${label}
    placeholder=${label}
    value=${typed}
    onInput=${(event) => setTyped(event.target.value)}
  />`;
}

function Filters({ at, tally }) {
  const select = (kind, all) => {
    const numbers = new Map(Object.entries(tally?.counts[kind] ?? {}));
    const names = new Set(
      [...(kind === "outcome" ? ["wrong", "failed"] : []), ...numbers.keys(), at[kind]].filter(Boolean),
    );
    const option = (name) => [name, groupName(kind, name) + (tally ? ` (${count(numbers.get(name) ?? 0)})` : "")];
    return html`<${Select}
      label=${sentenceCase(kind)}
      value=${at[kind]}
      options=${[["", all], ...[...names].map(option)]}
      choose=${(name) => refine({ [kind]: name })}
    />`;
  };
  const chips = Object.entries({ gold: "Gold", given: "Verdict", stage: "At fault" }).filter(([name]) => at[name]);
  return html`<div class="filters" role="search">
    <${SearchBox} value=${at.search} />
    ${select("outcome", "Any outcome")} ${select("blueprint", "Any blueprint")} ${select("language", "Any language")}
    ${chips.map(
      ([name, title]) =>
        html`<button onClick=${() => refine({ [name]: null })}>
          <span class="unseen">Remove the filter </span>${title}: ${at[name]}<${Icon} name="cross" />
        </button>`,
    )}
  </div>`;
}

function SortingHeader({ at, column, numeric, children }) {
  const order = at.sort === column && (at.descending ? "descending" : "ascending");
  const next = order === "descending" ? { sort: null, descending: null } : { sort: column, descending: Boolean(order) };
  return html`<th aria-sort=${order || undefined} class=${numeric && "number"}>
    <button onClick=${() => refine(next)}>
      ${children}${order && html`<${Icon} name=${at.descending ? "down" : "up"} />`}
    </button>
  </th>`;
}

/** The first view reads one page. Only to choose among the claims are all of them read. */
function useSheet(at) {
  const choosing = CHOICES.some((name) => at[name]);
  const poll = (data) => data.changing;
  const page = useData("claims", choosing ? null : { run: at.run, offset: at.offset }, { keep: true, poll });
  const all = useData("lines", choosing ? { run: at.run } : null, { poll });
  const scored = useData("scores", at.stage ? { run: at.run } : null, { poll });
  if (!choosing) return page;
  if (at.stage && !scored.data) return scored;
  const data =
    all.data && pageOf(chosenLines(all.data.lines, at, scored.data?.scores.faults), at.offset, all.data.size);
  return { ...all, data };
}

export function ClaimTable({ at, heading, tally }) {
  const sheet = useSheet(at);
  const table = ({ lines, total, size }) => {
    if (!lines.length) {
      const all = html`<a href=${link("run", { run: at.run })}>Show all claims</a>`;
      return html`<${Empty} title=${heading.claims ? "No claim matches" : "The run has no claims"}
        >${heading.claims > 0 && all}<//
      >`;
    }
    const [labelled, recalled] = ["gold", "recall"].map(
      (name) => lines.some((line) => line[name] !== null) || at.sort === name,
    );
    const label = (name) => html`<${Label} scheme=${heading.scheme} name=${name} />`;
    const columns = [
      ["given", "Verdict", (line) => (line.given ? label(line.given) : html`<${Outcome} of=${line.outcome} />`)],
      lines.some((line) => line.rated) && ["rated", "Editor", (line) => label(line.rated)],
      ["confidence", "Sure", (line) => line.sureness ?? NOTHING, true],
      labelled && ["gold", "Gold", (line) => html`<${GoldCell} line=${line} />`],
      recalled && ["recall", "Recall", (line) => percent(line.recall), true],
      ["blueprint", "Blueprint", (line) => (line.blueprint === "none" ? NOTHING : sentenceCase(line.blueprint))],
      ["seconds", "Time", (line) => duration(line.seconds), true],
    ].filter(Boolean);
    const row = (line) =>
      html`<tr key=${line.id}>
        <td class="id">${line.id}</td>
        <th scope="row"><a href=${link("result", { run: at.run, claim: line.id })} dir="auto">${line.claim}</a></th>
        ${columns.map(
          ([, title, cell, numeric]) => html`<td class=${numeric && "number"} data-title=${title}>${cell(line)}</td>`,
        )}
      </tr>`;
    return html`<table class="rows" aria-busy=${Boolean(sheet.busy)}>
        <caption role="status">
          ${sheet.busy ? "Looking…" : count(total, "claim")}
        </caption>
        <thead>
          <tr>
            <th class="id">Id</th>
            <${SortingHeader} at=${at} column="claim">Claim<//>
            ${columns.map(
              ([column, title, , numeric]) =>
                html`<${SortingHeader} at=${at} column=${column} numeric=${numeric}>${title}<//>`,
            )}
          </tr>
        </thead>
        <tbody>
          ${lines.map(row)}
        </tbody>
      </table>
      <${Pager} offset=${Number(at.offset ?? 0)} shown=${lines.length} size=${size} total=${total} />`;
  };
  return html`<section aria-label="Claims" class="stack">
    <${Filters} at=${at} tally=${tally} />
    <${Loaded} from=${sheet} saying="Reading ${count(heading.claims, "claim")}">${table}<//>
  </section>`;
}

function GoldCell({ line }) {
  if (!line.gold) return NOTHING;
  if (line.outcome === "right") return html`<span class="muted">Agrees</span>`;
  const name = sentenceCase(line.gold);
  return line.outcome === "wrong"
    ? html`<span class="wrong"
        ><span class="unseen">Wrong: it is </span><${Mark} tone="false" icon="cross">${name}<//></span
      >`
    : name;
}
