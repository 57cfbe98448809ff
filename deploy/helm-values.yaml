# Values for Dagster's Helm chart. docs/cluster.md lists the secrets and services that they expect.
#
# The chart's webserver shows the shards' runs. Its own Celery workers only launch a Kubernetes job
# for each step and cannot be autoscaled, so ours, and the coordinator, are extra manifests.
telemetry:
  enabled: false

generatePostgresqlPasswordSecret: false
postgresql:
  enabled: false
  postgresqlHost: postgres
  postgresqlUsername: dagster
  postgresqlDatabase: dagster
  postgresqlScheme: postgresql+psycopg2

# Campaigns are launched and scheduled by the coordinator.
dagsterDaemon:
  enabled: false

dagster-user-deployments:
  enabled: true
  deployments:
    - name: shards
      image:
        repository: registry.example/scrape-assets
        tag: 0.2.0
        pullPolicy: IfNotPresent
      dagsterApiGrpcArgs: [--module-name, scrape_assets.orchestration.cluster.on_celery]
      port: 3030

extraManifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: scrape-assets-worker
    spec:
      selector:
        matchLabels: &worker-labels
          app.kubernetes.io/name: scrape-assets-worker
      template:
        metadata:
          labels: *worker-labels
        spec:
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext: &pod-security
            runAsNonRoot: true
            runAsUser: 10001
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
          # Time to finish a shard. One that is cut off is sent out again.
          terminationGracePeriodSeconds: 180
          containers:
            - name: worker
              image: &image registry.example/scrape-assets:0.2.0
              args: [scrape-assets, worker, --alive-file, /tmp/alive]
              envFrom: &settings
                - secretRef:
                    name: scrape-assets
              env:
                # A shard's last, slow sites use no CPU, so there are more processes than cores.
                - name: SCRAPE_ASSETS_WORKERS
                  value: "4"
              resources:
                requests: { cpu: "1", memory: 3Gi }
                limits: { memory: 4Gi }
              securityContext: &container-security
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
              readinessProbe:
                exec:
                  command: [sh, -c, "find /tmp/alive -mmin -1 | grep -q ."]
              startupProbe:
                exec:
                  command: [test, -e, /tmp/alive]
                failureThreshold: 30
              livenessProbe:
                exec:
                  command: [sh, -c, "find /tmp/alive -mmin -5 | grep -q ."]
                periodSeconds: 30

  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata:
      name: scrape-assets-worker
    spec:
      scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: scrape-assets-worker }
      minReplicas: 1
      maxReplicas: 12
      metrics:
        - type: Resource
          resource:
            name: cpu
            target: { type: Utilization, averageUtilization: 50 }
      behavior:
        # Workers are idle between rounds, while the coordinator uploads.
        scaleDown:
          stabilizationWindowSeconds: 600

  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: scrape-assets
    spec:
      serviceName: scrape-assets
      # It holds the warehouse, so there is never a second.
      replicas: 1
      selector:
        matchLabels: &coordinator-labels
          app.kubernetes.io/name: scrape-assets
      template:
        metadata:
          labels: *coordinator-labels
        spec:
          automountServiceAccountToken: false
          # The Service's own variables would start with SCRAPE_ASSETS_, as settings do.
          enableServiceLinks: false
          securityContext: *pod-security
          terminationGracePeriodSeconds: 60
          containers:
            - name: coordinator
              image: *image
              envFrom: *settings
              ports:
                - { name: dashboard, containerPort: 8480 }
              resources:
                requests: { cpu: "2", memory: 8Gi }
              securityContext: *container-security
              volumeMounts:
                - { name: data, mountPath: /data }
              readinessProbe: &health
                httpGet:
                  path: /api/health
                  port: dashboard
                  httpHeaders: [{ name: Host, value: localhost }]
                timeoutSeconds: 10
              startupProbe:
                <<: *health
                failureThreshold: 30
              livenessProbe:
                <<: *health
                periodSeconds: 30
                failureThreshold: 10
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests: { storage: 100Gi }

  - apiVersion: v1
    kind: Service
    metadata:
      name: scrape-assets
    spec:
      selector: *coordinator-labels
      ports:
        - { name: dashboard, port: 8480, targetPort: dashboard }
