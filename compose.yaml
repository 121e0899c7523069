# A school's server on one machine. docs/deployment.md says what goes in .env.
name: progtutor

x-progtutor: &progtutor
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://progtutor:${POSTGRES_PASSWORD:?Set it in .env}@postgres/progtutor
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis/0
    PROGTUTOR_URL: https://${SITE_NAME:?Set it in .env}
    PROGTUTOR_PROXIES: 172.28.5.0/24
    PROGTUTOR_MODEL: ${PROGTUTOR_MODEL:-}
    PROGTUTOR_SCORING_MODEL: ${PROGTUTOR_SCORING_MODEL:-}
    PROGTUTOR_DEVICE: ${PROGTUTOR_DEVICE:-}
    PROGTUTOR_LOG: ${PROGTUTOR_LOG:-}
    OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  volumes:
    - data:/data
    - cache:/cache
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  web:
    <<: *progtutor
    command: [serve, --host, 0.0.0.0, --no-browser, --processes, "${WEB_PROCESSES:-4}"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      timeout: 10s
      start_period: 2m

  worker:
    <<: *progtutor
    command: [worker]

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: [caddy, reverse-proxy, --from, "${SITE_NAME}", --to, "web:8000"]
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: progtutor
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, progtutor]
      interval: 5s
      start_period: 1m

  # It holds nothing that must outlive it.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

networks:
  default:
    ipam:
      config:
        - subnet: 172.28.5.0/24

volumes:
  cache:
  certificates:
  data:
  postgres:
