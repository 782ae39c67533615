# What the backups of all the example databases share. See docs/guides/backups.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: restic-scripts
data:
  common: |
    set -euo pipefail
    export RESTIC_REPOSITORY=${REPOSITORY%/}/$BACKUPS_OF RESTIC_CACHE_DIR=/tmp/restic
    fail() { echo "$*" >&2; exit 1; }

    # restic would go on trying a server that does not answer.
    reach() { timeout 45 restic --no-lock cat config >/dev/null; }

    open_repository() {
      [ "$PODSTEAD_WORKLOAD" = "$BACKUPS_OF" ] ||
        fail "this would replace the latest backup of $BACKUPS_OF; set BACKUPS_OF in backup.env to $PODSTEAD_WORKLOAD"
      if ! problem=$(reach 2>&1); then
        # restic 0.14 has one exit code for all errors.
        [[ $problem == *"The specified key does not exist"* ]] || fail "cannot open the repository: ${problem:-no answer}"
        restic init
      fi
      # Backups run one at a time, so an earlier Job's lock is stale. restic itself would wait 30 minutes.
      locks=$(restic --no-lock list locks | xargs -r -n1 restic --no-lock cat lock | grep '"hostname"' || true)
      [ -n "$locks" ] || return 0
      if grep -qv "\"$PODSTEAD_WORKLOAD-backup-" <<<"$locks"; then restic unlock; else restic unlock --remove-all; fi
    }

    # Stores the output of a command. restic takes the end of its input for success, so it sees none unless the command succeeds.
    save() {
      mkfifo /tmp/stream
      restic backup --host "$BACKUPS_OF" --stdin --stdin-filename data </tmp/stream &
      exec 3>/tmp/stream
      if ! "$@" >&3; then
        kill -KILL $! && wait $! || true
        fail "$1 failed, so nothing was saved"
      fi
      exec 3>&-
      wait $!
      # These go by age, so no number of bad backups can push out the good ones.
      restic forget --quiet --host "$BACKUPS_OF" --keep-within 7d --keep-daily 14 --keep-weekly 8 --keep-monthly 6 --prune ||
        echo "the backup is saved, but old ones were not removed" >&2
    }

    # Prints the backup $FROM. It takes no lock, so it neither waits for the origin's backups nor holds them up.
    load() {
      [[ $FROM =~ ^(latest|[0-9a-f]{8,64})$ ]] || fail "restore from latest, or from the ID of a snapshot"
      reach || fail "cannot open the repository"
      restic --no-lock dump --host "$BACKUPS_OF" "$FROM" /data
    }
