// What each iteration of an investigation did.
import { html } from "htm/preact";
import { linkHere } from "../address.js";
import { boot } from "../base.js";
import { count, sentenceCase } from "../format.js";
import { Command, Facts } from "./controls.js";
import { BlueprintGraph } from "./graph.js";
import { Icon } from "./icons.js";
import { isOpen } from "./ledger.js";

export function iterationName(number) {
  return number ? `Iteration ${number}` : "Opening";
}

/** The graph as it had been walked after iteration `until`. */
export function PathTaken({ trace, detail, until = trace.iterations.length - 1 }) {
  if (!trace.blueprint) return null;
  const path = trace.iterations.slice(1, until + 1).map((iteration) => iteration.node);
  const judged = until === trace.iterations.length - 1 && Boolean(detail.result.verdict);
  const unreached =
    judged && trace.blueprint.verification_graph.nodes.find(({ id }) => id === trace.iterations[until].next);
  return html`<${BlueprintGraph} blueprint=${trace.blueprint} path=${path} judged=${judged} /> ${
      unreached &&
      html`<p class="note">It reached a limit before “${sentenceCase(unreached.id)}”, and went to the judge.</p>`
    }`;
}

/** With `chosen`, each is a link, and that one shows its fork. */
export function Iterations({ iterations, chosen }) {
  const one = ({ node, checks, queries, found, fork }, number) => {
    const title = number ? sentenceCase(node) : "Opening";
    const settled = `${checks.filter((check) => !isOpen(check)).length} of ${count(checks.length, "check")} settled`;
    return html`<li class=${number === chosen && "chosen"}>
      <span class="step">${number}</span>
      <div>
        <h3>
          ${
            chosen == null
              ? title
              : html`<a href=${linkHere({ iteration: String(number) })} aria-current=${number === chosen && "step"}
                  >${title}</a
                >`
          }
        </h3>
        <${Facts}
          of=${
            number
              ? [found > 0 && `${count(found, "piece")} of evidence found`, settled]
              : [`${count(checks.length, "check")} opened`]
          }
        />
        ${
          queries.length > 0 &&
          html`<ul class="queries">
            ${queries.map((query) => html`<li><${Icon} name="search" /><span dir="auto">${query}</span></li>`)}
          </ul>`
        }
        ${number === chosen && html`<${Fork} line=${fork} saying="To keep all up to here, and go on live" />`}
      </div>
    </li>`;
  };
  return html`<ol class="iterations">
    ${iterations.map(one)}
  </ol>`;
}

export function Fork({ line, saying }) {
  const where = boot.checking ? " (on the server, among the checks in its data folder)" : "";
  return html`<div class="fork">
    <p class="note">${saying}${where}:</p>
    <${Command} line=${line} />
  </div>`;
}
