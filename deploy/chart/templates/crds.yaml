{{- /* Templates, not Helm's crds/ folder, which `helm upgrade` never applies. */}}
{{- if .Values.crds.install }}
{{- range $path, $_ := .Files.Glob "files/crds/*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- $marks := dict
      "labels" (include "fission-tenancy.labels" $ | fromYaml)
      "annotations" (include "fission-tenancy.keep" $ | fromYaml) }}
{{- $_ := merge $crd.metadata $marks }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
