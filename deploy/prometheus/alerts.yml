# docs/monitoring.md says what to do for each alert. Every process reports the gauges of the whole deployment, hence
# max; the comparison inside it drops the NaN of one that cannot reach the database.
groups:
  - name: pawl
    rules:
      - alert: PawlNoWorker
        expr: absent(pawl_process{role="worker"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No worker reports metrics, so no build, wake or pause may be running.

      - alert: PawlNoApi
        expr: absent(pawl_process{role="api"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No API node reports metrics, so requests and previews may be down.

      - alert: PawlDependencyDown
        expr: pawl_dependency_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach its dependency {{ $labels.dependency }}."

      - alert: PawlDiskFull
        expr: max(pawl_disk_full) == 1
        labels: {severity: critical}
        annotations:
          summary: The database's disk is full, so changes are refused.

      - alert: PawlQueueStalled
        expr: max(pawl_oldest_build_seconds{status="queued"} > 60)
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: Builds are accepted, but they do not begin.

      - alert: PawlBuildStuck
        expr: max(pawl_oldest_build_seconds{status="running"} > 3600)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A build has run for over an hour.

      - alert: PawlPlatformErrors
        expr: |
          sum(increase(pawl_build_errors_total{blame="platform", code!="PLAN_LIMIT"}[15m])) >= 3
          and
          sum(increase(pawl_build_errors_total{blame="platform", code!="PLAN_LIMIT"}[15m]))
            / sum(increase(pawl_build_seconds_count{status=~"ready|failed|rolled_back"}[15m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 5% of builds fail through no fault of their code.

      - alert: PawlRollbackFailed
        expr: sum(increase(pawl_rollbacks_total{status="failed"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A live version could not be brought back after a failed build.

      - alert: PawlE2bFailing
        expr: |
          sum(increase(pawl_e2b_calls_total{operation!="port", outcome=~"unavailable|timeout|broken_connection|denied"}[10m])) >= 10
          and
          sum(increase(pawl_e2b_calls_total{operation!="port", outcome=~"unavailable|timeout|broken_connection|denied"}[10m]))
            / sum(increase(pawl_e2b_calls_total{operation!="port"}[10m])) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 10% of the calls to E2B fail.

      - alert: PawlWaitingForPlan
        expr: max(pawl_sandboxes_waiting > 0)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Sandboxes have been waiting for room for 10 minutes.

      - alert: PawlCleanupOverdue
        expr: max(pawl_cleanup_age_seconds > 3600)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Cleanup has not succeeded for over an hour, so stray sandboxes may bill.

      - alert: PawlApiErrors
        expr: |
          sum(increase(http_server_requests_seconds_count{application="pawl", uri=~"/v1/.*", status="500"}[5m])) >= 5
          and
          sum(increase(http_server_requests_seconds_count{application="pawl", uri=~"/v1/.*", status="500"}[5m]))
            / sum(increase(http_server_requests_seconds_count{application="pawl", uri=~"/v1/.*"}[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 2% of the API's requests end in status 500.
