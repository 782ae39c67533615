# PostgreSQL under Patroni: a primary and two replicas. See docs/guides/postgresql.md.
# Expects ../secretclass.yaml, and the Secrets postgresql-superuser and postgresql-replication, each with the key password.
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata:
  name: postgresql
spec:
  replicas: 3
  image: localhost/patroni:15   # built from the Containerfile beside this file
  command: [sh, /scripts/start]
  memory: 1Gi
  cpu: 100m
  provides: {db: 5432, api: 8008}
  env:
    - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
    - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
    - {name: WORKLOAD, value: postgresql}
    - {name: PGHOST, value: /tmp}
    - {name: PGDATA, value: /data/pgdata}
    - {name: PATRONICTL_CONFIG_FILE, value: /tmp/patroni.yaml}
  hardening: {user: 999, group: 999, writablePaths: [/tmp]}
  probes:
    readiness: {httpGet: {path: /readiness, port: api}, periodSeconds: 2, timeoutSeconds: 2}
  lifecycle:
    preStop: {exec: {command: [sh, /scripts/pre-stop]}}
  volumes:
    - {name: data, size: 20Gi, mountPath: /data}
  volumeRetention: {whenScaled: Delete}   # the primary keeps no WAL for a replica that has gone
  grants:
    - {name: scripts, configMap: postgresql-scripts, mountPath: /scripts}
    - name: tls
      secretClass: internal
      mountPath: /tls
      rotation: {tolerates: reload, command: [pg_ctl, reload]}
    - name: superuser
      secret: postgresql-superuser
      mountPath: /superuser
      rotation:
        prepare: {key: password, command: [sh, /scripts/set-password, postgres]}
        tolerates: reload
        command: [sh, /scripts/reload]
    - name: replication
      secret: postgresql-replication
      mountPath: /replication
      rotation:
        prepare: {key: password, command: [sh, /scripts/set-password, replicator]}
        tolerates: reload
        command: [sh, /scripts/reload]
  replication:
    leader: {httpGet: {path: /primary, port: api}}
    caughtUp: {exec: {command: [sh, /scripts/caught-up]}}
    switchover: [patronictl, switchover, --force, --leader, $(LEADER), --candidate, $(CANDIDATE)]
  pod:
    serviceAccountName: postgresql
    labels: {cluster-name: postgresql}   # Patroni finds its members by this
    terminationGracePeriodSeconds: 60
    disruptionBudget: {maxUnavailable: 1}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: postgresql-scripts
data:
  configure: |
    set -eu
    umask 077
    quoted() { printf "'%s'" "$(sed "s/'/''/g" "$1")"; }
    cat >/tmp/patroni.$$ <<END
    scope: $WORKLOAD
    name: $POD
    kubernetes:
      namespace: $NAMESPACE
      labels: {cluster-name: $WORKLOAD}
    restapi:
      listen: 0.0.0.0:8008
      connect_address: $POD_IP:8008
      # Anyone may ask for the state, but only members may change it.
      allowlist: [127.0.0.1]
      allowlist_include_members: true
    bootstrap:
      initdb: [data-checksums, {encoding: UTF8}, {locale: C.UTF-8}]
      # Read once. Change these later with patronictl edit-config.
      dcs:
        loop_wait: 2
        # The primary keeps running without the API server, as long as it reaches every member.
        failsafe_mode: true
        postgresql: {use_pg_rewind: true}
    postgresql:
      listen: 0.0.0.0:5432
      connect_address: $POD.$WORKLOAD-headless.$NAMESPACE.svc:5432
      data_dir: $PGDATA
      pgpass: /tmp/pgpass
      use_unix_socket: true
      use_unix_socket_repl: true
      basebackup: {checkpoint: fast}
      authentication:
        superuser: {username: postgres, password: $(quoted /superuser/password), sslmode: verify-full, sslrootcert: /tls/ca.crt}
        replication: {username: replicator, password: $(quoted /replication/password), sslmode: verify-full, sslrootcert: /tls/ca.crt}
      parameters:
        unix_socket_directories: /tmp
        ssl: "on"
        ssl_cert_file: /tls/tls.crt
        ssl_key_file: /tls/tls.key
      pg_hba:
        - local all all trust
        - local replication all trust
        - hostssl all all all scram-sha-256
        - hostssl replication replicator all scram-sha-256
    END
    mv /tmp/patroni.$$ /tmp/patroni.yaml

  start: |
    set -eu
    sh /scripts/configure
    # Mounting with an fsGroup may loosen the directory beyond what PostgreSQL accepts.
    [ ! -d "$PGDATA" ] || chmod 700 "$PGDATA"
    exec patroni /tmp/patroni.yaml

  reload: |
    set -eu
    sh /scripts/configure
    kill -HUP 1

  # The password comes on standard input, and stays out of the arguments and the server's log.
  set-password: |
    set -eu
    PASSWORD=$(cat)
    [ -n "$PASSWORD" ]
    export PASSWORD
    psql --set ON_ERROR_STOP=1 --set role="$1" <<'END'
    \getenv password PASSWORD
    SET log_statement = none;
    SET log_min_duration_statement = -1;
    SET log_min_error_statement = panic;
    ALTER ROLE :"role" PASSWORD :'password';
    END

  # Patroni's /replica also says yes for a replica that is not streaming, which would miss the primary's last writes.
  caught-up: |
    [ "$(psql -Atc "SELECT status = 'streaming' AND latest_end_lsn - pg_last_wal_replay_lsn() < 1024 * 1024 FROM pg_stat_wal_receiver")" = t ]

  # For a pod that is deleted, or whose node shuts down: the operator has had no chance to switch over.
  pre-stop: |
    [ "$(psql -Atc 'SELECT pg_is_in_recovery()')" = f ] || exit 0
    candidate=$(psql -Atc "SELECT application_name FROM pg_stat_replication JOIN pg_replication_slots ON pid = active_pid
      WHERE state = 'streaming' AND slot_type = 'physical' ORDER BY replay_lsn DESC NULLS LAST LIMIT 1")
    [ -z "$candidate" ] || patronictl switchover --force --leader "$POD" --candidate "$candidate"
---
# Patroni keeps its lock and settings in ConfigMaps, and each member's state on its pod.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: postgresql
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: postgresql
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [create, list, watch]}
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [postgresql-leader, postgresql-config, postgresql-failover, postgresql-sync, postgresql-failsafe]
    verbs: [get, patch, update, delete]
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: postgresql
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: postgresql}
subjects: [{kind: ServiceAccount, name: postgresql}]
