// Quotes, and each in the page that it came from.
import { html } from "htm/preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { boot } from "../base.js";
import { day, isWeb, siteOf } from "../format.js";
import { Loaded, useData } from "../loading.js";
import { External, Facts, Mark, Notice, useArrival } from "./controls.js";
import { Icon } from "./icons.js";

const STANCES = {
  supports: ["true", "Supports the claim"],
  refutes: ["false", "Against the claim"],
};

export const MATCHES = { exact: "Exact match", partial: "Partial match", unconfirmed: "Not a confirmed match" };

/** The quote where it stands among its heading and its neighbours. */
function QuoteContext({ item }) {
  const line = (text) =>
    html`<p dir="auto">${text === "[the quote]" ? html`<mark class="chosen">${item.quote}</mark>` : text}</p>`;
  return html`<details class="context">
    <summary aria-label="The context of ${item.id}">Context</summary>
    ${item.context.split("\n").map(line)}
  </details>`;
}

function sourceOf(item, isGold) {
  if (isGold) return html`<${Mark} tone="mixed" icon="warning">Gold data: the fact-checkers' finding, not a quote<//>`;
  if (!item.url) return item.kind === "calculation" ? "Calculated by our own tools" : "Observed by our own tools";
  return html`<${External} url=${item.url}
    >${item.supplied && !isWeb(item.url) ? item.supplied.name : siteOf(item.url)}<//
  >`;
}

function EvidenceItem({ item, chosen, isGold, pageLink, remark, control }) {
  const stance = STANCES[item.stance];
  const source = sourceOf(item, isGold);
  const isSum = item.kind === "calculation";
  const words = isSum ? html`<code dir="ltr" class="sum">${item.quote}</code>` : item.quote;
  return html`<li class="evidence ${chosen ? "chosen" : ""}" ref=${useArrival(chosen)} tabindex="-1">
    <span class="tag">${item.id}</span>
    <div>
      ${item.headers && html`<p class="note" dir="auto">${item.headers}</p>`}
      ${item.url && !isGold ? html`<blockquote dir="auto">${words}</blockquote>` : html`<p dir="auto">${words}</p>`}
      ${item.takeaway && html`<p class="note"><em>${isSum ? "What it shows:" : "The model's reading:"}</em> <bdi>${item.takeaway}</bdi></p>`}
      ${item.context && html`<${QuoteContext} item=${item} />`}
      <div class="spread">
        <${Facts}
          of=${[
            stance && html`<${Mark} tone=${stance[0]}>${stance[1]}<//>`,
            source,
            item.supplied && html`<strong class="only">Supplied by <bdi>${item.supplied.by}</bdi></strong>`,
            item.published && day(item.published),
            item.archived && `archived ${day(item.archived)}`,
            item.kind === "snippet" && "a search snippet only",
            item.relation && "from the archive",
            item.match && MATCHES[item.match],
            !item.match && item.picture === "different" && "its picture is another",
            item.lacks && `has no entry for ${item.lacks}`,
            remark,
          ]}
        />
        <div class="actions">
          ${pageLink && !isGold && html`<a class="small" href=${pageLink} aria-label="See ${item.id} in its page">See in its page</a>`}
          ${control}
        </div>
      </div>
    </div>
  </li>`;
}

/** What the rationale cites comes first, and the long tail is folded away. */
export function EvidenceList({ evidence, rationale = "", chosen, pageLink, remark, control, gold = [], fewest = 6 }) {
  const [unfolded, setUnfolded] = useState(false);
  if (!evidence.length) return html`<p class="muted">No evidence has been found.</p>`;
  const ids = new Set(rationale.match(/\bE\d+\b/g));
  const cited = evidence.filter((item) => ids.has(item.id));
  const all = [...cited, ...evidence.filter((item) => !ids.has(item.id))];
  const first = Math.max(fewest, cited.length);
  const shown = unfolded || all.findIndex((item) => item.id === chosen) >= first ? all : all.slice(0, first);
  return html`<ol class="quotes">
      ${shown.map(
        (item) =>
          html`<${EvidenceItem}
            key=${item.id}
            item=${item}
            chosen=${item.id === chosen}
            pageLink=${pageLink?.(item)}
            remark=${remark?.(item)}
            control=${control?.(item)}
            isGold=${gold.includes(item.id)}
          />`,
      )}
    </ol>
    ${
      shown.length < all.length &&
      html`<button onClick=${() => setUnfolded(true)}>Show ${all.length - first} more</button>`
    }`;
}

export function quotedPages({ result, gold }) {
  return new Set(result.evidence.filter(({ id, url }) => url && !gold.evidence.includes(id)).map(({ url }) => url));
}

export function hasStoredPage(item) {
  return item.url && item.kind !== "snippet" && !item.relation && (!boot.archive || boot.archive.pages);
}

export function PageDialog({ of, item, closed }) {
  const dialog = useRef();
  const page = useData("page", { ...of, url: item.url });
  const title = useId();
  useLayoutEffect(() => dialog.current.showModal(), []);
  useEffect(() => dialog.current.querySelector("mark.chosen")?.scrollIntoView({ block: "center" }), [page.data]);
  const close = () => dialog.current.close();
  const part = ({ text, evidence }) =>
    evidence
      ? html`<mark class=${evidence.includes(item.id) && "chosen"} title=${evidence.join(", ")}>${text}</mark>`
      : text;
  return html`<dialog
    ref=${dialog}
    aria-labelledby=${title}
    onClose=${closed}
    onClick=${(event) => event.target === dialog.current && close()}
  >
    <header>
      <div>
        <h2 id=${title} dir="auto">${item.title || siteOf(item.url)}</h2>
        <${Facts}
          of=${[
            item.supplied && !isWeb(item.url) ? item.supplied.name : html`<${External} url=${item.url} />`,
            item.published && day(item.published),
            page.data?.archived ? `as archived on ${day(page.data.archived)}` : "as it was read for this check",
          ]}
        />
      </div>
      <button class="quiet" onClick=${close} aria-label="Close" autofocus><${Icon} name="cross" /></button>
    </header>
    <div class="body" tabindex="0" role="group" aria-label="The page's text">
      <${Loaded} from=${page}>
        ${({ parts }) => html`
          ${
            !parts.some(({ evidence }) => evidence?.includes(item.id)) &&
            html`<${Notice}>This copy does not have the quote: <q dir="auto">${item.quote}</q><//>`
          }
          <div class="page-text">${paragraphsOf(parts).map((line) => html`<p dir="auto">${line.map(part)}</p>`)}</div>
        `}
      <//>
    </div>
  </dialog>`;
}

/** The parts, cut again at the ends of lines, and listed by line. */
function paragraphsOf(parts) {
  const lines = [[]];
  for (const part of parts) {
    part.text.split("\n").forEach((text, n) => {
      if (n) lines.push([]);
      if (text) lines.at(-1).push({ ...part, text });
    });
  }
  return lines.filter((line) => line.length);
}
