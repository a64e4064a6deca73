apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: factwright
components: [../image]
resources: [pod.yaml]
