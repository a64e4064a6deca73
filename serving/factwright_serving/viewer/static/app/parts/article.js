// The cited article: written on request where claims can be checked, and else as the run has it.
import { html } from "htm/preact";
import { useState } from "preact/hooks";
import { boot } from "../base.js";
import { modelName } from "../format.js";
import { Waiting } from "../loading.js";
import { request, requestJson } from "../server.js";
import { ActionButton, CopyButton, copyText, External, Notice, Section } from "./controls.js";
import { Icon } from "./icons.js";

function sentenceText(sentence) {
  return sentence.attributed || sentence.text;
}

function articleText({ headline, paragraphs, references, notices }) {
  const cited = (sentence) => sentenceText(sentence) + sentence.references.map((number) => `[${number}]`).join("");
  const sources = references.map(({ title, name, url }, n) => `[${n + 1}] ${title || name}, ${url}`).join("\n");
  const body = paragraphs.map((paragraph) => paragraph.map(cited).join(" "));
  return [headline, ...body, sources, ...notices.map((notice) => notice.message)].filter(Boolean).join("\n\n");
}

/** `known` has the codes of the notices that the result shows already. */
function Article({ article, known }) {
  const sentence = (one) =>
    html`${sentenceText(one)}${one.references.map((number) => html`<sup dir="ltr">[${number}]</sup>`)}${" "}`;
  const details = ({ title, name, published, supplied_by: by }) =>
    [!(by && name === title) && name, published, by && `supplied by ${by}`].filter(Boolean);
  return html`<article class="card article" lang=${article.language} dir="auto">
      <h3>${article.headline}</h3>
      ${article.paragraphs.map((paragraph) => html`<p>${paragraph.map(sentence)}</p>`)}
      <ol class="small">
        ${article.references.map(
          (reference) =>
            html`<li>
              <${External} url=${reference.url}><bdi>${reference.title || reference.url}</bdi><//>
              <span class="muted"
                >${" ("}${details(reference).map((detail, n) => html`${n > 0 && ", "}<bdi>${detail}</bdi>`)})</span
              >
            </li>`,
        )}
      </ol>
    </article>
    ${article.notices.filter(({ code }) => !known.includes(code)).map(({ message }) => html`<${Notice} tone="unknown"><bdi>${message}</bdi><//>`)}`;
}

export function ArticleSection({ run, detail }) {
  const [asked, setAsked] = useState({});
  const written = asked.written ?? detail.written;
  const write = () => {
    setAsked({ busy: true });
    requestJson(`v1/checks/${encodeURIComponent(run)}/article`).then(
      (answer) => setAsked({ written: answer }),
      (error) => setAsked({ error }),
    );
  };
  const copyReview = async () =>
    copyText(await (await request(`v1/checks/${encodeURIComponent(run)}/claimreview`)).text());
  const review =
    boot.checking && html`<${ActionButton} icon="copy" done="Copied" work=${copyReview}>Copy ClaimReview<//>`;
  if (written) {
    const buttons = html`<div class="actions">
      <${CopyButton} text=${articleText(written.article)}>Copy the text<//>
      <${CopyButton} text=${written.markdown}>Copy as Markdown<//>
      ${review}
    </div>`;
    const note = `Written by ${modelName(written.article.writer)}. Read it before you publish it.`;
    return html`<${Section} title="Article" aside=${buttons} note=${note} class="stack"
      ><${Article} article=${written.article} known=${detail.result.notices.map(({ code }) => code)}
    /><//>`;
  }
  if (!detail.result.verdict || boot.archive) return null;
  if (!boot.checking) {
    const note = html`None has been written. <code>factwright write RUN</code> writes one for each verdict.`;
    return html`<${Section} title="Article" note=${note} />`;
  }
  return html`<${Section}
    title="Article"
    note="A short fact-check from this evidence, with a citation for each statement."
    class="stack"
  >
    ${
      asked.error &&
      html`<${Notice} tone="false" role="alert"
        >The article could not be
        written.${" "}${
          asked.error.status === 503
            ? html`Try again in a while.
                <details>
                  <summary>What the server said</summary>
                  ${asked.error.detail}
                </details>`
            : asked.error.message
        }<//
      >`
    }
    ${
      asked.busy
        ? html`<${Waiting}>Writing…<//>`
        : html`<div class="actions">
            <button onClick=${write}><${Icon} name="page" />Write the article</button>${review}
          </div>`
    }
  <//>`;
}
