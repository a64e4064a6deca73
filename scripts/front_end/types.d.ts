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
  verdict: { label: string; rationale: string } | null;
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
