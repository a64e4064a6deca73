# In place of ../base: the line-up of examples/models/paper.yaml, on two or three nodes with eight GPUs of 80 GB each.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
patches:
  - path: models.yaml
  - target: {kind: ConfigMap, name: factwright-settings}
    patch: |
      - {op: replace, path: /data/FACTWRIGHT_MODEL, value: google/gemma-4-31B-it}
  - target: {kind: RayService}
    patch: |
      - {op: test, path: /spec/rayClusterConfig/workerGroupSpecs/1/groupName, value: gpu}
      - {op: replace, path: /spec/rayClusterConfig/workerGroupSpecs/1/replicas, value: 2}
      - {op: replace, path: /spec/rayClusterConfig/workerGroupSpecs/1/minReplicas, value: 2}
      - {op: replace, path: /spec/rayClusterConfig/workerGroupSpecs/1/maxReplicas, value: 3}
      - op: replace
        path: /spec/rayClusterConfig/workerGroupSpecs/1/template/spec/containers/0/resources
        value:
          requests: {cpu: "64", memory: 768Gi, ephemeral-storage: 600Gi, nvidia.com/gpu: "8"}
          limits: {cpu: "64", memory: 768Gi, nvidia.com/gpu: "8"}
