# docs/guides/setup/http.md says how to run it.
FROM python:3.15-slim AS build
COPY . /source
RUN python -m venv /opt/n8nwright && /opt/n8nwright/bin/pip install --no-cache-dir /source

FROM python:3.15-slim
COPY --from=build /opt/n8nwright /opt/n8nwright
# npm fetches the node catalog where there is no editor login. The catalog itself may not be passed on in an image.
COPY --from=node:26-slim /usr/local/bin/node /usr/local/bin/node
COPY --from=node:26-slim /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm && npm --version \
    && useradd --uid 10001 --home-dir /data --no-create-home n8nwright \
    && install --directory --owner n8nwright --group n8nwright /data

ENV PATH=/opt/n8nwright/bin:$PATH \
    HOME=/data \
    N8NWRIGHT_HOME=/data \
    N8NWRIGHT_CACHE_DIR=/data/cache \
    npm_config_cache=/tmp/npm
USER 10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8080); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
ENTRYPOINT ["n8nwright", "serve", "--http", "--host", "0.0.0.0"]
