# What a coordinator needs to run its steps as Kubernetes jobs: see docs/cluster.md.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: scrape-assets
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: scrape-assets
rules:
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, list, deletecollection]
  - apiGroups: [batch]
    resources: [jobs/status]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: scrape-assets
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: scrape-assets }
subjects:
  - { kind: ServiceAccount, name: scrape-assets }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: scrape-assets-executor
data:
  executor.yaml: |
    job_image: registry.example/scrape-assets:0.2.0
    job_namespace: default
    image_pull_policy: IfNotPresent
    env_secrets: [scrape-assets]
    max_concurrent: 12
    resources:
      requests: { cpu: 500m, memory: 1Gi }
      limits: { memory: 2Gi }
    step_k8s_config:
      job_spec_config:
        ttl_seconds_after_finished: 3600
      pod_spec_config:
        automount_service_account_token: false
        enable_service_links: false
        security_context: { run_as_non_root: true, run_as_user: 10001 }
