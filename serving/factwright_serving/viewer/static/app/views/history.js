// @ts-check
// On a server that checks claims: the checks that this key has made.
import { html } from "htm/preact";
import { useTitle } from "../base.js";
import { Empty, Loaded, useData } from "../loading.js";
import { ActionButton, Pager } from "../parts/controls.js";
import { CheckHistory, hasOpenChecks } from "../parts/history.js";
import { SearchBox } from "../parts/table.js";
import { download } from "../server.js";

/** @param {{ at: Record<string, string> }} props */
export function HistoryView({ at: { search, offset } }) {
  useTitle("History");
  const history = useData("history", { search, offset }, { keep: true, poll: hasOpenChecks });
  /** @param {{ entries: HistoryEntry[], more: boolean, size: number }} page */
  const list = ({ entries, more, size }) => {
    if (!entries.length) {
      const title = search ? "No check matches the search" : "Nothing has been checked yet";
      return html`<${Empty} title=${title}><a href="#/">Check a claim</a><//>`;
    }
    return html`<${CheckHistory} entries=${entries} />
      <${Pager} offset=${Number(offset ?? 0)} shown=${entries.length} size=${size} more=${more} />`;
  };
  return html`<section class="narrow sections">
    <header class="spread">
      <h1>History</h1>
      <${ActionButton} icon="download" done="Saved" work=${() => download("v1/ratings", "ratings.zip")}>
        Export the editors' ratings
      <//>
    </header>
    <div class="filters" role="search"><${SearchBox} value=${search} label="Search your checks" /></div>
    <${Loaded} from=${history}>${list}<//>
  </section>`;
}
