// One claim as two runs checked it.
import { html } from "htm/preact";
import { link, linkBack } from "../address.js";
import { boot } from "../base.js";
import { count, duration, sentenceCase } from "../format.js";
import { Loaded } from "../loading.js";
import { Facts, Notice, Section } from "../parts/controls.js";
import { Incomparable, RunName } from "../parts/differences.js";
import { EvidenceList, quotedPages } from "../parts/evidence.js";
import { GoldVerdict } from "../parts/gold.js";
import { LedgerTable } from "../parts/ledger.js";
import { RatingCard } from "../parts/revision.js";
import { VerdictCard } from "../parts/verdict.js";
import { Iterations, PathTaken } from "../parts/walk.js";
import { ClaimHeading, useClaim } from "./claim.js";

function useSide(run, claim) {
  const of = { run, claim };
  const [detail, trace] = useClaim(of);
  const data = detail.data && trace.data && { of, detail: detail.data, trace: trace.data };
  return { data, error: detail.error ?? trace.error };
}

function PathCard({ of, detail, trace }) {
  const { seconds, model_calls: calls } = detail.result.usage;
  const facts = [
    trace.blueprint && sentenceCase(trace.blueprint.name),
    duration(seconds),
    calls > 0 && count(calls, "model call"),
  ];
  return html`<div class="card stack">
    <div class="spread"><${Facts} of=${facts} /><a class="small" href=${link("trace", of)}>Full trace</a></div>
    <${PathTaken} trace=${trace} detail=${detail} />
    <${Iterations} iterations=${trace.iterations} />
  </div>`;
}

export function SideBySide({ at, choosers }) {
  const [first, second] = [useSide(at.run, at.claim), useSide(at.against, at.claim)];
  if (!first.data || !second.data) {
    return html`<header class="title"><h1>Compare</h1></header>
      ${choosers}<${Loaded} from=${{ error: first.error ?? second.error }} />`;
  }
  const sides = [first.data, second.data];
  const names = boot.checking ? ["First check", "Second check"] : [at.run, at.against];
  const pagesOf = ({ detail }) => quotedPages(detail);
  const pages = sides.map(pagesOf);
  const shared = [...pages[0]].filter((url) => pages[1].has(url)).length;
  const [onlyFirst, onlySecond] = pages.map((own) => own.size - shared);
  const pair = (part) =>
    html`<div class="pair">
      ${sides.map(
        (side, n) =>
          html`<div class="stack">
            <p class="owner"><${RunName} name=${names[n]} upperBound=${side.detail.upper_bound} /></p>
            ${part(side, n)}
          </div>`,
      )}
    </div>`;
  const linkFor = (of) => (id) => link("result", { ...of, evidence: id });
  const crumbs =
    !boot.checking &&
    boot.archive?.claim == null &&
    html`<a href=${linkBack("compare", { run: at.run, against: at.against })}>Compare</a> / Claim${" "}<bdi
        >${at.claim}</bdi
      >`;
  const texts = sides.map(({ detail }) => detail.claim.text);
  return html`<${ClaimHeading} claim=${sides[0].detail.claim} crumbs=${crumbs} />
    ${choosers}
    <${Incomparable} sides=${sides.map(({ detail }, n) => ({ ...detail, name: names[n] }))} />
    ${texts[0] !== texts[1] && html`<${Notice}>The second is about another claim: <q dir="auto">${texts[1]}</q><//>`}
    <div class="sections">
      ${pair(
        ({ of, detail }) =>
          html`<${RatingCard} detail=${detail} /><${VerdictCard}
              detail=${detail}
              linkTo=${linkFor(of)}
            /><${GoldVerdict} detail=${detail} />`,
      )}
      <${Section} title="Checks" note="Where the second differs, it is in bold.">
        <div class="card">
          <${LedgerTable}
            label="Checks"
            absent="Not asked"
            ledgers=${sides.map(({ detail }, n) => [names[n], detail.result.checks])}
          />
        </div>
      <//>
      <${Section} title="Path">${pair((side) => html`<${PathCard} ...${side} />`)}<//>
      <${Section}
        title="Evidence"
        note="${count(shared, "page")} in common; ${onlyFirst} only in the first, and ${onlySecond} only in the second."
      >
        ${pair(({ detail: { result, gold } }, n) => {
          const isOwn = (item) => pages[n].has(item.url) && !pages[1 - n].has(item.url);
          const remark = (item) => isOwn(item) && html`<strong class="only">Only here</strong>`;
          const ownFirst = [...result.evidence].sort((a, b) => isOwn(b) - isOwn(a));
          return html`<${EvidenceList}
            evidence=${ownFirst}
            rationale=${result.verdict?.rationale}
            remark=${remark}
            gold=${gold.evidence}
          />`;
        })}
      <//>
    </div>`;
}
