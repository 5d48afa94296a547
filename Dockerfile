# jevhost with Chromium. docs/installing.md says how to use it.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /built

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates chromium fonts-liberation fonts-noto-cjk tini \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /built/bin/jevhost /usr/local/bin/
ENV JEVHOST_MODELS=/models
WORKDIR /work
# tini reaps the processes that Chromium leaves to it.
ENTRYPOINT ["tini", "--", "jevhost"]
CMD ["run"]
