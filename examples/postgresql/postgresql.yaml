# PostgreSQL under Patroni: a primary and two replicas. See docs/guides/postgresql.md.
# Expects ../secretclass.yaml, and the Secrets postgresql-superuser, postgresql-replication and postgresql-api, each with the key password.
# Its backups expect ../restic.yaml and the Secret backups. See docs/guides/backups.md.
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
    - {name: WORKLOAD, valueFrom: {fieldRef: {fieldPath: "metadata.labels['podstead.dev/workload']"}}}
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
    - {name: data, size: 5Gi, mountPath: /data}   # holds up to max_slot_wal_keep_size of WAL too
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
  backup:
    schedule: "0 3 * * *"
    image: localhost/patroni:15
    command: [bash, /scripts/backup]
    restore: [bash, /scripts/restore]
    verify: {schedule: "0 5 * * 0", command: [bash, /scripts/verify]}
    memory: 512Mi
    cpu: 100m
    hardening: {writablePaths: [/tmp]}
    env:
      - {name: BACKUPS_OF, value: postgresql}   # names the repository, so a copy reads its origin's
      - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
      - {name: PGDATA, value: /data/pgdata}
    grants:
      - {name: scripts, configMap: postgresql-backup, mountPath: /scripts}
      - {name: restic, configMap: restic-scripts, mountPath: /restic}
      - name: repository
        secret: backups
        env: {REPOSITORY: REPOSITORY, RESTIC_PASSWORD: RESTIC_PASSWORD, AWS_ACCESS_KEY_ID: AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY: AWS_SECRET_ACCESS_KEY}
      - {name: tls, secretClass: internal, mountPath: /tls}
      - {name: superuser, secret: postgresql-superuser, mountPath: /superuser}
      - {name: replication, secret: postgresql-replication, mountPath: /replication}
  pod:
    serviceAccountName: postgresql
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
      # Patroni finds its members by this, so a restored copy is a cluster of its own.
      scope_label: podstead.dev/workload
      labels: {}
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
          parameters: {wal_sender_timeout: 10s, max_slot_wal_keep_size: 2GB, wal_keep_size: 1GB}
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
# Apart from the instances' scripts, a change to which restarts them.
apiVersion: v1
kind: ConfigMap
metadata:
  name: postgresql-backup
data:
  backup: |
    . /restic/common
    open_repository
    export PGSSLMODE=verify-full PGSSLROOTCERT=/tls/ca.crt PGCONNECT_TIMEOUT=10
    sql() { PGPASSWORD=$(cat /superuser/password) psql --host "$1" --username postgres -Atqc "$2"; }
    # A replica's backup may end at the last checkpoint that it has replayed, however much more it has received.
    primary=$PODSTEAD_WORKLOAD-leader.$NAMESPACE.svc
    sql "$primary" CHECKPOINT
    lsn=$(sql "$primary" 'SELECT pg_current_wal_flush_lsn()')
    SECONDS=0
    until [ "$(sql "$SOURCE" "SELECT NOT pg_is_in_recovery() OR pg_last_wal_replay_lsn() >= '$lsn'")" = t ]; do
      [ $SECONDS -lt 300 ] || fail "$SOURCE has not caught up with the primary"
      sleep 1
    done
    PGPASSWORD=$(cat /replication/password) \
      save pg_basebackup --host "$SOURCE" --username replicator --checkpoint fast --wal-method fetch --format tar --pgdata -

  restore: |
    . /restic/common
    mkdir -m 700 "$PGDATA"
    cd "$PGDATA"
    load | tar -x
    pg_verifybackup .
    # With these, it would follow the origin's primary, or wait for the origin's replicas.
    rm -f standby.signal backup_manifest
    sed -i -E '/^(primary_conninfo|primary_slot_name|synchronous_standby_names) /d' postgresql.conf
    # Recovery runs here, where a failure fails the restore.
    sh /scripts/start-alone
    pg_ctl stop --timeout 3600

  verify: |
    . /restic/common
    export PGHOST=/tmp
    sh /scripts/start-alone
    psql -Atc 'SELECT datname FROM pg_database WHERE datallowconn' | while read -r name; do
      PGDATABASE=$name psql -At --set ON_ERROR_STOP=1 <<<"SELECT format('SELECT %L FROM %s LIMIT 1', relid::regclass, relid::regclass) FROM pg_stat_user_tables \gexec"
    done >/tmp/tables
    [ -s /tmp/tables ] || fail "the backup holds no rows"
    echo "tables with rows: $(wc -l </tmp/tables)"

  # The backup has the origin's settings, and must not use its WAL archive or its subscriptions.
  start-alone: |
    chmod 700 "$PGDATA"
    pg_ctl start --timeout 86400 --log /tmp/log \
      -o "-c listen_addresses= -c ssl=off -c shared_buffers=32MB -c archive_mode=off -c max_logical_replication_workers=0" ||
      { cat /tmp/log; exit 1; }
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
  # These are named after the Workload, and a restored copy with any name has this account too.
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, patch, update]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: postgresql
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: postgresql}
subjects: [{kind: ServiceAccount, name: postgresql}]
