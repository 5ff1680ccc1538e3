# Settings come from a file named .env beside this one. See docs/operating.md.
name: nrityam

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-app: &app
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  env_file:
    - {path: .env, required: false}
  environment:
    NRITYAM_URL: ${NRITYAM_URL:?set it in .env to the address that people will use}
    NRITYAM_SECRET_KEY: ${NRITYAM_SECRET_KEY:?set it in .env to 64 random characters}
    DATABASE_URL: ${DATABASE_URL:-postgres://nrityam@postgres/nrityam}
    # Apart from the URL, where some characters would need escaping.
    PGPASSWORD: &database-password ${POSTGRES_PASSWORD:?set it in .env to a long random password}
    REDIS_URL: ${REDIS_URL:-redis://redis/0}
  volumes: ["data:/data"]
  depends_on:
    upgrade: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-checks: &checks
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  # Runs once before the others. It also runs one-off commands: docker compose run --rm upgrade nrityam verify
  upgrade:
    <<: *app
    command: [nrityam, upgrade]
    restart: "no"
    volumes: ["data:/data", "${NRITYAM_BACKUPS:-backups}:/backups"]
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *app
    command: [nrityam, serve, --no-worker, --host, 0.0.0.0, --port, "8000"]
    # On loopback only: whoever reaches this port can claim any address in X-Forwarded-For.
    ports: ["127.0.0.1:${NRITYAM_PORTS:-8000}:8000"]
    networks: [default, front]
    healthcheck:
      <<: *checks
      interval: 10s
      test:
        - CMD
        - python
        - -c
        - |
          import http.client, sys
          web = http.client.HTTPConnection("127.0.0.1", 8000, timeout=15)
          web.request("GET", "/healthz")
          sys.exit(web.getresponse().status != 200)

  worker:
    <<: *app
    command: [nrityam, worker, --queue, default]
    healthcheck: &worker-check
      <<: *checks
      test: [CMD, nrityam, worker, --check]

  beat:
    <<: *app
    command: [nrityam, beat]
    healthcheck:
      <<: *checks
      test: [CMD, nrityam, beat, --check]

  models-cpu: &models
    <<: *app
    profiles: [models-cpu]
    build:
      context: .
      args: {EXTRAS: "s3,local"}
    command: [nrityam, worker, --queue, local]
    volumes: ["data:/data", "models:/models"]
    healthcheck: *worker-check

  # A service apart, because Docker refuses to start it on a machine with no NVIDIA GPU.
  models:
    <<: *models
    profiles: [models]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: all, capabilities: [gpu]}

  postgres:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: nrityam
      POSTGRES_PASSWORD: *database-password
      POSTGRES_INITDB_ARGS: --data-checksums
    shm_size: 256mb
    stop_grace_period: 1m
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *checks
      interval: 5s
      # Over TCP, because a new database first runs on its socket alone and then restarts.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, nrityam]

  redis:
    <<: *service
    image: redis:7
    # The job table is the truth, so Redis keeps nothing.
    command: [redis-server, --save, "", --appendonly, "no"]
    tmpfs: [/data]
    healthcheck:
      <<: *checks
      interval: 5s
      test: [CMD, redis-cli, ping]

  proxy:
    <<: *service
    profiles: [https]
    image: caddy:2
    environment:
      NRITYAM_URL: ${NRITYAM_URL}
    # Caddy would take a slash at the end of the address for the only path to serve.
    command:
      - sh
      - -c
      - >-
        NRITYAM_URL=$$(echo "$$NRITYAM_URL" | cut -d / -f 1-3)
        exec caddy run --config /etc/caddy/Caddyfile --adapter caddyfile
    ports: ["80:80", "443:443", "443:443/udp"]
    # It faces the internet, and has no way to PostgreSQL or Redis.
    networks: [front]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      <<: *checks
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:2019/config/"]

networks:
  front:

volumes:
  data:
  backups:
  models:
  postgres:
  certificates:
