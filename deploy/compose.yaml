# A whole cluster on one host. docs/cluster.md says how to start it.
name: scrape-assets

x-passwords:
  - &postgres-password ${POSTGRES_PASSWORD:?set it in deploy/.env}
  - &redis-password ${REDIS_PASSWORD:?set it in deploy/.env}
  - &s3-secret ${S3_SECRET_KEY:?set it in deploy/.env}

x-machine: &machine
  image: scrape-assets:0.2.0
  pull_policy: never
  restart: unless-stopped
  cap_drop: [ALL]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
    bucket: { condition: service_completed_successfully }
  environment:
    SCRAPE_ASSETS_CLUSTER: celery
    SCRAPE_ASSETS_REDIS_URL: redis://:${REDIS_PASSWORD}@redis:6379/0
    SCRAPE_ASSETS_POSTGRES_URL: postgresql://dagster:${POSTGRES_PASSWORD}@postgres:5432/dagster
    SCRAPE_ASSETS_S3_URL: http://s3:8333/shards
    SCRAPE_ASSETS_S3_ACCESS_KEY: scrape-assets
    SCRAPE_ASSETS_S3_SECRET_KEY: *s3-secret
    SCRAPE_ASSETS_CONTACT: ${SCRAPE_ASSETS_CONTACT:-}

services:
  coordinator:
    <<: *machine
    build: { context: .., dockerfile: deploy/Dockerfile }
    pull_policy: build
    ports: ["127.0.0.1:8480:8480"]
    volumes: ["data:/data"]
    stop_grace_period: 1m
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen('http://127.0.0.1:8480/api/health')
      start_period: 1m

  worker:
    <<: *machine
    command: [scrape-assets, worker, --alive-file, /tmp/alive]
    deploy: { replicas: 3 }
    stop_grace_period: 3m
    healthcheck:
      test: [CMD-SHELL, "find /tmp/alive -mmin -1 | grep -q ."]
      start_period: 1m

  shard-runs:
    <<: *machine
    command: [dagster-webserver, --empty-workspace, --read-only, --host, 0.0.0.0, --port, "3001"]
    environment:
      DAGSTER_HOME: /data
      DAGSTER_SHARDS_POSTGRES_URL: postgresql+psycopg2://dagster:${POSTGRES_PASSWORD}@postgres:5432/dagster
    ports: ["127.0.0.1:3001:3001"]
    volumes: ["./dagster.yaml:/data/dagster.yaml:ro"]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: dagster
      POSTGRES_PASSWORD: *postgres-password
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, dagster]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --requirepass, *redis-password]
    environment:
      REDISCLI_AUTH: *redis-password
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # Only the S3 port asks for a key, so the others stay on the container's loopback.
    command:
      - server
      - -s3
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
      - -master.telemetry=false
    environment:
      AWS_ACCESS_KEY_ID: scrape-assets
      AWS_SECRET_ACCESS_KEY: *s3-secret
    volumes: ["s3:/data"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      start_period: 1m

  bucket:
    image: chrislusf/seaweedfs:4.18
    network_mode: service:s3
    depends_on:
      s3: { condition: service_healthy }
    entrypoint: [sh, -c, "echo 's3.bucket.create -name shards' | weed shell -master=127.0.0.1:9333"]

volumes:
  data:
  postgres:
  s3:
