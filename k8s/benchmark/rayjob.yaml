# A cluster of its own, without GPUs, which calls the models of ../base.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: benchmark
spec:
  # It runs on the head, which has the volume.
  entrypoint: >-
    factwright run /opt/factwright/examples/claims.csv --corpus /opt/factwright/examples/corpus.jsonl
    --out /data/runs/benchmark --ray-address auto
  backoffLimit: 2  # each try resumes the run
  shutdownAfterJobFinishes: true

  rayClusterSpec:
    rayVersion: 2.61.0
    authOptions: {mode: token, secretName: factwright-ray}

    headGroupSpec:
      rayStartParams: {num-gpus: "0"}
      template:
        spec:
          enableServiceLinks: false
          automountServiceAccountToken: false
          securityContext: &user {runAsNonRoot: true, runAsUser: 10001, fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch}
          containers:
            - name: ray
              image: factwright
              securityContext: &unprivileged {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
              envFrom: &settings
                - configMapRef: {name: factwright-settings}
                - secretRef: {name: factwright-secrets}
              resources:
                requests: {cpu: "4", memory: 24Gi}
                limits: {cpu: "4", memory: 24Gi}
              readinessProbe: &healthy
                httpGet: {path: /api/healthz, port: 52365}
                timeoutSeconds: 5
                failureThreshold: 12
              livenessProbe: *healthy
              volumeMounts:
                - {name: data, mountPath: /data}
                - &cached {name: cache, mountPath: /home/factwright/.cache}
          volumes:
            - {name: data, persistentVolumeClaim: {claimName: runs}}
            - &cache {name: cache, emptyDir: {}}

    workerGroupSpecs:
      - groupName: cpu
        replicas: 2
        minReplicas: 2
        maxReplicas: 2
        rayStartParams: {num-gpus: "0"}
        template:
          spec:
            enableServiceLinks: false
            automountServiceAccountToken: false
            securityContext: *user
            containers:
              - name: ray
                image: factwright
                securityContext: *unprivileged
                envFrom: *settings
                resources:
                  requests: {cpu: "8", memory: 24Gi}
                  limits: {cpu: "8", memory: 24Gi}
                readinessProbe: *healthy
                livenessProbe: *healthy
                volumeMounts: [*cached]
            volumes: [*cache]
