ARG BASE=python:3.12-slim

FROM ${BASE} AS build
COPY . /source
RUN python3 -m venv /opt/convscope \
 && /opt/convscope/bin/pip install --no-cache-dir /source \
 && /opt/convscope/bin/pip uninstall --yes pip

FROM ${BASE}
COPY --from=build /opt/convscope /opt/convscope
RUN useradd --uid 10001 --no-create-home --home-dir /data convscope && install -d -o convscope /data
USER convscope
ENV PATH=/opt/convscope/bin:$PATH CONVSCOPE_HOST=0.0.0.0 CONVSCOPE_PORT=8000 CONVSCOPE_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=15s \
  CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['CONVSCOPE_PORT'])); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
CMD ["convscope", "serve"]
