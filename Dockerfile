ARG BASE=python:3.12-slim

FROM ${BASE} AS build
COPY . /source
RUN python3 -m venv /opt/convscope && /opt/convscope/bin/pip install --no-cache-dir /source

FROM ${BASE}
COPY --from=build /opt/convscope /opt/convscope
RUN useradd --system --uid 10001 convscope && install -d -o convscope /data
USER convscope
ENV PATH=/opt/convscope/bin:$PATH CONVSCOPE_HOST=0.0.0.0 CONVSCOPE_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
CMD ["convscope", "serve"]
