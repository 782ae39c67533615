apiVersion: v2
name: greeter
version: 0.1.0
# Helm refuses the chart if the server does not report a real version.
kubeVersion: ">=1.33.0"
