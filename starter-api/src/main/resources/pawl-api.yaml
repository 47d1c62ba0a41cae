spring:
  application:
    name: pawl-api
  config:
    import: classpath:dev/pawl/runtime/json-logs.yaml
  main:
    banner-mode: off
pawl:
  management:
    port: 8082
server:
  address: 127.0.0.1
  port: 8080
