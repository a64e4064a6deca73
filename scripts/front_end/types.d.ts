// For the app's scripts that begin with `// @ts-check`: what they use of the server's replies.

interface ArchiveMatch {
  url: string;
  claim: string;
  rating: string | null;
  relation: "same" | "opposite" | "related";
  published: string | null;
  same_picture: boolean;
}

interface CheckResult {
  id: string;
  claim: string;
  error: string | null;
  matches: ArchiveMatch[];
  checks: { description: string; answer: string; evidence: string[] }[];
  evidence: { id: string }[];
  verdict: { label: string; rationale: string } | null;
  rating: EditorsRating | null;
  revision: Revision | null;
}

interface Place {
  part: string;
  line: number;
  seconds: number | null;
}

interface ReportedClaim {
  claim: string;
  quote: string;
  checkable: boolean;
  reason: string | null;
  speaker: string | null;
  place: Place | null;
  repeats: Place[];
  result: CheckResult | null;
  unchecked: string | null;
}

interface InputReport {
  summary: string;
  title: string;
  claims: ReportedClaim[];
  notices: { message: string }[];
  error: string | null;
}

interface Job {
  id: string;
  status: "queued" | "running" | "done" | "cancelled";
  created: string;
  checks: { status: string }[];
  report: InputReport | null;
}

interface Choice {
  number: number;
  claim: string;
  ticked: boolean;
}

interface Scheme {
  name: string;
  labels: { name: string }[];
}

interface EditorsRating {
  label: string;
  note: string | null;
  author: string;
  time: string;
}

interface Revision {
  parent: string;
  parent_run: string | null;
  author: string;
  time: string;
  struck: { id: string; quote: string }[];
  added: string[];
  asked: string | null;
  note: string | null;
}

interface RevisionDraft {
  strike: string[];
  links: string;
  title: string;
  text: string;
  files: File[];
  ask: string;
  rating: string;
  note: string;
}

interface Detail {
  result: CheckResult;
  scheme: Scheme;
}

interface HistoryEntry {
  id: string;
  claim: string;
  status: string;
  created: number;
  parent: string | null;
  job: string | null;
  given: string | null;
  rating: EditorsRating | null;
  revision: Revision | null;
}

interface RunHeading {
  scheme: Scheme;
  upper_bound: string | null;
}

interface TableLine {
  id: string;
  claim: string;
  outcome: string;
  given: string | null;
  rated: string | null;
  gold: string | null;
  confidence: number | null;
  recall: number | null;
  blueprint: string;
  language: string;
  seconds: number | null;
}

interface Sheet {
  lines: TableLine[];
  size: number;
  changing?: boolean;
}

interface ToolUse {
  tool: string;
  what: string;
  notes: string[];
  url: string | null;
}

interface Turn {
  task: string;
  number: number;
  span: string | null;
  thought: string;
  uses: ToolUse[];
  remarks: string[];
}
