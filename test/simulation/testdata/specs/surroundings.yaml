# What each Workload here finds in its cluster. Write defaults out: the model applies none.
- {apiVersion: v1, kind: Namespace, metadata: {name: ns, labels: {tier: data}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: podstead-system}}
- {apiVersion: v1, kind: Node, metadata: {name: node}}
