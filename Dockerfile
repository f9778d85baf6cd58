FROM python:3.12-slim-trixie AS build
RUN apt-get update && apt-get install --yes --no-install-recommends build-essential nodejs npm
RUN python -m venv /opt/endoloop
ENV PATH=/opt/endoloop/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source

# PyTorch comes first, so that its gigabytes are fetched again only when the lock changes.
# The default build brings CUDA's libraries; an index of CPU builds leaves them out.
ARG TORCH_INDEX_URL
COPY requirements.lock .
RUN pip install --constraint requirements.lock \
    ${TORCH_INDEX_URL:+--no-deps --index-url $TORCH_INDEX_URL} torch torchvision
COPY . .
RUN pip install --constraint requirements.lock .

FROM python:3.12-slim-trixie
RUN useradd --uid 10001 --create-home endoloop \
    && install --directory --owner endoloop --group endoloop --mode 700 /data /weights
COPY --from=build /opt/endoloop /opt/endoloop
ENV PATH=/opt/endoloop/bin:$PATH ENDOLOOP_DATA_DIR=/data HF_HOME=/weights
USER 10001
WORKDIR /home/endoloop
EXPOSE 8000
CMD ["endoloop", "serve", "--host", "0.0.0.0"]
