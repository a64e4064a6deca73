# The one place that names the image: set `newName` to where you pushed it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
images:
  - name: factwright
    newName: registry.example/factwright
    newTag: 0.3.0
