# No GPU. The weights take 7 GB of memory, and a request that fills the context about 4 GB more.
#
#     factwright serve-models examples/models/laptop.yaml
#     factwright check "The Skarne harbour bridge opened in 1931." --corpus examples/corpus.jsonl \
#         --model smol --api-base http://localhost:8000/v1 --set llm.timeout=1800 --timeout 7200 \
#         --set search.turns=3 --set llm.search_tokens=400
format: 1
engine: cpu
models:
  - name: smol
    source: HuggingFaceTB/SmolLM2-1.7B-Instruct
    context: 8192
