apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.23.0
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: secretclasses.podstead.dev
spec:
  group: podstead.dev
  names:
    kind: SecretClass
    listKind: SecretClassList
    plural: secretclasses
    singular: secretclass
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.authorityExpiresAt
      name: Authority expires
      type: string
    - jsonPath: .status.conditions[?(@.type=="Rotating")].reason
      name: Rotation
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: SecretClass is a source of credentials that Workloads in chosen
          namespaces can grant to their containers.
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
            description: SecretClassSpec has one backend.
            properties:
              allowedNamespaces:
                description: 'AllowedNamespaces selects the namespaces that are served:
                  all for {}, and none if absent.'
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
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
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              autoTls:
                description: AutoTLS issues a key and certificate for each container
                  of each instance.
                properties:
                  ca:
                    description: CertificateAuthority says where the signing key is.
                    properties:
                      autoGenerate:
                        description: |-
                          AutoGenerate makes the Secret if there is none, and renews it when half its life is over.
                          A Secret that the operator did not make is never changed.
                        type: boolean
                      lifetime:
                        description: Lifetime is that of a generated authority. 8760h
                          if absent.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,6}(\.[0-9]+)?h)?([0-9]{1,7}(\.[0-9]+)?m)?([0-9]{1,9}(\.[0-9]+)?s)?$
                        type: string
                        x-kubernetes-validations:
                        - message: must be at least 1m
                          rule: duration(self) >= duration('1m')
                      secretName:
                        description: |-
                          SecretName is a Secret in the operator's namespace with tls.crt and tls.key and, if that
                          certificate is not itself the root, ca.crt.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                    required:
                    - secretName
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .lifetime
                      message: 'lifetime is that of a generated authority; set autoGenerate:
                        true, or remove it'
                      rule: '!has(self.lifetime) || (has(self.autoGenerate) && self.autoGenerate)'
                  keyAlgorithm:
                    description: KeyAlgorithm is for certificates and for a generated
                      authority. ECDSA-P256 if absent.
                    enum:
                    - ECDSA-P256
                    - RSA-2048
                    - RSA-3072
                    - RSA-4096
                    type: string
                  maxLifetime:
                    description: MaxLifetime caps the lifetime that grants ask for.
                      360h if absent.
                    maxLength: 32
                    minLength: 2
                    pattern: ^([0-9]{1,6}(\.[0-9]+)?h)?([0-9]{1,7}(\.[0-9]+)?m)?([0-9]{1,9}(\.[0-9]+)?s)?$
                    type: string
                    x-kubernetes-validations:
                    - message: must be at least 30s
                      rule: duration(self) >= duration('30s')
                required:
                - ca
                type: object
              k8sSearch:
                description: K8sSearch hands out the Secret with this class's label
                  that best matches a grant's scope.
                properties:
                  namespace:
                    description: Namespace is where to look. It is the pod's own if
                      absent.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                type: object
            type: object
            x-kubernetes-validations:
            - message: set exactly one of autoTls and k8sSearch
              rule: has(self.autoTls) != has(self.k8sSearch)
          status:
            default:
              observedGeneration: -1
            description: SecretClassStatus is what the operator last saw.
            properties:
              authorityExpiresAt:
                description: AuthorityExpiresAt is when the authority that now signs
                  expires.
                format: date-time
                pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                type: string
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
              observedGeneration:
                format: int64
                maximum: 9007199254740992
                minimum: -9007199254740992
                type: integer
              signerName:
                description: SignerName is for podCertificate and clusterTrustBundle
                  projections. It is absent on a cluster that lacks those.
                type: string
              trustBundle:
                description: TrustBundle names the ConfigMap, in each served namespace
                  and the operator's, whose ca.crt holds every trusted root.
                type: string
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: metadata.name must have at most 63 characters, as it is used in
            labels
          rule: self.metadata.name.size() <= 63
    served: true
    storage: true
    subresources:
      status: {}
