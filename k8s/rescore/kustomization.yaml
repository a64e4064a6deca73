# The benchmark's evidence, judged again. It searches nothing, so a head is all that it needs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../benchmark]
patches:
  - target: {kind: RayJob}
    patch: |
      - {op: replace, path: /metadata/name, value: rescore}
      - {op: remove, path: /spec/rayClusterSpec/workerGroupSpecs}
      - op: replace
        path: /spec/entrypoint
        value: >-
          factwright rescore /data/runs/benchmark --out /data/runs/rescored
          --judge Qwen/Qwen3.5-35B-A3B --judge local --evidence all --evidence none --ray-address auto
