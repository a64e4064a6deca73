apiVersion: ray.io/v1
kind: RayService
metadata:
  name: factwright
spec:
  # A zero-downtime upgrade starts a second head, which would wait for ever for the first one's volume.
  upgradeStrategy: {type: None}

  serveConfigV2: |
    proxy_location: HeadOnly
    http_options: {host: 0.0.0.0, port: 8000}
    applications:
      - name: endpoint
        route_prefix: /
        import_path: factwright.deploy:endpoint
        args:
          serve: {data: /data/endpoint, keys_file: /keys/keys}
      - name: models
        route_prefix: /models
        import_path: factwright_serving.models:application
        args:
          format: 1
          models:
            - name: Qwen/Qwen3.5-35B-A3B
              source: Qwen/Qwen3.5-35B-A3B-FP8
              context: 32768
              replicas: {min: 1, max: 4}
              vllm:
                limit_mm_per_prompt: {image: 4, video: 0}
                max_num_seqs: 128  # or vLLM may not start: each takes a block of this model's Mamba cache
                reasoning_parser: qwen3
                default_chat_template_kwargs: {enable_thinking: false}

  rayClusterConfig:
    rayVersion: 2.61.0
    authOptions: {mode: token, secretName: factwright-ray}
    enableInTreeAutoscaling: true
    autoscalerOptions: {idleTimeoutSeconds: 600}

    headGroupSpec:
      rayStartParams: {num-gpus: "0"}
      template:
        metadata:
          labels: {factwright/role: head}
        spec:
          enableServiceLinks: false
          securityContext: &user {runAsNonRoot: true, runAsUser: 10001, fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch}
          containers:
            - name: ray
              image: factwright
              securityContext: &unprivileged {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
              envFrom: &settings
                - configMapRef: {name: factwright-settings}
                - secretRef: {name: factwright-secrets}
              ports:
                - {name: gcs-server, containerPort: 6379}
                - {name: dashboard, containerPort: 8265}
                - {name: serve, containerPort: 8000}
              resources:
                requests: {cpu: "4", memory: 24Gi}
                limits: {cpu: "4", memory: 24Gi}
              # Ray's health, not /readyz: KubeRay deploys the endpoint only once this pod is ready.
              readinessProbe: &healthy
                httpGet: {path: /api/healthz, port: 52365}
                timeoutSeconds: 5
                failureThreshold: 12
              livenessProbe: *healthy
              volumeMounts:
                - {name: data, mountPath: /data}
                - {name: keys, mountPath: /keys, readOnly: true}
                - &cached {name: cache, mountPath: /home/factwright/.cache}
          volumes:
            - {name: data, persistentVolumeClaim: {claimName: endpoint}}
            - {name: keys, secret: {secretName: factwright-keys, items: [{key: keys, path: keys}]}}
            - &cache {name: cache, emptyDir: {}}

    workerGroupSpecs:
      # The agents and the encoders. They reserve nothing from Ray, so this group does not grow by itself.
      - groupName: cpu
        replicas: 2
        minReplicas: 2
        maxReplicas: 2
        rayStartParams: {num-gpus: "0"}
        template:
          spec:
            enableServiceLinks: false
            securityContext: *user
            containers:
              - name: ray
                image: factwright
                securityContext: *unprivileged
                envFrom: *settings
                resources:
                  requests: {cpu: "8", memory: 24Gi}
                  limits: {cpu: "8", memory: 24Gi}
                # KubeRay's own probe waits for a Serve proxy, and only the head has one.
                readinessProbe: *healthy
                livenessProbe: *healthy
                volumeMounts: [*cached]
            volumes: [*cache]

      # A pod needs as many GPUs as the widest model's `gpus`, and room in `cache` for the weights.
      - groupName: gpu
        replicas: 1
        minReplicas: 1
        maxReplicas: 4
        rayStartParams: {}
        template:
          spec:
            enableServiceLinks: false
            securityContext: *user
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            containers:
              - name: ray
                image: factwright
                securityContext: *unprivileged
                envFrom: *settings
                resources:
                  requests: {cpu: "8", memory: 96Gi, ephemeral-storage: 80Gi, nvidia.com/gpu: "1"}
                  limits: {cpu: "8", memory: 96Gi, nvidia.com/gpu: "1"}
                readinessProbe: *healthy
                livenessProbe: *healthy
                volumeMounts: [*cached]
            volumes: [*cache]
---
# Use this, not KubeRay's factwright-serve-svc, which also sends requests to workers.
# /models asks for no key, so never make it a LoadBalancer: ../ingress publishes the rest.
apiVersion: v1
kind: Service
metadata:
  name: factwright
spec:
  selector: {factwright/role: head}
  ports:
    - {name: http, port: 8000, targetPort: serve}
