{{- /* Templates, not Helm's crds/ folder, which `helm upgrade` never applies. */}}
{{- /* An upgrade with --reuse-values from a chart without the value leaves it unset. */}}
{{- if ne (toString (.Values.crds).install) "false" }}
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
