# For the Jobs of ../postgres.yaml. See docs/guides/backups.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: postgres-backup
data:
  # The official image takes no replication connections from other hosts, which rules out pg_basebackup.
  backup: |
    . /restic/common
    open_repository
    export PGHOST=$SOURCE PGUSER=postgres PGPASSWORD=$POSTGRES_PASSWORD PGSSLMODE=verify-full PGSSLROOTCERT=/tls/ca.crt PGCONNECT_TIMEOUT=10
    save pg_dumpall

  restore: |
    . /restic/common
    # As the official image does on its first start.
    initdb --auth=trust --pwfile=/dev/stdin <<<"$POSTGRES_PASSWORD"
    echo "host all all all scram-sha-256" >>"$PGDATA/pg_hba.conf"
    pg_ctl start -o "-c listen_addresses= -c unix_socket_directories=/tmp"
    # The role postgres exists, and keeps today's password. psql would accept a dump that is cut short.
    load | awk '
      /^\\connect / { past_roles = 1 }
      !past_roles && /^(CREATE ROLE postgres;|ALTER ROLE postgres WITH )/ { next }
      { print }
      /^[^-]/ { complete = 0 }
      /^-- PostgreSQL database cluster dump complete$/ { complete = 1 }
      END { if (!complete) { print "the dump is incomplete" >"/dev/stderr"; exit 1 } }
    ' | psql --host /tmp --quiet --output /dev/null --set ON_ERROR_STOP=1
    vacuumdb --host /tmp --all --analyze-only
    pg_ctl stop --timeout 3600

  verify: |
    . /restic/common
    export PGHOST=/tmp
    chmod 700 "$PGDATA"
    pg_ctl start -o "-c listen_addresses= -c unix_socket_directories=/tmp"
    psql -Atc 'SELECT datname FROM pg_database WHERE datallowconn' | while read -r name; do
      PGDATABASE=$name psql -At --set ON_ERROR_STOP=1 <<<"SELECT format('SELECT %L FROM %s LIMIT 1', relid::regclass, relid::regclass) FROM pg_stat_user_tables \gexec"
    done >/tmp/tables
    [ -s /tmp/tables ] || fail "the backup holds no rows"
    echo "tables with rows: $(wc -l </tmp/tables)"
