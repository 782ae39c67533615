# Redis with Sentinel: a master and two replicas. See docs/guides/redis.md.
# Expects the Secret redis, with the key password.
# Its backups expect ../restic.yaml and the Secret backups. See docs/guides/backups.md.
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata:
  name: redis
spec:
  replicas: 3
  image: docker.io/library/redis:7.0.15
  command: [sh, /scripts/start]
  memory: 512Mi
  cpu: 100m
  provides: {redis: 6379}
  env: &env
    - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
    - {name: WORKLOAD, valueFrom: {fieldRef: {fieldPath: "metadata.labels['podstead.dev/workload']"}}}
    # In full, so that a lookup is one query: Sentinel does nothing else while it waits for DNS.
    - {name: DOMAIN, value: $(WORKLOAD)-headless.$(NAMESPACE).svc.cluster.local.}
  hardening: &hardening {user: 999, group: 999, writablePaths: [/tmp]}
  probes:
    readiness: {exec: {command: [sh, /scripts/ready]}, periodSeconds: 2, timeoutSeconds: 3}
  lifecycle:
    preStop: {exec: {command: [sh, /scripts/pre-stop]}}
  volumes:
    - {name: data, size: 2Gi, mountPath: /data}
  volumeRetention: {whenScaled: Delete}
  grants:
    - {name: scripts, configMap: redis-scripts, mountPath: /scripts, rotation: {tolerates: reload}}
    - name: password
      secret: redis
      mountPath: /auth
      rotation:
        prepare: {key: password, command: [sh, /scripts/add-password]}
        tolerates: reload
        command: [sh, /scripts/use-password, redis]
  sidecars:
    - name: sentinel
      essential: true
      image: docker.io/library/redis:7.0.15
      command: [sh, /scripts/start-sentinel]
      memory: 64Mi
      cpu: 200m   # one that stalls for 2 s takes no part in failovers for 30 s
      provides: {sentinel: 26379}
      env: *env
      hardening: *hardening
      volumeMounts: [{name: data, mountPath: /data}]
      grants:
        - {name: scripts, configMap: redis-scripts, mountPath: /scripts, rotation: {tolerates: reload}}
        - name: password
          secret: redis
          mountPath: /auth
          rotation:
            prepare: {key: password, command: [sh, /scripts/add-password]}
            tolerates: reload
            command: [sh, /scripts/use-password, sentinel]
  replication:
    leader: {exec: {command: [sh, /scripts/leads]}}
    caughtUp: {exec: {command: [sh, /scripts/caught-up]}}
    switchover: [sh, /scripts/switchover, $(CANDIDATE)]
    join: ["true"]   # Sentinels find a new member themselves, but this gives it PODSTEAD_MEMBERS
    leave: [sh, /scripts/leave, $(MEMBER)]
    timeoutSeconds: 60
  backup:
    schedule: "0 3 * * *"
    image: localhost/redis-backup:7.0.15   # built from the Containerfile beside this file
    command: [bash, /scripts/backup]
    restore: [bash, /scripts/restore]
    verify: {schedule: "0 5 * * 0", command: [bash, /scripts/verify]}
    memory: 512Mi
    cpu: 100m
    hardening: {writablePaths: [/tmp]}
    env:
      - {name: BACKUPS_OF, value: redis}   # names the repository, so a copy reads its origin's
      - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
    grants:
      - {name: scripts, configMap: redis-backup, mountPath: /scripts}
      - {name: restic, configMap: restic-scripts, mountPath: /restic}
      - name: repository
        secret: backups
        env: {REPOSITORY: REPOSITORY, RESTIC_PASSWORD: RESTIC_PASSWORD, AWS_ACCESS_KEY_ID: AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY: AWS_SECRET_ACCESS_KEY}
      - {name: password, secret: redis, mountPath: /auth}
  pod:
    terminationGracePeriodSeconds: 60
    disruptionBudget: {maxUnavailable: 1}
    topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        labelSelector: {matchLabels: {podstead.dev/workload: redis}}
    dnsConfig: {options: [{name: timeout, value: "1"}, {name: attempts, value: "1"}]}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: redis-scripts
