# Copy .env.example to .env, fill it in, and run `docker compose up --build --detach`.
# See docs/deployment.md.
name: endoloop

x-service: &service
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  logging:
    driver: local # Rotates, which the default driver does not.

x-settings: &settings
  ENDOLOOP_DATA_DIR: /data
  ENDOLOOP_DATABASE_URL: postgresql://endoloop:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/endoloop
  ENDOLOOP_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
  ENDOLOOP_STORAGE_URL: ${ENDOLOOP_STORAGE_URL:-}
  ENDOLOOP_STORAGE_ENDPOINT: ${ENDOLOOP_STORAGE_ENDPOINT:-}
  ENDOLOOP_STORAGE_REGION: ${ENDOLOOP_STORAGE_REGION:-}
  ENDOLOOP_STORAGE_ACCESS_KEY: ${ENDOLOOP_STORAGE_ACCESS_KEY:-}
  ENDOLOOP_STORAGE_SECRET_KEY: ${ENDOLOOP_STORAGE_SECRET_KEY:-}
  ENDOLOOP_STORAGE_CACHE_BYTES: ${ENDOLOOP_STORAGE_CACHE_BYTES:-}
  ENDOLOOP_CA_FILE: ${ENDOLOOP_CA_FILE:-}
  ENDOLOOP_JOB_LEASE_S: ${ENDOLOOP_JOB_LEASE_S:-}
  ENDOLOOP_LOG_FORMAT: ${ENDOLOOP_LOG_FORMAT:-}
  ENDOLOOP_LOG_LEVEL: ${ENDOLOOP_LOG_LEVEL:-}

x-endoloop: &endoloop
  <<: *service
  build:
    context: .
    args:
      TORCH_INDEX_URL: ${CPU_TORCH_INDEX_URL:-}
  init: true
  cap_drop: [ALL]
  environment: *settings
  volumes:
    - ${DATA_FOLDER:-data}:/data

x-worker: &worker
  <<: *endoloop
  # Fine-tuning passes its batches through shared memory, of which Docker gives 64 MB.
  shm_size: 8gb
  environment:
    <<: *settings
    ENDOLOOP_HF_TOKEN: ${ENDOLOOP_HF_TOKEN:-}
  stop_grace_period: 30s
  volumes:
    - ${DATA_FOLDER:-data}:/data
    - weights:/weights
  depends_on:
    api: { condition: service_healthy }

x-worker-health: &worker-health
  interval: 60s
  timeout: 30s
  start_period: 120s

services:
  postgres:
    <<: *service
    image: postgres:17
    user: postgres
    # Else a failed statement is logged with its values, which may name a patient.
    command: postgres -c log_error_verbosity=terse -c log_min_error_statement=panic
    shm_size: 256mb
    environment:
      POSTGRES_USER: endoloop
      POSTGRES_DB: endoloop
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets the database up listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, endoloop]
      interval: 5s
      start_period: 60s

  redis:
    <<: *service
    image: redis:7
    user: redis
    # It only wakes workers, and lost messages are sent again, so it stores nothing.
    command:
      [redis-server, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s

  migrate:
    <<: *endoloop
    command: endoloop migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *endoloop
    command: endoloop serve --no-worker --host 0.0.0.0 --port 8000
    environment:
      <<: *settings
      ENDOLOOP_ENCODER: ${ENDOLOOP_ENCODER:-}
      ENDOLOOP_PRECISION: ${ENDOLOOP_PRECISION:-}
      ENDOLOOP_RESERVE_BYTES: ${ENDOLOOP_RESERVE_BYTES:-}
      ENDOLOOP_MAX_UPLOAD_BYTES: ${ENDOLOOP_MAX_UPLOAD_BYTES:-}
      ENDOLOOP_SESSION_HOURS: ${ENDOLOOP_SESSION_HOURS:-}
      ENDOLOOP_CLIP_LEASE_S: ${ENDOLOOP_CLIP_LEASE_S:-}
      ENDOLOOP_PUBLIC_URL: ${ENDOLOOP_PUBLIC_URL:-}
      ENDOLOOP_OIDC_ISSUER: ${ENDOLOOP_OIDC_ISSUER:-}
      ENDOLOOP_OIDC_CLIENT_ID: ${ENDOLOOP_OIDC_CLIENT_ID:-}
      ENDOLOOP_OIDC_CLIENT_SECRET: ${ENDOLOOP_OIDC_CLIENT_SECRET:-}
      ENDOLOOP_OIDC_NAME: ${ENDOLOOP_OIDC_NAME:-}
      ENDOLOOP_OIDC_SCOPES: ${ENDOLOOP_OIDC_SCOPES:-}
      ENDOLOOP_OIDC_GROUPS_CLAIM: ${ENDOLOOP_OIDC_GROUPS_CLAIM:-}
      ENDOLOOP_OIDC_ADMIN_GROUPS: ${ENDOLOOP_OIDC_ADMIN_GROUPS:-}
      ENDOLOOP_OIDC_SURGEON_GROUPS: ${ENDOLOOP_OIDC_SURGEON_GROUPS:-}
      ENDOLOOP_OIDC_PHYSICIAN_GROUPS: ${ENDOLOOP_OIDC_PHYSICIAN_GROUPS:-}
      ENDOLOOP_OIDC_RESEARCHER_GROUPS: ${ENDOLOOP_OIDC_RESEARCHER_GROUPS:-}
      ENDOLOOP_OIDC_TOKEN_DAYS: ${ENDOLOOP_OIDC_TOKEN_DAYS:-}
      ENDOLOOP_PASSWORD_ONLY_FOR: ${ENDOLOOP_PASSWORD_ONLY_FOR:-}
      ENDOLOOP_SMTP_URL: ${ENDOLOOP_SMTP_URL:-}
      ENDOLOOP_MAIL_FROM: ${ENDOLOOP_MAIL_FROM:-}
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}
    ports:
      - ${LISTEN_ON:-127.0.0.1:8000}:8000
    depends_on:
      migrate: { condition: service_completed_successfully }
      redis: { condition: service_healthy }
    healthcheck:
      test:
        - CMD
        - python
        - -c
        # Not urllib, which would go through a hospital's web proxy.
        - |
          import http.client
          api = http.client.HTTPConnection("127.0.0.1:8000")
          api.request("GET", "/api/v1/health")
          exit(api.getresponse().status != 200)
      interval: 10s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *worker
    command: endoloop worker ${CPU_WORKER_OPTIONS:-}
    healthcheck:
      <<: *worker-health
      test: endoloop worker --check ${CPU_WORKER_OPTIONS:-}

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    build: .
    command: endoloop worker --queue model
    healthcheck:
      <<: *worker-health
      test: endoloop worker --check --queue model
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: all, capabilities: [gpu] }

volumes:
  postgres:
  data:
  weights:
