"""The figures of a run under load, for people."""

from factwright_bench.load.figures import Figures
from factwright_formats.tables import Table

_ROWS = {
    "claims": "Claims",
    "failed": "Failed",
    "seconds": "Seconds, after start-up",
    "claims_per_second": "Claims a second",
    "efficiency": "Share of slot time that was busy",
    "input_tokens_per_claim": "Input tokens a claim",
    "prefix_cache_share": "Share of them in a prefix cache",
    "output_tokens_per_claim": "Output tokens a claim",
    "calls_per_claim": "Model calls a claim",
    "depth": "Model calls on the critical path",
    "slot_seconds_per_claim": "Slot seconds a claim, in real time",
    "cpu_ms_per_claim": "Own CPU a claim, ms",
    "cpu_share": "Share of this machine's CPU",
    "peak_memory_mb": "Peak memory, MB",
}


def describe(figures: Figures) -> str:
    rows = [
        (label, getattr(figures, name), getattr(figures.paper, name, None), figures.paper_ratio.get(name))
        for name, label in _ROWS.items()
        if getattr(figures, name) is not None
    ]
    notes = [f"Simulated: {', '.join(figures.simulated) or 'nothing'}."]
    if figures.slots:
        notes.append(f"The model server has {figures.slots} slots.")
    if figures.queries_per_claim:
        rates = ", ".join(f"{name} {rate:,.0f}" for name, rate in figures.provider_rates.items())
        notes.append(f"Your providers allow these requests a minute, which may set the pace: {rates}.")
    if figures.compression != 1:
        notes.append(f"Time is compressed {figures.compression:g} times.")
    if figures.cpu_ms_by_process:
        spent = ", ".join(f"{role} {ms:.0f}" for role, ms in figures.cpu_ms_by_process.items())
        notes.append(f"\nCPU ms a claim: {spent}.")
    return Table(("", figures.preset or "default", "paper", "Ratio"), rows, " ".join(notes)).text()
