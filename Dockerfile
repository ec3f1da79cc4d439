FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -B -ntp -Dquick -Dlauncher -Dmaven.test.skip package \
    && mkdir /opt/seckill \
    && tar -xzf target/seckill-gateway-*.tar.gz --strip-components=1 -C /opt/seckill

FROM eclipse-temurin:17-jre
COPY --from=build /opt/seckill /opt/seckill
ENV PATH=/opt/seckill/bin:$PATH
WORKDIR /opt/seckill
# A number, so that Kubernetes can check runAsNonRoot. The gateway writes only to /tmp.
USER 10001:10001
EXPOSE 8080 9090
ENTRYPOINT ["seckill"]
CMD ["serve"]
