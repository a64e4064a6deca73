// What the result and the trace of a claim share: its data, its heading and its tabs.
import { html } from "htm/preact";
import { link, linkBack, queryString } from "../address.js";
import { boot, useTitle } from "../base.js";
import { day, languageName } from "../format.js";
import { Loaded, useData } from "../loading.js";
import { ActionButton, Facts, Tabs } from "../parts/controls.js";
import { CheckAgain } from "../parts/history.js";
import { download } from "../server.js";
import { ResultView } from "./result.js";
import { TraceView } from "./trace.js";

export function ClaimHeading({ claim, crumbs }) {
  return html`<header class="title">
    ${crumbs && html`<p class="crumbs">${crumbs}</p>`}
    <h1 class="claim ${claim.text.length > 240 ? "long" : ""}" dir="auto">${claim.text}</h1>
    <${Facts}
      of=${[
        claim.claimant && html`Said by <bdi>${claim.claimant}</bdi>`,
        claim.date && day(claim.date),
        claim.language && languageName(claim.language),
      ]}
    />
  </header>`;
}

/** Its detail and its trace, which fill in until it has ended. */
export function useClaim(of) {
  return [
    useData("claim", of, { poll: ({ outcome }) => outcome === "pending" }),
    useData("trace", of, { poll: ({ ended }) => !ended }),
  ];
}

/** On a server that checks claims a run is one check, and `claim` is left out. */
export function ClaimView({ view, at }) {
  const of = { run: at.run, claim: at.claim };
  const [detail, trace] = useClaim(of);
  useTitle(detail.data?.claim.text);
  const parent = boot.checking ? ["History", linkBack("runs")] : [at.run, linkBack("run", { run: at.run })];
  const crumbs =
    boot.archive?.claim == null &&
    html`<a href=${parent[1]}><bdi>${parent[0]}</bdi></a
      >${at.claim && html` / Claim <bdi>${at.claim}</bdi>`}`;
  const links = [
    ["Result", link("result", of), view === "result"],
    ["Trace", link("trace", of), view === "trace"],
    boot.archive?.runs.length !== 1 && ["Compare", link("compare", of)],
  ];
  return html`<${Loaded} from=${detail}>
    ${(data) =>
      html`<div class="stack">
        <${ClaimHeading} claim=${data.claim} crumbs=${crumbs} />
        <${Tabs} label="Views of the claim" links=${links}>
          <div class="actions">
            ${boot.checking && data.outcome !== "pending" && html`<${CheckAgain} run=${at.run} />`}
            ${
              !boot.archive &&
              html`<${ActionButton}
                icon="download"
                done="Saved"
                work=${() => download(`ui/export${queryString(of)}`, `check-${data.claim.id}.html`)}
                >Download<//
              >`
            }
          </div>
        <//>
        ${
          view === "result"
            ? html`<${ResultView}
                key=${link(view, of)}
                of=${of}
                at=${at}
                detail=${data}
                deciding=${trace.data?.deciding}
              />`
            : html`<${Loaded} from=${trace}
                >${(walked) => html`<${TraceView} of=${of} at=${at} detail=${data} trace=${walked} />`}<//
              >`
        }
      </div>`}
  <//>`;
}
