# The schema of the chart's values. chartgen adds the definitions workloadSpec and alert,
# and refuses unknown keys wherever there are properties.
$schema: http://json-schema.org/draft-07/schema#
type: object
required: [image, replicas, clusterDomain, log, pod, crds, rbac, health, metrics]
properties:
  # Helm passes this to every subchart.
  global: {type: object}
  image:
    type: object
    required: [repository, pullPolicy]
    properties:
      repository: {type: string, pattern: '^([^\s/@]+/)*[^\s/@:]+$'}
      tag: {type: string, pattern: '^(\w[\w.-]{0,127})?$'}
      digest: {type: string, pattern: '^(sha256:[0-9a-f]{64})?$'}
      pullPolicy: {enum: [Always, IfNotPresent, Never]}
  replicas: {type: integer, minimum: 0, maximum: 100}
  clusterDomain: {$ref: "#/definitions/domain"}
  log:
    type: object
    required: [format, verbosity]
    properties:
      format: {enum: [text, json]}
      verbosity: {type: integer, minimum: 0, maximum: 7}
  pod: {$ref: "#/definitions/workloadSpec/properties/pod"}
  crds:
    type: object
    required: [install]
    properties:
      install: {type: boolean}
  rbac:
    type: object
    required: [aggregate]
    properties:
      aggregate: {type: boolean}
  health:
    type: object
    required: [port]
    properties:
      port: {$ref: "#/definitions/port"}
  metrics:
    type: object
    required: [port]
    properties:
      port: {$ref: "#/definitions/port"}
      serviceMonitor:
        type: object
        properties:
          enabled: {type: boolean}
          labels: {$ref: "#/definitions/strings"}
          interval: {type: string, pattern: '^([0-9]+h)?([0-9]+m)?([0-9]+s)?$'}
      alerts:
        type: object
        properties:
          enabled: {type: boolean}
          labels: {$ref: "#/definitions/strings"}
          disabled: {type: array, items: {$ref: "#/definitions/alert"}}
  workloads:
    type: array
    items:
      type: object
      required: [name, spec]
      properties:
        name: {$ref: "#/definitions/name"}
        namespace: {$ref: "#/definitions/name"}
        labels: {$ref: "#/definitions/strings"}
        annotations: {$ref: "#/definitions/strings"}
        spec: {$ref: "#/definitions/workloadSpec"}
definitions:
  name: {type: string, maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'}
  domain: {type: string, maxLength: 253, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'}
  # The operator is not root.
  port: {type: integer, minimum: 1024, maximum: 65535}
  strings: {type: object, additionalProperties: {type: string}}
