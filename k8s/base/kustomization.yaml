# The endpoint, the models, Qdrant and the collector. docs/kubernetes.md creates the secrets that they need.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: factwright
components: [../image]
resources:
  - settings.yaml
  - volumes.yaml
  - rayservice.yaml
  - qdrant.yaml
  - collector.yaml
  - network.yaml
