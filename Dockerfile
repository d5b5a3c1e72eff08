FROM python:3.13-slim AS build
WORKDIR /source
RUN pip install --no-cache-dir uv
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/baserate uv sync --frozen --no-dev --no-editable --compile-bytecode --no-cache

FROM python:3.13-slim
COPY --from=build /opt/baserate /opt/baserate
RUN useradd --uid 10001 --create-home baserate
USER 10001
# With DATABASE_URL and BASERATE_SECRET_KEY set, this directory holds nothing that needs keeping.
ENV PATH=/opt/baserate/bin:$PATH BASERATE_DATA_DIR=/home/baserate/data
WORKDIR /home/baserate
EXPOSE 8000
CMD ["baserate", "serve", "--host", "0.0.0.0", "--port", "8000"]
