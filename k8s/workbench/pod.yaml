# For copying claims in and reading runs. A job waits for the volume until this pod is deleted.
apiVersion: v1
kind: Pod
metadata:
  name: workbench
spec:
  enableServiceLinks: false
  automountServiceAccountToken: false
  terminationGracePeriodSeconds: 1
  securityContext: {runAsNonRoot: true, runAsUser: 10001, fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch}
  containers:
    - name: workbench
      image: factwright
      command: [sleep, infinity]
      workingDir: /data
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      resources:
        requests: {cpu: "1", memory: 4Gi}
        limits: {memory: 8Gi}
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: runs}}
