# One image for every pod: Ray wants the same Python and Ray on all nodes, and builds the models' application on any.
# Without GPUs: docker build --build-arg BASE=ubuntu:24.04 --build-arg EXTRA= .

# Triton and FlashInfer compile kernels as a model starts, so the image keeps its compilers.
ARG BASE=nvidia/cuda:13.0.1-devel-ubuntu24.04
FROM ${BASE}
ARG EXTRA=vllm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates g++ python3-dev python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH VIRTUAL_ENV=/opt/venv UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /opt/factwright

# The tested versions, but for those that vLLM pins itself.
COPY pyproject.toml constraints.txt ./
RUN grep -vE '^(fastapi|llguidance|numba|numpy|tokenizers|torch|transformers)==' constraints.txt > /tmp/pins.txt \
    && pip install --no-cache-dir uv \
    && uv pip install --constraint /tmp/pins.txt --requirement pyproject.toml ${EXTRA:+--extra "$EXTRA"}
COPY . .
RUN uv pip install --no-deps .

# Ray probes cloud metadata addresses unless it finds that file.
RUN useradd --uid 10001 --create-home factwright && echo '{}' > /home/factwright/ray_bootstrap_config.yaml
USER 10001
ENV RAY_USAGE_STATS_ENABLED=0 VLLM_NO_USAGE_STATS=1 HF_HUB_DISABLE_TELEMETRY=1
CMD ["factwright", "--help"]
