apiVersion: v1
kind: ConfigMap
metadata:
  name: collector
data:
  # As it stands, it logs how many spans arrive. Add your tracing system's exporter.
  config.yaml: |
    receivers:
      otlp:
        protocols:
          http: {endpoint: "0.0.0.0:4318"}
    processors:
      memory_limiter: {check_interval: 1s, limit_percentage: 80}
      batch: {}
    exporters:
      debug: {}
    extensions:
      health_check: {endpoint: "0.0.0.0:13133"}
    service:
      extensions: [health_check]
      pipelines:
        traces: {receivers: [otlp], processors: [memory_limiter, batch], exporters: [debug]}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: collector
spec:
  selector:
    matchLabels: {factwright/role: collector}
  template:
    metadata:
      labels: {factwright/role: collector}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001}
      containers:
        - name: collector
          image: otel/opentelemetry-collector:0.135.0
          args: [--config=/config/config.yaml]
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, readOnlyRootFilesystem: true}
          ports:
            - {name: otlp-http, containerPort: 4318}
            - {name: health, containerPort: 13133}
          resources:
            requests: {cpu: 200m, memory: 512Mi}
            limits: {memory: 1Gi}
          readinessProbe: {httpGet: {path: /, port: health}}
          livenessProbe: {httpGet: {path: /, port: health}}
          volumeMounts:
            - {name: config, mountPath: /config, readOnly: true}
      volumes:
        - {name: config, configMap: {name: collector}}
---
apiVersion: v1
kind: Service
metadata:
  name: collector
spec:
  selector: {factwright/role: collector}
  ports:
    - {name: otlp-http, port: 4318, targetPort: otlp-http}
