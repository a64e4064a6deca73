// A result, for someone who must decide whether to trust it.
import { html } from "htm/preact";
import { link, linkHere, replaceAddress } from "../address.js";
import { boot } from "../base.js";
import { count, dollars, duration, modelName, sentenceCase } from "../format.js";
import { ArticleSection } from "../parts/article.js";
import { Pairs, Section } from "../parts/controls.js";
import { EarlierChecks } from "../parts/earlier.js";
import { EvidenceList, hasStoredPage, PageDialog, quotedPages } from "../parts/evidence.js";
import { GoldVerdict } from "../parts/gold.js";
import { CheckList, isOpen } from "../parts/ledger.js";
import { RevisionForm, StrikeButton, useRevision } from "../parts/revision-form.js";
import { LaterRevisions, RatingCard, RevisionNotice } from "../parts/revision.js";
import { Timeline } from "../parts/timeline.js";
import { VerdictCard } from "../parts/verdict.js";

function HowChecked({ of, result, callLink }) {
  const { usage, sources, blueprint } = result;
  const pages = sources.filter(({ outcome }) => outcome === "read" || outcome === "used").length;
  const named = blueprint && sentenceCase(blueprint);
  const pairs = [
    [
      "Blueprint",
      named && boot.archive?.claim == null
        ? html`<a href=${link("blueprints", { run: of.run, name: blueprint })}>${named}</a>`
        : named,
    ],
    ["Planned by", modelName(result.reasoner)],
    ["Judged by", result.verdict && modelName(result.judge)],
    ["Sources", sources.length > 0 && `${count(pages)} read of ${count(sources.length)} found`],
    ["Time", usage.seconds > 0 && duration(usage.seconds)],
    ["Model calls", usage.model_calls > 0 && count(usage.model_calls)],
    ["Tokens", usage.model_calls > 0 && count(usage.input_tokens + usage.output_tokens)],
    ["Cost", usage.cost !== null && dollars(usage.cost)],
  ];
  return html`<${Section} title="How it was checked" class="stack">
    <${Pairs} of=${pairs} />
    ${result.revision && html`<p class="note">Time and cost are those of this revision alone.</p>`}
    ${callLink && html`<p class="small">${callLink}</p>`}
  <//>`;
}

export function ResultView({ of, at, detail, deciding }) {
  const { result } = detail;
  const { evidence, checks } = result;
  const linkTo = (id) => link("result", { ...of, evidence: id });
  const pageLink = (item) => hasStoredPage(item) && link("result", { ...of, page: item.id });
  const what = !result.verdict
    ? "where it failed"
    : deciding?.is_call
      ? "the call behind the verdict"
      : "the judge's step";
  const callLink = deciding && html`<a href=${link("trace", { ...of, span: deciding.span })}>See ${what}</a>`;
  const revision = useRevision(of.run, at.edit);
  const revisable = boot.checking && result.verdict;
  const opened = evidence.find((item) => item.id === at.page && item.url);
  const [open, settled] = [checks.filter(isOpen), checks.filter((check) => !isOpen(check))];
  const list = (some) => html`<${CheckList} checks=${some} evidence=${evidence} linkTo=${linkTo} />`;
  const begun = detail.outcome !== "pending" || checks.length > 0;
  const pages = quotedPages(detail).size;
  return html`<div class="with-side result">
    <div class="stack">
      <${RevisionNotice} run=${of.run} linkTo=${linkTo} result=${result} />
      ${boot.checking && html`<${LaterRevisions} run=${of.run} />`}
      <${EarlierChecks} matches=${result.matches} />
      <${RatingCard} detail=${detail} />
      <${VerdictCard} detail=${detail} linkTo=${linkTo} />
      <${GoldVerdict} detail=${detail} callLink=${callLink} />
    </div>
    <div class="side sections">
      ${
        checks.length > 0 &&
        html`<${Section}
          title="Still unverified"
          aside=${html`<span class="note">${open.length} of ${count(checks.length, "check")}</span>`}
        >
          ${open.length ? list(open) : html`<p class="muted">Nothing: evidence settled every check.</p>`}
        <//>`
      }
      ${settled.length > 0 && html`<${Section} title="Settled">${list(settled)}<//>`}
      ${begun && html`<${HowChecked} of=${of} result=${result} callLink=${!detail.gold.label && callLink} />`}
    </div>
    <div class="sections">
      ${detail.media.map(
        (traced, number) =>
          html`<${Timeline} of=${of} detail=${detail} traced=${traced} number=${number} linkTo=${linkTo} />`,
      )}
      <${Section}
        title="Evidence"
        aside=${pages > 0 && html`<span class="note">From ${count(pages, "page")}, word for word</span>`}
      >
        <${EvidenceList}
          evidence=${evidence}
          rationale=${result.verdict?.rationale}
          chosen=${at.evidence}
          pageLink=${pageLink}
          gold=${detail.gold.evidence}
          control=${(item) => revisable && html`<${StrikeButton} id=${item.id} revision=${revision} />`}
        />
      <//>
      ${revisable && html`<${RevisionForm} revision=${revision} scheme=${detail.scheme} />`}
      <${ArticleSection} run=${of.run} detail=${detail} />
    </div>
    ${
      opened &&
      html`<${PageDialog}
        key=${opened.id}
        of=${of}
        item=${opened}
        closed=${() => replaceAddress(linkHere({ page: null }))}
      />`
    }
  </div>`;
}
