<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- Standard output is left to the results of commands. -->
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <!-- A line break in a caller's text must not start a line of its own. -->
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level %logger{0}: %replace(%msg){'\p{Cntrl}+', ' '}%n</pattern>
    </encoder>
  </appender>

  <logger name="io.seckill" level="INFO"/>

  <!-- These repeat themselves on every retry; the gateway reports an outage once. -->
  <logger name="org.apache.kafka" level="ERROR"/>
  <logger name="io.vertx.redis" level="ERROR"/>
  <logger name="org.flywaydb" level="ERROR"/>

  <!-- The embedded broker of `dev`. -->
  <logger name="kafka" level="ERROR"/>
  <logger name="state.change.logger" level="OFF"/>

  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
