apiVersion: ray.io/v1
kind: RayService
metadata:
  name: factwright
  namespace: factwright
spec:
  serveConfigV2: |
    proxy_location: HeadOnly
    http_options: {host: 0.0.0.0, port: 8000}
    applications:
      - name: endpoint
        route_prefix: /
        import_path: factwright.deploy:endpoint
        args:
          serve: {data: /data/endpoint, keys_file: /keys/keys}
      - name: models
        route_prefix: /models
        import_path: factwright_serving.models:application
        args:
          format: 1
          models:
            - name: google/gemma-4-31B-it
              context: 65536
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
            - name: Qwen/Qwen3.5-397B-A17B
              source: Qwen/Qwen3.5-397B-A17B-FP8
              context: 32768
              gpus: 8
              vllm: *qwen
