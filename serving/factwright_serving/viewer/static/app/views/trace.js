// A trace, for someone who must find where a check went wrong.
import { html } from "htm/preact";
import { useEffect, useRef } from "preact/hooks";
import { linkHere } from "../address.js";
import { boot } from "../base.js";
import { count, sentenceCase } from "../format.js";
import { Empty } from "../loading.js";
import { CallPanel } from "../parts/call.js";
import { Section, useArrival } from "../parts/controls.js";
import { FATES, GoldEvidence, GoldVerdict, SourceList } from "../parts/gold.js";
import { LedgerTable } from "../parts/ledger.js";
import { Research } from "../parts/research.js";
import { Reading, VerdictCard } from "../parts/verdict.js";
import { iterationName, Iterations, PathTaken } from "../parts/walk.js";
import { Waterfall } from "../parts/waterfall.js";

function Calls({ of, at, trace }) {
  const span = trace.attempts.flatMap((attempt) => attempt.spans).find(({ id }) => id === at.span);
  const panel = useRef();
  const section = useArrival(useRef(at.span).current, "start");
  useEffect(() => {
    panel.current?.scrollTo(0, 0);
    if (span && section.current.getBoundingClientRect().top > innerHeight / 2) section.current.scrollIntoView();
    // Where it lies below the waterfall and not beside it, it would change out of sight.
    if (span && getComputedStyle(panel.current).position !== "sticky") panel.current.scrollIntoView();
  }, [span?.id]);
  if (!trace.attempts.length) return html`<${Section} title="Calls" note="None has been made yet." />`;
  const last = trace.attempts.length - 1;
  const attempt = ({ spans, inherited }, n) =>
    html`${last > 0 && html`<h3>${inherited ? "Inherited" : n === last ? "Last attempt" : "An earlier attempt"}</h3>`}
      <${Waterfall} spans=${spans} chosen=${at.span} />`;
  const note = boot.archive && !boot.archive.pages && "The text of pages is left out of this export.";
  return html`<div ref=${section} tabindex="-1">
    <${Section} title="Calls" note=${note}>
      <div class="halves top">
        <div class="card spans">${trace.attempts.map(attempt)}</div>
        <div class="card panel stack" ref=${panel} role="region" aria-label="The chosen call" tabindex="0">
          ${
            span
              ? html`<${CallPanel}
                  key=${span.id}
                  of=${of}
                  span=${span}
                  iterations=${trace.iterations}
                  deciding=${trace.deciding?.span === span.id && trace.deciding}
                />`
              : html`<${Empty} title="Choose a call">
                  <p>Its prompt and reply, query or page is shown here.</p>
                  ${
                    trace.deciding?.is_call &&
                    html`<a href=${linkHere({ span: trace.deciding.span })}>Start with the one that decided</a>`
                  }
                <//>`
          }
        </div>
      </div>
    <//>
  </div>`;
}

export function TraceView({ of, at, detail, trace }) {
  const { iterations, blueprint } = trace;
  const { sources } = detail.result;
  const chosen = iterations[Number(at.iteration)] ? Number(at.iteration) : iterations.length - 1;
  const order = Object.keys(FATES).reverse();
  const furthestFirst = [...sources].sort((a, b) => order.indexOf(a.outcome) - order.indexOf(b.outcome));
  const guided = blueprint && blueprint.name !== "none" ? `Through “${sentenceCase(blueprint.name)}”` : "Unguided";
  const ledgers = iterations.map(({ checks }, number) => [iterationName(number), checks]);
  return html`<div class="sections">
    ${!detail.result.verdict && html`<${VerdictCard} detail=${detail} />`}
    <${GoldVerdict} detail=${detail} />
    ${detail.result.reading && html`<div class="card"><${Reading} result=${detail.result} /></div>`}
    ${
      iterations.length > 0 &&
      html`<${Section} title="Path" note="${guided}. Choose an iteration to fork from it.">
          <div class="card halves top">
            <div><${PathTaken} trace=${trace} detail=${detail} until=${chosen} /></div>
            <${Iterations} iterations=${iterations} chosen=${chosen} />
          </div>
        <//>
        <${Section} title="Ledger" note="Each check after each iteration. Changes are in bold.">
          <div class="card">
            <${LedgerTable} label="Ledger" ledgers=${ledgers} absent="Not yet due" chosen=${chosen} />
          </div>
        <//>`
    }
    <${Research} turns=${trace.turns} />
    <${GoldEvidence} gold=${detail.gold} upperBound=${detail.upper_bound} />
    <${Calls} of=${of} at=${at} trace=${trace} />
    ${
      sources.length > 0 &&
      html`<details class="card">
        <summary>${count(sources.length, "source")} considered, and what became of each</summary>
        <${SourceList} sources=${furthestFirst} />
      </details>`
    }
  </div>`;
}
