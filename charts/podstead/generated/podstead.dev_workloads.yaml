apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.23.0
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: workloads.podstead.dev
spec:
  group: podstead.dev
  names:
    categories:
    - all
    kind: Workload
    listKind: WorkloadList
    plural: workloads
    shortNames:
    - pw
    singular: workload
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.replicas
      name: Desired
      type: integer
    - jsonPath: .status.readyReplicas
      name: Ready
      type: integer
    - jsonPath: .status.updatedReplicas
      name: Updated
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.leader
      name: Leader
      type: string
    - jsonPath: .spec.image
      name: Image
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Workload runs a stateful service as a set of instances with stable
          names and claims.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: WorkloadSpec describes the main container inline, and everything
              around it.
            properties:
              args:
                description: Args replace the image's arguments.
                items:
                  type: string
                maxItems: 1024
                type: array
              backup:
                description: Backup has Jobs back up the data, and restore it.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: annotations under podstead.dev/ are the operator's;
                        use another prefix
                      rule: self.all(key, !key.startsWith('podstead.dev/'))
                  args:
                    description: Args replace the image's arguments.
                    items:
                      type: string
                    maxItems: 1024
                    type: array
                  command:
                    description: Command replaces the image's entrypoint.
                    items:
                      type: string
                    maxItems: 256
                    type: array
                  cpu:
                    anyOf:
                    - enum:
                      - a quantity such as 0.5, 500m or 2Gi
                    - not:
                        maximum: 0
                        minimum: 1
                        pattern: ^$
                    description: CPU is a request; there is no limit.
                    maxLength: 64
                    minimum: 0
                    pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                      *$
                    x-kubernetes-preserve-unknown-fields: true
                  env:
                    description: Env comes after the variables of grants, so a value
                      can refer to them as $(NAME).
                    items:
                      properties:
                        name:
                          type: string
                        value:
                          type: string
                        valueFrom:
                          properties:
                            configMapKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                            fieldRef:
                              properties:
                                apiVersion:
                                  type: string
                                fieldPath:
                                  type: string
                              required:
                              - fieldPath
                              type: object
                              x-kubernetes-map-type: atomic
                            fileKeyRef:
                              properties:
                                key:
                                  type: string
                                optional:
                                  default: false
                                  type: boolean
                                path:
                                  type: string
                                volumeName:
                                  type: string
                              required:
                              - key
                              - path
                              - volumeName
                              type: object
                              x-kubernetes-map-type: atomic
                            resourceFieldRef:
                              properties:
                                containerName:
                                  type: string
                                divisor:
                                  anyOf:
                                  - enum:
                                    - a quantity such as 0.5, 500m or 2Gi
                                  - not:
                                      maximum: 0
                                      minimum: 1
                                      pattern: ^$
                                  maxLength: 64
                                  minimum: 0
                                  pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                                    *$
                                  x-kubernetes-preserve-unknown-fields: true
                                resource:
                                  type: string
                              required:
                              - resource
                              type: object
                              x-kubernetes-map-type: atomic
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 512
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  envFrom:
                    items:
                      properties:
                        configMapRef:
                          properties:
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                        prefix:
                          type: string
                        secretRef:
                          properties:
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                    maxItems: 64
                    type: array
                  grants:
                    description: Grants give this container, and no other, credentials
                      and configuration.
                    items:
                      description: Grant gives one container something from one source,
                        as files, variables or both.
                      properties:
                        audience:
                          description: Audience is who a token is for, the API server
                            if absent.
                          maxLength: 253
                          type: string
                        configMap:
                          description: ConfigMap names a ConfigMap in the Workload's
                            namespace.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                        env:
                          additionalProperties:
                            maxLength: 253
                            pattern: ^[-._a-zA-Z0-9]+$
                            type: string
                          description: Env maps a variable to the key that gives its
                            value.
                          maxProperties: 128
                          type: object
                        format:
                          description: Format is that of a certificate, pem if absent.
                          enum:
                          - pem
                          - pkcs12
                          type: string
                        keys:
                          description: Keys limits the files to these. All keys are
                            files if absent.
                          items:
                            description: Key is a key of a Secret or ConfigMap.
                            maxLength: 253
                            pattern: ^[-._a-zA-Z0-9]+$
                            type: string
                          maxItems: 128
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        lifetime:
                          description: Lifetime is that of a certificate, 24h if absent,
                            or of a token, 1h if absent.
                          maxLength: 32
                          minLength: 2
                          pattern: ^([0-9]{1,6}(\.[0-9]+)?h)?([0-9]{1,7}(\.[0-9]+)?m)?([0-9]{1,9}(\.[0-9]+)?s)?$
                          type: string
                        mode:
                          description: Mode is the files' permissions, 0640 if absent.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483647
                          type: integer
                          x-kubernetes-validations:
                          - message: write the mode in octal with a leading zero,
                              such as 0640, or in decimal up to 511
                            rule: self >= 0 && self <= 511
                        mountPath:
                          description: MountPath is the directory that holds a file
                            for each key or, with subPath, the one file.
                          maxLength: 1024
                          type: string
                          x-kubernetes-validations:
                          - message: must be an absolute path; start it with '/'
                            rule: self.startsWith('/')
                        name:
                          description: Name is unique among the container's grants.
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        rotation:
                          description: Rotation says what the container can put up
                            with when the content changes.
                          properties:
                            command:
                              description: Command runs in the container, without
                                a shell, once the new files are there.
                              items:
                                type: string
                              maxItems: 64
                              minItems: 1
                              type: array
                            prepare:
                              description: Prepare tells the database of a new value
                                before any instance gets it.
                              properties:
                                command:
                                  description: Command must succeed before any instance
                                    gets the new content.
                                  items:
                                    maxLength: 16384
                                    type: string
                                  maxItems: 64
                                  minItems: 1
                                  type: array
                                key:
                                  description: Key is the one whose value the command
                                    gets on standard input.
                                  maxLength: 253
                                  pattern: ^[-._a-zA-Z0-9]+$
                                  type: string
                              required:
                              - command
                              - key
                              type: object
                            tolerates:
                              description: Tolerates is restart if absent.
                              enum:
                              - restart
                              - reload
                              - replace
                              - ignore
                              type: string
                          type: object
                          x-kubernetes-validations:
                          - fieldPath: .command
                            message: 'command runs after a reload; set tolerates:
                              reload'
                            rule: '!has(self.command) || (has(self.tolerates) && self.tolerates
                              == ''reload'')'
                        scope:
                          description: Scope is what a SecretClass's content stands
                            for. Pod and service if absent.
                          items:
                            description: Scope is something that a certificate names,
                              or that a searched-for Secret is particular to.
                            enum:
                            - pod
                            - service
                            - node
                            - localhost
                            type: string
                          maxItems: 4
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        secret:
                          description: Secret names a Secret in the Workload's namespace.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                        secretClass:
                          description: SecretClass names a SecretClass that serves
                            the Workload's namespace.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                        serviceAccount:
                          description: ServiceAccount names an account in the Workload's
                            namespace. The keys are token, ca.crt and namespace.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                        subPath:
                          description: SubPath is the one key to mount, as a file
                            at mountPath.
                          maxLength: 253
                          pattern: ^[-._a-zA-Z0-9]+$
                          type: string
                      required:
                      - name
                      type: object
                      x-kubernetes-validations:
                      - message: set exactly one of secret, configMap, secretClass
                          and serviceAccount
                        rule: '[has(self.secret), has(self.configMap), has(self.secretClass),
                          has(self.serviceAccount)].exists_one(set, set)'
                      - message: scope and format are for a secretClass; remove them
                        rule: has(self.secretClass) || !(has(self.scope) || has(self.format))
                      - fieldPath: .audience
                        message: audience is for a serviceAccount; remove it
                        rule: has(self.serviceAccount) || !has(self.audience)
                      - fieldPath: .lifetime
                        message: lifetime is at least 30s for a secretClass and 10m
                          for a serviceAccount, and is for no other source
                        rule: '!has(self.lifetime) || has(self.secretClass) && duration(self.lifetime)
                          >= duration(''30s'') || has(self.serviceAccount) && duration(self.lifetime)
                          >= duration(''10m'')'
                      - fieldPath: .rotation.tolerates
                        message: what expires cannot be ignored; use restart, reload
                          or replace
                        rule: '!has(self.rotation) || !has(self.rotation.tolerates)
                          || self.rotation.tolerates != ''ignore'' || !(has(self.serviceAccount)
                          || has(self.lifetime) || has(self.format))'
                      - message: set mountPath for files, or env for variables
                        rule: has(self.mountPath) || (has(self.env) && self.env.size()
                          > 0)
                      - message: keys, mode and subPath describe files; set mountPath
                          too
                        rule: has(self.mountPath) || !(has(self.keys) || has(self.mode)
                          || has(self.subPath))
                      - message: subPath already names the one key to mount; remove
                          keys
                        rule: '!has(self.subPath) || !has(self.keys)'
                      - fieldPath: .rotation.tolerates
                        message: 'variables and subPath files cannot change under
                          a running process; use tolerates: restart, or mount a directory'
                        rule: '!has(self.rotation) || !has(self.rotation.tolerates)
                          || self.rotation.tolerates != ''reload'' || !(has(self.subPath)
                          || has(self.env))'
                      - fieldPath: .rotation.prepare
                        message: prepare is for content that all instances share;
                          use a secret or a configMap, or remove it
                        rule: '!has(self.rotation) || !has(self.rotation.prepare)
                          || has(self.secret) || has(self.configMap)'
                    maxItems: 32
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  hardening:
                    description: Hardening adjusts the default, which is Kubernetes'
                      restricted profile with a read-only root.
                    properties:
                      exceptions:
                        description: Exceptions each loosen one restriction.
                        items:
                          description: Exception loosens the hardening, on the record.
                          properties:
                            allow:
                              description: |-
                                Allow is runAsRoot, writableRootFilesystem, privilegeEscalation, seccompUnconfined,
                                unlimitedMemory, sharedUser or capability:NAME.
                              maxLength: 48
                              type: string
                              x-kubernetes-validations:
                              - message: must be runAsRoot, writableRootFilesystem,
                                  privilegeEscalation, seccompUnconfined, unlimitedMemory,
                                  sharedUser or capability:NAME, as in capability:NET_BIND_SERVICE
                                rule: self.matches('^(runAsRoot|writableRootFilesystem|privilegeEscalation|seccompUnconfined|unlimitedMemory|sharedUser|capability:[A-Z][A-Z_]*)$')
                                  && !self.startsWith('capability:CAP_')
                            reason:
                              description: Reason says why the container needs it.
                              maxLength: 512
                              type: string
                              x-kubernetes-validations:
                              - message: say why the container needs this exception
                                rule: self.matches('[^[:space:]]')
                          required:
                          - allow
                          - reason
                          type: object
                        maxItems: 48
                        type: array
                        x-kubernetes-list-map-keys:
                        - allow
                        x-kubernetes-list-type: map
                      group:
                        description: Group is the image's if absent. The main container's
                          group also owns the volumes.
                        format: int64
                        maximum: 2147483647
                        minimum: 0
                        type: integer
                      user:
                        description: User is the image's if absent.
                        format: int64
                        maximum: 2147483647
                        minimum: 0
                        type: integer
                      writablePaths:
                        description: WritablePaths are empty directories that last
                          as long as the pod.
                        items:
                          description: AbsolutePath is a path inside a container.
                          maxLength: 1024
                          type: string
                          x-kubernetes-validations:
                          - message: must be an absolute path; start it with '/'
                            rule: self.startsWith('/')
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .user
                      message: user 0 is root; choose another user, or add an exception
                        that allows runAsRoot
                      rule: '!has(self.user) || self.user != 0 || (has(self.exceptions)
                        && self.exceptions.exists(e, e.allow == ''runAsRoot''))'
                  holdSeconds:
                    description: HoldSeconds is how long a backup may delay a planned
                      disruption of the instance that it reads. 3600 if absent.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  hostPorts:
                    additionalProperties:
                      format: int32
                      maximum: 2147483647
                      minimum: -2147483647
                      type: integer
                    description: HostPorts maps a name in provides to a port on the
                      node.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: a port's number must be from 1 to 65535
                      rule: self.all(name, self[name] >= 1 && self[name] <= 65535)
                  image:
                    description: Image is a reference to a container image.
                    maxLength: 512
                    minLength: 1
                    type: string
                    x-kubernetes-validations:
                    - message: an image reference cannot hold white space; remove
                        it
                      rule: '!self.matches(''[[:space:]]'')'
                  imagePullPolicy:
                    description: ImagePullPolicy is IfNotPresent if absent, whatever
                      the tag.
                    enum:
                    - Always
                    - IfNotPresent
                    - Never
                    type: string
                  labels:
                    additionalProperties:
                      type: string
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: labels under podstead.dev/ are the operator's, and
                        its selectors depend on them; use another prefix
                      rule: self.all(key, !key.startsWith('podstead.dev/') || key
                        == 'podstead.dev/restart-on-change')
                  lifecycle:
                    description: |-
                      Lifecycle describes actions that the management system should take in response to container lifecycle
                      events. For the PostStart and PreStop lifecycle handlers, management of the container blocks
                      until the action is complete, unless the container process fails, in which case the handler is aborted.
                    properties:
                      postStart:
                        properties:
                          exec:
                            properties:
                              command:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          httpGet:
                            properties:
                              host:
                                type: string
                              httpHeaders:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                  required:
                                  - name
                                  - value
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              path:
                                type: string
                              port:
                                anyOf:
                                - type: integer
                                - type: string
                                maxLength: 32
                                maximum: 2147483647
                                minimum: 0
                                x-kubernetes-int-or-string: true
                              protocol:
                                type: string
                              scheme:
                                type: string
                            required:
                            - port
                            type: object
                          sleep:
                            properties:
                              seconds:
                                format: int64
                                maximum: 9007199254740992
                                minimum: -9007199254740992
                                type: integer
                            required:
                            - seconds
                            type: object
                          tcpSocket:
                            properties:
                              host:
                                type: string
                              port:
                                anyOf:
                                - type: integer
                                - type: string
                                maxLength: 32
                                maximum: 2147483647
                                minimum: 0
                                x-kubernetes-int-or-string: true
                            required:
                            - port
                            type: object
                        type: object
                      preStop:
                        properties:
                          exec:
                            properties:
                              command:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          httpGet:
                            properties:
                              host:
                                type: string
                              httpHeaders:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                  required:
                                  - name
                                  - value
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              path:
                                type: string
                              port:
                                anyOf:
                                - type: integer
                                - type: string
                                maxLength: 32
                                maximum: 2147483647
                                minimum: 0
                                x-kubernetes-int-or-string: true
                              protocol:
                                type: string
                              scheme:
                                type: string
                            required:
                            - port
                            type: object
                          sleep:
                            properties:
                              seconds:
                                format: int64
                                maximum: 9007199254740992
                                minimum: -9007199254740992
                                type: integer
                            required:
                            - seconds
                            type: object
                          tcpSocket:
                            properties:
                              host:
                                type: string
                              port:
                                anyOf:
                                - type: integer
                                - type: string
                                maxLength: 32
                                maximum: 2147483647
                                minimum: 0
                                x-kubernetes-int-or-string: true
                            required:
                            - port
                            type: object
                        type: object
                      stopSignal:
                        type: string
                    type: object
                  memory:
                    anyOf:
                    - enum:
                      - a size with a unit such as Mi or Gi; 'm' means thousandths
                        of a byte, and there is no 'B'
                    - not:
                        maximum: 0
                        minimum: 1
                        pattern: ^ *\+?[0-9]{0,6}(\.[0-9]*)?m *$|[Bb] *$
                    description: Memory is both the request and the limit, unless
                      an exception allows unlimitedMemory.
                    maxLength: 64
                    minimum: 0
                    pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                      *$
                    x-kubernetes-preserve-unknown-fields: true
                  provides:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      maxLength: 32
                      maximum: 2147483647
                      minimum: 0
                      pattern: ^[1-9][0-9]{0,4}(/(TCP|UDP|SCTP))?$
                      x-kubernetes-int-or-string: true
                    description: Provides maps a port's name to its number, as 5432
                      or 53/UDP.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: a port's name has at most 15 of a-z, 0-9 and single
                        inner dashes, and at least one letter
                      rule: self.all(name, name.size() <= 15 && name.matches('^[a-z0-9]+(-[a-z0-9]+)*$')
                        && name.matches('[a-z]'))
                    - message: a port's number must be from 1 to 65535
                      rule: self.all(name, type(self[name]) != int || (int(self[name])
                        >= 1 && int(self[name]) <= 65535))
                  resources:
                    description: Resources are laid over those that memory and cpu
                      give.
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - enum:
                            - a quantity such as 0.5, 500m or 2Gi
                          - not:
                              maximum: 0
                              minimum: 1
                              pattern: ^$
                          maxLength: 64
                          minimum: 0
                          pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                            *$
                          x-kubernetes-preserve-unknown-fields: true
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - enum:
                            - a quantity such as 0.5, 500m or 2Gi
                          - not:
                              maximum: 0
                              minimum: 1
                              pattern: ^$
                          maxLength: 64
                          minimum: 0
                          pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                            *$
                          x-kubernetes-preserve-unknown-fields: true
                        type: object
                    type: object
                  restore:
                    description: Restore fills empty claims from the backup $(FROM).
                    items:
                      maxLength: 16384
                      type: string
                    maxItems: 64
                    minItems: 1
                    type: array
                  schedule:
                    description: Schedule is when backups are taken. If absent, only
                      on request.
                    maxLength: 256
                    type: string
                    x-kubernetes-validations:
                    - message: give minute (0-59), hour (0-23), day of month, month
                        and day of week (0-6, from Sunday), such as "0 3 * * *", or
                        an interval such as "@every 24h"; a time zone goes in backup.timeZone
                      rule: self.matches('^ *(@[a-z]+( [0-9hms]+)?|([*?]|([0-5]?[0-9])(-([0-5]?[0-9]))?)(/[0-9]+)?(,([*?]|([0-5]?[0-9])(-([0-5]?[0-9]))?)(/[0-9]+)?)*
                        +([*?]|([01]?[0-9]|2[0-3])(-([01]?[0-9]|2[0-3]))?)(/[0-9]+)?(,([*?]|([01]?[0-9]|2[0-3])(-([01]?[0-9]|2[0-3]))?)(/[0-9]+)?)*
                        +([*?]|(0?[1-9]|[12][0-9]|3[01])(-(0?[1-9]|[12][0-9]|3[01]))?)(/[0-9]+)?(,([*?]|(0?[1-9]|[12][0-9]|3[01])(-(0?[1-9]|[12][0-9]|3[01]))?)(/[0-9]+)?)*
                        +([*?]|(0?[1-9]|1[0-2]|[A-Za-z]{3})(-(0?[1-9]|1[0-2]|[A-Za-z]{3}))?)(/[0-9]+)?(,([*?]|(0?[1-9]|1[0-2]|[A-Za-z]{3})(-(0?[1-9]|1[0-2]|[A-Za-z]{3}))?)(/[0-9]+)?)*
                        +([*?]|(0?[0-6]|[A-Za-z]{3})(-(0?[0-6]|[A-Za-z]{3}))?)(/[0-9]+)?(,([*?]|(0?[0-6]|[A-Za-z]{3})(-(0?[0-6]|[A-Za-z]{3}))?)(/[0-9]+)?)*)
                        *$')
                  suspend:
                    description: |-
                      Suspend stops both schedules, but no request. If absent, it is true of a restored
                      Workload until that has taken a backup on request, and otherwise false.
                    type: boolean
                  timeZone:
                    description: TimeZone is that of both schedules, such as Europe/Berlin.
                      UTC if absent.
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: give a name from the time zone database, such as Europe/Berlin
                        or UTC
                      rule: self != 'Local' && !self.contains(':') && timestamp(0).getHours(self)
                        >= 0
                  timeoutSeconds:
                    description: TimeoutSeconds is how long a Job may run before it
                      counts as failed. If absent, a day, and a restore has no limit.
                    format: int32
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  verify:
                    description: Verify proves that the latest backup can be restored.
                    properties:
                      command:
                        description: Command must fail unless the claims hold the
                          data.
                        items:
                          maxLength: 16384
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      schedule:
                        description: Schedule is when that is done. If absent, only
                          on request.
                        maxLength: 256
                        type: string
                        x-kubernetes-validations:
                        - message: give minute (0-59), hour (0-23), day of month,
                            month and day of week (0-6, from Sunday), such as "0 3
                            * * *", or an interval such as "@every 24h"; a time zone
                            goes in backup.timeZone
                          rule: self.matches('^ *(@[a-z]+( [0-9hms]+)?|([*?]|([0-5]?[0-9])(-([0-5]?[0-9]))?)(/[0-9]+)?(,([*?]|([0-5]?[0-9])(-([0-5]?[0-9]))?)(/[0-9]+)?)*
                            +([*?]|([01]?[0-9]|2[0-3])(-([01]?[0-9]|2[0-3]))?)(/[0-9]+)?(,([*?]|([01]?[0-9]|2[0-3])(-([01]?[0-9]|2[0-3]))?)(/[0-9]+)?)*
                            +([*?]|(0?[1-9]|[12][0-9]|3[01])(-(0?[1-9]|[12][0-9]|3[01]))?)(/[0-9]+)?(,([*?]|(0?[1-9]|[12][0-9]|3[01])(-(0?[1-9]|[12][0-9]|3[01]))?)(/[0-9]+)?)*
                            +([*?]|(0?[1-9]|1[0-2]|[A-Za-z]{3})(-(0?[1-9]|1[0-2]|[A-Za-z]{3}))?)(/[0-9]+)?(,([*?]|(0?[1-9]|1[0-2]|[A-Za-z]{3})(-(0?[1-9]|1[0-2]|[A-Za-z]{3}))?)(/[0-9]+)?)*
                            +([*?]|(0?[0-6]|[A-Za-z]{3})(-(0?[0-6]|[A-Za-z]{3}))?)(/[0-9]+)?(,([*?]|(0?[0-6]|[A-Za-z]{3})(-(0?[0-6]|[A-Za-z]{3}))?)(/[0-9]+)?)*)
                            *$')
                    required:
                    - command
                    type: object
                  volumeMounts:
                    description: VolumeMounts mount entries of volumes and of pod.extraVolumes.
                    items:
                      properties:
                        bindMountOptions:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        mountPath:
                          type: string
                        mountPropagation:
                          type: string
                        name:
                          type: string
                        readOnly:
                          type: boolean
                        recursiveReadOnly:
                          type: string
                        subPath:
                          type: string
                        subPathExpr:
                          type: string
                      required:
                      - mountPath
                      - name
                      type: object
                    maxItems: 64
                    type: array
                  workingDir:
                    description: WorkingDir is the image's if absent.
                    maxLength: 1024
                    type: string
                    x-kubernetes-validations:
                    - message: must be an absolute path; start it with '/'
                      rule: self.startsWith('/')
                required:
                - cpu
                - image
                - memory
                type: object
                x-kubernetes-validations:
                - fieldPath: .provides
                  message: nothing connects to a backup; remove provides
                  rule: '!has(self.provides)'
                - fieldPath: .verify
                  message: a verification begins with a restore; set backup.restore
                  rule: '!has(self.verify) || has(self.restore)'
                - fieldPath: .hostPorts
                  message: every name in hostPorts must be in this container's provides
                  rule: '!has(self.hostPorts) || (has(self.provides) && self.hostPorts.all(name,
                    name in self.provides))'
              backups:
                description: Backups ask for one outside the schedule.
                items:
                  description: BackupRequest asks, once, for a backup.
                  properties:
                    at:
                      description: At is met by a backup that began at this time or
                        later. A time before the Workload's creation is ignored.
                      format: date-time
                      pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                      type: string
                    verify:
                      description: Verify has a verification follow the backup.
                      type: boolean
                  required:
                  - at
                  type: object
                maxItems: 64
                type: array
              command:
                description: Command replaces the image's entrypoint.
                items:
                  type: string
                maxItems: 256
                type: array
              cpu:
                anyOf:
                - enum:
                  - a quantity such as 0.5, 500m or 2Gi
                - not:
                    maximum: 0
                    minimum: 1
                    pattern: ^$
                description: CPU is a request; there is no limit.
                maxLength: 64
                minimum: 0
                pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                  *$
                x-kubernetes-preserve-unknown-fields: true
              env:
                description: Env comes after the variables of grants, so a value can
                  refer to them as $(NAME).
                items:
                  properties:
                    name:
                      type: string
                    value:
                      type: string
                    valueFrom:
                      properties:
                        configMapKeyRef:
                          properties:
                            key:
                              type: string
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          required:
                          - key
                          type: object
                          x-kubernetes-map-type: atomic
                        fieldRef:
                          properties:
                            apiVersion:
                              type: string
                            fieldPath:
                              type: string
                          required:
                          - fieldPath
                          type: object
                          x-kubernetes-map-type: atomic
                        fileKeyRef:
                          properties:
                            key:
                              type: string
                            optional:
                              default: false
                              type: boolean
                            path:
                              type: string
                            volumeName:
                              type: string
                          required:
                          - key
                          - path
                          - volumeName
                          type: object
                          x-kubernetes-map-type: atomic
                        resourceFieldRef:
                          properties:
                            containerName:
                              type: string
                            divisor:
                              anyOf:
                              - enum:
                                - a quantity such as 0.5, 500m or 2Gi
                              - not:
                                  maximum: 0
                                  minimum: 1
                                  pattern: ^$
                              maxLength: 64
                              minimum: 0
                              pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                                *$
                              x-kubernetes-preserve-unknown-fields: true
                            resource:
                              type: string
                          required:
                          - resource
                          type: object
                          x-kubernetes-map-type: atomic
                        secretKeyRef:
                          properties:
                            key:
                              type: string
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          required:
                          - key
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                  required:
                  - name
                  type: object
                maxItems: 512
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              envFrom:
                items:
                  properties:
                    configMapRef:
                      properties:
                        name:
                          default: ""
                          type: string
                        optional:
                          type: boolean
                      type: object
                      x-kubernetes-map-type: atomic
                    prefix:
                      type: string
                    secretRef:
                      properties:
                        name:
                          default: ""
                          type: string
                        optional:
                          type: boolean
                      type: object
                      x-kubernetes-map-type: atomic
                  type: object
                maxItems: 64
                type: array
              grants:
                description: Grants give this container, and no other, credentials
                  and configuration.
                items:
                  description: Grant gives one container something from one source,
                    as files, variables or both.
                  properties:
                    audience:
                      description: Audience is who a token is for, the API server
                        if absent.
                      maxLength: 253
                      type: string
                    configMap:
                      description: ConfigMap names a ConfigMap in the Workload's namespace.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      type: string
                    env:
                      additionalProperties:
                        maxLength: 253
                        pattern: ^[-._a-zA-Z0-9]+$
                        type: string
                      description: Env maps a variable to the key that gives its value.
                      maxProperties: 128
                      type: object
                    format:
                      description: Format is that of a certificate, pem if absent.
                      enum:
                      - pem
                      - pkcs12
                      type: string
                    keys:
                      description: Keys limits the files to these. All keys are files
                        if absent.
                      items:
                        description: Key is a key of a Secret or ConfigMap.
                        maxLength: 253
                        pattern: ^[-._a-zA-Z0-9]+$
                        type: string
                      maxItems: 128
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: set
                    lifetime:
                      description: Lifetime is that of a certificate, 24h if absent,
                        or of a token, 1h if absent.
                      maxLength: 32
                      minLength: 2
                      pattern: ^([0-9]{1,6}(\.[0-9]+)?h)?([0-9]{1,7}(\.[0-9]+)?m)?([0-9]{1,9}(\.[0-9]+)?s)?$
                      type: string
                    mode:
                      description: Mode is the files' permissions, 0640 if absent.
                      format: int32
                      maximum: 2147483647
                      minimum: -2147483647
                      type: integer
                      x-kubernetes-validations:
                      - message: write the mode in octal with a leading zero, such
                          as 0640, or in decimal up to 511
                        rule: self >= 0 && self <= 511
                    mountPath:
                      description: MountPath is the directory that holds a file for
                        each key or, with subPath, the one file.
                      maxLength: 1024
                      type: string
                      x-kubernetes-validations:
                      - message: must be an absolute path; start it with '/'
                        rule: self.startsWith('/')
                    name:
                      description: Name is unique among the container's grants.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    rotation:
                      description: Rotation says what the container can put up with
                        when the content changes.
                      properties:
                        command:
                          description: Command runs in the container, without a shell,
                            once the new files are there.
                          items:
                            type: string
                          maxItems: 64
                          minItems: 1
                          type: array
                        prepare:
                          description: Prepare tells the database of a new value before
                            any instance gets it.
                          properties:
                            command:
                              description: Command must succeed before any instance
                                gets the new content.
                              items:
                                maxLength: 16384
                                type: string
                              maxItems: 64
                              minItems: 1
                              type: array
                            key:
                              description: Key is the one whose value the command
                                gets on standard input.
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                              type: string
                          required:
                          - command
                          - key
                          type: object
                        tolerates:
                          description: Tolerates is restart if absent.
                          enum:
                          - restart
                          - reload
                          - replace
                          - ignore
                          type: string
                      type: object
                      x-kubernetes-validations:
                      - fieldPath: .command
                        message: 'command runs after a reload; set tolerates: reload'
                        rule: '!has(self.command) || (has(self.tolerates) && self.tolerates
                          == ''reload'')'
                    scope:
                      description: Scope is what a SecretClass's content stands for.
                        Pod and service if absent.
                      items:
                        description: Scope is something that a certificate names,
                          or that a searched-for Secret is particular to.
                        enum:
                        - pod
                        - service
                        - node
                        - localhost
                        type: string
                      maxItems: 4
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: set
                    secret:
                      description: Secret names a Secret in the Workload's namespace.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      type: string
                    secretClass:
                      description: SecretClass names a SecretClass that serves the
                        Workload's namespace.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      type: string
                    serviceAccount:
                      description: ServiceAccount names an account in the Workload's
                        namespace. The keys are token, ca.crt and namespace.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      type: string
                    subPath:
                      description: SubPath is the one key to mount, as a file at mountPath.
                      maxLength: 253
                      pattern: ^[-._a-zA-Z0-9]+$
                      type: string
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: set exactly one of secret, configMap, secretClass and
                      serviceAccount
                    rule: '[has(self.secret), has(self.configMap), has(self.secretClass),
                      has(self.serviceAccount)].exists_one(set, set)'
                  - message: scope and format are for a secretClass; remove them
                    rule: has(self.secretClass) || !(has(self.scope) || has(self.format))
                  - fieldPath: .audience
                    message: audience is for a serviceAccount; remove it
                    rule: has(self.serviceAccount) || !has(self.audience)
                  - fieldPath: .lifetime
                    message: lifetime is at least 30s for a secretClass and 10m for
                      a serviceAccount, and is for no other source
                    rule: '!has(self.lifetime) || has(self.secretClass) && duration(self.lifetime)
                      >= duration(''30s'') || has(self.serviceAccount) && duration(self.lifetime)
                      >= duration(''10m'')'
                  - fieldPath: .rotation.tolerates
                    message: what expires cannot be ignored; use restart, reload or
                      replace
                    rule: '!has(self.rotation) || !has(self.rotation.tolerates) ||
                      self.rotation.tolerates != ''ignore'' || !(has(self.serviceAccount)
                      || has(self.lifetime) || has(self.format))'
                  - message: set mountPath for files, or env for variables
                    rule: has(self.mountPath) || (has(self.env) && self.env.size()
                      > 0)
                  - message: keys, mode and subPath describe files; set mountPath
                      too
                    rule: has(self.mountPath) || !(has(self.keys) || has(self.mode)
                      || has(self.subPath))
                  - message: subPath already names the one key to mount; remove keys
                    rule: '!has(self.subPath) || !has(self.keys)'
                  - fieldPath: .rotation.tolerates
                    message: 'variables and subPath files cannot change under a running
                      process; use tolerates: restart, or mount a directory'
                    rule: '!has(self.rotation) || !has(self.rotation.tolerates) ||
                      self.rotation.tolerates != ''reload'' || !(has(self.subPath)
                      || has(self.env))'
                  - fieldPath: .rotation.prepare
                    message: prepare is for content that all instances share; use
                      a secret or a configMap, or remove it
                    rule: '!has(self.rotation) || !has(self.rotation.prepare) || has(self.secret)
                      || has(self.configMap)'
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              hardening:
                description: Hardening adjusts the default, which is Kubernetes' restricted
                  profile with a read-only root.
                properties:
                  exceptions:
                    description: Exceptions each loosen one restriction.
                    items:
                      description: Exception loosens the hardening, on the record.
                      properties:
                        allow:
                          description: |-
                            Allow is runAsRoot, writableRootFilesystem, privilegeEscalation, seccompUnconfined,
                            unlimitedMemory, sharedUser or capability:NAME.
                          maxLength: 48
                          type: string
                          x-kubernetes-validations:
                          - message: must be runAsRoot, writableRootFilesystem, privilegeEscalation,
                              seccompUnconfined, unlimitedMemory, sharedUser or capability:NAME,
                              as in capability:NET_BIND_SERVICE
                            rule: self.matches('^(runAsRoot|writableRootFilesystem|privilegeEscalation|seccompUnconfined|unlimitedMemory|sharedUser|capability:[A-Z][A-Z_]*)$')
                              && !self.startsWith('capability:CAP_')
                        reason:
                          description: Reason says why the container needs it.
                          maxLength: 512
                          type: string
                          x-kubernetes-validations:
                          - message: say why the container needs this exception
                            rule: self.matches('[^[:space:]]')
                      required:
                      - allow
                      - reason
                      type: object
                    maxItems: 48
                    type: array
                    x-kubernetes-list-map-keys:
                    - allow
                    x-kubernetes-list-type: map
                  group:
                    description: Group is the image's if absent. The main container's
                      group also owns the volumes.
                    format: int64
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  user:
                    description: User is the image's if absent.
                    format: int64
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  writablePaths:
                    description: WritablePaths are empty directories that last as
                      long as the pod.
                    items:
                      description: AbsolutePath is a path inside a container.
                      maxLength: 1024
                      type: string
                      x-kubernetes-validations:
                      - message: must be an absolute path; start it with '/'
                        rule: self.startsWith('/')
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: set
                type: object
                x-kubernetes-validations:
                - fieldPath: .user
                  message: user 0 is root; choose another user, or add an exception
                    that allows runAsRoot
                  rule: '!has(self.user) || self.user != 0 || (has(self.exceptions)
                    && self.exceptions.exists(e, e.allow == ''runAsRoot''))'
              hostPorts:
                additionalProperties:
                  format: int32
                  maximum: 2147483647
                  minimum: -2147483647
                  type: integer
                description: HostPorts maps a name in provides to a port on the node.
                maxProperties: 32
                type: object
                x-kubernetes-validations:
                - message: a port's number must be from 1 to 65535
                  rule: self.all(name, self[name] >= 1 && self[name] <= 65535)
              image:
                description: Image is a reference to a container image.
                maxLength: 512
                minLength: 1
                type: string
                x-kubernetes-validations:
                - message: an image reference cannot hold white space; remove it
                  rule: '!self.matches(''[[:space:]]'')'
              imagePullPolicy:
                description: ImagePullPolicy is IfNotPresent if absent, whatever the
                  tag.
                enum:
                - Always
                - IfNotPresent
                - Never
                type: string
              initContainers:
                description: InitContainers run to completion, in order, before the
                  main container starts.
                items:
                  description: NamedContainer is a container other than the main one.
                  properties:
                    args:
                      description: Args replace the image's arguments.
                      items:
                        type: string
                      maxItems: 1024
                      type: array
                    command:
                      description: Command replaces the image's entrypoint.
                      items:
                        type: string
                      maxItems: 256
                      type: array
                    cpu:
                      anyOf:
                      - enum:
                        - a quantity such as 0.5, 500m or 2Gi
                      - not:
                          maximum: 0
                          minimum: 1
                          pattern: ^$
                      description: CPU is a request; there is no limit.
                      maxLength: 64
                      minimum: 0
                      pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                        *$
                      x-kubernetes-preserve-unknown-fields: true
                    env:
                      description: Env comes after the variables of grants, so a value
                        can refer to them as $(NAME).
                      items:
                        properties:
                          name:
                            type: string
                          value:
                            type: string
                          valueFrom:
                            properties:
                              configMapKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              fieldRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              fileKeyRef:
                                properties:
                                  key:
                                    type: string
                                  optional:
                                    default: false
                                    type: boolean
                                  path:
                                    type: string
                                  volumeName:
                                    type: string
                                required:
                                - key
                                - path
                                - volumeName
                                type: object
                                x-kubernetes-map-type: atomic
                              resourceFieldRef:
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    anyOf:
                                    - enum:
                                      - a quantity such as 0.5, 500m or 2Gi
                                    - not:
                                        maximum: 0
                                        minimum: 1
                                        pattern: ^$
                                    maxLength: 64
                                    minimum: 0
                                    pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                                      *$
                                    x-kubernetes-preserve-unknown-fields: true
                                  resource:
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              secretKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        required:
                        - name
                        type: object
                      maxItems: 512
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    envFrom:
                      items:
                        properties:
                          configMapRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                          prefix:
                            type: string
                          secretRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      maxItems: 64
                      type: array
                    grants:
                      description: Grants give this container, and no other, credentials
                        and configuration.
                      items:
                        description: Grant gives one container something from one
                          source, as files, variables or both.
                        properties:
                          audience:
                            description: Audience is who a token is for, the API server
                              if absent.
                            maxLength: 253
                            type: string
                          configMap:
                            description: ConfigMap names a ConfigMap in the Workload's
                              namespace.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                          env:
                            additionalProperties:
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                              type: string
                            description: Env maps a variable to the key that gives
                              its value.
                            maxProperties: 128
                            type: object
                          format:
                            description: Format is that of a certificate, pem if absent.
                            enum:
                            - pem
                            - pkcs12
                            type: string
                          keys:
                            description: Keys limits the files to these. All keys
                              are files if absent.
                            items:
                              description: Key is a key of a Secret or ConfigMap.
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                              type: string
                            maxItems: 128
                            minItems: 1
                            type: array
                            x-kubernetes-list-type: set
                          lifetime:
                            description: Lifetime is that of a certificate, 24h if
                              absent, or of a token, 1h if absent.
                            maxLength: 32
                            minLength: 2
                            pattern: ^([0-9]{1,6}(\.[0-9]+)?h)?([0-9]{1,7}(\.[0-9]+)?m)?([0-9]{1,9}(\.[0-9]+)?s)?$
                            type: string
                          mode:
                            description: Mode is the files' permissions, 0640 if absent.
                            format: int32
                            maximum: 2147483647
                            minimum: -2147483647
                            type: integer
                            x-kubernetes-validations:
                            - message: write the mode in octal with a leading zero,
                                such as 0640, or in decimal up to 511
                              rule: self >= 0 && self <= 511
                          mountPath:
                            description: MountPath is the directory that holds a file
                              for each key or, with subPath, the one file.
                            maxLength: 1024
                            type: string
                            x-kubernetes-validations:
                            - message: must be an absolute path; start it with '/'
                              rule: self.startsWith('/')
                          name:
                            description: Name is unique among the container's grants.
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          rotation:
                            description: Rotation says what the container can put
                              up with when the content changes.
                            properties:
                              command:
                                description: Command runs in the container, without
                                  a shell, once the new files are there.
                                items:
                                  type: string
                                maxItems: 64
                                minItems: 1
                                type: array
                              prepare:
                                description: Prepare tells the database of a new value
                                  before any instance gets it.
                                properties:
                                  command:
                                    description: Command must succeed before any instance
                                      gets the new content.
                                    items:
                                      maxLength: 16384
                                      type: string
                                    maxItems: 64
                                    minItems: 1
                                    type: array
                                  key:
                                    description: Key is the one whose value the command
                                      gets on standard input.
                                    maxLength: 253
                                    pattern: ^[-._a-zA-Z0-9]+$
                                    type: string
                                required:
                                - command
                                - key
                                type: object
                              tolerates:
                                description: Tolerates is restart if absent.
                                enum:
                                - restart
                                - reload
                                - replace
                                - ignore
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - fieldPath: .command
                              message: 'command runs after a reload; set tolerates:
                                reload'
                              rule: '!has(self.command) || (has(self.tolerates) &&
                                self.tolerates == ''reload'')'
                          scope:
                            description: Scope is what a SecretClass's content stands
                              for. Pod and service if absent.
                            items:
                              description: Scope is something that a certificate names,
                                or that a searched-for Secret is particular to.
                              enum:
                              - pod
                              - service
                              - node
                              - localhost
                              type: string
                            maxItems: 4
                            minItems: 1
                            type: array
                            x-kubernetes-list-type: set
                          secret:
                            description: Secret names a Secret in the Workload's namespace.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                          secretClass:
                            description: SecretClass names a SecretClass that serves
                              the Workload's namespace.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                          serviceAccount:
                            description: ServiceAccount names an account in the Workload's
                              namespace. The keys are token, ca.crt and namespace.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                          subPath:
                            description: SubPath is the one key to mount, as a file
                              at mountPath.
                            maxLength: 253
                            pattern: ^[-._a-zA-Z0-9]+$
                            type: string
                        required:
                        - name
                        type: object
                        x-kubernetes-validations:
                        - message: set exactly one of secret, configMap, secretClass
                            and serviceAccount
                          rule: '[has(self.secret), has(self.configMap), has(self.secretClass),
                            has(self.serviceAccount)].exists_one(set, set)'
                        - message: scope and format are for a secretClass; remove
                            them
                          rule: has(self.secretClass) || !(has(self.scope) || has(self.format))
                        - fieldPath: .audience
                          message: audience is for a serviceAccount; remove it
                          rule: has(self.serviceAccount) || !has(self.audience)
                        - fieldPath: .lifetime
                          message: lifetime is at least 30s for a secretClass and
                            10m for a serviceAccount, and is for no other source
                          rule: '!has(self.lifetime) || has(self.secretClass) && duration(self.lifetime)
                            >= duration(''30s'') || has(self.serviceAccount) && duration(self.lifetime)
                            >= duration(''10m'')'
                        - fieldPath: .rotation.tolerates
                          message: what expires cannot be ignored; use restart, reload
                            or replace
                          rule: '!has(self.rotation) || !has(self.rotation.tolerates)
                            || self.rotation.tolerates != ''ignore'' || !(has(self.serviceAccount)
                            || has(self.lifetime) || has(self.format))'
                        - message: set mountPath for files, or env for variables
                          rule: has(self.mountPath) || (has(self.env) && self.env.size()
                            > 0)
                        - message: keys, mode and subPath describe files; set mountPath
                            too
                          rule: has(self.mountPath) || !(has(self.keys) || has(self.mode)
                            || has(self.subPath))
                        - message: subPath already names the one key to mount; remove
                            keys
                          rule: '!has(self.subPath) || !has(self.keys)'
                        - fieldPath: .rotation.tolerates
                          message: 'variables and subPath files cannot change under
                            a running process; use tolerates: restart, or mount a
                            directory'
                          rule: '!has(self.rotation) || !has(self.rotation.tolerates)
                            || self.rotation.tolerates != ''reload'' || !(has(self.subPath)
                            || has(self.env))'
                        - fieldPath: .rotation.prepare
                          message: prepare is for content that all instances share;
                            use a secret or a configMap, or remove it
                          rule: '!has(self.rotation) || !has(self.rotation.prepare)
                            || has(self.secret) || has(self.configMap)'
                      maxItems: 32
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    hardening:
                      description: Hardening adjusts the default, which is Kubernetes'
                        restricted profile with a read-only root.
                      properties:
                        exceptions:
                          description: Exceptions each loosen one restriction.
                          items:
                            description: Exception loosens the hardening, on the record.
                            properties:
                              allow:
                                description: |-
                                  Allow is runAsRoot, writableRootFilesystem, privilegeEscalation, seccompUnconfined,
                                  unlimitedMemory, sharedUser or capability:NAME.
                                maxLength: 48
                                type: string
                                x-kubernetes-validations:
                                - message: must be runAsRoot, writableRootFilesystem,
                                    privilegeEscalation, seccompUnconfined, unlimitedMemory,
                                    sharedUser or capability:NAME, as in capability:NET_BIND_SERVICE
                                  rule: self.matches('^(runAsRoot|writableRootFilesystem|privilegeEscalation|seccompUnconfined|unlimitedMemory|sharedUser|capability:[A-Z][A-Z_]*)$')
                                    && !self.startsWith('capability:CAP_')
                              reason:
                                description: Reason says why the container needs it.
                                maxLength: 512
                                type: string
                                x-kubernetes-validations:
                                - message: say why the container needs this exception
                                  rule: self.matches('[^[:space:]]')
                            required:
                            - allow
                            - reason
                            type: object
                          maxItems: 48
                          type: array
                          x-kubernetes-list-map-keys:
                          - allow
                          x-kubernetes-list-type: map
                        group:
                          description: Group is the image's if absent. The main container's
                            group also owns the volumes.
                          format: int64
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        user:
                          description: User is the image's if absent.
                          format: int64
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        writablePaths:
                          description: WritablePaths are empty directories that last
                            as long as the pod.
                          items:
                            description: AbsolutePath is a path inside a container.
                            maxLength: 1024
                            type: string
                            x-kubernetes-validations:
                            - message: must be an absolute path; start it with '/'
                              rule: self.startsWith('/')
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: set
                      type: object
                      x-kubernetes-validations:
                      - fieldPath: .user
                        message: user 0 is root; choose another user, or add an exception
                          that allows runAsRoot
                        rule: '!has(self.user) || self.user != 0 || (has(self.exceptions)
                          && self.exceptions.exists(e, e.allow == ''runAsRoot''))'
                    hostPorts:
                      additionalProperties:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      description: HostPorts maps a name in provides to a port on
                        the node.
                      maxProperties: 32
                      type: object
                      x-kubernetes-validations:
                      - message: a port's number must be from 1 to 65535
                        rule: self.all(name, self[name] >= 1 && self[name] <= 65535)
                    image:
                      description: Image is a reference to a container image.
                      maxLength: 512
                      minLength: 1
                      type: string
                      x-kubernetes-validations:
                      - message: an image reference cannot hold white space; remove
                          it
                        rule: '!self.matches(''[[:space:]]'')'
                    imagePullPolicy:
                      description: ImagePullPolicy is IfNotPresent if absent, whatever
                        the tag.
                      enum:
                      - Always
                      - IfNotPresent
                      - Never
                      type: string
                    lifecycle:
                      description: |-
                        Lifecycle describes actions that the management system should take in response to container lifecycle
                        events. For the PostStart and PreStop lifecycle handlers, management of the container blocks
                        until the action is complete, unless the container process fails, in which case the handler is aborted.
                      properties:
                        postStart:
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            sleep:
                              properties:
                                seconds:
                                  format: int64
                                  maximum: 9007199254740992
                                  minimum: -9007199254740992
                                  type: integer
                              required:
                              - seconds
                              type: object
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                          type: object
                        preStop:
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            sleep:
                              properties:
                                seconds:
                                  format: int64
                                  maximum: 9007199254740992
                                  minimum: -9007199254740992
                                  type: integer
                              required:
                              - seconds
                              type: object
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                          type: object
                        stopSignal:
                          type: string
                      type: object
                    memory:
                      anyOf:
                      - enum:
                        - a size with a unit such as Mi or Gi; 'm' means thousandths
                          of a byte, and there is no 'B'
                      - not:
                          maximum: 0
                          minimum: 1
                          pattern: ^ *\+?[0-9]{0,6}(\.[0-9]*)?m *$|[Bb] *$
                      description: Memory is both the request and the limit, unless
                        an exception allows unlimitedMemory.
                      maxLength: 64
                      minimum: 0
                      pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                        *$
                      x-kubernetes-preserve-unknown-fields: true
                    name:
                      description: Name is unique in the Workload, and is not main.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                      x-kubernetes-validations:
                      - message: main is the name of the main container; choose another
                        rule: self != 'main'
                    provides:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        maxLength: 32
                        maximum: 2147483647
                        minimum: 0
                        pattern: ^[1-9][0-9]{0,4}(/(TCP|UDP|SCTP))?$
                        x-kubernetes-int-or-string: true
                      description: Provides maps a port's name to its number, as 5432
                        or 53/UDP.
                      maxProperties: 32
                      type: object
                      x-kubernetes-validations:
                      - message: a port's name has at most 15 of a-z, 0-9 and single
                          inner dashes, and at least one letter
                        rule: self.all(name, name.size() <= 15 && name.matches('^[a-z0-9]+(-[a-z0-9]+)*$')
                          && name.matches('[a-z]'))
                      - message: a port's number must be from 1 to 65535
                        rule: self.all(name, type(self[name]) != int || (int(self[name])
                          >= 1 && int(self[name]) <= 65535))
                    resources:
                      description: Resources are laid over those that memory and cpu
                        give.
                      properties:
                        claims:
                          items:
                            properties:
                              name:
                                type: string
                              request:
                                type: string
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        limits:
                          additionalProperties:
                            anyOf:
                            - enum:
                              - a quantity such as 0.5, 500m or 2Gi
                            - not:
                                maximum: 0
                                minimum: 1
                                pattern: ^$
                            maxLength: 64
                            minimum: 0
                            pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                              *$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                        requests:
                          additionalProperties:
                            anyOf:
                            - enum:
                              - a quantity such as 0.5, 500m or 2Gi
                            - not:
                                maximum: 0
                                minimum: 1
                                pattern: ^$
                            maxLength: 64
                            minimum: 0
                            pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                              *$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                      type: object
                    volumeMounts:
                      description: VolumeMounts mount entries of volumes and of pod.extraVolumes.
                      items:
                        properties:
                          bindMountOptions:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: set
                          mountPath:
                            type: string
                          mountPropagation:
                            type: string
                          name:
                            type: string
                          readOnly:
                            type: boolean
                          recursiveReadOnly:
                            type: string
                          subPath:
                            type: string
                          subPathExpr:
                            type: string
                        required:
                        - mountPath
                        - name
                        type: object
                      maxItems: 64
                      type: array
                    workingDir:
                      description: WorkingDir is the image's if absent.
                      maxLength: 1024
                      type: string
                      x-kubernetes-validations:
                      - message: must be an absolute path; start it with '/'
                        rule: self.startsWith('/')
                  required:
                  - cpu
                  - image
                  - memory
                  - name
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .hostPorts
                    message: every name in hostPorts must be in this container's provides
                    rule: '!has(self.hostPorts) || (has(self.provides) && self.hostPorts.all(name,
                      name in self.provides))'
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              instances:
                description: |-
                  Instances are templates for instances that differ from the rest.
                  What they leave of replicas goes to the default template.
                items:
                  description: InstanceTemplate overrides part of the spec for some
                    instances.
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                      - message: annotations under podstead.dev/ are the operator's;
                          use another prefix
                        rule: self.all(key, !key.startsWith('podstead.dev/'))
                    cpu:
                      anyOf:
                      - enum:
                        - a quantity such as 0.5, 500m or 2Gi
                      - not:
                          maximum: 0
                          minimum: 1
                          pattern: ^$
                      description: CPU replaces spec.cpu.
                      maxLength: 64
                      minimum: 0
                      pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                        *$
                      x-kubernetes-preserve-unknown-fields: true
                    env:
                      description: Env merges with spec.env by name.
                      items:
                        properties:
                          name:
                            type: string
                          value:
                            type: string
                          valueFrom:
                            properties:
                              configMapKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              fieldRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              fileKeyRef:
                                properties:
                                  key:
                                    type: string
                                  optional:
                                    default: false
                                    type: boolean
                                  path:
                                    type: string
                                  volumeName:
                                    type: string
                                required:
                                - key
                                - path
                                - volumeName
                                type: object
                                x-kubernetes-map-type: atomic
                              resourceFieldRef:
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    anyOf:
                                    - enum:
                                      - a quantity such as 0.5, 500m or 2Gi
                                    - not:
                                        maximum: 0
                                        minimum: 1
                                        pattern: ^$
                                    maxLength: 64
                                    minimum: 0
                                    pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                                      *$
                                    x-kubernetes-preserve-unknown-fields: true
                                  resource:
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              secretKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        required:
                        - name
                        type: object
                      maxItems: 512
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    image:
                      description: Image replaces spec.image.
                      maxLength: 512
                      minLength: 1
                      type: string
                      x-kubernetes-validations:
                      - message: an image reference cannot hold white space; remove
                          it
                        rule: '!self.matches(''[[:space:]]'')'
                    labels:
                      additionalProperties:
                        type: string
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                      - message: labels under podstead.dev/ are the operator's, and
                          its selectors depend on them; use another prefix
                        rule: self.all(key, !key.startsWith('podstead.dev/') || key
                          == 'podstead.dev/restart-on-change')
                    memory:
                      anyOf:
                      - enum:
                        - a size with a unit such as Mi or Gi; 'm' means thousandths
                          of a byte, and there is no 'B'
                      - not:
                          maximum: 0
                          minimum: 1
                          pattern: ^ *\+?[0-9]{0,6}(\.[0-9]*)?m *$|[Bb] *$
                      description: Memory replaces spec.memory.
                      maxLength: 64
                      minimum: 0
                      pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                        *$
                      x-kubernetes-preserve-unknown-fields: true
                    name:
                      description: Name identifies the template and, under the naming
                        rule Separated, is part of its instances' names.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    ordinals:
                      description: Ordinals are the numbers that this template may
                        use.
                      properties:
                        discrete:
                          description: Discrete are single numbers.
                          items:
                            format: int32
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          maxItems: 10000
                          minItems: 1
                          type: array
                        ranges:
                          description: Ranges are runs of numbers.
                          items:
                            description: OrdinalRange includes both its ends.
                            properties:
                              end:
                                description: End is the last number, and is included.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                              start:
                                description: Start is the first number.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                            required:
                            - end
                            - start
                            type: object
                            x-kubernetes-validations:
                            - message: start is above end; swap them
                              rule: self.start <= self.end
                          maxItems: 64
                          minItems: 1
                          type: array
                      type: object
                    placement:
                      description: Placement merges with spec.placement by key.
                      properties:
                        arch:
                          description: Arch lists the architectures that will do,
                            such as amd64 and arm64.
                          items:
                            description: LabelWord can stand in a node label, as its
                              value or as the name after a prefix.
                            maxLength: 63
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                            type: string
                          maxItems: 16
                          type: array
                          x-kubernetes-list-type: set
                        capabilities:
                          description: Capabilities must all be on the node.
                          items:
                            description: LabelWord can stand in a node label, as its
                              value or as the name after a prefix.
                            maxLength: 63
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                            type: string
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: set
                        disk:
                          description: DiskPlacement asks for a kind of disk.
                          properties:
                            media:
                              description: Media lists the kinds that will do. One
                                of them must be large enough for all the volumes.
                              items:
                                description: LabelWord can stand in a node label,
                                  as its value or as the name after a prefix.
                                maxLength: 63
                                pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                type: string
                              maxItems: 8
                              type: array
                              x-kubernetes-list-type: set
                          type: object
                        gpu:
                          description: GPUPlacement asks for a GPU.
                          properties:
                            class:
                              description: Class is the node's gpu.podstead.dev/class.
                              maxLength: 63
                              pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                              type: string
                            memory:
                              anyOf:
                              - enum:
                                - a size with a unit such as Mi or Gi; 'm' means thousandths
                                  of a byte, and there is no 'B'
                              - not:
                                  maximum: 0
                                  minimum: 1
                                  pattern: ^ *\+?[0-9]{0,6}(\.[0-9]*)?m *$|[Bb] *$
                              description: Memory is the least that the GPU must have.
                              maxLength: 64
                              minimum: 0
                              pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                                *$
                              x-kubernetes-preserve-unknown-fields: true
                          type: object
                        os:
                          description: |-
                            OS is linux if absent. On illumos each pod is one zone: of the hardening only the user, the group
                            and non-root hold, and a change of image or size, or a restart, replaces the pod.
                          enum:
                          - linux
                          - illumos
                          type: string
                        site:
                          description: Site is the node's topology.kubernetes.io/zone.
                          maxLength: 63
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          type: string
                      type: object
                    replicas:
                      default: 1
                      description: Replicas is this template's share of spec.replicas.
                      format: int32
                      maximum: 10000
                      minimum: 0
                      type: integer
                    volumes:
                      description: Volumes merge with spec.volumes by name.
                      items:
                        description: VolumeOverride changes a volume for one template,
                          or adds one.
                        properties:
                          accessModes:
                            description: AccessModes is ReadWriteOnce if absent. A
                              change reaches new claims only.
                            items:
                              enum:
                              - ReadWriteOnce
                              - ReadOnlyMany
                              - ReadWriteMany
                              - ReadWriteOncePod
                              type: string
                            maxItems: 4
                            type: array
                          annotations:
                            additionalProperties:
                              type: string
                            maxProperties: 64
                            type: object
                            x-kubernetes-validations:
                            - message: annotations under podstead.dev/ are the operator's;
                                use another prefix
                              rule: self.all(key, !key.startsWith('podstead.dev/'))
                          labels:
                            additionalProperties:
                              type: string
                            maxProperties: 64
                            type: object
                            x-kubernetes-validations:
                            - message: labels under podstead.dev/ are the operator's,
                                and its selectors depend on them; use another prefix
                              rule: self.all(key, !key.startsWith('podstead.dev/')
                                || key == 'podstead.dev/restart-on-change')
                          mountPath:
                            description: MountPath mounts the volume in the main container.
                              Other containers use volumeMounts.
                            maxLength: 1024
                            type: string
                            x-kubernetes-validations:
                            - message: must be an absolute path; start it with '/'
                              rule: self.startsWith('/')
                          name:
                            description: VolumeName names a volume.
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          size:
                            anyOf:
                            - enum:
                              - a size with a unit such as Mi or Gi; 'm' means thousandths
                                of a byte, and there is no 'B'
                            - not:
                                maximum: 0
                                minimum: 1
                                pattern: ^ *\+?[0-9]{0,6}(\.[0-9]*)?m *$|[Bb] *$
                            description: Size is required for a volume that spec.volumes
                              does not have.
                            maxLength: 64
                            minimum: 0
                            pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                              *$
                            x-kubernetes-preserve-unknown-fields: true
                          storageClassName:
                            description: StorageClassName is the cluster's default
                              class if absent. A change reaches new claims only.
                            maxLength: 253
                            type: string
                        required:
                        - name
                        type: object
                      maxItems: 12
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .ordinals
                    message: there are fewer ordinals than replicas; add ordinals
                      or lower replicas
                    rule: '!has(self.ordinals) || !(has(self.ordinals.ranges) || has(self.ordinals.discrete))
                      || (has(self.ordinals.discrete) ? self.ordinals.discrete.size()
                      : 0) + (has(self.ordinals.ranges) ? self.ordinals.ranges.map(r,
                      r.end - r.start + 1).sum() : 0) >= self.replicas'
                maxItems: 100
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              lifecycle:
                description: |-
                  Lifecycle describes actions that the management system should take in response to container lifecycle
                  events. For the PostStart and PreStop lifecycle handlers, management of the container blocks
                  until the action is complete, unless the container process fails, in which case the handler is aborted.
                properties:
                  postStart:
                    properties:
                      exec:
                        properties:
                          command:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      httpGet:
                        properties:
                          host:
                            type: string
                          httpHeaders:
                            items:
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              required:
                              - name
                              - value
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          path:
                            type: string
                          port:
                            anyOf:
                            - type: integer
                            - type: string
                            maxLength: 32
                            maximum: 2147483647
                            minimum: 0
                            x-kubernetes-int-or-string: true
                          protocol:
                            type: string
                          scheme:
                            type: string
                        required:
                        - port
                        type: object
                      sleep:
                        properties:
                          seconds:
                            format: int64
                            maximum: 9007199254740992
                            minimum: -9007199254740992
                            type: integer
                        required:
                        - seconds
                        type: object
                      tcpSocket:
                        properties:
                          host:
                            type: string
                          port:
                            anyOf:
                            - type: integer
                            - type: string
                            maxLength: 32
                            maximum: 2147483647
                            minimum: 0
                            x-kubernetes-int-or-string: true
                        required:
                        - port
                        type: object
                    type: object
                  preStop:
                    properties:
                      exec:
                        properties:
                          command:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      httpGet:
                        properties:
                          host:
                            type: string
                          httpHeaders:
                            items:
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              required:
                              - name
                              - value
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          path:
                            type: string
                          port:
                            anyOf:
                            - type: integer
                            - type: string
                            maxLength: 32
                            maximum: 2147483647
                            minimum: 0
                            x-kubernetes-int-or-string: true
                          protocol:
                            type: string
                          scheme:
                            type: string
                        required:
                        - port
                        type: object
                      sleep:
                        properties:
                          seconds:
                            format: int64
                            maximum: 9007199254740992
                            minimum: -9007199254740992
                            type: integer
                        required:
                        - seconds
                        type: object
                      tcpSocket:
                        properties:
                          host:
                            type: string
                          port:
                            anyOf:
                            - type: integer
                            - type: string
                            maxLength: 32
                            maximum: 2147483647
                            minimum: 0
                            x-kubernetes-int-or-string: true
                        required:
                        - port
                        type: object
                    type: object
                  stopSignal:
                    type: string
                type: object
              memory:
                anyOf:
                - enum:
                  - a size with a unit such as Mi or Gi; 'm' means thousandths of
                    a byte, and there is no 'B'
                - not:
                    maximum: 0
                    minimum: 1
                    pattern: ^ *\+?[0-9]{0,6}(\.[0-9]*)?m *$|[Bb] *$
                description: Memory is both the request and the limit, unless an exception
                  allows unlimitedMemory.
                maxLength: 64
                minimum: 0
                pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                  *$
                x-kubernetes-preserve-unknown-fields: true
              offlineInstances:
                description: |-
                  OfflineInstances name instances that must not run. Their claims stay, and
                  replicas is made up with other ordinals.
                items:
                  maxLength: 63
                  type: string
                maxItems: 10000
                type: array
              ordinals:
                description: Ordinals are the numbers that the default template may
                  use.
                properties:
                  discrete:
                    description: Discrete are single numbers.
                    items:
                      format: int32
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                    maxItems: 10000
                    minItems: 1
                    type: array
                  ranges:
                    description: Ranges are runs of numbers.
                    items:
                      description: OrdinalRange includes both its ends.
                      properties:
                        end:
                          description: End is the last number, and is included.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        start:
                          description: Start is the first number.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                      required:
                      - end
                      - start
                      type: object
                      x-kubernetes-validations:
                      - message: start is above end; swap them
                        rule: self.start <= self.end
                    maxItems: 64
                    minItems: 1
                    type: array
                type: object
              placement:
                description: Placement restricts the nodes that instances may run
                  on.
                properties:
                  arch:
                    description: Arch lists the architectures that will do, such as
                      amd64 and arm64.
                    items:
                      description: LabelWord can stand in a node label, as its value
                        or as the name after a prefix.
                      maxLength: 63
                      pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                      type: string
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: set
                  capabilities:
                    description: Capabilities must all be on the node.
                    items:
                      description: LabelWord can stand in a node label, as its value
                        or as the name after a prefix.
                      maxLength: 63
                      pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                      type: string
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: set
                  disk:
                    description: DiskPlacement asks for a kind of disk.
                    properties:
                      media:
                        description: Media lists the kinds that will do. One of them
                          must be large enough for all the volumes.
                        items:
                          description: LabelWord can stand in a node label, as its
                            value or as the name after a prefix.
                          maxLength: 63
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          type: string
                        maxItems: 8
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  gpu:
                    description: GPUPlacement asks for a GPU.
                    properties:
                      class:
                        description: Class is the node's gpu.podstead.dev/class.
                        maxLength: 63
                        pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                        type: string
                      memory:
                        anyOf:
                        - enum:
                          - a size with a unit such as Mi or Gi; 'm' means thousandths
                            of a byte, and there is no 'B'
                        - not:
                            maximum: 0
                            minimum: 1
                            pattern: ^ *\+?[0-9]{0,6}(\.[0-9]*)?m *$|[Bb] *$
                        description: Memory is the least that the GPU must have.
                        maxLength: 64
                        minimum: 0
                        pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                          *$
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  os:
                    description: |-
                      OS is linux if absent. On illumos each pod is one zone: of the hardening only the user, the group
                      and non-root hold, and a change of image or size, or a restart, replaces the pod.
                    enum:
                    - linux
                    - illumos
                    type: string
                  site:
                    description: Site is the node's topology.kubernetes.io/zone.
                    maxLength: 63
                    pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                    type: string
                type: object
              pod:
                description: Pod is laid over the derived pod, key by key.
                properties:
                  affinity:
                    description: Affinity must hold as well as placement.
                    properties:
                      nodeAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                preference:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483647
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            properties:
                              nodeSelectorTerms:
                                items:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - nodeSelectorTerms
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      podAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483647
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podAntiAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483647
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
                  annotations:
                    additionalProperties:
                      type: string
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: annotations under podstead.dev/ are the operator's;
                        use another prefix
                      rule: self.all(key, !key.startsWith('podstead.dev/'))
                  automountServiceAccountToken:
                    description: AutomountServiceAccountToken says whether the main
                      container gets that token. If absent, it does when an account
                      is named.
                    type: boolean
                  containerSecurityContext:
                    description: ContainerSecurityContext is laid over the main container's
                      hardening.
                    properties:
                      allowPrivilegeEscalation:
                        type: boolean
                      appArmorProfile:
                        properties:
                          localhostProfile:
                            type: string
                          type:
                            type: string
                        required:
                        - type
                        type: object
                      capabilities:
                        properties:
                          add:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          drop:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      privileged:
                        type: boolean
                      procMount:
                        type: string
                      readOnlyRootFilesystem:
                        type: boolean
                      runAsGroup:
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      runAsNonRoot:
                        type: boolean
                      runAsUser:
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      seLinuxOptions:
                        properties:
                          level:
                            type: string
                          role:
                            type: string
                          type:
                            type: string
                          user:
                            type: string
                        type: object
                      seccompProfile:
                        properties:
                          localhostProfile:
                            type: string
                          type:
                            type: string
                        required:
                        - type
                        type: object
                      windowsOptions:
                        properties:
                          gmsaCredentialSpec:
                            type: string
                          gmsaCredentialSpecName:
                            type: string
                          hostProcess:
                            type: boolean
                          runAsUserName:
                            type: string
                        type: object
                    type: object
                  disruptionBudget:
                    description: DisruptionBudget makes a PodDisruptionBudget, which
                      drains and the operator share.
                    properties:
                      maxUnavailable:
                        anyOf:
                        - type: integer
                        - type: string
                        description: MaxUnavailable is a count or a percentage. Set
                          it or minAvailable.
                        maxLength: 32
                        maximum: 2147483647
                        minimum: 0
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: must be a count from 0, or a percentage such as
                            50%
                          rule: 'type(self) == int ? int(self) >= 0 : self.matches(''^(100|[1-9]?[0-9])%$'')'
                      minAvailable:
                        anyOf:
                        - type: integer
                        - type: string
                        description: MinAvailable is a count or a percentage. Set
                          it or maxUnavailable.
                        maxLength: 32
                        maximum: 2147483647
                        minimum: 0
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: must be a count from 0, or a percentage such as
                            50%
                          rule: 'type(self) == int ? int(self) >= 0 : self.matches(''^(100|[1-9]?[0-9])%$'')'
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of minAvailable and maxUnavailable,
                        or remove disruptionBudget
                      rule: has(self.minAvailable) != has(self.maxUnavailable)
                  dnsConfig:
                    description: |-
                      PodDNSConfig defines the DNS parameters of a pod in addition to
                      those generated from DNSPolicy.
                    properties:
                      nameservers:
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      options:
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      searches:
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  dnsPolicy:
                    description: DNSPolicy defines how a pod's DNS will be configured.
                    enum:
                    - ClusterFirst
                    - ClusterFirstWithHostNet
                    - Default
                    - None
                    type: string
                  extraEnv:
                    description: ExtraEnv comes after all other variables of the main
                      container.
                    items:
                      properties:
                        name:
                          type: string
                        value:
                          type: string
                        valueFrom:
                          properties:
                            configMapKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                            fieldRef:
                              properties:
                                apiVersion:
                                  type: string
                                fieldPath:
                                  type: string
                              required:
                              - fieldPath
                              type: object
                              x-kubernetes-map-type: atomic
                            fileKeyRef:
                              properties:
                                key:
                                  type: string
                                optional:
                                  default: false
                                  type: boolean
                                path:
                                  type: string
                                volumeName:
                                  type: string
                              required:
                              - key
                              - path
                              - volumeName
                              type: object
                              x-kubernetes-map-type: atomic
                            resourceFieldRef:
                              properties:
                                containerName:
                                  type: string
                                divisor:
                                  anyOf:
                                  - enum:
                                    - a quantity such as 0.5, 500m or 2Gi
                                  - not:
                                      maximum: 0
                                      minimum: 1
                                      pattern: ^$
                                  maxLength: 64
                                  minimum: 0
                                  pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                                    *$
                                  x-kubernetes-preserve-unknown-fields: true
                                resource:
                                  type: string
                              required:
                              - resource
                              type: object
                              x-kubernetes-map-type: atomic
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 512
                    type: array
                  extraEnvFrom:
                    items:
                      properties:
                        configMapRef:
                          properties:
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                        prefix:
                          type: string
                        secretRef:
                          properties:
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                    maxItems: 64
                    type: array
                  extraVolumeMounts:
                    items:
                      properties:
                        bindMountOptions:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        mountPath:
                          type: string
                        mountPropagation:
                          type: string
                        name:
                          type: string
                        readOnly:
                          type: boolean
                        recursiveReadOnly:
                          type: string
                        subPath:
                          type: string
                        subPathExpr:
                          type: string
                      required:
                      - mountPath
                      - name
                      type: object
                    maxItems: 64
                    type: array
                  extraVolumes:
                    description: ExtraVolumes can be mounted by any container.
                    items:
                      properties:
                        awsElasticBlockStore:
                          properties:
                            fsType:
                              type: string
                            partition:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            readOnly:
                              type: boolean
                            volumeID:
                              type: string
                          required:
                          - volumeID
                          type: object
                        azureDisk:
                          properties:
                            cachingMode:
                              type: string
                            diskName:
                              type: string
                            diskURI:
                              type: string
                            fsType:
                              default: ext4
                              type: string
                            kind:
                              type: string
                            readOnly:
                              default: false
                              type: boolean
                          required:
                          - diskName
                          - diskURI
                          type: object
                        azureFile:
                          properties:
                            readOnly:
                              type: boolean
                            secretName:
                              type: string
                            shareName:
                              type: string
                          required:
                          - secretName
                          - shareName
                          type: object
                        cephfs:
                          properties:
                            monitors:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            path:
                              type: string
                            readOnly:
                              type: boolean
                            secretFile:
                              type: string
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            user:
                              type: string
                          required:
                          - monitors
                          type: object
                        cinder:
                          properties:
                            fsType:
                              type: string
                            readOnly:
                              type: boolean
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            volumeID:
                              type: string
                          required:
                          - volumeID
                          type: object
                        configMap:
                          properties:
                            defaultMode:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            defaultUser:
                              format: int64
                              maximum: 9007199254740992
                              minimum: -9007199254740992
                              type: integer
                            items:
                              items:
                                properties:
                                  key:
                                    type: string
                                  mode:
                                    format: int32
                                    maximum: 2147483647
                                    minimum: -2147483647
                                    type: integer
                                  path:
                                    type: string
                                  user:
                                    format: int64
                                    maximum: 9007199254740992
                                    minimum: -9007199254740992
                                    type: integer
                                required:
                                - key
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                        csi:
                          properties:
                            driver:
                              type: string
                            fsType:
                              type: string
                            nodePublishSecretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            readOnly:
                              type: boolean
                            volumeAttributes:
                              additionalProperties:
                                type: string
                              type: object
                          required:
                          - driver
                          type: object
                        downwardAPI:
                          properties:
                            defaultMode:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            defaultUser:
                              format: int64
                              maximum: 9007199254740992
                              minimum: -9007199254740992
                              type: integer
                            items:
                              items:
                                properties:
                                  fieldRef:
                                    properties:
                                      apiVersion:
                                        type: string
                                      fieldPath:
                                        type: string
                                    required:
                                    - fieldPath
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  mode:
                                    format: int32
                                    maximum: 2147483647
                                    minimum: -2147483647
                                    type: integer
                                  path:
                                    type: string
                                  resourceFieldRef:
                                    properties:
                                      containerName:
                                        type: string
                                      divisor:
                                        anyOf:
                                        - enum:
                                          - a quantity such as 0.5, 500m or 2Gi
                                        - not:
                                            maximum: 0
                                            minimum: 1
                                            pattern: ^$
                                        maxLength: 64
                                        minimum: 0
                                        pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                                          *$
                                        x-kubernetes-preserve-unknown-fields: true
                                      resource:
                                        type: string
                                    required:
                                    - resource
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  user:
                                    format: int64
                                    maximum: 9007199254740992
                                    minimum: -9007199254740992
                                    type: integer
                                required:
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        emptyDir:
                          properties:
                            medium:
                              type: string
                            mode:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            sizeLimit:
                              anyOf:
                              - enum:
                                - a quantity such as 0.5, 500m or 2Gi
                              - not:
                                  maximum: 0
                                  minimum: 1
                                  pattern: ^$
                              maxLength: 64
                              minimum: 0
                              pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                                *$
                              x-kubernetes-preserve-unknown-fields: true
                          type: object
                        ephemeral:
                          properties:
                            volumeClaimTemplate:
                              properties:
                                metadata:
                                  type: object
                                spec:
                                  properties:
                                    accessModes:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    dataSource:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - enum:
                                              - a quantity such as 0.5, 500m or 2Gi
                                            - not:
                                                maximum: 0
                                                minimum: 1
                                                pattern: ^$
                                            maxLength: 64
                                            minimum: 0
                                            pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                                              *$
                                            x-kubernetes-preserve-unknown-fields: true
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - enum:
                                              - a quantity such as 0.5, 500m or 2Gi
                                            - not:
                                                maximum: 0
                                                minimum: 1
                                                pattern: ^$
                                            maxLength: 64
                                            minimum: 0
                                            pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                                              *$
                                            x-kubernetes-preserve-unknown-fields: true
                                          type: object
                                      type: object
                                    selector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    storageClassName:
                                      type: string
                                    volumeAttributesClassName:
                                      type: string
                                    volumeMode:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                              required:
                              - spec
                              type: object
                          type: object
                        fc:
                          properties:
                            fsType:
                              type: string
                            lun:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            readOnly:
                              type: boolean
                            targetWWNs:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            wwids:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        flexVolume:
                          properties:
                            driver:
                              type: string
                            fsType:
                              type: string
                            options:
                              additionalProperties:
                                type: string
                              type: object
                            readOnly:
                              type: boolean
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                          required:
                          - driver
                          type: object
                        flocker:
                          properties:
                            datasetName:
                              type: string
                            datasetUUID:
                              type: string
                          type: object
                        gcePersistentDisk:
                          properties:
                            fsType:
                              type: string
                            partition:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            pdName:
                              type: string
                            readOnly:
                              type: boolean
                          required:
                          - pdName
                          type: object
                        gitRepo:
                          properties:
                            directory:
                              type: string
                            repository:
                              type: string
                            revision:
                              type: string
                          required:
                          - repository
                          type: object
                        glusterfs:
                          properties:
                            endpoints:
                              type: string
                            path:
                              type: string
                            readOnly:
                              type: boolean
                          required:
                          - endpoints
                          - path
                          type: object
                        hostPath:
                          properties:
                            path:
                              type: string
                            type:
                              type: string
                          required:
                          - path
                          type: object
                        image:
                          properties:
                            pullPolicy:
                              type: string
                            reference:
                              type: string
                          type: object
                        iscsi:
                          properties:
                            chapAuthDiscovery:
                              type: boolean
                            chapAuthSession:
                              type: boolean
                            fsType:
                              type: string
                            initiatorName:
                              type: string
                            iqn:
                              type: string
                            iscsiInterface:
                              default: default
                              type: string
                            lun:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            portals:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            readOnly:
                              type: boolean
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            targetPortal:
                              type: string
                          required:
                          - iqn
                          - lun
                          - targetPortal
                          type: object
                        name:
                          type: string
                        nfs:
                          properties:
                            path:
                              type: string
                            readOnly:
                              type: boolean
                            server:
                              type: string
                          required:
                          - path
                          - server
                          type: object
                        persistentVolumeClaim:
                          properties:
                            claimName:
                              type: string
                            readOnly:
                              type: boolean
                          required:
                          - claimName
                          type: object
                        photonPersistentDisk:
                          properties:
                            fsType:
                              type: string
                            pdID:
                              type: string
                          required:
                          - pdID
                          type: object
                        portworxVolume:
                          properties:
                            fsType:
                              type: string
                            readOnly:
                              type: boolean
                            volumeID:
                              type: string
                          required:
                          - volumeID
                          type: object
                        projected:
                          properties:
                            defaultMode:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            defaultUser:
                              format: int64
                              maximum: 9007199254740992
                              minimum: -9007199254740992
                              type: integer
                            sources:
                              items:
                                properties:
                                  clusterTrustBundle:
                                    properties:
                                      labelSelector:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchLabels:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      name:
                                        type: string
                                      optional:
                                        type: boolean
                                      path:
                                        type: string
                                      signerName:
                                        type: string
                                      user:
                                        format: int64
                                        maximum: 9007199254740992
                                        minimum: -9007199254740992
                                        type: integer
                                    required:
                                    - path
                                    type: object
                                  configMap:
                                    properties:
                                      items:
                                        items:
                                          properties:
                                            key:
                                              type: string
                                            mode:
                                              format: int32
                                              maximum: 2147483647
                                              minimum: -2147483647
                                              type: integer
                                            path:
                                              type: string
                                            user:
                                              format: int64
                                              maximum: 9007199254740992
                                              minimum: -9007199254740992
                                              type: integer
                                          required:
                                          - key
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  downwardAPI:
                                    properties:
                                      items:
                                        items:
                                          properties:
                                            fieldRef:
                                              properties:
                                                apiVersion:
                                                  type: string
                                                fieldPath:
                                                  type: string
                                              required:
                                              - fieldPath
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            mode:
                                              format: int32
                                              maximum: 2147483647
                                              minimum: -2147483647
                                              type: integer
                                            path:
                                              type: string
                                            resourceFieldRef:
                                              properties:
                                                containerName:
                                                  type: string
                                                divisor:
                                                  anyOf:
                                                  - enum:
                                                    - a quantity such as 0.5, 500m
                                                      or 2Gi
                                                  - not:
                                                      maximum: 0
                                                      minimum: 1
                                                      pattern: ^$
                                                  maxLength: 64
                                                  minimum: 0
                                                  pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                                                    *$
                                                  x-kubernetes-preserve-unknown-fields: true
                                                resource:
                                                  type: string
                                              required:
                                              - resource
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            user:
                                              format: int64
                                              maximum: 9007199254740992
                                              minimum: -9007199254740992
                                              type: integer
                                          required:
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  podCertificate:
                                    properties:
                                      certificateChainPath:
                                        type: string
                                      credentialBundlePath:
                                        type: string
                                      keyPath:
                                        type: string
                                      keyType:
                                        type: string
                                      maxExpirationSeconds:
                                        format: int32
                                        maximum: 2147483647
                                        minimum: -2147483647
                                        type: integer
                                      signerName:
                                        type: string
                                      user:
                                        format: int64
                                        maximum: 9007199254740992
                                        minimum: -9007199254740992
                                        type: integer
                                      userAnnotations:
                                        additionalProperties:
                                          type: string
                                        type: object
                                    required:
                                    - keyType
                                    - signerName
                                    type: object
                                  secret:
                                    properties:
                                      items:
                                        items:
                                          properties:
                                            key:
                                              type: string
                                            mode:
                                              format: int32
                                              maximum: 2147483647
                                              minimum: -2147483647
                                              type: integer
                                            path:
                                              type: string
                                            user:
                                              format: int64
                                              maximum: 9007199254740992
                                              minimum: -9007199254740992
                                              type: integer
                                          required:
                                          - key
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  serviceAccountToken:
                                    properties:
                                      audience:
                                        type: string
                                      expirationSeconds:
                                        format: int64
                                        maximum: 9007199254740992
                                        minimum: -9007199254740992
                                        type: integer
                                      path:
                                        type: string
                                      user:
                                        format: int64
                                        maximum: 9007199254740992
                                        minimum: -9007199254740992
                                        type: integer
                                    required:
                                    - path
                                    type: object
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        quobyte:
                          properties:
                            group:
                              type: string
                            readOnly:
                              type: boolean
                            registry:
                              type: string
                            tenant:
                              type: string
                            user:
                              type: string
                            volume:
                              type: string
                          required:
                          - registry
                          - volume
                          type: object
                        rbd:
                          properties:
                            fsType:
                              type: string
                            image:
                              type: string
                            keyring:
                              default: /etc/ceph/keyring
                              type: string
                            monitors:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            pool:
                              default: rbd
                              type: string
                            readOnly:
                              type: boolean
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            user:
                              default: admin
                              type: string
                          required:
                          - image
                          - monitors
                          type: object
                        scaleIO:
                          properties:
                            fsType:
                              default: xfs
                              type: string
                            gateway:
                              type: string
                            protectionDomain:
                              type: string
                            readOnly:
                              type: boolean
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            sslEnabled:
                              type: boolean
                            storageMode:
                              default: ThinProvisioned
                              type: string
                            storagePool:
                              type: string
                            system:
                              type: string
                            volumeName:
                              type: string
                          required:
                          - gateway
                          - secretRef
                          - system
                          type: object
                        secret:
                          properties:
                            defaultMode:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            defaultUser:
                              format: int64
                              maximum: 9007199254740992
                              minimum: -9007199254740992
                              type: integer
                            items:
                              items:
                                properties:
                                  key:
                                    type: string
                                  mode:
                                    format: int32
                                    maximum: 2147483647
                                    minimum: -2147483647
                                    type: integer
                                  path:
                                    type: string
                                  user:
                                    format: int64
                                    maximum: 9007199254740992
                                    minimum: -9007199254740992
                                    type: integer
                                required:
                                - key
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            optional:
                              type: boolean
                            secretName:
                              type: string
                          type: object
                        storageos:
                          properties:
                            fsType:
                              type: string
                            readOnly:
                              type: boolean
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            volumeName:
                              type: string
                            volumeNamespace:
                              type: string
                          type: object
                        vsphereVolume:
                          properties:
                            fsType:
                              type: string
                            storagePolicyID:
                              type: string
                            storagePolicyName:
                              type: string
                            volumePath:
                              type: string
                          required:
                          - volumePath
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  hostAliases:
                    items:
                      properties:
                        hostnames:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        ip:
                          type: string
                      required:
                      - ip
                      type: object
                    maxItems: 128
                    type: array
                  hostNetwork:
                    description: HostNetwork puts the pod on the node's network.
                    type: boolean
                  imagePullSecrets:
                    items:
                      properties:
                        name:
                          default: ""
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    maxItems: 32
                    type: array
                  keepVolumeOwnership:
                    description: KeepVolumeOwnership derives no fsGroup, so the group
                      and modes of files in volumes stay as they are.
                    type: boolean
                  labels:
                    additionalProperties:
                      type: string
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: labels under podstead.dev/ are the operator's, and
                        its selectors depend on them; use another prefix
                      rule: self.all(key, !key.startsWith('podstead.dev/') || key
                        == 'podstead.dev/restart-on-change')
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: NodeSelector lists labels that the node must have.
                    maxProperties: 64
                    type: object
                  priorityClassName:
                    description: PriorityClassName names a PriorityClass.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  resources:
                    description: Resources are laid over those that memory and cpu
                      give the main container.
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - enum:
                            - a quantity such as 0.5, 500m or 2Gi
                          - not:
                              maximum: 0
                              minimum: 1
                              pattern: ^$
                          maxLength: 64
                          minimum: 0
                          pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                            *$
                          x-kubernetes-preserve-unknown-fields: true
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - enum:
                            - a quantity such as 0.5, 500m or 2Gi
                          - not:
                              maximum: 0
                              minimum: 1
                              pattern: ^$
                          maxLength: 64
                          minimum: 0
                          pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                            *$
                          x-kubernetes-preserve-unknown-fields: true
                        type: object
                    type: object
                  runtimeClassName:
                    description: RuntimeClassName names a RuntimeClass.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  schedulerName:
                    description: SchedulerName is the cluster's default scheduler
                      if absent.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  securityContext:
                    description: |-
                      PodSecurityContext holds pod-level security attributes and common container settings.
                      Some fields are also present in container.securityContext.  Field values of
                      container.securityContext take precedence over field values of PodSecurityContext.
                    properties:
                      appArmorProfile:
                        properties:
                          localhostProfile:
                            type: string
                          type:
                            type: string
                        required:
                        - type
                        type: object
                      fsGroup:
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      fsGroupChangePolicy:
                        type: string
                      runAsGroup:
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      runAsNonRoot:
                        type: boolean
                      runAsUser:
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      seLinuxChangePolicy:
                        type: string
                      seLinuxOptions:
                        properties:
                          level:
                            type: string
                          role:
                            type: string
                          type:
                            type: string
                          user:
                            type: string
                        type: object
                      seccompProfile:
                        properties:
                          localhostProfile:
                            type: string
                          type:
                            type: string
                        required:
                        - type
                        type: object
                      supplementalGroups:
                        items:
                          format: int64
                          maximum: 9007199254740992
                          minimum: -9007199254740992
                          type: integer
                        type: array
                        x-kubernetes-list-type: atomic
                      supplementalGroupsPolicy:
                        type: string
                      sysctls:
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      windowsOptions:
                        properties:
                          gmsaCredentialSpec:
                            type: string
                          gmsaCredentialSpecName:
                            type: string
                          hostProcess:
                            type: boolean
                          runAsUserName:
                            type: string
                        type: object
                    type: object
                  serviceAccountName:
                    description: ServiceAccountName is the pod's account. Its token
                      is mounted in the main container only.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  shareProcessNamespace:
                    description: |-
                      ShareProcessNamespace lets containers of one user read each other's files and variables.
                      Every long-running container therefore needs a hardening.user of its own, or the exception sharedUser.
                    type: boolean
                  statefulSetLabels:
                    description: |-
                      StatefulSetLabels adds statefulset.kubernetes.io/pod-name and apps.kubernetes.io/pod-index,
                      for Services and programs that were written for a StatefulSet.
                    type: boolean
                  terminationGracePeriodSeconds:
                    description: TerminationGracePeriodSeconds is how long the pod
                      has to stop before it is killed.
                    format: int64
                    maximum: 9007199254740992
                    minimum: 0
                    type: integer
                  tolerations:
                    items:
                      properties:
                        effect:
                          type: string
                        key:
                          type: string
                        operator:
                          type: string
                        tolerationSeconds:
                          format: int64
                          maximum: 9007199254740992
                          minimum: -9007199254740992
                          type: integer
                        value:
                          type: string
                      type: object
                    maxItems: 64
                    type: array
                  topologySpreadConstraints:
                    items:
                      properties:
                        labelSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        matchLabelKeys:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        maxSkew:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483647
                          type: integer
                        minDomains:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483647
                          type: integer
                        nodeAffinityPolicy:
                          type: string
                        nodeTaintsPolicy:
                          type: string
                        topologyKey:
                          type: string
                        whenUnsatisfiable:
                          type: string
                      required:
                      - maxSkew
                      - topologyKey
                      - whenUnsatisfiable
                      type: object
                    maxItems: 16
                    type: array
                type: object
              podNamingRule:
                default: Separated
                description: PodNamingRule says how the instances of templates are
                  named.
                enum:
                - Separated
                - Combined
                type: string
                x-kubernetes-validations:
                - message: podNamingRule cannot change, because claims are named after
                    instances; create a new Workload instead
                  rule: self == oldSelf
              probes:
                description: Probes check the main container. No probe stands in for
                  another.
                properties:
                  liveness:
                    description: |-
                      Probe describes a health check to be performed against a container to determine whether it is
                      alive or ready to receive traffic.
                    properties:
                      exec:
                        properties:
                          command:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      failureThreshold:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      grpc:
                        properties:
                          mode:
                            type: string
                          port:
                            format: int32
                            maximum: 2147483647
                            minimum: -2147483647
                            type: integer
                          service:
                            default: ""
                            type: string
                        required:
                        - port
                        type: object
                      httpGet:
                        properties:
                          host:
                            type: string
                          httpHeaders:
                            items:
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              required:
                              - name
                              - value
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          path:
                            type: string
                          port:
                            anyOf:
                            - type: integer
                            - type: string
                            maxLength: 32
                            maximum: 2147483647
                            minimum: 0
                            x-kubernetes-int-or-string: true
                          protocol:
                            type: string
                          scheme:
                            type: string
                        required:
                        - port
                        type: object
                      initialDelaySeconds:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      periodSeconds:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      successThreshold:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      tcpSocket:
                        properties:
                          host:
                            type: string
                          port:
                            anyOf:
                            - type: integer
                            - type: string
                            maxLength: 32
                            maximum: 2147483647
                            minimum: 0
                            x-kubernetes-int-or-string: true
                        required:
                        - port
                        type: object
                      terminationGracePeriodSeconds:
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      timeoutSeconds:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                    type: object
                  readiness:
                    description: |-
                      Probe describes a health check to be performed against a container to determine whether it is
                      alive or ready to receive traffic.
                    properties:
                      exec:
                        properties:
                          command:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      failureThreshold:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      grpc:
                        properties:
                          mode:
                            type: string
                          port:
                            format: int32
                            maximum: 2147483647
                            minimum: -2147483647
                            type: integer
                          service:
                            default: ""
                            type: string
                        required:
                        - port
                        type: object
                      httpGet:
                        properties:
                          host:
                            type: string
                          httpHeaders:
                            items:
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              required:
                              - name
                              - value
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          path:
                            type: string
                          port:
                            anyOf:
                            - type: integer
                            - type: string
                            maxLength: 32
                            maximum: 2147483647
                            minimum: 0
                            x-kubernetes-int-or-string: true
                          protocol:
                            type: string
                          scheme:
                            type: string
                        required:
                        - port
                        type: object
                      initialDelaySeconds:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      periodSeconds:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      successThreshold:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      tcpSocket:
                        properties:
                          host:
                            type: string
                          port:
                            anyOf:
                            - type: integer
                            - type: string
                            maxLength: 32
                            maximum: 2147483647
                            minimum: 0
                            x-kubernetes-int-or-string: true
                        required:
                        - port
                        type: object
                      terminationGracePeriodSeconds:
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      timeoutSeconds:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                    type: object
                  startup:
                    description: |-
                      Probe describes a health check to be performed against a container to determine whether it is
                      alive or ready to receive traffic.
                    properties:
                      exec:
                        properties:
                          command:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      failureThreshold:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      grpc:
                        properties:
                          mode:
                            type: string
                          port:
                            format: int32
                            maximum: 2147483647
                            minimum: -2147483647
                            type: integer
                          service:
                            default: ""
                            type: string
                        required:
                        - port
                        type: object
                      httpGet:
                        properties:
                          host:
                            type: string
                          httpHeaders:
                            items:
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              required:
                              - name
                              - value
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          path:
                            type: string
                          port:
                            anyOf:
                            - type: integer
                            - type: string
                            maxLength: 32
                            maximum: 2147483647
                            minimum: 0
                            x-kubernetes-int-or-string: true
                          protocol:
                            type: string
                          scheme:
                            type: string
                        required:
                        - port
                        type: object
                      initialDelaySeconds:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      periodSeconds:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      successThreshold:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      tcpSocket:
                        properties:
                          host:
                            type: string
                          port:
                            anyOf:
                            - type: integer
                            - type: string
                            maxLength: 32
                            maximum: 2147483647
                            minimum: 0
                            x-kubernetes-int-or-string: true
                        required:
                        - port
                        type: object
                      terminationGracePeriodSeconds:
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      timeoutSeconds:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                    type: object
                type: object
              provides:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  maxLength: 32
                  maximum: 2147483647
                  minimum: 0
                  pattern: ^[1-9][0-9]{0,4}(/(TCP|UDP|SCTP))?$
                  x-kubernetes-int-or-string: true
                description: Provides maps a port's name to its number, as 5432 or
                  53/UDP.
                maxProperties: 32
                type: object
                x-kubernetes-validations:
                - message: a port's name has at most 15 of a-z, 0-9 and single inner
                    dashes, and at least one letter
                  rule: self.all(name, name.size() <= 15 && name.matches('^[a-z0-9]+(-[a-z0-9]+)*$')
                    && name.matches('[a-z]'))
                - message: a port's number must be from 1 to 65535
                  rule: self.all(name, type(self[name]) != int || (int(self[name])
                    >= 1 && int(self[name]) <= 65535))
              rebuilds:
                description: Rebuilds ask for instances to start again with no data.
                items:
                  description: Rebuild asks, once, for an instance's claims to be
                    deleted, so that it starts empty and copies the leader's data.
                  properties:
                    at:
                      description: At spares the claims that were made after it.
                      format: date-time
                      pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                      type: string
                    instance:
                      description: Instance is its name.
                      maxLength: 63
                      type: string
                  required:
                  - at
                  - instance
                  type: object
                maxItems: 64
                type: array
              replicas:
                default: 1
                description: Replicas is how many instances run, over all templates.
                format: int32
                maximum: 10000
                minimum: 0
                type: integer
              replication:
                description: Replication is for a database with a leader, or with
                  a list of members.
                properties:
                  caughtUp:
                    description: CaughtUp succeeds in a follower that could take over.
                      Readiness if absent.
                    properties:
                      exec:
                        description: Exec answers yes by exiting with 0.
                        properties:
                          command:
                            description: Command is a program and its arguments. No
                              shell is involved, and it must be safe to repeat.
                            items:
                              maxLength: 16384
                              type: string
                            maxItems: 64
                            minItems: 1
                            type: array
                        required:
                        - command
                        type: object
                      httpGet:
                        description: HTTPGet answers yes with a status from 200 to
                          299.
                        properties:
                          path:
                            description: Path may end with a query. / if absent.
                            maxLength: 1024
                            pattern: ^/
                            type: string
                          port:
                            anyOf:
                            - type: integer
                            - type: string
                            description: Port is a name in provides, or a number.
                            maxLength: 32
                            maximum: 2147483647
                            minimum: 0
                            x-kubernetes-int-or-string: true
                          scheme:
                            description: Scheme is HTTP if absent. As with a kubelet's
                              probes, the certificate is not verified.
                            enum:
                            - HTTP
                            - HTTPS
                            type: string
                        required:
                        - port
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of exec and httpGet
                      rule: has(self.exec) != has(self.httpGet)
                  container:
                    description: 'Container is where exec probes and commands run:
                      a sidecar, or main if absent.'
                    maxLength: 63
                    type: string
                  join:
                    description: Join adds $(MEMBER) to the database before its pod
                      is made.
                    items:
                      maxLength: 16384
                      type: string
                    maxItems: 64
                    minItems: 1
                    type: array
                  joined:
                    description: Joined runs once the pod of $(MEMBER) has started,
                      until it succeeds.
                    items:
                      maxLength: 16384
                      type: string
                    maxItems: 64
                    minItems: 1
                    type: array
                  leader:
                    description: Leader succeeds in the instance that leads.
                    properties:
                      exec:
                        description: Exec answers yes by exiting with 0.
                        properties:
                          command:
                            description: Command is a program and its arguments. No
                              shell is involved, and it must be safe to repeat.
                            items:
                              maxLength: 16384
                              type: string
                            maxItems: 64
                            minItems: 1
                            type: array
                        required:
                        - command
                        type: object
                      httpGet:
                        description: HTTPGet answers yes with a status from 200 to
                          299.
                        properties:
                          path:
                            description: Path may end with a query. / if absent.
                            maxLength: 1024
                            pattern: ^/
                            type: string
                          port:
                            anyOf:
                            - type: integer
                            - type: string
                            description: Port is a name in provides, or a number.
                            maxLength: 32
                            maximum: 2147483647
                            minimum: 0
                            x-kubernetes-int-or-string: true
                          scheme:
                            description: Scheme is HTTP if absent. As with a kubelet's
                              probes, the certificate is not verified.
                            enum:
                            - HTTP
                            - HTTPS
                            type: string
                        required:
                        - port
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of exec and httpGet
                      rule: has(self.exec) != has(self.httpGet)
                  leave:
                    description: Leave takes $(MEMBER) out of the database before
                      its pod is removed.
                    items:
                      maxLength: 16384
                      type: string
                    maxItems: 64
                    minItems: 1
                    type: array
                  switchover:
                    description: Switchover runs in the leader, and makes $(CANDIDATE)
                      lead in place of $(LEADER).
                    items:
                      maxLength: 16384
                      type: string
                    maxItems: 64
                    minItems: 1
                    type: array
                  timeoutSeconds:
                    description: TimeoutSeconds is how long a command may take before
                      it counts as failed. 30 if absent.
                    format: int32
                    maximum: 3600
                    minimum: 1
                    type: integer
                type: object
                x-kubernetes-validations:
                - fieldPath: .switchover
                  message: only a probe can show that a switchover has happened; set
                    replication.leader
                  rule: has(self.leader) || !has(self.switchover)
                - fieldPath: .caughtUp
                  message: caughtUp is asked of those that do not lead; set replication.leader
                  rule: has(self.leader) || !has(self.caughtUp)
                - fieldPath: .joined
                  message: joined finishes what join began; set replication.join
                  rule: has(self.join) || !has(self.joined)
              restarts:
                description: Restarts ask for containers to be restarted once.
                items:
                  description: Restart restarts, once, whatever matches and started
                    before At.
                  properties:
                    at:
                      description: At spares whatever started after it.
                      format: date-time
                      pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                      type: string
                    container:
                      description: Container is the main container and every sidecar
                        if absent.
                      maxLength: 63
                      type: string
                    instance:
                      description: Instance is every instance if absent.
                      maxLength: 63
                      type: string
                  required:
                  - at
                  type: object
                maxItems: 256
                type: array
              restoreFrom:
                description: |-
                  RestoreFrom has backup.restore fill the claims of a new Workload, once, before any pod is made.
                  It is latest, or any text that the command understands.
                maxLength: 1024
                minLength: 1
                type: string
                x-kubernetes-validations:
                - message: must be one line of text; remove the line break or other
                    control character
                  rule: '!self.matches(''[[:cntrl:]]'')'
              rollout:
                description: Rollout paces changes.
                properties:
                  byZone:
                    description: ByZone updates one zone at a time, while the others
                      are available, and the leader's last.
                    type: boolean
                  canarySeconds:
                    description: |-
                      CanarySeconds is how long the first instance must serve without a crash, on a new revision or on new
                      content that restarted a container, before a second gets it. If absent, 30 where there are volumes, else 0.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  drainSeconds:
                    description: |-
                      DrainSeconds is how long an instance is out of its Services before it is stopped.
                      If absent, 2 where there is a Service, else 0.
                    format: int32
                    maximum: 3600
                    minimum: 0
                    type: integer
                  inPlace:
                    description: InPlace lets images and resources change, and containers
                      restart, without a new pod. True if absent.
                    type: boolean
                  manual:
                    description: |-
                      Manual gives the new revision only to a pod that is deleted. Every other restart
                      but that of an expired pod waits, and is reported.
                    type: boolean
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      MaxUnavailable is how many instances may be down at once, as a count or a percentage
                      that rounds down to at least one. 1 if absent.
                    maxLength: 32
                    maximum: 2147483647
                    minimum: 0
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be a count from 1, or a percentage such as 25%;
                        to hold a rollout, set paused
                      rule: 'type(self) == int ? int(self) >= 1 : self.matches(''^(100|[1-9][0-9]?)%$'')'
                  minReadySeconds:
                    description: MinReadySeconds is how long an instance must serve
                      before it counts as available.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  partition:
                    description: Partition is how many instances, from the lowest
                      ordinal, stay on the revision they have.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  paused:
                    description: Paused keeps every instance on the revision it has.
                      Rotations go on.
                    type: boolean
                  progressDeadlineSeconds:
                    description: ProgressDeadlineSeconds is how long without progress
                      makes the Workload Stalled. 600 if absent.
                    format: int32
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  startOrder:
                    description: StartOrder is Parallel if absent.
                    enum:
                    - Parallel
                    - Ordered
                    type: string
                  windows:
                    description: |-
                      Windows are when a new revision or new content may begin to take an instance out of service. Always, if absent.
                      Repairs, requests, scaling and credentials that are about to expire do not wait.
                    items:
                      description: Window is a time of day, on some days of the week.
                      properties:
                        days:
                          description: Days are those on which it opens. Every day
                            if absent.
                          items:
                            description: Weekday is the first three letters of one.
                            enum:
                            - Mon
                            - Tue
                            - Wed
                            - Thu
                            - Fri
                            - Sat
                            - Sun
                            type: string
                          maxItems: 7
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        from:
                          description: From is when it opens.
                          maxLength: 5
                          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                          type: string
                        timeZone:
                          description: TimeZone is a name such as Europe/Berlin. UTC
                            if absent.
                          maxLength: 64
                          type: string
                          x-kubernetes-validations:
                          - message: give a name from the time zone database, such
                              as Europe/Berlin or UTC
                            rule: self != 'Local' && !self.contains(':') && timestamp(0).getHours(self)
                              >= 0
                        to:
                          description: 'To is when it closes: on the next day, unless
                            it is later than from.'
                          maxLength: 5
                          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                          type: string
                      required:
                      - from
                      - to
                      type: object
                    maxItems: 32
                    type: array
                type: object
              service:
                description: Service shapes the Services.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations go on the main Service.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: annotations under podstead.dev/ are the operator's;
                        use another prefix
                      rule: self.all(key, !key.startsWith('podstead.dev/'))
                  clusterIP:
                    description: ClusterIP is the main Service's address, chosen by
                      the cluster if absent. It counts when the Service is made.
                    maxLength: 45
                    type: string
                    x-kubernetes-validations:
                    - message: must be an IP address; for a headless Service alone,
                        set headlessName to the Workload's name
                      rule: isIP(self)
                  externalTrafficPolicy:
                    description: |-
                      ServiceExternalTrafficPolicy describes how nodes distribute service traffic they
                      receive on one of the Service's "externally-facing" addresses (NodePorts, ExternalIPs,
                      and LoadBalancer IPs.
                    enum:
                    - Cluster
                    - Local
                    type: string
                  headless:
                    description: Headless shapes the headless Service.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        maxProperties: 64
                        type: object
                        x-kubernetes-validations:
                        - message: annotations under podstead.dev/ are the operator's;
                            use another prefix
                          rule: self.all(key, !key.startsWith('podstead.dev/'))
                      labels:
                        additionalProperties:
                          type: string
                        maxProperties: 64
                        type: object
                        x-kubernetes-validations:
                        - message: labels under podstead.dev/ are the operator's,
                            and its selectors depend on them; use another prefix
                          rule: self.all(key, !key.startsWith('podstead.dev/') ||
                            key == 'podstead.dev/restart-on-change')
                      portNames:
                        additionalProperties:
                          type: string
                        description: PortNames maps a name in provides to the port's
                          name on this Service, which is also that of its SRV record.
                        maxProperties: 64
                        type: object
                      publishNotReadyAddresses:
                        description: |-
                          PublishNotReadyAddresses is true if absent, so that peers can find each other before they are ready.
                          If false, only ready instances are listed and have DNS names.
                        type: boolean
                    type: object
                  headlessName:
                    description: HeadlessName is <workload>-headless if absent. If
                      it is the Workload's name, there is no main Service.
                    maxLength: 63
                    pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                    type: string
                  labels:
                    additionalProperties:
                      type: string
                    description: Labels go on the main Service.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: labels under podstead.dev/ are the operator's; use
                        another prefix
                      rule: self.all(key, !key.startsWith('podstead.dev/'))
                  perInstance:
                    description: PerInstance makes a ClusterIP Service for each instance,
                      with its name.
                    type: boolean
                  ports:
                    description: Ports, if given, are the only ones on the main Service.
                    items:
                      description: ServicePort puts a provided port on the main Service.
                      properties:
                        as:
                          description: As is the port's name on the Service, if that
                            differs. The only port of a Service may have the empty
                            name.
                          maxLength: 63
                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                          type: string
                        name:
                          description: Name is a name in some container's provides.
                          maxLength: 15
                          type: string
                        nodePort:
                          description: NodePort is chosen by the cluster if absent.
                          format: int32
                          maximum: 65535
                          minimum: 1
                          type: integer
                        port:
                          description: Port is the provided number if absent.
                          format: int32
                          maximum: 65535
                          minimum: 1
                          type: integer
                      required:
                      - name
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  publishNotReadyAddresses:
                    description: PublishNotReadyAddresses has the main Service list
                      instances that are not ready.
                    type: boolean
                  type:
                    description: Type is that of the main Service, ClusterIP if absent.
                    enum:
                    - ClusterIP
                    - NodePort
                    - LoadBalancer
                    type: string
                type: object
                x-kubernetes-validations:
                - fieldPath: .externalTrafficPolicy
                  message: externalTrafficPolicy needs type NodePort or LoadBalancer
                  rule: '!has(self.externalTrafficPolicy) || (has(self.type) && self.type
                    != ''ClusterIP'')'
                - fieldPath: .ports
                  message: nodePort needs type NodePort or LoadBalancer
                  rule: '!has(self.ports) || (has(self.type) && self.type != ''ClusterIP'')
                    || self.ports.all(p, !has(p.nodePort))'
              sidecars:
                description: Sidecars run beside the main container and inherit nothing
                  from it.
                items:
                  description: Sidecar is a container that runs beside the main one.
                  properties:
                    args:
                      description: Args replace the image's arguments.
                      items:
                        type: string
                      maxItems: 1024
                      type: array
                    command:
                      description: Command replaces the image's entrypoint.
                      items:
                        type: string
                      maxItems: 256
                      type: array
                    cpu:
                      anyOf:
                      - enum:
                        - a quantity such as 0.5, 500m or 2Gi
                      - not:
                          maximum: 0
                          minimum: 1
                          pattern: ^$
                      description: CPU is a request; there is no limit.
                      maxLength: 64
                      minimum: 0
                      pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                        *$
                      x-kubernetes-preserve-unknown-fields: true
                    env:
                      description: Env comes after the variables of grants, so a value
                        can refer to them as $(NAME).
                      items:
                        properties:
                          name:
                            type: string
                          value:
                            type: string
                          valueFrom:
                            properties:
                              configMapKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              fieldRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              fileKeyRef:
                                properties:
                                  key:
                                    type: string
                                  optional:
                                    default: false
                                    type: boolean
                                  path:
                                    type: string
                                  volumeName:
                                    type: string
                                required:
                                - key
                                - path
                                - volumeName
                                type: object
                                x-kubernetes-map-type: atomic
                              resourceFieldRef:
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    anyOf:
                                    - enum:
                                      - a quantity such as 0.5, 500m or 2Gi
                                    - not:
                                        maximum: 0
                                        minimum: 1
                                        pattern: ^$
                                    maxLength: 64
                                    minimum: 0
                                    pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                                      *$
                                    x-kubernetes-preserve-unknown-fields: true
                                  resource:
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              secretKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        required:
                        - name
                        type: object
                      maxItems: 512
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    envFrom:
                      items:
                        properties:
                          configMapRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                          prefix:
                            type: string
                          secretRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      maxItems: 64
                      type: array
                    essential:
                      description: |-
                        Essential makes it a native sidecar: started first, stopped last, and counted toward
                        readiness. The failure of any other sidecar does not keep the instance out of service.
                      type: boolean
                    grants:
                      description: Grants give this container, and no other, credentials
                        and configuration.
                      items:
                        description: Grant gives one container something from one
                          source, as files, variables or both.
                        properties:
                          audience:
                            description: Audience is who a token is for, the API server
                              if absent.
                            maxLength: 253
                            type: string
                          configMap:
                            description: ConfigMap names a ConfigMap in the Workload's
                              namespace.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                          env:
                            additionalProperties:
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                              type: string
                            description: Env maps a variable to the key that gives
                              its value.
                            maxProperties: 128
                            type: object
                          format:
                            description: Format is that of a certificate, pem if absent.
                            enum:
                            - pem
                            - pkcs12
                            type: string
                          keys:
                            description: Keys limits the files to these. All keys
                              are files if absent.
                            items:
                              description: Key is a key of a Secret or ConfigMap.
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                              type: string
                            maxItems: 128
                            minItems: 1
                            type: array
                            x-kubernetes-list-type: set
                          lifetime:
                            description: Lifetime is that of a certificate, 24h if
                              absent, or of a token, 1h if absent.
                            maxLength: 32
                            minLength: 2
                            pattern: ^([0-9]{1,6}(\.[0-9]+)?h)?([0-9]{1,7}(\.[0-9]+)?m)?([0-9]{1,9}(\.[0-9]+)?s)?$
                            type: string
                          mode:
                            description: Mode is the files' permissions, 0640 if absent.
                            format: int32
                            maximum: 2147483647
                            minimum: -2147483647
                            type: integer
                            x-kubernetes-validations:
                            - message: write the mode in octal with a leading zero,
                                such as 0640, or in decimal up to 511
                              rule: self >= 0 && self <= 511
                          mountPath:
                            description: MountPath is the directory that holds a file
                              for each key or, with subPath, the one file.
                            maxLength: 1024
                            type: string
                            x-kubernetes-validations:
                            - message: must be an absolute path; start it with '/'
                              rule: self.startsWith('/')
                          name:
                            description: Name is unique among the container's grants.
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          rotation:
                            description: Rotation says what the container can put
                              up with when the content changes.
                            properties:
                              command:
                                description: Command runs in the container, without
                                  a shell, once the new files are there.
                                items:
                                  type: string
                                maxItems: 64
                                minItems: 1
                                type: array
                              prepare:
                                description: Prepare tells the database of a new value
                                  before any instance gets it.
                                properties:
                                  command:
                                    description: Command must succeed before any instance
                                      gets the new content.
                                    items:
                                      maxLength: 16384
                                      type: string
                                    maxItems: 64
                                    minItems: 1
                                    type: array
                                  key:
                                    description: Key is the one whose value the command
                                      gets on standard input.
                                    maxLength: 253
                                    pattern: ^[-._a-zA-Z0-9]+$
                                    type: string
                                required:
                                - command
                                - key
                                type: object
                              tolerates:
                                description: Tolerates is restart if absent.
                                enum:
                                - restart
                                - reload
                                - replace
                                - ignore
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - fieldPath: .command
                              message: 'command runs after a reload; set tolerates:
                                reload'
                              rule: '!has(self.command) || (has(self.tolerates) &&
                                self.tolerates == ''reload'')'
                          scope:
                            description: Scope is what a SecretClass's content stands
                              for. Pod and service if absent.
                            items:
                              description: Scope is something that a certificate names,
                                or that a searched-for Secret is particular to.
                              enum:
                              - pod
                              - service
                              - node
                              - localhost
                              type: string
                            maxItems: 4
                            minItems: 1
                            type: array
                            x-kubernetes-list-type: set
                          secret:
                            description: Secret names a Secret in the Workload's namespace.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                          secretClass:
                            description: SecretClass names a SecretClass that serves
                              the Workload's namespace.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                          serviceAccount:
                            description: ServiceAccount names an account in the Workload's
                              namespace. The keys are token, ca.crt and namespace.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                          subPath:
                            description: SubPath is the one key to mount, as a file
                              at mountPath.
                            maxLength: 253
                            pattern: ^[-._a-zA-Z0-9]+$
                            type: string
                        required:
                        - name
                        type: object
                        x-kubernetes-validations:
                        - message: set exactly one of secret, configMap, secretClass
                            and serviceAccount
                          rule: '[has(self.secret), has(self.configMap), has(self.secretClass),
                            has(self.serviceAccount)].exists_one(set, set)'
                        - message: scope and format are for a secretClass; remove
                            them
                          rule: has(self.secretClass) || !(has(self.scope) || has(self.format))
                        - fieldPath: .audience
                          message: audience is for a serviceAccount; remove it
                          rule: has(self.serviceAccount) || !has(self.audience)
                        - fieldPath: .lifetime
                          message: lifetime is at least 30s for a secretClass and
                            10m for a serviceAccount, and is for no other source
                          rule: '!has(self.lifetime) || has(self.secretClass) && duration(self.lifetime)
                            >= duration(''30s'') || has(self.serviceAccount) && duration(self.lifetime)
                            >= duration(''10m'')'
                        - fieldPath: .rotation.tolerates
                          message: what expires cannot be ignored; use restart, reload
                            or replace
                          rule: '!has(self.rotation) || !has(self.rotation.tolerates)
                            || self.rotation.tolerates != ''ignore'' || !(has(self.serviceAccount)
                            || has(self.lifetime) || has(self.format))'
                        - message: set mountPath for files, or env for variables
                          rule: has(self.mountPath) || (has(self.env) && self.env.size()
                            > 0)
                        - message: keys, mode and subPath describe files; set mountPath
                            too
                          rule: has(self.mountPath) || !(has(self.keys) || has(self.mode)
                            || has(self.subPath))
                        - message: subPath already names the one key to mount; remove
                            keys
                          rule: '!has(self.subPath) || !has(self.keys)'
                        - fieldPath: .rotation.tolerates
                          message: 'variables and subPath files cannot change under
                            a running process; use tolerates: restart, or mount a
                            directory'
                          rule: '!has(self.rotation) || !has(self.rotation.tolerates)
                            || self.rotation.tolerates != ''reload'' || !(has(self.subPath)
                            || has(self.env))'
                        - fieldPath: .rotation.prepare
                          message: prepare is for content that all instances share;
                            use a secret or a configMap, or remove it
                          rule: '!has(self.rotation) || !has(self.rotation.prepare)
                            || has(self.secret) || has(self.configMap)'
                      maxItems: 32
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    hardening:
                      description: Hardening adjusts the default, which is Kubernetes'
                        restricted profile with a read-only root.
                      properties:
                        exceptions:
                          description: Exceptions each loosen one restriction.
                          items:
                            description: Exception loosens the hardening, on the record.
                            properties:
                              allow:
                                description: |-
                                  Allow is runAsRoot, writableRootFilesystem, privilegeEscalation, seccompUnconfined,
                                  unlimitedMemory, sharedUser or capability:NAME.
                                maxLength: 48
                                type: string
                                x-kubernetes-validations:
                                - message: must be runAsRoot, writableRootFilesystem,
                                    privilegeEscalation, seccompUnconfined, unlimitedMemory,
                                    sharedUser or capability:NAME, as in capability:NET_BIND_SERVICE
                                  rule: self.matches('^(runAsRoot|writableRootFilesystem|privilegeEscalation|seccompUnconfined|unlimitedMemory|sharedUser|capability:[A-Z][A-Z_]*)$')
                                    && !self.startsWith('capability:CAP_')
                              reason:
                                description: Reason says why the container needs it.
                                maxLength: 512
                                type: string
                                x-kubernetes-validations:
                                - message: say why the container needs this exception
                                  rule: self.matches('[^[:space:]]')
                            required:
                            - allow
                            - reason
                            type: object
                          maxItems: 48
                          type: array
                          x-kubernetes-list-map-keys:
                          - allow
                          x-kubernetes-list-type: map
                        group:
                          description: Group is the image's if absent. The main container's
                            group also owns the volumes.
                          format: int64
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        user:
                          description: User is the image's if absent.
                          format: int64
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        writablePaths:
                          description: WritablePaths are empty directories that last
                            as long as the pod.
                          items:
                            description: AbsolutePath is a path inside a container.
                            maxLength: 1024
                            type: string
                            x-kubernetes-validations:
                            - message: must be an absolute path; start it with '/'
                              rule: self.startsWith('/')
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: set
                      type: object
                      x-kubernetes-validations:
                      - fieldPath: .user
                        message: user 0 is root; choose another user, or add an exception
                          that allows runAsRoot
                        rule: '!has(self.user) || self.user != 0 || (has(self.exceptions)
                          && self.exceptions.exists(e, e.allow == ''runAsRoot''))'
                    hostPorts:
                      additionalProperties:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      description: HostPorts maps a name in provides to a port on
                        the node.
                      maxProperties: 32
                      type: object
                      x-kubernetes-validations:
                      - message: a port's number must be from 1 to 65535
                        rule: self.all(name, self[name] >= 1 && self[name] <= 65535)
                    image:
                      description: Image is a reference to a container image.
                      maxLength: 512
                      minLength: 1
                      type: string
                      x-kubernetes-validations:
                      - message: an image reference cannot hold white space; remove
                          it
                        rule: '!self.matches(''[[:space:]]'')'
                    imagePullPolicy:
                      description: ImagePullPolicy is IfNotPresent if absent, whatever
                        the tag.
                      enum:
                      - Always
                      - IfNotPresent
                      - Never
                      type: string
                    lifecycle:
                      description: |-
                        Lifecycle describes actions that the management system should take in response to container lifecycle
                        events. For the PostStart and PreStop lifecycle handlers, management of the container blocks
                        until the action is complete, unless the container process fails, in which case the handler is aborted.
                      properties:
                        postStart:
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            sleep:
                              properties:
                                seconds:
                                  format: int64
                                  maximum: 9007199254740992
                                  minimum: -9007199254740992
                                  type: integer
                              required:
                              - seconds
                              type: object
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                          type: object
                        preStop:
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            sleep:
                              properties:
                                seconds:
                                  format: int64
                                  maximum: 9007199254740992
                                  minimum: -9007199254740992
                                  type: integer
                              required:
                              - seconds
                              type: object
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                          type: object
                        stopSignal:
                          type: string
                      type: object
                    memory:
                      anyOf:
                      - enum:
                        - a size with a unit such as Mi or Gi; 'm' means thousandths
                          of a byte, and there is no 'B'
                      - not:
                          maximum: 0
                          minimum: 1
                          pattern: ^ *\+?[0-9]{0,6}(\.[0-9]*)?m *$|[Bb] *$
                      description: Memory is both the request and the limit, unless
                        an exception allows unlimitedMemory.
                      maxLength: 64
                      minimum: 0
                      pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                        *$
                      x-kubernetes-preserve-unknown-fields: true
                    name:
                      description: Name is unique in the Workload, and is not main.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                      x-kubernetes-validations:
                      - message: main is the name of the main container; choose another
                        rule: self != 'main'
                    probes:
                      description: Probes are a container's health checks.
                      properties:
                        liveness:
                          description: |-
                            Probe describes a health check to be performed against a container to determine whether it is
                            alive or ready to receive traffic.
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            failureThreshold:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            grpc:
                              properties:
                                mode:
                                  type: string
                                port:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483647
                                  type: integer
                                service:
                                  default: ""
                                  type: string
                              required:
                              - port
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            initialDelaySeconds:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            periodSeconds:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            successThreshold:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                            terminationGracePeriodSeconds:
                              format: int64
                              maximum: 9007199254740992
                              minimum: -9007199254740992
                              type: integer
                            timeoutSeconds:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                          type: object
                        readiness:
                          description: |-
                            Probe describes a health check to be performed against a container to determine whether it is
                            alive or ready to receive traffic.
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            failureThreshold:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            grpc:
                              properties:
                                mode:
                                  type: string
                                port:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483647
                                  type: integer
                                service:
                                  default: ""
                                  type: string
                              required:
                              - port
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            initialDelaySeconds:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            periodSeconds:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            successThreshold:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                            terminationGracePeriodSeconds:
                              format: int64
                              maximum: 9007199254740992
                              minimum: -9007199254740992
                              type: integer
                            timeoutSeconds:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                          type: object
                        startup:
                          description: |-
                            Probe describes a health check to be performed against a container to determine whether it is
                            alive or ready to receive traffic.
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            failureThreshold:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            grpc:
                              properties:
                                mode:
                                  type: string
                                port:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483647
                                  type: integer
                                service:
                                  default: ""
                                  type: string
                              required:
                              - port
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            initialDelaySeconds:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            periodSeconds:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            successThreshold:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maxLength: 32
                                  maximum: 2147483647
                                  minimum: 0
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                            terminationGracePeriodSeconds:
                              format: int64
                              maximum: 9007199254740992
                              minimum: -9007199254740992
                              type: integer
                            timeoutSeconds:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483647
                              type: integer
                          type: object
                      type: object
                    provides:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        maxLength: 32
                        maximum: 2147483647
                        minimum: 0
                        pattern: ^[1-9][0-9]{0,4}(/(TCP|UDP|SCTP))?$
                        x-kubernetes-int-or-string: true
                      description: Provides maps a port's name to its number, as 5432
                        or 53/UDP.
                      maxProperties: 32
                      type: object
                      x-kubernetes-validations:
                      - message: a port's name has at most 15 of a-z, 0-9 and single
                          inner dashes, and at least one letter
                        rule: self.all(name, name.size() <= 15 && name.matches('^[a-z0-9]+(-[a-z0-9]+)*$')
                          && name.matches('[a-z]'))
                      - message: a port's number must be from 1 to 65535
                        rule: self.all(name, type(self[name]) != int || (int(self[name])
                          >= 1 && int(self[name]) <= 65535))
                    resources:
                      description: Resources are laid over those that memory and cpu
                        give.
                      properties:
                        claims:
                          items:
                            properties:
                              name:
                                type: string
                              request:
                                type: string
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        limits:
                          additionalProperties:
                            anyOf:
                            - enum:
                              - a quantity such as 0.5, 500m or 2Gi
                            - not:
                                maximum: 0
                                minimum: 1
                                pattern: ^$
                            maxLength: 64
                            minimum: 0
                            pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                              *$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                        requests:
                          additionalProperties:
                            anyOf:
                            - enum:
                              - a quantity such as 0.5, 500m or 2Gi
                            - not:
                                maximum: 0
                                minimum: 1
                                pattern: ^$
                            maxLength: 64
                            minimum: 0
                            pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                              *$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                      type: object
                    volumeMounts:
                      description: VolumeMounts mount entries of volumes and of pod.extraVolumes.
                      items:
                        properties:
                          bindMountOptions:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: set
                          mountPath:
                            type: string
                          mountPropagation:
                            type: string
                          name:
                            type: string
                          readOnly:
                            type: boolean
                          recursiveReadOnly:
                            type: string
                          subPath:
                            type: string
                          subPathExpr:
                            type: string
                        required:
                        - mountPath
                        - name
                        type: object
                      maxItems: 64
                      type: array
                    workingDir:
                      description: WorkingDir is the image's if absent.
                      maxLength: 1024
                      type: string
                      x-kubernetes-validations:
                      - message: must be an absolute path; start it with '/'
                        rule: self.startsWith('/')
                  required:
                  - cpu
                  - image
                  - memory
                  - name
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .probes
                    message: 'only an essential sidecar may have a readiness or startup
                      probe; remove the probe or set essential: true'
                    rule: (has(self.essential) && self.essential) || !has(self.probes)
                      || !(has(self.probes.readiness) || has(self.probes.startup))
                  - fieldPath: .hostPorts
                    message: every name in hostPorts must be in this container's provides
                    rule: '!has(self.hostPorts) || (has(self.provides) && self.hostPorts.all(name,
                      name in self.provides))'
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              switchovers:
                description: Switchovers ask for another instance to lead.
                items:
                  description: Switchover asks, once, for another instance to lead.
                  properties:
                    at:
                      description: At spares a leader that took over after it.
                      format: date-time
                      pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                      type: string
                    to:
                      description: To is any follower that is caught up, if absent.
                      maxLength: 63
                      type: string
                  required:
                  - at
                  type: object
                maxItems: 64
                type: array
              volumeMounts:
                description: VolumeMounts mount entries of volumes and of pod.extraVolumes.
                items:
                  properties:
                    bindMountOptions:
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: set
                    mountPath:
                      type: string
                    mountPropagation:
                      type: string
                    name:
                      type: string
                    readOnly:
                      type: boolean
                    recursiveReadOnly:
                      type: string
                    subPath:
                      type: string
                    subPathExpr:
                      type: string
                  required:
                  - mountPath
                  - name
                  type: object
                maxItems: 64
                type: array
              volumeRetention:
                description: VolumeRetention says what becomes of claims. By default
                  they are kept.
                properties:
                  whenDeleted:
                    description: WhenDeleted applies when the Workload is deleted.
                      Retain if absent.
                    enum:
                    - Retain
                    - Delete
                    type: string
                  whenScaled:
                    description: WhenScaled applies to an instance that is scaled
                      away, never to one that is offline. Retain if absent.
                    enum:
                    - Retain
                    - Delete
                    type: string
                type: object
              volumes:
                description: Volumes give each instance a claim named <volume>-<instance>.
                items:
                  description: Volume is persistent storage for each instance.
                  properties:
                    accessModes:
                      description: AccessModes is ReadWriteOnce if absent. A change
                        reaches new claims only.
                      items:
                        enum:
                        - ReadWriteOnce
                        - ReadOnlyMany
                        - ReadWriteMany
                        - ReadWriteOncePod
                        type: string
                      maxItems: 4
                      type: array
                    annotations:
                      additionalProperties:
                        type: string
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                      - message: annotations under podstead.dev/ are the operator's;
                          use another prefix
                        rule: self.all(key, !key.startsWith('podstead.dev/'))
                    labels:
                      additionalProperties:
                        type: string
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                      - message: labels under podstead.dev/ are the operator's, and
                          its selectors depend on them; use another prefix
                        rule: self.all(key, !key.startsWith('podstead.dev/') || key
                          == 'podstead.dev/restart-on-change')
                    mountPath:
                      description: MountPath mounts the volume in the main container.
                        Other containers use volumeMounts.
                      maxLength: 1024
                      type: string
                      x-kubernetes-validations:
                      - message: must be an absolute path; start it with '/'
                        rule: self.startsWith('/')
                    name:
                      description: VolumeName names a volume.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    size:
                      anyOf:
                      - enum:
                        - a size with a unit such as Mi or Gi; 'm' means thousandths
                          of a byte, and there is no 'B'
                      - not:
                          maximum: 0
                          minimum: 1
                          pattern: ^ *\+?[0-9]{0,6}(\.[0-9]*)?m *$|[Bb] *$
                      description: Size can grow, if the storage class allows it.
                        It cannot be lowered below what a claim has.
                      maxLength: 64
                      minimum: 0
                      pattern: ^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?
                        *$
                      x-kubernetes-preserve-unknown-fields: true
                    storageClassName:
                      description: StorageClassName is the cluster's default class
                        if absent. A change reaches new claims only.
                      maxLength: 253
                      type: string
                  required:
                  - name
                  - size
                  type: object
                maxItems: 12
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              workingDir:
                description: WorkingDir is the image's if absent.
                maxLength: 1024
                type: string
                x-kubernetes-validations:
                - message: must be an absolute path; start it with '/'
                  rule: self.startsWith('/')
            required:
            - cpu
            - image
            - memory
            type: object
            x-kubernetes-validations:
            - fieldPath: .replicas
              message: the replicas of spec.instances add up to more than spec.replicas,
                which is the total; raise it
              rule: '!has(self.instances) || self.instances.map(t, t.replicas).sum()
                <= self.replicas'
            - fieldPath: .initContainers
              message: a sidecar and an init container have the same name; rename
                one
              rule: '!has(self.sidecars) || !has(self.initContainers) || self.sidecars.all(s,
                self.initContainers.all(i, i.name != s.name))'
            - fieldPath: .sidecars
              message: a name in a sidecar's provides is also in spec.provides; port
                names are unique in a Workload, so rename one
              rule: '!has(self.sidecars) || !has(self.provides) || self.sidecars.all(s,
                !has(s.provides) || s.provides.all(name, !(name in self.provides)))'
            - fieldPath: .restarts
              message: container must be main or the name of a sidecar; correct or
                remove the request
              rule: '!has(self.restarts) || self.restarts.all(r, !has(r.container)
                || r.container == ''main'' || (has(self.sidecars) && self.sidecars.exists(s,
                s.name == r.container)))'
            - fieldPath: .replicas
              message: the operator probes every instance of a Workload with replication,
                so it can have at most 100; lower replicas, or split it
              rule: '!has(self.replication) || self.replicas <= 100'
            - fieldPath: .switchovers
              message: a switchover needs a command; set replication.switchover, or
                remove the request
              rule: '!has(self.switchovers) || self.switchovers.size() == 0 || has(self.replication)
                && has(self.replication.switchover)'
            - fieldPath: .rebuilds
              message: a rebuild deletes data, so it must know that another instance
                leads; set replication.leader, or remove the request
              rule: '!has(self.rebuilds) || self.rebuilds.size() == 0 || has(self.replication)
                && has(self.replication.leader)'
            - fieldPath: .restoreFrom
              message: a restore needs a command; set backup.restore, or remove restoreFrom
              rule: '!has(self.restoreFrom) || has(self.backup) && has(self.backup.restore)'
            - message: a field that takes a whole number has one such as 30.000000000000004;
                round it
              rule: type(self == self) == bool
            - fieldPath: .hostPorts
              message: every name in hostPorts must be in this container's provides
              rule: '!has(self.hostPorts) || (has(self.provides) && self.hostPorts.all(name,
                name in self.provides))'
          status:
            default:
              observedGeneration: -1
            description: WorkloadStatus is what the operator last saw.
            properties:
              assignments:
                description: Assignments record which template and revision each instance
                  has.
                items:
                  description: Assignment is a group of instances with the same template
                    and revision.
                  properties:
                    offline:
                      description: Offline instances are the first to be chosen once
                        they may run again.
                      type: boolean
                    ordinals:
                      items:
                        description: OrdinalRange includes both its ends.
                        properties:
                          end:
                            description: End is the last number, and is included.
                            format: int32
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          start:
                            description: Start is the first number.
                            format: int32
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                        required:
                        - end
                        - start
                        type: object
                        x-kubernetes-validations:
                        - message: start is above end; swap them
                          rule: self.start <= self.end
                      maxItems: 10000
                      type: array
                    revision:
                      description: Revision is what the instances run. Of offline
                        ones it is set only if they left while failing on a revision
                        that has halted.
                      type: string
                    template:
                      description: Template is absent for the default one.
                      type: string
                  required:
                  - ordinals
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              availableReplicas:
                description: AvailableReplicas counts those that have served for minReadySeconds.
                format: int32
                maximum: 2147483647
                minimum: -2147483647
                type: integer
              backup:
                description: Backup is kept under spec.backup, and after a restore.
                properties:
                  backups:
                    description: Backups, Verifications and Restore each describe
                      the Jobs of one kind.
                    properties:
                      blocked:
                        description: Blocked says why a Job that is due does not begin.
                        type: string
                      endTime:
                        format: date-time
                        pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                      failures:
                        description: Failures counts those since the last success.
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      instance:
                        description: Instance is the one that it reads or fills.
                        type: string
                      job:
                        description: Job is its name. Of a restore's several, it is
                          the first that has failed, or else has yet to succeed.
                        type: string
                      lastSuccessStartTime:
                        description: LastSuccessStartTime is when the last one that
                          succeeded began. A backup holds what was written before
                          then.
                        format: date-time
                        pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                      message:
                        description: Message says how it failed, or why it has yet
                          to start. It never has the Job's output.
                        type: string
                      nextTime:
                        description: NextTime is the first scheduled time that no
                          success has followed.
                        format: date-time
                        pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                      number:
                        description: Number counts the attempts, and ends the name.
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      observedGeneration:
                        description: ObservedGeneration is the Workload's when it
                          began.
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      overdue:
                        description: Overdue is set once one has been due for too
                          long.
                        type: boolean
                      phase:
                        description: Phase is Running, Succeeded or Failed.
                        type: string
                      schedule:
                        description: Schedule is the one, with its time zone, that
                          NextTime came from.
                        type: string
                      startTime:
                        format: date-time
                        pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                    type: object
                  lastFailure:
                    description: LastFailure is when a backup or a verification last
                      failed.
                    format: date-time
                    pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                    type: string
                  lastSuccess:
                    description: LastSuccess is when a backup last succeeded.
                    format: date-time
                    pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                    type: string
                  lastVerified:
                    description: LastVerified is when a verification last succeeded.
                    format: date-time
                    pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                    type: string
                  restore:
                    description: JobStatus describes the latest Job of one kind, and
                      the next.
                    properties:
                      blocked:
                        description: Blocked says why a Job that is due does not begin.
                        type: string
                      endTime:
                        format: date-time
                        pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                      failures:
                        description: Failures counts those since the last success.
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      instance:
                        description: Instance is the one that it reads or fills.
                        type: string
                      job:
                        description: Job is its name. Of a restore's several, it is
                          the first that has failed, or else has yet to succeed.
                        type: string
                      lastSuccessStartTime:
                        description: LastSuccessStartTime is when the last one that
                          succeeded began. A backup holds what was written before
                          then.
                        format: date-time
                        pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                      message:
                        description: Message says how it failed, or why it has yet
                          to start. It never has the Job's output.
                        type: string
                      nextTime:
                        description: NextTime is the first scheduled time that no
                          success has followed.
                        format: date-time
                        pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                      number:
                        description: Number counts the attempts, and ends the name.
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      observedGeneration:
                        description: ObservedGeneration is the Workload's when it
                          began.
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      overdue:
                        description: Overdue is set once one has been due for too
                          long.
                        type: boolean
                      phase:
                        description: Phase is Running, Succeeded or Failed.
                        type: string
                      schedule:
                        description: Schedule is the one, with its time zone, that
                          NextTime came from.
                        type: string
                      startTime:
                        format: date-time
                        pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                    type: object
                  specHash:
                    description: SpecHash is that of the spec apart from backup and
                      backups. A generation that keeps it does not take Ready away.
                    type: string
                  verifications:
                    description: JobStatus describes the latest Job of one kind, and
                      the next.
                    properties:
                      blocked:
                        description: Blocked says why a Job that is due does not begin.
                        type: string
                      endTime:
                        format: date-time
                        pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                      failures:
                        description: Failures counts those since the last success.
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483647
                        type: integer
                      instance:
                        description: Instance is the one that it reads or fills.
                        type: string
                      job:
                        description: Job is its name. Of a restore's several, it is
                          the first that has failed, or else has yet to succeed.
                        type: string
                      lastSuccessStartTime:
                        description: LastSuccessStartTime is when the last one that
                          succeeded began. A backup holds what was written before
                          then.
                        format: date-time
                        pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                      message:
                        description: Message says how it failed, or why it has yet
                          to start. It never has the Job's output.
                        type: string
                      nextTime:
                        description: NextTime is the first scheduled time that no
                          success has followed.
                        format: date-time
                        pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                      number:
                        description: Number counts the attempts, and ends the name.
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      observedGeneration:
                        description: ObservedGeneration is the Workload's when it
                          began.
                        format: int64
                        maximum: 9007199254740992
                        minimum: -9007199254740992
                        type: integer
                      overdue:
                        description: Overdue is set once one has been due for too
                          long.
                        type: boolean
                      phase:
                        description: Phase is Running, Succeeded or Failed.
                        type: string
                      schedule:
                        description: Schedule is the one, with its time zone, that
                          NextTime came from.
                        type: string
                      startTime:
                        format: date-time
                        pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                    type: object
                type: object
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      maximum: 9007199254740992
                      minimum: 0
                      type: integer
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              grants:
                description: Grants sum up each grant over the instances.
                items:
                  description: GrantStatus is the state of one grant.
                  properties:
                    container:
                      type: string
                    expiresAt:
                      description: ExpiresAt is the earliest expiry of the content
                        that any instance has.
                      format: date-time
                      pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                      type: string
                    lastRotationProof:
                      description: LastRotationProof is Confirmed or Settled.
                      type: string
                    lastRotationTime:
                      description: LastRotationTime is when a running pod last took
                        new content.
                      format: date-time
                      pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                      type: string
                    name:
                      type: string
                    pending:
                      description: Pending counts the instances that have yet to take
                        new content.
                      format: int32
                      maximum: 2147483647
                      minimum: -2147483647
                      type: integer
                  required:
                  - container
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              lastLeader:
                description: LastLeader is the one that was, while there is none.
                type: string
              lastProgressTime:
                description: LastProgressTime is where the progress deadline counts
                  from. It is absent at rest.
                format: date-time
                pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                type: string
              leader:
                description: Leader is the instance that is labelled so.
                type: string
              leaderSince:
                description: LeaderSince is when that instance took over from another.
                format: date-time
                pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                type: string
              members:
                description: Members are kept under replication.join or replication.leave.
                items:
                  description: Member is an instance as the database knows it.
                  properties:
                    failure:
                      description: Failure is set while the phase's command keeps
                        failing.
                      properties:
                        at:
                          description: At is when the last was noticed.
                          format: date-time
                          pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                          type: string
                        count:
                          description: Count is how many there have been.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483647
                          type: integer
                        message:
                          description: Message has the exit code, and never the output.
                          type: string
                        observedGeneration:
                          description: ObservedGeneration is the Workload's at that
                            time. After a change to the spec, the command is run again
                            at once.
                          format: int64
                          maximum: 9007199254740992
                          minimum: -9007199254740992
                          type: integer
                      required:
                      - at
                      - count
                      - message
                      type: object
                    name:
                      description: Name is the instance's.
                      type: string
                    phase:
                      description: Phase is Founding, Joining, Added, Joined, Leaving
                        or Left.
                      type: string
                    since:
                      description: Since is when it entered the phase.
                      format: date-time
                      pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                      type: string
                  required:
                  - name
                  - phase
                  - since
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              observedGeneration:
                format: int64
                maximum: 9007199254740992
                minimum: -9007199254740992
                type: integer
              readyReplicas:
                description: ReadyReplicas counts the wanted instances that are serving.
                format: int32
                maximum: 2147483647
                minimum: -2147483647
                type: integer
              renewals:
                description: Renewals are the instances that were drained for an expiry,
                  and have no available pod yet.
                items:
                  description: Renewal is an instance that is between two pods because
                    of an expiry. The next one waits for it.
                  properties:
                    instance:
                      description: Instance is its name.
                      type: string
                    since:
                      description: Since is when it began to leave its Services.
                      format: date-time
                      pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                      type: string
                  required:
                  - instance
                  - since
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              replicas:
                description: Replicas counts the pods that exist and are not on their
                  way out.
                format: int32
                maximum: 2147483647
                minimum: -2147483647
                type: integer
              revision:
                description: Revision names the ControllerRevision that holds the
                  current templates.
                type: string
              revisionTime:
                description: RevisionTime is when that became so.
                format: date-time
                pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                type: string
              selector:
                description: Selector matches the Workload's pods.
                type: string
              updatedReplicas:
                description: UpdatedReplicas counts the wanted instances that are
                  on the current revision.
                format: int32
                maximum: 2147483647
                minimum: -2147483647
                type: integer
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: metadata.name must have at most 52 characters, to leave room for
            an ordinal in host names
          rule: self.metadata.name.size() <= 52
        - message: 'metadata.name is used for Services: start it with a letter, and
            use only a-z, 0-9 and ''-'''
          rule: self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
        - message: 'metadata.name and a name in spec.instances must have at most 51
            characters together; shorten one, or use podNamingRule: Combined'
          rule: '!has(self.spec.instances) || self.spec.podNamingRule == ''Combined''
            || self.spec.instances.all(t, self.metadata.name.size() + t.name.size()
            <= 51)'
        - fieldPath: .spec.restoreFrom
          message: restoreFrom is only for a new Workload, as a restore never writes
            over data; use `podstead restore NAME --as NEW`
          rule: has(oldSelf.spec.restoreFrom) || !has(self.spec.restoreFrom)
        - fieldPath: .spec.restoreFrom
          message: the restore is done, and never runs again; put the value back or
            remove it, and use `podstead restore NAME --as NEW` for another backup
          rule: '!has(self.spec.restoreFrom) || oldSelf.spec.?restoreFrom.orValue(self.spec.restoreFrom)
            == self.spec.restoreFrom || oldSelf.?status.?backup.?restore.?phase.orValue(''None'')
            != ''Succeeded'''
        - fieldPath: .spec.restoreFrom
          message: the restore has yet to succeed, and without it the instances would
            start empty; to give it up, delete the Workload
          rule: has(self.spec.restoreFrom) || !has(oldSelf.spec.restoreFrom) || !(oldSelf.?status.?backup.?restore.?phase.orValue('None')
            in ['Running', 'Failed'])
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
