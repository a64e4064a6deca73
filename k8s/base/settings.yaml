# For the endpoint and for jobs alike. docs/configuration.md lists the settings.
apiVersion: v1
kind: ConfigMap
metadata:
  name: factwright-settings
data:
  FACTWRIGHT_MODEL: Qwen/Qwen3.5-35B-A3B
  FACTWRIGHT_API_BASE: http://factwright:8000/models/v1
  FACTWRIGHT_QDRANT_URL: http://qdrant:6333
  FACTWRIGHT_OTLP_ENDPOINT: http://collector:4318
  # With `auto`, an encoder could take a share of a GPU, which no model could then have.
  FACTWRIGHT_ENCODERS__DEVICE: cpu
  FACTWRIGHT_ENCODERS__REPLICAS: "2"
  FACTWRIGHT_MEDIA__DEVICE: cpu
  FACTWRIGHT_WORKERS: "2"
  FACTWRIGHT_CONCURRENCY: "32"
  # Else each encoder actor counts the node's cores, and not its pod's.
  OMP_NUM_THREADS: "4"
