# The bot, Redis and a worker. Put CARERELAY_TOKEN, CARERELAY_OWNER and CARERELAY_WORKER_KEY in .env first.
x-queue: &queue
  CARERELAY_QUEUE_URL: redis://redis:6379/0
  CARERELAY_WORKER_KEY: ${CARERELAY_WORKER_KEY:?set it in .env, for example from `openssl rand -hex 24`}

# For the model download, which happens while building.
x-download: &download
  HF_ENDPOINT: ${HF_ENDPOINT:-https://huggingface.co}
  HTTP_PROXY: ${HTTP_PROXY:-}
  HTTPS_PROXY: ${HTTPS_PROXY:-}
  ALL_PROXY: ${ALL_PROXY:-}

services:
  server:
    build: {context: ., target: server, args: *download}
    env_file: .env
    environment:
      <<: *queue
      CARERELAY_DATA: /data
      CARERELAY_HOST: 0.0.0.0
      CARERELAY_PORT: "8080"
    ports: ["127.0.0.1:8080:8080"]
    volumes: [data:/data]
    depends_on: [redis]
    init: true
    restart: unless-stopped
    stop_grace_period: 20s

  worker:
    build: {context: ., target: worker, args: *download}
    environment:
      <<: [*queue, *download]
      CARERELAY_SERVER_URL: http://server:8080
      NO_PROXY: server,${NO_PROXY:-}
    depends_on: [redis, server]
    init: true
    restart: unless-stopped

  # It holds only run ids, and may lose them.
  redis:
    image: redis:7-alpine
    command: [redis-server, --save, ""]
    user: redis
    restart: unless-stopped

volumes:
  data:
