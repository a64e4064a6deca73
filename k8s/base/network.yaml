# Only this namespace and KubeRay's operator reach these pods. Ray's processes use any port among themselves.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: private
spec:
  podSelector: {}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {}
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kuberay}
      ports: [{port: 8265}, {port: 8000}]
