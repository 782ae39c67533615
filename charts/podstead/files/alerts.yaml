# Prometheus can also load this file as it is. Each expression drops the labels of the
# replica that was scraped, so that a change of leader does not make a second alert.
groups:
  - name: podstead
    rules:
      # The standalone holds no election. There, as in a leader, the histogram shows that the operator is at work.
      - alert: PodsteadOperatorDown
        expr: absent(leader_election_master_status{name="podstead-operator"} == 1 or podstead_pod_start_duration_seconds_bucket{le="+Inf"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of Podstead's operator leads.
          description: Running pods go on, but none is replaced and no credential is renewed.
      - alert: PodsteadGrantExpired
        expr: min by (namespace, workload, container, grant) (podstead_grant_expiry_timestamp_seconds) < time()
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A container holds a credential that has expired.
          description: The grant {{ $labels.grant }} of {{ $labels.container }} in {{ $labels.namespace }}/{{ $labels.workload }} has expired.
      # A grant that lasts over six hours is renewed before its last one. Shorter grants are left to the other alerts.
      - alert: PodsteadGrantExpiring
        expr: |
          min by (namespace, workload, container, grant) (podstead_grant_expiry_timestamp_seconds) - time() < 3600
          and min by (namespace, workload, container, grant) (podstead_grant_expiry_timestamp_seconds)
          == min by (namespace, workload, container, grant) (podstead_grant_expiry_timestamp_seconds offset 6h)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A credential has less than an hour left, and has not been renewed for six.
          description: The grant {{ $labels.grant }} of {{ $labels.container }} in {{ $labels.namespace }}/{{ $labels.workload }} is about to expire.
      # A rotation counts as one failure however often it is retried. One that goes on failing makes its Workload Degraded.
      - alert: PodsteadRotationFailed
        expr: sum by (namespace, workload) (increase(podstead_rotations_total{result="failure"}[20m])) > 0
        labels: {severity: warning}
        annotations:
          summary: New credentials failed to reach a container.
          description: The events of {{ $labels.namespace }}/{{ $labels.workload }} say why.
      - alert: PodsteadEvictionBlocked
        expr: max by (namespace, workload) (podstead_evictions_waiting) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: A disruption budget keeps a pod from being replaced.
          description: A pod in {{ $labels.namespace }} has waited for 30 minutes. Its events name the budget.
      # An election, or a first start, takes less than this.
      - alert: PodsteadNoLeader
        expr: max by (namespace, workload) (podstead_workload_leaders) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No instance of a database leads.
          description: The leader's Service of {{ $labels.namespace }}/{{ $labels.workload }} has no endpoint, so writes fail. See the database's logs.
      - alert: PodsteadMultipleLeaders
        expr: max by (namespace, workload) (podstead_workload_leaders) > 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Several instances of a database say that they lead.
          description: "None gets the leader's traffic, and their data may diverge. `podstead status -n {{ $labels.namespace }} {{ $labels.workload }}` names them."
      - alert: PodsteadCommandFailing
        expr: max by (namespace, workload) (podstead_workload_command_failing) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A command for a switchover, a change of members or a rotation keeps failing.
          description: "`podstead status -n {{ $labels.namespace }} {{ $labels.workload }}` says which, and gives its exit code."
      # A Job that fails is tried again, and this gives that time. A restore that fails makes its Workload Stalled.
      - alert: PodsteadBackupFailed
        expr: max by (namespace, workload) (podstead_backup_failed{kind="backup"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A backup has failed, and none has succeeded since.
          description: "`podstead status -n {{ $labels.namespace }} {{ $labels.workload }}` says how, and names the Job."
      - alert: PodsteadBackupOverdue
        expr: max by (namespace, workload) (podstead_backup_overdue{kind="backup"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A backup that is due has not been taken.
          description: "`podstead status -n {{ $labels.namespace }} {{ $labels.workload }}` says what it waits for."
      - alert: PodsteadVerificationFailed
        expr: max by (namespace, workload) (podstead_backup_failed{kind="verify"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The latest backup could not be restored, or failed its check.
          description: "`podstead status -n {{ $labels.namespace }} {{ $labels.workload }}` says how, and names the Job."
      - alert: PodsteadVerificationOverdue
        expr: max by (namespace, workload) (podstead_backup_overdue{kind="verify"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A verification that is due has not been made.
          description: "`podstead status -n {{ $labels.namespace }} {{ $labels.workload }}` says what it waits for."
      - alert: PodsteadWorkloadStalled
        expr: max by (namespace, workload) (podstead_workload_condition{condition="Stalled"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A Workload cannot go on without help.
          description: "`podstead status -n {{ $labels.namespace }} {{ $labels.workload }}` says why."
      - alert: PodsteadWorkloadDegraded
        expr: max by (namespace, workload) (podstead_workload_condition{condition="Degraded"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A Workload serves, but part of it fails.
          description: "`podstead status -n {{ $labels.namespace }} {{ $labels.workload }}` says which."
      - alert: PodsteadInstancesNotReady
        expr: |
          max by (namespace, workload) (podstead_workload_instances{state="ready"})
          < max by (namespace, workload) (podstead_workload_instances{state="wanted"})
          unless max by (namespace, workload) (changes(podstead_workload_instances{state="updated"}[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A Workload lacks ready instances, and no rollout is moving.
          description: "{{ $labels.namespace }}/{{ $labels.workload }} has {{ $value }} ready."
