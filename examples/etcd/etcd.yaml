# Three etcd members with mutual TLS. See docs/guides/etcd.md.
# Its backups expect ../restic.yaml and the Secret backups. See docs/guides/backups.md.
apiVersion: podstead.dev/v1alpha1
kind: SecretClass
metadata:
  name: etcd
spec:
  # Any certificate from this CA may read and write every key, so etcd shares it with nothing else.
  allowedNamespaces:
    matchLabels: {etcd-access: "true"}
  autoTls:
    ca: {secretName: etcd-ca, autoGenerate: true}
---
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata:
  name: etcd
spec:
  replicas: 3
  image: localhost/etcd:3.4   # built from the Containerfile beside this file
  command: [sh, /scripts/start]
  memory: 1Gi
  cpu: 100m
  provides: {client: 2379, peer: 2380, metrics: 2381}
  env:
    - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
    - {name: WORKLOAD, valueFrom: {fieldRef: {fieldPath: "metadata.labels['podstead.dev/workload']"}}}
    - {name: DOMAIN, value: $(WORKLOAD)-headless.$(NAMESPACE).svc}
    - {name: ETCDCTL_ENDPOINTS, value: "https://127.0.0.1:2379"}
    - {name: ETCDCTL_CACERT, value: /tls/ca.crt}
    - {name: ETCDCTL_CERT, value: /tls/tls.crt}
    - {name: ETCDCTL_KEY, value: /tls/tls.key}
  hardening: {user: 999, group: 999}
  probes:
    # /health reads through the quorum, so a member that is ready has also caught up.
    readiness: {httpGet: {path: /health, port: metrics}, periodSeconds: 2, timeoutSeconds: 2}
  lifecycle:
    preStop: {exec: {command: [sh, /scripts/pre-stop]}}
  volumes:
    - {name: data, size: 8Gi, mountPath: /data}
  volumeRetention: {whenScaled: Delete}   # etcd never takes back the data of a member that has left
  grants:
    - {name: scripts, configMap: etcd-scripts, mountPath: /scripts}
    # A renewal restarts the member, because etcd reads ca.crt only when it starts.
    - {name: tls, secretClass: etcd, scope: [pod, service, localhost], lifetime: 360h, mountPath: /tls}
  replication:
    leader: {exec: {command: [sh, /scripts/leads]}}
    switchover: [sh, /scripts/switchover, $(CANDIDATE)]
    join: [sh, /scripts/join, $(MEMBER)]
    joined: [sh, /scripts/joined, $(MEMBER)]
    leave: [sh, /scripts/leave, $(MEMBER)]
  backup:
    schedule: "0 3 * * *"
    image: localhost/etcd:3.4
    command: [bash, /scripts/backup]
    restore: [bash, /scripts/restore]
    verify: {schedule: "0 5 * * 0", command: [bash, /scripts/verify]}
    memory: 512Mi
    cpu: 100m
    hardening: {writablePaths: [/tmp]}
    env:
      - {name: BACKUPS_OF, value: etcd}   # names the repository, so a copy reads its origin's
      - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
      - {name: DOMAIN, value: $(PODSTEAD_WORKLOAD)-headless.$(NAMESPACE).svc}
    grants:
      - {name: scripts, configMap: etcd-backup, mountPath: /scripts}
      - {name: restic, configMap: restic-scripts, mountPath: /restic}
      - name: repository
        secret: backups
        env: {REPOSITORY: REPOSITORY, RESTIC_PASSWORD: RESTIC_PASSWORD, AWS_ACCESS_KEY_ID: AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY: AWS_SECRET_ACCESS_KEY}
      - {name: tls, secretClass: etcd, mountPath: /tls}
  pod:
    disruptionBudget: {maxUnavailable: 1}
    topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        labelSelector: {matchLabels: {podstead.dev/workload: etcd}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: etcd-scripts
data:
  common: |
    set -eu
    peer_url() { echo "https://$1.$DOMAIN:2380"; }
    # etcd refuses a change to its members until all have been connected for 5 s.
    patiently() { for _ in 1 2 3 4 5 6 7; do "$@" && return; sleep 1; done; "$@"; }
    # Sets id, which is empty for a stranger, and learner. A member has no name until it has started, so this goes by URL.
    find_member() {
      members=$(etcdctl member list)
      id=$(echo "$members" | grep -F " $(peer_url "$1")," | cut -d, -f1)
      learner=$(echo "$members" | grep -F " $(peer_url "$1")," | cut -d, -f6 | tr -d ' ')
    }

  start: |
    . /scripts/common
    # etcd ignores the --initial flags once it has data.
    cluster= state=existing
    for member in $(echo "$PODSTEAD_MEMBERS" | tr , ' '); do
      cluster=$cluster${cluster:+,}$member=$(peer_url "$member")
    done
    if [ "$PODSTEAD_FOUNDER" = true ]; then state=new; fi
    # Without --pre-vote, a member that returns can depose a healthy leader. The entries since the last snapshot stay in memory.
    exec etcd --name "$POD" --data-dir /data/etcd --logger zap \
      --pre-vote --election-timeout 2000 --snapshot-count 10000 --auto-compaction-retention 1h \
      --initial-cluster "$cluster" --initial-cluster-state "$state" --initial-cluster-token "$DOMAIN" \
      --listen-metrics-urls http://0.0.0.0:2381 \
      --listen-client-urls https://0.0.0.0:2379 --advertise-client-urls "https://$POD.$DOMAIN:2379" \
      --client-cert-auth --trusted-ca-file /tls/ca.crt --cert-file /tls/tls.crt --key-file /tls/tls.key \
      --listen-peer-urls https://0.0.0.0:2380 --initial-advertise-peer-urls "$(peer_url "$POD")" \
      --peer-client-cert-auth --peer-trusted-ca-file /tls/ca.crt --peer-cert-file /tls/tls.crt --peer-key-file /tls/tls.key

  leads: |
    [ "$(etcdctl endpoint status | cut -d, -f5)" = " true" ]

  switchover: |
    . /scripts/common
    find_member "$1"
    etcdctl move-leader "$id"

  join: |
    . /scripts/common
    find_member "$1"
    # A learner has no vote, so one that never starts cannot cost the quorum.
    [ -n "$id" ] || patiently etcdctl member add "$1" --learner --peer-urls "$(peer_url "$1")"

  joined: |
    . /scripts/common
    find_member "$1"
    # etcd refuses until the learner has caught up.
    [ "$learner" = false ] || etcdctl member promote "$id"

  leave: |
    . /scripts/common
    find_member "$1"
    [ -z "$id" ] || patiently etcdctl member remove "$id"

  # For a pod that is deleted, or whose node shuts down: the operator has had no chance to switch over.
  pre-stop: |
    . /scripts/common
    sh /scripts/leads || exit 0
    for voter in $(etcdctl member list | grep ', false$' | grep -vF ", $POD," | cut -d, -f1,5 | tr -d ' '); do
      # A leader takes no writes while it tries to hand over to a member that is down.
      ETCDCTL_ENDPOINTS=${voter#*,} etcdctl --command-timeout 1s endpoint health || continue
      if etcdctl move-leader "${voter%,*}"; then
        # This member forwards writes until the Service has followed.
        exec sleep 2
      fi
    done
---
# Apart from the members' scripts, a change to which restarts them.
apiVersion: v1
kind: ConfigMap
metadata:
  name: etcd-backup
data:
  backup: |
    . /restic/common
    open_repository
    export ETCDCTL_ENDPOINTS=https://$SOURCE:2379 ETCDCTL_CACERT=/tls/ca.crt ETCDCTL_CERT=/tls/tls.crt ETCDCTL_KEY=/tls/tls.key
    # A snapshot has what this member has applied. Once it has served a linearizable read, that is every acknowledged write.
    etcdctl get --consistency l any-key >/dev/null
    etcdctl snapshot save /tmp/snapshot
    save cat /tmp/snapshot

  restore: |
    . /restic/common
    load >/tmp/snapshot
    url=https://$PODSTEAD_INSTANCE.$DOMAIN:2380
    # This checks the snapshot's hash, and makes a new cluster that knows none of the old members.
    etcdctl snapshot restore /tmp/snapshot --data-dir /data/etcd --name "$PODSTEAD_INSTANCE" \
      --initial-cluster "$PODSTEAD_INSTANCE=$url" --initial-advertise-peer-urls "$url" --initial-cluster-token "$DOMAIN"

  verify: |
    . /restic/common
    etcd --data-dir /data/etcd --logger zap --log-level error &
    until etcdctl endpoint health 2>/dev/null; do kill -0 $!; sleep 1; done
    [ -n "$(etcdctl get --from-key '' --keys-only --limit 1)" ] || fail "the backup holds no keys"
