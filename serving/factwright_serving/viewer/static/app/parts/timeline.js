// A claim's picture or video beside the copies that were found, in the order of their dates.
import { html } from "htm/preact";
import { count, day, percent, siteOf, timecode } from "../format.js";
import { useData } from "../loading.js";
import { External, Facts, Section } from "./controls.js";
import { MATCHES } from "./evidence.js";
import { Icon } from "./icons.js";

/** A picture of the record, with a box around each of `regions`. */
export function Picture({ of, picture, alt, regions = [] }) {
  const { data, error } = useData("picture", picture ? { ...of, picture } : null);
  if (!data) {
    const why = !picture ? "The record holds no copy of it." : error?.message;
    return html`<div class="frame blank"><${Icon} name="picture" />${why}</div>`;
  }
  const box = ({ left, top, right, bottom }) => {
    const edges = Object.entries({ left, top, width: right - left, height: bottom - top });
    return html`<span class="region" style=${Object.fromEntries(edges.map(([name, x]) => [name, percent(x, 1)]))} />`;
  };
  return html`<div class="frame">
    <span><img src=${data} alt=${alt} />${regions.map(box)}</span>
  </div>`;
}

function interval(from, to) {
  const days = Math.round((new Date(to) - new Date(from)) / 86_400_000);
  if (days < 60) return days ? `${count(days, "day")} later` : "the same day";
  return `${days < 730 ? count(Math.floor(days / 30.44), "month") : count(Math.floor(days / 365), "year")} later`;
}

export function Timeline({ of, detail, traced, number, linkTo }) {
  const { attachment, appearances } = traced;
  const { claim, result } = detail;
  const itemOf = (appearance) => result.evidence.find((item) => item.id === appearance.evidence);
  const earliest = appearances.find((one) => itemOf(one).match !== "unconfirmed");
  const matched = earliest && itemOf(earliest).seconds;
  const distance = (still) => Math.abs(still.seconds - matched);
  const [still] = [...attachment.stills].sort((a, b) => distance(a) - distance(b));
  const isVideo = still.seconds !== null;

  const copy = (appearance) => {
    const item = itemOf(appearance);
    return {
      date: appearance.day,
      title: item.topic === "origin" ? "Earliest copy found" : item.match === "unconfirmed" ? "A lookalike" : "A copy",
      body: html`<${Picture} of=${of} picture=${appearance.picture} alt="The copy on ${siteOf(item.url)}" />
        <blockquote dir="auto">${item.quote}</blockquote>
        <${Facts}
          of=${[
            html`<a class="citation" href=${linkTo(item.id)}>${item.id}</a>`,
            html`<${External} url=${item.url}>${siteOf(item.url)}<//>`,
            MATCHES[item.match],
          ]}
        />`,
    };
  };
  const changes = new Intl.ListFormat("en").format(earliest?.changes ?? []);
  const own = {
    date: claim.date,
    title: "In the claim",
    isClaim: true,
    body: html`<${Picture}
        of=${of}
        picture=${still.digest}
        alt="The claim's ${attachment.name}"
        regions=${isVideo ? [] : earliest?.regions}
      />
      <blockquote dir="auto">${claim.text}</blockquote>
      <${Facts} of=${[claim.media[number], isVideo && `at ${timecode(still.seconds)}`]} />
      ${changes && html`<p class="note">Against the earliest copy, it ${changes}.</p>`}`,
  };
  const before = (one) => one.day && (!claim.date || one.day <= claim.date);
  const stops = [...appearances.filter(before).map(copy), own, ...appearances.filter((one) => !before(one)).map(copy)];

  return html`<${Section}
    title="Where ${detail.media.length > 1 ? attachment.name : isVideo ? "the video" : "the picture"} appeared"
    note=${!earliest && "No earlier copy was found. That does not show that it is new, or genuine."}
  >
    <ol class="timeline">
      ${stops.map(
        ({ date, title, isClaim, body }, n) =>
          html`<li class=${isClaim && "own"}>
            <h3>${date ? day(date) : "Undated"}</h3>
            <p class="note">${title}${date && stops[n - 1]?.date && `, ${interval(stops[n - 1].date, date)}`}</p>
            ${body}
          </li>`,
      )}
    </ol>
    ${
      isVideo &&
      html`<ol class="frames" aria-label="Key frames">
        ${attachment.stills.map(
          ({ digest, seconds }) =>
            html`<li><${Picture} of=${of} picture=${digest} alt="A key frame" />${timecode(seconds)}</li>`,
        )}
      </ol>`
    }
  <//>`;
}
