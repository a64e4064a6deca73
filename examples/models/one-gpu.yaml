# One GPU of 80 GB. For 40 GB, take Qwen/Qwen3.5-9B; for 24 GB, Qwen/Qwen3.5-4B.
#
#     factwright serve-models examples/models/one-gpu.yaml
#     factwright check "The Eiffel Tower was built in 1925." --model Qwen/Qwen3.5-35B-A3B --api-base http://localhost:8000/v1
format: 1
models:
  - name: Qwen/Qwen3.5-35B-A3B
    source: Qwen/Qwen3.5-35B-A3B-FP8
    context: 32768
    vllm:
      gpu_memory_utilization: 0.85  # the rest is for the encoders
      limit_mm_per_prompt: {image: 4, video: 0}
      max_num_seqs: 128  # or vLLM may not start: each takes a block of this model's Mamba cache
      reasoning_parser: qwen3
      default_chat_template_kwargs: {enable_thinking: false}
