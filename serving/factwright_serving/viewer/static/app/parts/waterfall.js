// An attempt's spans, nested and placed in time.
import { html } from "htm/preact";
import { useState } from "preact/hooks";
import { linkHere } from "../address.js";
import { grouped } from "../base.js";
import { duration, percent } from "../format.js";
import { Mark } from "./controls.js";
import { Icon } from "./icons.js";

const FOLDED_FROM = 3;
const FOLDED_FAMILIES = ["encoder", "page", "media"];

/** The rows in order, each with its `depth`. Many like calls of one step make one row, whose `members` can unfold. */
function waterfallRows(spans, isUnfolded) {
  const ids = new Set(spans.map((span) => span.id));
  // A span is committed when it ends, so in a claim that is still going on some have no parent yet.
  const children = grouped(spans, (span) => (ids.has(span.parent) ? span.parent : null));
  const rowsOf = (span, depth) => [{ ...span, depth }, ...under(span.id, depth + 1)];
  const under = (parent, depth) => {
    const alike = grouped(children.get(parent) ?? [], (span) =>
      FOLDED_FAMILIES.includes(span.family) ? span.title : span.id,
    );
    return [...alike.values()].flatMap((members) => {
      if (members.length < FOLDED_FROM) return members.flatMap((span) => rowsOf(span, depth));
      const [{ id, start, title, family }] = members;
      const failed = members.filter((span) => span.error).length;
      const seconds = Math.max(...members.map((span) => span.start + span.seconds)) - start;
      const group = { id: `all ${id}`, title, family, start, seconds, members, depth, error: failed > 0 };
      group.detail = `× ${members.length}${failed ? `, ${failed} failed` : ""}`;
      group.unfolded = isUnfolded(group);
      return [group, ...(group.unfolded ? members.flatMap((span) => rowsOf(span, depth + 1)) : [])];
    });
  };
  return under(null, 0);
}

export function Waterfall({ spans, chosen }) {
  const [toggled, setToggled] = useState({});
  const total = Math.max(...spans.map((span) => span.start + span.seconds)) || 1;
  const rows = waterfallRows(spans, (group) => toggled[group.id] ?? group.members.some((span) => span.id === chosen));
  // One stop for the Tab key, so that the chosen call is the next. The arrow keys move within.
  const stop = rows.find(({ id }) => id === chosen) ?? rows[0];
  const move = (event) => {
    const row = event.target.closest("li");
    const next = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[event.key];
    if (!next) return;
    event.preventDefault();
    next.firstElementChild.focus();
  };
  const row = (span) => {
    const tabindex = span === stop ? 0 : -1;
    const cells = html`<span class="name" style=${{ paddingInlineStart: `${0.75 * span.depth}rem` }}>
        ${span.members && html`<${Icon} name="chevron" />`}
        ${span.error && html`<${Mark} tone="false" icon="warning"><span class="unseen">Failed: </span><//>`}
        <span class="title">${span.title}</span> <bdi class="muted">${span.detail}</bdi>
      </span>
      <span class="track"
        ><span style=${{ left: percent(span.start / total, 2), width: percent(span.seconds / total, 2) }}
      /></span>
      <span class="number muted">${span.reused ? "reused" : duration(span.seconds)}</span>`;
    const toggle = () => setToggled({ ...toggled, [span.id]: !span.unfolded });
    return html`<li key=${span.id} class="family-${span.family}">
      ${
        span.members
          ? html`<button tabindex=${tabindex} aria-expanded=${span.unfolded} onClick=${toggle}>${cells}</button>`
          : html`<a
              tabindex=${tabindex}
              href=${linkHere({ span: span.id })}
              aria-current=${span.id === chosen && "true"}
              >${cells}</a
            >`
      }
    </li>`;
  };
  return html`<ol class="waterfall" aria-label="Spans. The arrow keys move among them." onKeyDown=${move}>
    ${rows.map(row)}
  </ol>`;
}
