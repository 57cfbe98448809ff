# One image for the coordinator and its workers. From the repository's root:
#   docker build --file deploy/Dockerfile --tag scrape-assets:0.2.0 .
FROM python:3.13-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/scrape-assets \
    && /opt/scrape-assets/bin/pip install --no-cache-dir \
        --constraint requirements.lock ".[browser,cluster]"

FROM python:3.13-slim-bookworm
# Debian's current Chromium, since older ones leave the archive and have known holes.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 scrape \
    && install --directory --owner scrape --mode 700 /data
COPY --from=build /opt/scrape-assets /opt/scrape-assets
# Chromium's sandbox needs user namespaces, which containers are denied, so the container stands in.
ENV PATH=/opt/scrape-assets/bin:$PATH \
    SCRAPE_ASSETS_BROWSER_SANDBOX=false \
    SCRAPE_ASSETS_HOME=/data/home
USER 10001
WORKDIR /data
EXPOSE 8480
ENTRYPOINT ["tini", "--"]
CMD ["scrape-assets", "ui", "--host", "0.0.0.0", "--port", "8480"]
