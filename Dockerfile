FROM python:3.11-slim AS build
# "s3,local" adds PyTorch, for the worker that runs local models.
ARG EXTRAS=s3
COPY . /source
RUN python -m venv /opt/nrityam \
    && /opt/nrityam/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[${EXTRAS}]"

FROM python:3.11-slim
# Figures draw their labels with whichever installed font holds the script.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home nrityam \
    && install --directory --owner nrityam --group nrityam --mode 700 /data /backups /models
COPY --from=build /opt/nrityam /opt/nrityam
ENV PATH=/opt/nrityam/bin:$PATH NRITYAM_DATA_DIR=/data HF_HOME=/models PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
EXPOSE 8000
CMD ["nrityam", "serve", "--host", "0.0.0.0"]
