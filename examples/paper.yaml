# The thesis's Tables 1 and 2: six retrievals of 1,000 claims, five judges, and eight evidence arms.
#
#     factwright serve-models examples/models/paper.yaml --ray-address auto    # and leave it running
#     factwright learn veritas_2025.json --out examples/pool --model gemini/gemini-3-flash-preview
#     factwright experiment examples/paper.yaml --claims veritas_2026_q1.zip --out runs/paper
#
# Without `preset: paper`, the same grid measures Factwright's own way of searching and reading.
format: 1
claims: veritas_2026_q1.zip
settings:
  preset: paper
  labels: veritas7
  providers: [serper]
  media: {providers: [vision]}
  timeout: 3600
  models:
    google/gemma-4-31B-it: {api_base: "http://localhost:8000/v1"}
    Qwen/Qwen3.5-35B-A3B: {api_base: "http://localhost:8000/v1"}
    Qwen/Qwen3.5-397B-A17B: {api_base: "http://localhost:8000/v1"}
planners:
  Gemini 3 Flash: gemini/gemini-3-flash-preview
  Gemma 4 31B: google/gemma-4-31B-it
guidance:
  Blueprints: pool
  Single strategy: pool/Strategy.md
  Empty strategy: none
judges:
  Gemini 3 Flash: gemini/gemini-3-flash-preview
  Claude Opus 4.6: anthropic/claude-opus-4-6
  Gemma 4 31B: google/gemma-4-31B-it
  Qwen 3.5 35B: Qwen/Qwen3.5-35B-A3B
  Qwen 3.5 397B: Qwen/Qwen3.5-397B-A17B
ablations:
  # The thesis's summary does not name the planner and judge of its Table 2. The arms that consult gold data are
  # left out unless the claims come with their fact-checks (`article_content`).
  planner: Gemini 3 Flash
  judge: Gemini 3 Flash
  guidance: [Blueprints, Single strategy]
  arms: [all, gold-matches, on-topic, random, plus-held, plus-missed, plus-gold, gold-only]
