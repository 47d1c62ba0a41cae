logging:
  structured:
    format:
      console: logstash
      file: logstash
    json:
      add:
        service: ${spring.application.name}
      customizer: dev.pawl.runtime.LogMask
