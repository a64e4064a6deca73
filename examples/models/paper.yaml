# The thesis's open models, under the names that ../paper.yaml uses, for GPUs of 80 GB: 12 to start, and 20 at most.
#
#     factwright serve-models examples/models/paper.yaml --ray-address auto
format: 1
models:
  # A planner and a judge. It gets most of the calls.
  - name: google/gemma-4-31B-it
    context: 65536  # the paper preset reads whole pages
    gpus: 2
    replicas: {min: 1, max: 4}
    requests: 24
    vllm:
      limit_mm_per_prompt: {image: 4, video: 0}
      reasoning_parser: gemma4

  - name: Qwen/Qwen3.5-35B-A3B
    context: 32768
    gpus: 2
    replicas: {min: 1, max: 2}
    requests: 24
    vllm: &qwen
      limit_mm_per_prompt: {image: 4, video: 0}
      max_num_seqs: 128  # or vLLM may not start: each takes a block of this model's Mamba cache
      reasoning_parser: qwen3
      default_chat_template_kwargs: {enable_thinking: false}

  # It needs a node of eight to itself. In bfloat16 it would need 953 GB.
  - name: Qwen/Qwen3.5-397B-A17B
    source: Qwen/Qwen3.5-397B-A17B-FP8
    context: 32768
    gpus: 8
    vllm: *qwen
