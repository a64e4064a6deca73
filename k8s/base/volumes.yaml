# Both hold SQLite, whose write-ahead log is unsafe on NFS: use a block storage class. One pod has each at a time.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: endpoint
spec:
  accessModes: [ReadWriteOncePod]
  resources: {requests: {storage: 100Gi}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: runs
spec:
  accessModes: [ReadWriteOncePod]
  resources: {requests: {storage: 200Gi}}
