spring:
  application:
    name: pawl-api
  main:
    banner-mode: off
server:
  address: 127.0.0.1
  port: 8080
