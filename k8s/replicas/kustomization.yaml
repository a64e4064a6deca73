# In place of ../base: two endpoint replicas on PostgreSQL and S3, which docs/kubernetes.md adds to the secrets.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
patches:
  - path: applications.yaml
  - path: nodes.yaml
    target: {kind: RayService}
  - patch: |
      {$patch: delete, apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: endpoint, namespace: factwright}}
  - patch: |
      {$patch: delete, apiVersion: v1, kind: Service, metadata: {name: factwright, namespace: factwright}}
