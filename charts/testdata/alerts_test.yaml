# For `promtool test rules`. Each alert fires for one series, and not for a healthy one beside it.
rule_files: [../podstead/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a standby alone is not an operator
    interval: 1m
    input_series:
      - {series: 'leader_election_master_status{name="podstead-operator",pod="a"}', values: 1+0x10 0+0x20}
      - {series: 'leader_election_master_status{name="podstead-operator",pod="b"}', values: 0+0x31}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 10m, exp_samples: []}
      - expr: &firing count by (alertname, workload) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="PodsteadOperatorDown"}', value: 1}

  - name: the standalone needs no election
    interval: 1m
    input_series:
      - {series: 'podstead_pod_start_duration_seconds_bucket{le="+Inf"}', values: 0+0x10 stale}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 10m, exp_samples: []}
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="PodsteadOperatorDown"}', value: 1}

  - name: grants
    interval: 1m
    input_series:
      - &leader {series: 'leader_election_master_status{name="podstead-operator"}', values: 1+0x500}
      - {series: 'podstead_grant_expiry_timestamp_seconds{workload="stuck",grant="tls"}', values: 27000+0x500}
      - {series: 'podstead_grant_expiry_timestamp_seconds{workload="brief",grant="tls"}', values: 600+60x500}
      - {series: 'podstead_grant_expiry_timestamp_seconds{workload="long",grant="tls"}', values: 900000+0x500}
    promql_expr_test:
      - {expr: *firing, eval_time: 380m, exp_samples: []}
      - expr: *firing
        eval_time: 400m
        exp_samples:
          - {labels: '{alertname="PodsteadGrantExpiring",workload="stuck"}', value: 1}
      - expr: *firing
        eval_time: 460m
        exp_samples:
          - {labels: '{alertname="PodsteadGrantExpiring",workload="stuck"}', value: 1}
          - {labels: '{alertname="PodsteadGrantExpired",workload="stuck"}', value: 1}

  - name: workloads
    interval: 1m
    input_series:
      - *leader
      # Retries add no failures.
      - {series: 'podstead_rotations_total{workload="failing",result="failure"}', values: 0+0x20 1+0x20}
      - {series: 'podstead_rotations_total{workload="mended",result="failure"}', values: 0+0x5 1+0x35}
      - {series: 'podstead_rotations_total{workload="mended",result="success"}', values: 0+1x40}
      - {series: 'podstead_evictions_waiting{workload="blocked"}', values: 1+0x40}
      - {series: 'podstead_evictions_waiting{workload="briefly"}', values: 0+0x20 1+0x20}
      # The leader changes half way.
      - {series: 'podstead_workload_condition{workload="stalled",condition="Stalled",pod="a"}', values: 1+0x32 stale}
      - {series: 'podstead_workload_condition{workload="stalled",condition="Stalled",pod="b"}', values: _x33 1+0x7}
      - {series: 'podstead_workload_condition{workload="degraded",condition="Degraded"}', values: 1+0x40}
      - {series: 'podstead_workload_condition{workload="degraded",condition="Stalled"}', values: 0+0x40}
      - {series: 'podstead_workload_instances{workload="short",state="wanted"}', values: 3+0x40}
      - {series: 'podstead_workload_instances{workload="short",state="ready"}', values: 2+0x40}
      - {series: 'podstead_workload_instances{workload="short",state="updated"}', values: 3+0x40}
      - {series: 'podstead_workload_instances{workload="rolling",state="wanted"}', values: 50+0x40}
      - {series: 'podstead_workload_instances{workload="rolling",state="ready"}', values: 49+0x40}
      - {series: 'podstead_workload_instances{workload="rolling",state="updated"}', values: 0+1x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="PodsteadRotationFailed",workload="failing"}', value: 1}
          - {labels: '{alertname="PodsteadEvictionBlocked",workload="blocked"}', value: 1}
          - {labels: '{alertname="PodsteadWorkloadStalled",workload="stalled"}', value: 1}
          - {labels: '{alertname="PodsteadWorkloadDegraded",workload="degraded"}', value: 1}
          - {labels: '{alertname="PodsteadInstancesNotReady",workload="short"}', value: 1}

  - name: replication
    interval: 1m
    input_series:
      - *leader
      - {series: 'podstead_workload_leaders{workload="healthy"}', values: 1+0x20}
      - {series: 'podstead_workload_leaders{workload="electing"}', values: 1+0x8 0 0 1+0x9}
      - {series: 'podstead_workload_leaders{workload="handing-over"}', values: 1+0x9 2 1+0x9}
      - {series: 'podstead_workload_leaders{workload="split"}', values: 1+0x5 2+0x14}
      # The operator's leader changes half way.
      - {series: 'podstead_workload_leaders{workload="headless",pod="a"}', values: 1+0x5 0+0x2 stale}
      - {series: 'podstead_workload_leaders{workload="headless",pod="b"}', values: _x9 0+0x11}
      - {series: 'podstead_workload_command_failing{workload="healthy"}', values: 0+0x20}
      - {series: 'podstead_workload_command_failing{workload="retried"}', values: 0+0x7 1+0x3 0+0x8}
      - {series: 'podstead_workload_command_failing{workload="refused"}', values: 0+0x3 1+0x16}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="PodsteadNoLeader",workload="headless"}', value: 1}
          - {labels: '{alertname="PodsteadMultipleLeaders",workload="split"}', value: 1}
          - {labels: '{alertname="PodsteadCommandFailing",workload="refused"}', value: 1}

  - name: backups
    interval: 1m
    input_series:
      - *leader
      - {series: 'podstead_backup_failed{workload="healthy",kind="backup"}', values: 0+0x30}
      - {series: 'podstead_backup_overdue{workload="healthy",kind="backup"}', values: 0+0x30}
      - {series: 'podstead_backup_failed{workload="retried",kind="backup"}', values: 1+0x10 0+0x19}
      - {series: 'podstead_backup_failed{workload="restoring",kind="restore"}', values: 1+0x30}
      # The operator's leader changes half way.
      - {series: 'podstead_backup_failed{workload="failing",kind="backup",pod="a"}', values: 1+0x10 stale}
      - {series: 'podstead_backup_failed{workload="failing",kind="backup",pod="b"}', values: _x11 1+0x19}
      - {series: 'podstead_backup_overdue{workload="late",kind="backup"}', values: 0+0x10 1+0x19}
      - {series: 'podstead_backup_failed{workload="empty",kind="backup"}', values: 0+0x30}
      - {series: 'podstead_backup_failed{workload="empty",kind="verify"}', values: 1+0x30}
      - {series: 'podstead_backup_overdue{workload="unproven",kind="verify"}', values: 0+0x10 1+0x19}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="PodsteadBackupFailed",workload="failing"}', value: 1}
          - {labels: '{alertname="PodsteadBackupOverdue",workload="late"}', value: 1}
          - {labels: '{alertname="PodsteadVerificationFailed",workload="empty"}', value: 1}
          - {labels: '{alertname="PodsteadVerificationOverdue",workload="unproven"}', value: 1}
