# The endpoint moves from the head to the `cpu` group, one replica a pod. Its data folder is only a workplace.
- {op: test, path: /spec/rayClusterConfig/headGroupSpec/template/spec/volumes/0/name, value: data}
- {op: replace, path: /spec/rayClusterConfig/headGroupSpec/template/spec/volumes/0, value: {name: data, emptyDir: {}}}
- {op: test, path: /spec/rayClusterConfig/workerGroupSpecs/0/groupName, value: cpu}
- {op: add, path: /spec/rayClusterConfig/workerGroupSpecs/0/rayStartParams/resources, value: '"{\"endpoint\": 1}"'}
- op: replace
  path: /spec/rayClusterConfig/workerGroupSpecs/0/template/spec/volumes
  value:
    - {name: data, emptyDir: {}}
    - {name: keys, secret: {secretName: factwright-keys, items: [{key: keys, path: keys}]}}
    - {name: cache, emptyDir: {}}
- op: replace
  path: /spec/rayClusterConfig/workerGroupSpecs/0/template/spec/containers/0/volumeMounts
  value:
    - {name: data, mountPath: /data}
    - {name: keys, mountPath: /keys, readOnly: true}
    - {name: cache, mountPath: /home/factwright/.cache}

# KubeRay's Service sends requests to every worker that is ready, so that must mean that its Serve proxy is.
- op: replace
  path: /spec/rayClusterConfig/workerGroupSpecs/0/template/spec/containers/0/readinessProbe
  value: &proxy {httpGet: {path: /-/healthz, port: 8000}, timeoutSeconds: 5}
- op: replace
  path: /spec/rayClusterConfig/workerGroupSpecs/1/template/spec/containers/0/readinessProbe
  value: *proxy
