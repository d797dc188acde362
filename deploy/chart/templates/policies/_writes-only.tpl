{{/*
CEL: in the parts of the object that are given, the request itself writes only some entries.
It takes a dict from a part's path, such as metadata.labels or spec, to a test of the key k
that says which entries those are. In the test, `now` is the part as it would be stored.

A policy sees the object after mutating webhooks and policies have had their turn, and must
not blame the sender for what they added. The API server tells the two apart for us: it books
the sender's changes in managedFields before mutation, and the mutations not at all. So an
entry that is new, or a label or annotation that is rewritten, passes if it is not booked to
the sender. Removals leave no such trace, nor does a field that falls back to its default, so
they never pass.

The sender has some say over managedFields, and none of it may hide a change:
  - It can clear them, or have the booking fail, which leaves them empty or as they were.
    Only managedFields that are neither are `booked`.
  - It picks its manager's name. Under any but the controller's, every entry counts as `sent`.
  - It can crowd its entry into the one that the API server calls ancient-changes.
  - Under the name kubectl, the API server rewrites an annotation for it without booking that.

A match condition cannot use a policy's variables, so [VALUE].all(NAME, ...) stands in for them.
*/}}
{{- define "fission-tenancy.writesOnly" -}}
{{- $manager := "request.?options.?fieldManager.orValue('')" -}}
[dyn(object).metadata.?managedFields.orValue([])].all(entries,
{{- "" }} [size(entries) > 0 && {{ $manager }} != 'kubectl' && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
{{- "" }} [entries.filter(e, {{ $manager }} != 'tenant-controller' || e.?manager.orValue('') in ['tenant-controller', 'ancient-changes'])].all(sent, true
{{- range $path, $own := . }}
{{- $isList := hasSuffix "finalizers" $path }}
{{- $none := ternary "[]" "{}" $isList }}
{{- $part := printf "?%s.orValue(%s)" (replace "." ".?" $path) $none }}
{{- $field := ternary "'v:\"' + k + '\"'" "'f:' + k" $isList }}
{{- $mutated := printf "(booked && !sent.exists(e, e.?fieldsV1[?'f:%s'][?%s].hasValue()))" (replace "." "'][?'f:" $path) $field }}
{{- $kept := ternary "true" "now[k] == was[k]" $isList }}
{{- "" }} && [dyn(object).{{ $part }}].all(now, [dyn(oldObject == null ? {{ $none }} : dyn(oldObject).{{ $part }})].all(was,
{{- "" }} now == was || (was.all(k, k in now || {{ $own }}) && now.all(k, {{ $own }} ||
{{- if regexMatch "(labels|annotations)$" $path }} (k in was && {{ $kept }}) || {{ $mutated }}
{{- else }} (k in was ? {{ $kept }} : {{ $mutated }})
{{- end }}))))
{{- end }})))
{{- end }}

{{/* CEL: a value has only been added to, given (list BEFORE AFTER). */}}
{{- define "fission-tenancy.grown" -}}
{{ printf "(%[1]s == %[2]s || (type(%[1]s) == list ? %[1]s.all(x, x in %[2]s) : type(%[1]s) == map && %[1]s.all(x, x in %[2]s && %[1]s[x] == %[2]s[x])))" (first .) (last .) }}
{{- end }}

{{/*
The test of writesOnly for the pod spec of a Deployment. A policy that came after the Deployment adds its defaults at the next write, whoever
sends that. So a field passes if nothing in it is booked to the sender, and nothing is taken from it. A container's image and the amounts of its resources may be rewritten too.
*/}}
{{- define "fission-tenancy.mutatedPodField" -}}
(k in was && k in now && booked && !sent.exists(e, e.?fieldsV1[?'f:spec'][?'f:template'][?'f:spec'][?'f:' + k].hasValue()) &&
{{- "" }} (k in ['containers', 'initContainers'] ? was[k].all(w, now[k].exists(n, n.name == w.name && w.all(f, f in n &&
{{- "" }} (f in ['image', 'imagePullPolicy'] || (f == 'resources' && w[f].all(part, part in n[f] && w[f][part].all(r, r in n[f][part]))) || {{ include "fission-tenancy.grown" (list "w[f]" "n[f]") }})))) :
{{- "" }} {{ include "fission-tenancy.grown" (list "was[k]" "now[k]") }}))
{{- end }}
