// Numbers, dates and names as people read them.

export const NOTHING = "–";

export function count(number, noun, plural = `${noun}s`) {
  const digits = number.toLocaleString("en");
  return noun ? `${digits} ${number === 1 ? noun : plural}` : digits;
}

export function percent(share, decimals = 0) {
  return share == null ? NOTHING : `${(100 * share).toFixed(decimals)}%`;
}

export function duration(seconds) {
  if (seconds == null) return NOTHING;
  if (seconds < 0.001) return "<1 ms";
  if (seconds < 0.9995) return `${Math.round(1000 * seconds)} ms`;
  if (seconds < 90) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  return seconds < 5400 ? `${Number((seconds / 60).toFixed(1))} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function dollars(cost) {
  return cost == null ? NOTHING : `$${cost.toFixed(cost < 1 ? 4 : 2)}`;
}

export function day(date) {
  return new Date(date).toLocaleDateString("en-GB", {
    day: "numeric",
    month: "short",
    year: "numeric",
    timeZone: "UTC",
  });
}

export function moment(seconds) {
  return seconds
    ? new Date(1000 * seconds).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })
    : NOTHING;
}

export function timecode(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export function sentenceCase(name) {
  const words = name.replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function languageName(code) {
  try {
    return code === "unknown" ? "Unknown" : new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return code;
  }
}

export function modelName(name) {
  return name === "local" ? "the local reasoner" : name;
}

export function isWeb(url) {
  return /^https?:\/\//i.test(url);
}

export function siteOf(url) {
  try {
    return isWeb(url) ? new URL(url).hostname.replace(/^www\./, "") : url;
  } catch {
    return url;
  }
}
