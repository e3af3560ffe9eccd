# Where sandbox pods run, and all that sandboa may do there. The namespace holds nothing
# else, because whoever can create pods in a namespace can read its secrets.
apiVersion: v1
kind: Namespace
metadata:
  name: sandboa-sandboxes
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: sandboa
  namespace: sandboa-sandboxes
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, list, watch, delete]
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create] # a WebSocket is a get
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list] # to see that none gives an offline pod a way out
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: sandboa
  namespace: sandboa-sandboxes
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: sandboa
subjects:
  - kind: ServiceAccount
    name: gateway
    namespace: sandboa
---
# This has no effect unless the cluster's network plugin enforces policies, which sandboa checks.
# Exec does not use the pod's network.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-all
  namespace: sandboa-sandboxes
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
# For that check, an offline pod tries to reach a short-lived listener. The listener admits it,
# so that nothing but the rule on the offline pod's egress can stop it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: admit-the-check
  namespace: sandboa-sandboxes
spec:
  podSelector:
    matchLabels:
      sandboa.sandbox: listener
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {}
      ports:
        - port: 8471
