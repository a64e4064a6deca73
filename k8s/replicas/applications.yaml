apiVersion: ray.io/v1
kind: RayService
metadata:
  name: factwright
  namespace: factwright
spec:
  # No pod owns a volume, so a new cluster can start beside the old one. KubeRay's Service then changes over.
  upgradeStrategy: {type: NewCluster}
  # /models asks for no key, so never make it a LoadBalancer: ../ingress publishes the rest.
  serveService:
    metadata: {name: factwright}

  serveConfigV2: |
    proxy_location: EveryNode
    http_options: {host: 0.0.0.0, port: 8000}
    applications:
      - name: endpoint
        route_prefix: /
        import_path: factwright.deploy:endpoint
        args:
          serve: {data: /data/endpoint, keys_file: /keys/keys, replicas: 2}
        deployments:
          - name: endpoint
            ray_actor_options: {num_cpus: 0, resources: {endpoint: 1}}
      - name: models
        route_prefix: /models
        import_path: factwright_serving.models:application
        args:
          format: 1
          models:
            - name: Qwen/Qwen3.5-35B-A3B
              source: Qwen/Qwen3.5-35B-A3B-FP8
              context: 32768
              replicas: {min: 1, max: 4}
              vllm:
                limit_mm_per_prompt: {image: 4, video: 0}
                max_num_seqs: 128  # or vLLM may not start: each takes a block of this model's Mamba cache
                reasoning_parser: qwen3
                default_chat_template_kwargs: {enable_thinking: false}
