# A whole site on one machine. It needs three values in a file called .env: see docs/operations.md.
name: baserate

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 40s
  environment:
    BASERATE_URL: ${BASERATE_URL:?Set it to the public address, such as https://labs.example.edu}
    BASERATE_SECRET_KEY: ${BASERATE_SECRET_KEY:?Set it to 50 or more random characters}
    BASERATE_MAIL_URL: ${BASERATE_MAIL_URL:-}
    BASERATE_MAIL_FROM: ${BASERATE_MAIL_FROM:-}
    BASERATE_NOTEBOOK_URL: ${BASERATE_NOTEBOOK_URL:-}
    BASERATE_OIDC_ISSUER: ${BASERATE_OIDC_ISSUER:-}
    BASERATE_OIDC_CLIENT_ID: ${BASERATE_OIDC_CLIENT_ID:-}
    BASERATE_OIDC_CLIENT_SECRET: ${BASERATE_OIDC_CLIENT_SECRET:-}
    BASERATE_OIDC_NAME: ${BASERATE_OIDC_NAME:-}
    BASERATE_OIDC_LOGIN_CLAIM: ${BASERATE_OIDC_LOGIN_CLAIM:-}
    BASERATE_WEB_PROCESSES: ${BASERATE_WEB_PROCESSES:-}
    BASERATE_REQUESTS_A_MINUTE: ${BASERATE_REQUESTS_A_MINUTE:-}
    DATABASE_URL: postgresql://baserate@db:5432/baserate
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set it to a long random password}
    REDIS_URL: redis://redis:6379/0
  depends_on:
    db: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *app
    command: [baserate, serve, --host, 0.0.0.0, --port, "8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 120s

  # Also the scheduler: each worker keeps the clock that closes labs, so no single process has to stay up for that.
  worker:
    <<: *app
    command: [baserate, worker]
    healthcheck:
      test: [CMD-SHELL, 'find "$$BASERATE_DATA_DIR/last-tick" -mmin -2 | grep -q .']
      interval: 10s
      start_period: 120s

  db:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=200, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: baserate
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, baserate]
      interval: 5s

  # It only wakes workers, so it keeps nothing.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --port, "6379", --save, ""]
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: [caddy, run, --config, /etc/caddy/Caddyfile, --adapter, caddyfile]
    environment:
      BASERATE_URL: ${BASERATE_URL}
      BASERATE_NOTEBOOK_URL: ${BASERATE_NOTEBOOK_URL:-}
    ports: ["80:80", "443:443"]
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2019/config/"]
      interval: 10s

volumes:
  database:
  certificates:
