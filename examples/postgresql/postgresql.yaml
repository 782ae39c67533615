# PostgreSQL under Patroni: a primary and two replicas. See docs/guides/postgresql.md.
# Expects ../secretclass.yaml, and the Secrets postgresql-superuser, postgresql-replication and postgresql-api, each with the key password.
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
    # This fails only if Patroni itself hangs, which could keep the others from electing a primary.
    liveness: {httpGet: {path: /liveness, port: api}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 4}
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
    - name: api
      secret: postgresql-api
      mountPath: /api
      rotation: {tolerates: reload, command: [sh, /scripts/reload]}
  replication:
    leader: {httpGet: {path: /primary, port: api}}
    # /replica would also say yes for a replica that is not streaming, and so lacks the primary's last writes.
    caughtUp: {httpGet: {path: "/sync?lag=1MB", port: api}}
    switchover: [patronictl, switchover, --force, --leader, $(LEADER), --candidate, $(CANDIDATE)]
  pod:
    serviceAccountName: postgresql
    labels: {cluster-name: postgresql}   # Patroni finds its members by this
    terminationGracePeriodSeconds: 60
    disruptionBudget: {maxUnavailable: 1}
    topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        labelSelector: {matchLabels: {podstead.dev/workload: postgresql}}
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
      # Anyone may ask for the state. Changing it takes this password.
      authentication: {username: patroni, password: $(quoted /api/password)}
    bootstrap:
      initdb: [data-checksums, {encoding: UTF8}, {locale: C.UTF-8}]
      post_bootstrap: sh /scripts/bootstrap
      # Read once. Change these later with patronictl edit-config.
      dcs:
        loop_wait: 2
        ttl: 20
        retry_timeout: 5
        # A commit waits for every replica that streams, so any of them can take over and lose nothing.
        synchronous_mode: true
        synchronous_node_count: 100
        # What such a replica lacks was never acknowledged, so its lag must not prevent a failover.
        maximum_lag_on_failover: 1099511627776
        # The primary keeps running without the API server, as long as it reaches every member.
        failsafe_mode: true
        postgresql:
          use_pg_rewind: true
          # A replica that is lost holds up commits for 10 s at most, and cannot fill the primary's disk.
          parameters: {wal_sender_timeout: 10s, max_slot_wal_keep_size: 8GB, wal_keep_size: 1GB}
    postgresql:
      listen: 0.0.0.0:5432
      connect_address: $POD.$WORKLOAD-headless.$NAMESPACE.svc:5432
      data_dir: $PGDATA
      pgpass: /tmp/pgpass
      use_unix_socket: true
      use_unix_socket_repl: true
      basebackup: {checkpoint: fast}
      authentication:
        superuser: {username: patroni}   # only on the local socket
        rewind: {username: postgres, password: $(quoted /superuser/password), sslmode: verify-full, sslrootcert: /tls/ca.crt}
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

  # Patroni 3.0 hangs if a commit of its own waits for a replica, so it has a role whose commits do not.
  bootstrap: |
    psql "$1" --set ON_ERROR_STOP=1 <<'END'
    CREATE ROLE postgres SUPERUSER;
    ALTER ROLE patroni SET synchronous_commit = local;
    SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'Patroni';
    END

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

  # For a pod that is deleted, or whose node shuts down: the operator has had no chance to switch over.
  pre-stop: |
    [ "$(psql -Atc 'SELECT pg_is_in_recovery()')" = f ] || exit 0
    candidate=$(psql -Atc "SELECT application_name FROM pg_stat_replication WHERE sync_state = 'sync' ORDER BY replay_lsn DESC NULLS LAST LIMIT 1")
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
