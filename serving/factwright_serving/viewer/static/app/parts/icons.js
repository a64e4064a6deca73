// Shapes that say again whatever a colour says.
import { html } from "htm/preact";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";
const ICONS = {
  true: `${RING}M8 12.4l2.8 2.8 5.2-5.8`,
  false: `${RING}M9 9l6 6M15 9l-6 6`,
  mixed: `${RING}M7.8 12.6c1.4-2.6 2.8-1.8 4.2-.6s2.8 2 4.2-.6`,
  unknown: `${RING}M9.6 9.6a2.5 2.5 0 1 1 3.6 2.3c-.8.4-1.2.9-1.2 1.7M12 16.6v.1`,
  open: RING,
  pending: `${RING}M12 7.5V12l3 2`,
  info: `${RING}M12 11v5.5M12 7.8v.1`,
  warning: "M12 4l9 15.5H3zM12 10v4.2M12 16.8v.1",
  tick: "M5 12.5l4.5 4.5L19 7.5",
  cross: "M6 6l12 12M18 6L6 18",
  chevron: "M9 6l6 6-6 6",
  up: "M12 19V5M6 11l6-6 6 6",
  down: "M12 5v14M6 13l6 6 6-6",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L20 20",
  again: "M19 12a7 7 0 1 1-2.3-5.2L19 9M19 4v5h-5",
  strike: "M4 12h16M16 7.5C15.4 6 14 5 12 5 9.5 5 8 6.3 8 8M8 16.5C8.6 18 10 19 12 19c2.5 0 4-1.3 4-3",
  equals: "M6 9h12M6 15h12",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  picture: "M4 5h16v14H4zM4 16l5-5 4 4 2.5-2.5L20 17M15.5 9v.1",
  page: "M6 3h8l4 4v14H6zM9 12h6M9 16h6",
  key: "M8 11a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM11 12l8-8M16 7l3 3",
  moon: "M20 14.5A8 8 0 0 1 9.5 4 8 8 0 1 0 20 14.5z",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 2v2M12 20v2M2 12h2M20 12h2M5 5l1 1M18 18l1 1M5 19l1-1M18 6l1-1",
};

export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;
}
