# The MCP gateway, with its sandboxes in the namespace of sandboxes.yaml. docs/kubernetes.md has the steps.
apiVersion: v1
kind: Namespace
metadata:
  name: sandboa
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gateway
  namespace: sandboa
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: gateway
  namespace: sandboa
data:
  sandboa.json: |
    {
      "sandboxes": {
        "kubernetes": {
          "namespace": "sandboa-sandboxes",
          "image": "python:3.12-slim",
          "workspace_directory": "/workspaces",
          "pool_size": 2
        }
      },
      "sessions": { "store": "${SANDBOA_STORE}" },
      "mcpServers": {}
    }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  namespace: sandboa
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: sandboa
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sandboa
    spec:
      serviceAccountName: gateway
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: gateway
          image: registry.example.com/sandboa:dev # the image that you built from the Dockerfile
          args:
            - mcp
            - --config=/etc/sandboa/sandboa.json
            - --http=0.0.0.0:8080
            - --allow-host=gateway.sandboa
            - --allow-host=gateway.sandboa.svc
            - --allow-host=gateway.sandboa.svc.cluster.local
            - --max-sessions=100
          env:
            - name: SANDBOA_MCP_TOKEN
              valueFrom:
                secretKeyRef:
                  name: gateway
                  key: token
            - name: SANDBOA_STORE # a postgres:// URL
              valueFrom:
                secretKeyRef:
                  name: gateway
                  key: store
          ports:
            - name: http
              containerPort: 8080
          readinessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 5
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
            limits:
              memory: 2Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: config
              mountPath: /etc/sandboa
              readOnly: true
            - name: workspaces
              mountPath: /workspaces
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: config
          configMap:
            name: gateway
        - name: workspaces
          emptyDir: {}
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
  namespace: sandboa
spec:
  selector:
    app.kubernetes.io/name: sandboa
  sessionAffinity: ClientIP # a connection of an earlier revision of MCP belongs to one replica
  ports:
    - name: http
      port: 80
      targetPort: http
