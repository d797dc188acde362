{{- /* The right to delete a namespace, and the policies that fence it in. The right never comes without them. */}}
{{- if .Values.previews.enabled }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fission-tenancy-previews
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [delete]
  # A preview's stored archives go with it.
  - apiGroups: [""]
    resources: [services/proxy]
    resourceNames: ["storagesvc:80"]
    verbs: [get, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fission-tenancy-previews
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: fission-tenancy-previews
subjects:
  - kind: ServiceAccount
    name: tenant-controller
    namespace: {{ quote .Release.Namespace }}
{{- end }}

{{- /* These hold before previews are turned on too, so that the mark of a preview can be trusted once they are. */}}
{{- if or .Values.previews.enabled .Values.security.admissionPolicies }}
{{- $mark := "tenancy.fission.io/claim-uid" }}
{{- $booked := print "[dyn(%s).metadata].all(m, m.?annotations[?'" $mark "'].hasValue() && m.?managedFields.orValue([]).exists(e, "
  "e.?manager.orValue('') in ['tenant-controller', 'velero-server'] && e.?fieldsV1[?'f:metadata'][?'f:annotations'][?'f:" $mark "'].hasValue()))" }}
{{- include "fission-tenancy.enforcedPolicy" "previews" }}
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [UPDATE, DELETE]}
  matchConditions:
    - name: deletes-or-marks
      expression: >-
        request.userInfo.username == '{{ include "fission-tenancy.account" . }}' &&
        (object == null || object.metadata.?annotations[?'{{ $mark }}'].hasValue())
  validations:
    # A mark that anybody but the controller or a restore wrote is booked to them. The controller may not act on it, nor book it as its own.
    - expression: >-
        {{ printf $booked "oldObject" }} || (object != null && !{{ printf $booked "object" }})
      reason: Forbidden
      message: the tenant controller may delete, or mark as a preview, only a namespace that it created for a TenantClaim
    - expression: object == null || {{ include "fission-tenancy.same" (list (printf "metadata.?annotations[?'%s']" $mark)) }}
      reason: Forbidden
      message: the tenant controller may set the annotation {{ $mark }} only on a namespace that it creates
    {{- include "fission-tenancy.unprotected" (list . "oldObject.metadata.name") }}
      reason: Forbidden

{{- /*
Without its finalizer a claim could be deleted while its preview lives on, with nothing to expire it.
With Velero's label it would take over a preview that was restored without its claim.
*/}}
{{- $administrator := include "fission-tenancy.byAdministrator" . }}
{{- include "fission-tenancy.enforcedPolicy" "claims" }}
  matchConstraints:
    resourceRules:
      - {apiGroups: [tenancy.fission.io], apiVersions: [v1alpha1], resources: [tenantclaims], operations: [CREATE, UPDATE]}
  validations:
    - expression: >-
        oldObject == null || !('tenancy.fission.io/preview' in oldObject.metadata.?finalizers.orValue([])) ||
        'tenancy.fission.io/preview' in object.metadata.?finalizers.orValue([]) || {{ $administrator }}
      reason: Forbidden
      message: only an administrator may remove the finalizer tenancy.fission.io/preview; change a claim with kubectl apply or patch, not with replace
    - expression: >-
        !object.metadata.?labels[?'velero.io/restore-name'].hasValue() ||
        (oldObject != null && oldObject.metadata.?labels[?'velero.io/restore-name'] == object.metadata.?labels[?'velero.io/restore-name']) || {{ $administrator }}
      reason: Forbidden
      message: only a restore may give a claim the label velero.io/restore-name. Take it out
{{- end }}
