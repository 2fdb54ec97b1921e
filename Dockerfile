# Two images: `server` is slim and cannot train, `worker` trains and uses a GPU if it is given one.

FROM python:3.11-slim AS base
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 carerelay \
    && install -d -o carerelay -m 700 /data /cache
ENV PIP_NO_CACHE_DIR=1 CARERELAY_DATA=/data CARERELAY_CACHE=/cache
COPY requirements.txt /app/

FROM base AS wheel
COPY . /source
RUN pip wheel --no-deps --wheel-dir /wheel /source

# On Linux, PyTorch's usual build brings CUDA's libraries with it. The host needs only the driver.
FROM base AS worker
RUN pip install --requirement /app/requirements.txt
COPY --from=wheel /wheel /wheel
RUN pip install --no-deps /wheel/*.whl
USER carerelay
ARG HF_ENDPOINT=https://huggingface.co
# Converting the models needs torch, so it is done here for both images.
RUN echo '{"id": 1, "text": "Ready? 好了吗"}' | carerelay route
ARG SPEECH_MODEL=base
RUN python -c "from pathlib import Path; from engines.speech.model import prepare_speech_model as p; p('$SPEECH_MODEL', Path('/cache'))"
ENTRYPOINT ["carerelay"]
CMD ["worker"]

FROM base AS server
RUN grep -Ev '^(torch|transformers|gensim|onnx|onnx-ir|onnxscript|sympy|networkx)==' /app/requirements.txt \
    | pip install --no-deps --requirement /dev/stdin
COPY --from=wheel /wheel /wheel
RUN pip install --no-deps /wheel/*.whl
COPY --from=worker --chown=carerelay /cache /cache
USER carerelay
ENV CARERELAY_HOST=0.0.0.0
EXPOSE 8080
# With no handler for proxies, which .env may name.
HEALTHCHECK --start-period=60s --timeout=15s CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8080/healthz')"]
ENTRYPOINT ["carerelay"]
CMD ["serve"]
