# One image for a cluster's API and its workers. It builds from a checkout, or from an unpacked release.
# UNTESTED: no container engine has built it yet.

FROM node:26-trixie AS release
COPY --from=maven:3.10-eclipse-temurin-25 /opt/java/openjdk /opt/java/openjdk
COPY --from=maven:3.10-eclipse-temurin-25 /usr/share/maven /usr/share/maven
ENV JAVA_HOME=/opt/java/openjdk PATH=/usr/share/maven/bin:$PATH
WORKDIR /source
COPY . .
RUN if [ -d lib ]; then cp -a . /pawl; else \
      apt-get update && apt-get install -y --no-install-recommends unzip \
      && mkdir /pawl && tar -xzf "$(bin/release)" -C /pawl --strip-components=1; \
    fi

FROM eclipse-temurin:25-jre
COPY --from=release /pawl /opt/pawl
ENV PATH=/opt/pawl/bin:$PATH
# The first run of the CLI makes the class archive that speeds up the later ones.
RUN useradd --system --uid 10001 --create-home pawl && pawl --help >/dev/null
USER 10001
WORKDIR /home/pawl
ENV PAWL_HOME=/home/pawl/.pawl \
    SERVER_ADDRESS=0.0.0.0 \
    PAWL_GATEWAY_ADDRESS=0.0.0.0 \
    PAWL_MANAGEMENT_ADDRESS=0.0.0.0 \
    PAWL_MANAGEMENT_PORT=8082
# The API, the previews, and health with metrics.
EXPOSE 8080 8081 8082
HEALTHCHECK --interval=10s --start-period=60s CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/$PAWL_MANAGEMENT_PORT && printf 'GET /health/ready HTTP/1.0\\r\\n\\r\\n' >&3 && head -n 1 <&3 | grep -q ' 200'"]
CMD ["pawl-api"]
