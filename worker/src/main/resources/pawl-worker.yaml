spring:
  application:
    name: pawl-worker
  config:
    import: classpath:dev/pawl/runtime/json-logs.yaml
pawl:
  management:
    port: 8083
