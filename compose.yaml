services:
  convscope:
    build: .
    ports: ["8000:8000"]
    volumes: ["data:/data"]
    environment:
      - CONVSCOPE_PUBLIC_URL
      - CONVSCOPE_CLASS_CODE
      - CONVSCOPE_EMBED_ORIGINS
    cpus: 2
    mem_limit: 3g
    init: true
    restart: unless-stopped

volumes:
  data:
