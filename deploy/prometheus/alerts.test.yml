# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: one worker of two may die, but not both
    interval: 1m
    input_series:
      - {series: 'pawl_process{role="worker", instance="a"}', values: 1x2 stale}
      - {series: 'pawl_process{role="worker", instance="b"}', values: 1x10 stale}
      - {series: 'pawl_process{role="api", instance="c"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: PawlNoWorker, exp_alerts: []}
      - {eval_time: 12m, alertname: PawlNoWorker, exp_alerts: []}
      - eval_time: 14m
        alertname: PawlNoWorker
        exp_alerts:
          - exp_labels: {severity: critical, role: worker}
            exp_annotations:
              summary: No worker reports metrics, so no build, wake or pause may be running.

  - name: one node that finds the disk full is enough
    interval: 1m
    input_series:
      - {series: 'pawl_disk_full{instance="a"}', values: 0 0 1}
      - {series: 'pawl_disk_full{instance="b"}', values: 0 0 0}
    alert_rule_test:
      - {eval_time: 1m, alertname: PawlDiskFull, exp_alerts: []}
      - eval_time: 2m
        alertname: PawlDiskFull
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The database's disk is full, so changes are refused.

  - name: a worker does not stand in for the API
    interval: 1m
    input_series:
      - {series: 'pawl_process{role="worker", instance="a"}', values: 1x20}
      - {series: 'pawl_process{role="api", instance="c"}', values: 1x10 stale}
    alert_rule_test:
      - {eval_time: 9m, alertname: PawlNoApi, exp_alerts: []}
      - eval_time: 14m
        alertname: PawlNoApi
        exp_alerts:
          - exp_labels: {severity: critical, role: api}
            exp_annotations:
              summary: No API node reports metrics, so requests and previews may be down.

  - name: a short outage is let pass
    interval: 1m
    input_series:
      - {series: 'pawl_dependency_up{dependency="temporal", instance="a"}', values: 1 0 1 1 0x10}
    alert_rule_test:
      - {eval_time: 1m, alertname: PawlDependencyDown, exp_alerts: []}
      - {eval_time: 5m, alertname: PawlDependencyDown, exp_alerts: []}
      - eval_time: 7m
        alertname: PawlDependencyDown
        exp_alerts:
          - exp_labels: {severity: critical, dependency: temporal, instance: a}
            exp_annotations:
              summary: a cannot reach its dependency temporal.

  - name: a node with no database does not hide a stalled queue
    interval: 1m
    input_series:
      - {series: 'pawl_oldest_build_seconds{status="queued", instance="a"}', values: 0 400 0 0+60x10}
      - {series: 'pawl_oldest_build_seconds{status="queued", instance="b"}', values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN}
    alert_rule_test:
      - {eval_time: 1m, alertname: PawlQueueStalled, exp_alerts: []}
      - {eval_time: 6m, alertname: PawlQueueStalled, exp_alerts: []}
      - eval_time: 9m
        alertname: PawlQueueStalled
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Builds are accepted, but they do not begin.

  - name: a long install is no stuck build
    interval: 1m
    input_series:
      - {series: 'pawl_oldest_build_seconds{status="running"}', values: 0+60x70}
    alert_rule_test:
      - {eval_time: 40m, alertname: PawlBuildStuck, exp_alerts: []}
      - eval_time: 68m
        alertname: PawlBuildStuck
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A build has run for over an hour.

  - name: broken code pages nobody, and the platform's faults do
    interval: 1m
    input_series:
      - {series: 'pawl_build_seconds_count{status="rolled_back"}', values: 0+10x50}
      - {series: 'pawl_build_errors_total{blame="code"}', values: 0+8x50}
      - {series: 'pawl_build_errors_total{blame="platform", code="PLAN_LIMIT"}', values: 0+1x50}
      - {series: 'pawl_build_errors_total{blame="platform"}', values: 0x10 1x14 3+2x25}
    alert_rule_test:
      - {eval_time: 24m, alertname: PawlPlatformErrors, exp_alerts: []}
      - eval_time: 45m
        alertname: PawlPlatformErrors
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Over 5% of builds fail through no fault of their code.

  - name: only a rollback that fails counts
    interval: 1m
    input_series:
      - {series: 'pawl_rollbacks_total{status="done"}', values: 0+5x40}
      - {series: 'pawl_rollbacks_total{status="failed"}', values: 0x10 1x29}
    alert_rule_test:
      - {eval_time: 9m, alertname: PawlRollbackFailed, exp_alerts: []}
      - {eval_time: 35m, alertname: PawlRollbackFailed, exp_alerts: []}
      - eval_time: 12m
        alertname: PawlRollbackFailed
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A live version could not be brought back after a failed build.

  - name: an app's closed port and a missing file are not E2B's faults
    interval: 1m
    input_series:
      - {series: 'pawl_e2b_calls_total{operation="port", outcome="timeout"}', values: 0+50x40}
      - {series: 'pawl_e2b_calls_total{operation="GET /files", outcome="not_found"}', values: 0+50x40}
      - {series: 'pawl_e2b_calls_total{operation="POST /v2/sandboxes", outcome="unavailable"}', values: 0x20 20+20x19}
    alert_rule_test:
      - {eval_time: 19m, alertname: PawlE2bFailing, exp_alerts: []}
      - eval_time: 35m
        alertname: PawlE2bFailing
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Over 10% of the calls to E2B fail.

  - name: a brief wait for room is normal
    interval: 1m
    input_series:
      - {series: 'pawl_sandboxes_waiting', values: 2x4 0 1x20}
    alert_rule_test:
      - {eval_time: 4m, alertname: PawlWaitingForPlan, exp_alerts: []}
      - {eval_time: 12m, alertname: PawlWaitingForPlan, exp_alerts: []}
      - eval_time: 17m
        alertname: PawlWaitingForPlan
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Sandboxes have been waiting for room for 10 minutes.

  - name: cleanup that stops is noticed
    interval: 1m
    input_series:
      - {series: 'pawl_cleanup_age_seconds', values: 0+60x9 0+60x90}
    alert_rule_test:
      - {eval_time: 60m, alertname: PawlCleanupOverdue, exp_alerts: []}
      - eval_time: 90m
        alertname: PawlCleanupOverdue
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Cleanup has not succeeded for over an hour, so stray sandboxes may bill.

  - name: refusals are not faults
    interval: 1m
    input_series:
      - {series: 'http_server_requests_seconds_count{application="pawl", uri="/v1/projects", status="429"}', values: 0+100x30}
      - {series: 'http_server_requests_seconds_count{application="pawl", uri="/v1/projects", status="500"}', values: 0x15 10+10x14}
    alert_rule_test:
      - {eval_time: 14m, alertname: PawlApiErrors, exp_alerts: []}
      - eval_time: 26m
        alertname: PawlApiErrors
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Over 2% of the API's requests end in status 500.
