# A cluster on one machine, with its sandboxes at E2B. docs/install.md says how to start it.
# UNTESTED: "docker compose config" accepts it, but no container engine has run it yet.
name: pawl

x-pawl: &pawl
  build: ..
  restart: unless-stopped
  # Time to finish the steps that are running.
  stop_grace_period: 60s
  depends_on:
    temporal-namespace: { condition: service_completed_successfully }

x-pawl-environment: &pawl-environment
  PAWL_DATABASE_URL: jdbc:postgresql://postgres/pawl?user=pawl&password=${POSTGRES_PASSWORD:?see docs/install.md}
  PAWL_ENCRYPTION_KEY: ${PAWL_ENCRYPTION_KEY:?see docs/install.md}
  E2B_API_KEY: ${E2B_API_KEY:?see docs/install.md}
  E2B_TEMPLATE: ${E2B_TEMPLATE:-pawl}
  TEMPORAL_ADDRESS: temporal:7233

services:
  api:
    <<: *pawl
    command: [pawl-api]
    environment:
      <<: *pawl-environment
      PAWL_API_KEY: ${PAWL_API_KEY:?see docs/install.md}
      PAWL_ADMIN_KEY: ${PAWL_ADMIN_KEY:-}
      PAWL_TEMPORAL_UI_URL: http://localhost:8233
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:8081:8081"]

  worker:
    <<: *pawl
    command: [pawl-worker]
    environment:
      <<: *pawl-environment
      PAWL_RESTORE: ${PAWL_RESTORE:-}
    deploy: { replicas: 2 }

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: pawl
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/install.md}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, pawl]
      interval: 2s
      retries: 60

  temporal-schema:
    image: temporalio/admin-tools:1.31.0
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      SQL_PASSWORD: ${POSTGRES_PASSWORD:?see docs/install.md}
    entrypoint:
      - sh
      - -ec
      - |
        migrate() {
          tool="temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u pawl --db $$1"
          $$tool create
          $$tool setup-schema -v 0.0
          $$tool update-schema -d /etc/temporal/schema/postgresql/v12/$$2/versioned
        }
        migrate temporal temporal
        migrate temporal_visibility visibility

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    depends_on:
      temporal-schema: { condition: service_completed_successfully }
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: pawl
      POSTGRES_PWD: ${POSTGRES_PASSWORD:?see docs/install.md}
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/pawl.yaml
    configs:
      - { source: temporal, target: /etc/temporal/pawl.yaml }

  temporal-namespace:
    image: temporalio/admin-tools:1.31.0
    depends_on: [temporal]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint:
      - sh
      - -c
      - |
        for attempt in $$(seq 60); do
          temporal operator namespace describe --namespace default && exit
          temporal operator namespace create --namespace default
          sleep 2
        done
        exit 1

  # It asks for no login, so keep it on loopback.
  temporal-ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    depends_on: [temporal]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports: ["127.0.0.1:8233:8080"]

configs:
  temporal:
    content: |
      system.enableActivityEagerExecution: [{ value: true }]
      history.transferProcessorMaxPollRPS: [{ value: 1000 }]

volumes:
  postgres:
