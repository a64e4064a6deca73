// @ts-check
// What the desk's archive holds on a claim.
import { html } from "htm/preact";
import { day } from "../format.js";
import { External, Notice } from "./controls.js";

const RELATIONS = { same: "This claim", opposite: "The opposite claim", related: "A related claim" };

/** @param {{ matches?: ArchiveMatch[] }} props */
export function EarlierChecks({ matches = [] }) {
  return matches.map(
    ({ url, claim, rating, relation, published, same_picture: samePicture }) =>
      html`<${Notice} tone="unknown">
        <strong>
          ${RELATIONS[relation]}${samePicture && ", with this picture,"}${" "}
          ${rating ? html`was rated <bdi>${rating}</bdi>` : "was checked"}${published && ` on ${day(published)}`}:
        </strong>
        ${" "}<${External} url=${url}>${claim}<//>
      <//>`,
  );
}