data:
  common: |
    set -eu
    umask 077
    REDISCLI_AUTH=$(cat /auth/password)
    export REDISCLI_AUTH
    me=$POD.$DOMAIN here=127.0.0.1
    # Both take a host and a command. With -e, an error from the server is a failure.
    redis() { timeout 3 redis-cli -e -h "$@"; }
    sentinel() { timeout "${patience:-3}" redis-cli -e -p 26379 -h "$@"; }
    # Picks the values of a field from Sentinel's replies, which have names and values on alternate lines.
    field() { sed -n "/^$1\$/{n;p;}"; }
    info() { redis "$1" info replication | tr -d '\r' | sed -n "s/^$2://p"; }
    is_master() { [ "$(info "$1" role)" = master ]; }
    follows_me() { [ "$(redis "$1" role | sed -n '1p;2p;4p' | xargs)" = "slave $me connected" ]; }
    peers() { sentinel $here sentinel sentinels redis | field ip; }
    digest() { printf %s "$1" | sha256sum | cut -d' ' -f1; }
    quoted_password() { printf '"%s"' "$(sed 's/[\\"]/\\&/g' /auth/password)"; }
    # Tries a command every 50 ms, for so many seconds.
    within() {
      deadline=$(($(date +%s) + $1))
      shift
      until "$@"; do
        [ "$(date +%s)" -lt $deadline ] || return 1
        sleep 0.05
      done
    }
    failing_over() { echo "$1" | grep -q failover_in_progress; }
    # Prints "EPOCH MASTER REPLICAS" for each Sentinel that answers, the best informed first. Nothing during a failover.
    opinions() {
      lines=
      for member in $(echo "$PODSTEAD_MEMBERS" | tr , ' '); do
        reply=$(sentinel "$member.$DOMAIN" sentinel master redis) || continue
        if failing_over "$reply"; then return; fi
        lines="$lines $(for name in config-epoch ip num-slaves; do echo "$reply" | field $name; done)"
      done
      printf '%s %s %s\n' $lines | sort -k1,1nr -k3,3nr
    }

  start: |
    . /scripts/common
    # One Sentinel alone may have missed a failover. And a master that has lost its data would empty its replicas.
    case $PODSTEAD_MEMBERS in *,*) words=6 ;; *) words=3 ;; esac
    until
      REDISCLI_AUTH=$(cat /auth/password)
      set -- $(opinions)
      [ $# -ge $words ] && { [ "$2" != "$me" ] || [ -d /data/appendonlydir ] || [ "$3" = 0 ]; }
    do
      echo "waiting for two Sentinels to name a master that has data"
      sleep 1
    done
    cat /auth/password >/tmp/password
    cat >/tmp/redis.conf <<END
    dir /data
    appendonly yes
    maxmemory 256mb
    requirepass $(quoted_password)
    masterauth $(quoted_password)
    replica-announce-ip $me
    repl-diskless-sync-delay 0
    # A master that is cut off stops taking writes, which it would lose, before another is promoted.
    min-replicas-to-write 1
    min-replicas-max-lag 3
    END
    rm -f /tmp/unsynced
    if [ "$2" != "$me" ]; then
      # Sentinel cannot tell how old this copy is, so it may not be promoted until it has reached the master.
      printf 'replicaof %s 6379\nreplica-priority 0\n' "$2" >>/tmp/redis.conf
      touch /tmp/unsynced
    fi
    exec redis-server /tmp/redis.conf

  start-sentinel: |
    . /scripts/common
    conf=/data/sentinel.conf
    if ! grep -qs '^sentinel monitor' $conf; then
      until
        REDISCLI_AUTH=$(cat /auth/password)
        set -- $(opinions)
        [ $# -gt 0 ] || [ "$PODSTEAD_FOUNDER" = true ]
      do
        echo "waiting for another Sentinel"
        sleep 1
      done
      # The ID comes from the name, so that the others never count a rebuilt member twice.
      cat >$conf <<END
    sentinel myid $(digest "$me" | cut -c1-40)
    sentinel resolve-hostnames yes
    sentinel announce-hostnames yes
    sentinel announce-ip $me
    sentinel monitor redis ${2:-${PODSTEAD_MEMBERS%%,*}.$DOMAIN} 6379 2
    sentinel down-after-milliseconds redis 5000
    sentinel failover-timeout redis 10000
    sentinel parallel-syncs redis 100
    END
    fi
    # Sentinel keeps its state in this file, along with a password that may have changed since.
    cat /auth/password >/tmp/password
    grep -vE '^(user|requirepass|sentinel (auth-pass|sentinel-pass)) ' $conf >$conf.new
    cat >>$conf.new <<END
    user default on #$(digest "$REDISCLI_AUTH") ~* &* +@all
    sentinel auth-pass redis $(quoted_password)
    sentinel sentinel-pass $(quoted_password)
    END
    mv $conf.new $conf
    exec redis-server $conf --sentinel

  ready: |
    . /scripts/common
    redis $here info replication | grep -qE '^(role:master|master_link_status:up)'
    if [ -e /tmp/unsynced ]; then
      redis $here config set replica-priority 100
      rm /tmp/unsynced
    fi

  leads: |
    . /scripts/common
    # 126 is no answer, so the label stays.
    state=$(redis $here info replication) || exit 126
    case $state in
      *role:master*min_slaves_good_slaves:[1-9]*) ;;
      # One with no replica may be back from a partition, and not know yet that it was replaced.
      *role:master*) set -- $(patience=0.5 && opinions) && [ "${2:-}" = "$me" ] ;;
      *) exit 1 ;;
    esac

  # A replica can take over only once its Sentinel has found both it and the other Sentinels.
  caught-up: |
    . /scripts/common
    set -- $(sentinel $here sentinel master redis | sed -n '/^ip$/{n;p;};/^num-other-sentinels$/{n;p;}') $(redis $here role)
    # Sentinel's master and its count of peers, then ROLE's reply: slave, master, port, state.
    [ "$2" -gt 0 ]
    [ "$3 $4 $6" = "slave $1 connected" ]
    is_master "$1"
    sentinel $here sentinel replicas redis | grep -qxF "$me"

  # SENTINEL FAILOVER alone leaves the old master taking writes, which are then thrown away.
  switchover: |
    . /scripts/common
    candidate=$1.$DOMAIN
    # A second run must not end the pause of the first.
    exec 9>/tmp/switchover
    flock 9
    is_master $here || exit 0
    # A master that is back from a partition may have been replaced, and must not depose its successor.
    follows_me "$candidate"
    undecided=
    finish() {
      [ -n "$undecided" ] || redis $here client unpause || true
      redis "$candidate" config set replica-priority 100
    }
    trap finish EXIT

    # Sentinel takes the lowest priority, which it reads every 10 s. Writes go on meanwhile.
    for peer in $(peers); do
      [ "$peer" = "$candidate" ] || [ "$(info "$peer" slave_priority)" != 1 ] || redis "$peer" config set replica-priority 100
    done
    redis "$candidate" config set replica-priority 1
    preferred() {
      first=$(sentinel "$candidate" sentinel replicas redis | sed -n '/^ip$/{n;h;};/^slave-priority$/{n;/^1$/{g;p;};}')
      # In TILT mode, Sentinel would accept the failover and carry it out later.
      [ "$first" = "$candidate" ] && sentinel "$candidate" info sentinel | grep -q '^sentinel_tilt:0' || { sleep 0.5; false; }
    }
    within 15 preferred
    follows_me "$candidate"
    [ "$(sentinel "$candidate" sentinel master redis | field ip)" = "$me" ]

    # No write may get in while Sentinel could still promote.
    redis $here client pause 30000 write
    has_everything() { [ "$(info "$candidate" slave_repl_offset)" -ge "$offset" ]; }
    offset=$(info $here master_repl_offset)
    within 3 has_everything
    # A reply that is lost does not mean that no failover has begun. While that is unknown, the pause runs its course.
    undecided=true
    sentinel "$candidate" sentinel failover redis || true
    ended() {
      master=$candidate
      is_master "$candidate" && return
      reply=$(sentinel "$candidate" sentinel master redis) && ! failing_over "$reply" && master=$(echo "$reply" | field ip)
    }
    # A failover that is stuck must be called off, or it could go on after the pause.
    within 12 ended || { sentinel "$candidate" sentinel reset redis; ended; }
    [ "$master" != "$me" ] || { undecided=; exit 1; }
    # The writes that have been waiting now fail, and their clients connect anew.
    redis $here replicaof "$master" 6379
    undecided=
    redis $here client kill type normal

  # Sentinels never forget one of their own, and would count it toward the majority that a failover needs.
  leave: |
    . /scripts/common
    member=$1.$DOMAIN
    others=$(peers | grep -vxF "$member" || true)
    # A reset in the middle of a failover would take that Sentinel back to the old master.
    agrees() {
      reply=$(sentinel "$1" sentinel master redis) || return 0
      ! failing_over "$reply" && [ "$(echo "$reply" | field ip)" = "$me" ]
    }
    for peer in $others $here; do within 10 agrees "$peer"; done
    sentinel "$member" sentinel remove redis || true
    # It must stop replicating, or the Sentinels would find it again. Nothing listens on this port.
    redis "$member" replicaof $here 1 || true
    knows_another() { [ -n "$(sentinel "$1" sentinel sentinels redis)" ]; }
    # This one comes last, so that a second attempt still has the list.
    for peer in $others $here; do
      # One that is down must not keep a broken member from being rebuilt.
      sentinel "$peer" sentinel reset redis || continue
      [ -z "$others" ] || within 10 knows_another "$peer"
    done

  # Every member takes both passwords, until it has been given the new one.
  add-password: |
    . /scripts/common
    new=$(cat)
    [ -n "$new" ]
    add() { "$1" "$2" acl setuser default "#$(digest "$new")" || (REDISCLI_AUTH=$new && "$1" "$2" ping); }
    add redis $here
    add sentinel $here
    for peer in $(peers); do
      # One that is down gets the password when it starts.
      add redis "$peer" || true
      add sentinel "$peer" || true
    done

  use-password: |
    . /scripts/common
    new=$REDISCLI_AUTH
    # This server may have been down during add-password.
    (REDISCLI_AUTH=$(cat /tmp/password) && "$1" $here acl setuser default "#$(digest "$new")") || true
    if [ "$1" = redis ]; then
      printf %s "$new" | redis $here -x config set masterauth
    else
      printf %s "$new" | sentinel $here -x sentinel set redis auth-pass
      printf %s "$new" | sentinel $here -x sentinel config set sentinel-pass
    fi
    "$1" $here acl setuser default resetpass "#$(digest "$new")"
    cat /auth/password >/tmp/password

  # For a pod that is deleted, or whose node shuts down: the operator has had no chance to switch over.
  pre-stop: |
    . /scripts/common
    is_master $here || exit 0
    for peer in $(peers); do
      if follows_me "$peer"; then
        exec sh /scripts/switchover "${peer%%.*}"
      fi
    done
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: redis-backup
data:
  backup: |
    . /restic/common
    open_repository
    REDISCLI_AUTH=$(cat /auth/password)
    export REDISCLI_AUTH
    # Prints which history a server has, and how much of it.
    position() { timeout 10 redis-cli -e -h "$1" info replication | tr -d '\r' | sed -nE 's/^master_(replid|repl_offset)://p' | xargs; }
    # The master acknowledges a write before any replica has it.
    wanted=$(position "$PODSTEAD_WORKLOAD-leader.$NAMESPACE.svc")
    SECONDS=0
    until has=$(position "$SOURCE") && [ "${has% *}" = "${wanted% *}" ] && [ "${has#* }" -ge "${wanted#* }" ]; do
      [ $SECONDS -lt 60 ] || fail "$SOURCE has not caught up with the master"
      sleep 1
    done
    redis-cli -h "$SOURCE" --rdb /tmp/dump.rdb
    redis-check-rdb /tmp/dump.rdb
    save cat /tmp/dump.rdb

  # With appendonly, Redis would ignore a dump.rdb and start empty. So the dump becomes the base of the append-only file.
  restore: |
    . /restic/common
    mkdir /data/appendonlydir
    cd /data/appendonlydir
    load >appendonly.aof.1.base.rdb
    redis-check-rdb appendonly.aof.1.base.rdb
    echo "file appendonly.aof.1.base.rdb seq 1 type b" >appendonly.aof.manifest
    sync appendonly.aof.* . ..

  verify: |
    . /restic/common
    redis-server --dir /data --appendonly yes --bind 127.0.0.1 &
    until redis-cli -e dbsize >/dev/null 2>&1; do kill -0 $!; sleep 1; done
    redis-cli info keyspace | grep ^db || fail "the backup holds no keys"
