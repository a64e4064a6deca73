// @ts-check
// Choosing among the lines of a run's table, and pairing them with another run's.

export const FILTERS = /** @type {const} */ (["outcome", "blueprint", "language", "gold", "given"]);

/**
 * @template {TableLine} Line
 * @param {Line[]} lines
 * @param {Record<string, string | undefined>} at The address's search, filters and order.
 * @param {{ id: string, stage: string }[]} faults
 */
export function chosenLines(lines, at, faults = []) {
  const words = (at.search ?? "").toLowerCase().split(/\s+/);
  const atFault = new Set(faults.filter(({ stage }) => stage === at.stage).map(({ id }) => id));
  const chosen = lines.filter(
    (line) =>
      FILTERS.every((name) => !at[name] || line[name] === at[name]) &&
      (!at.stage || atFault.has(line.id)) &&
      words.every((word) => `${line.id} ${line.claim}`.toLowerCase().includes(word)),
  );
  return at.sort ? sorted(chosen, /** @type {keyof TableLine} */ (at.sort), Boolean(at.descending)) : chosen;
}

/**
 * Lines without a value come last in either order.
 * @template {TableLine} Line
 * @param {Line[]} lines
 * @param {keyof TableLine} column
 * @param {boolean} descending
 */
function sorted(lines, column, descending) {
  const { compare } = new Intl.Collator("en");
  return lines.toSorted((first, second) => {
    const [a, b] = [first[column], second[column]];
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    return (typeof a === "string" ? compare(a, String(b)) : a - Number(b)) * (descending ? -1 : 1);
  });
}

/**
 * @template Line
 * @param {Line[]} lines
 * @param {string | undefined} offset
 * @param {number} size
 */
export function pageOf(lines, offset, size) {
  const start = Number(offset) || 0;
  return { lines: lines.slice(start, start + size), total: lines.length, size };
}

/**
 * A claim is shared if it has the same id and the same words in both runs.
 * @param {TableLine[]} first
 * @param {TableLine[]} second
 */
export function paired(first, second) {
  const theirs = new Map(second.map((line) => [line.id, line]));
  const shared = first.flatMap((line) => {
    const other = theirs.get(line.id);
    return other?.claim === line.claim ? [{ ...line, other }] : [];
  });
  const ended = shared.filter((line) => line.outcome !== "pending" && line.other.outcome !== "pending");
  const differing = ended.filter((line) => line.given !== line.other.given);
  const agreeing = ended.filter((line) => line.given && line.given === line.other.given).length;
  return {
    shared: shared.length,
    ended,
    differing,
    agreeing,
    failedInBoth: ended.length - differing.length - agreeing,
    unshared: first.length + second.length - 2 * shared.length,
  };
}
