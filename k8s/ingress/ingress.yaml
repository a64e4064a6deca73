# The paths are listed because the same port has /models, which asks for no key, and Ray's own /-/routes.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: factwright
spec:
  tls:
    - {hosts: [factwright.example], secretName: factwright-tls}
  rules:
    - host: factwright.example
      http:
        paths:
          - {path: /, pathType: Exact, backend: &endpoint {service: {name: factwright, port: {number: 8000}}}}
          - {path: /v1, pathType: Prefix, backend: *endpoint}
          - {path: /ui, pathType: Prefix, backend: *endpoint}
          - {path: /healthz, pathType: Exact, backend: *endpoint}
          - {path: /readyz, pathType: Exact, backend: *endpoint}
          - {path: /openapi.json, pathType: ImplementationSpecific, backend: *endpoint}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ingress
spec:
  podSelector:
    matchLabels: {ray.io/is-ray-node: "yes"}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {factwright/ingress: "true"}
      ports: [{port: 8000}]
