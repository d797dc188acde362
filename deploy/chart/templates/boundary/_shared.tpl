{{/*
The policies in this folder are the boundary between tenants. Each asks only whether a write is inside what its own
namespace was granted, which the controller marks on that namespace. None has a parameter, or knows of another tenant.

What is stored already may break a rule. So a policy lists the faults of the object as it is sent, in variables whose names
begin with `new`, and those of the stored object, in the same variables with `old`. It refuses only a fault that is new.
A variable is worked out when it is first read, so the old ones cost a good write nothing.
*/}}

{{/* The two versions of an object, for a policy to range over. */}}
{{- define "fission-tenancy.versions" -}}
{new: "dyn(object)", old: "dyn(oldObject == null ? {} : dyn(oldObject))"}
{{- end }}

{{/* CEL: the sender may write TenantNamespaces, and so could grant themselves anything. */}}
{{- define "fission-tenancy.byAdministrator" -}}
authorizer.group('tenancy.fission.io').resource('tenantnamespaces').check('patch').allowed()
{{- end }}

{{/* CEL: the sender is the controller, under whichever account it runs. */}}
{{- define "fission-tenancy.byController" -}}
(request.?options.?fieldManager.orValue('') == 'tenant-controller' && {{ include "fission-tenancy.byAdministrator" . }})
{{- end }}

{{/* The variables that read the marks of the request's namespace, as marks.GrantOf does. */}}
{{- define "fission-tenancy.grant" }}
    - name: isTenant
      expression: namespaceObject.metadata.?labels[?'tenancy.fission.io/tenant'].orValue('') == request.namespace
    - name: marks
      expression: "variables.isTenant ? namespaceObject.metadata.?annotations.orValue({}) : {}"
    - name: routes
      expression: variables.marks[?'tenancy.fission.io/routes'].orValue('').split(' ')
    # A namespace that is no tenant was granted nothing, and is for administrators to answer for.
    - name: exempt
      expression: "!variables.isTenant && {{ include "fission-tenancy.byAdministrator" . }}"
{{- end }}

{{/* CEL: a text on one line and cut to a length, given (list LENGTH EXPRESSION). The API server drops a message that is neither. */}}
{{- define "fission-tenancy.brief" -}}
[{{ last . }}].map(text, (size(text) > {{ first . }} ? text.substring(0, {{ first . }}) + '...' : text).replace('\n', ' '))[0]
{{- end }}

{{/* CEL: the items of an optional list, which Fission's own clients send as null when it is empty. */}}
{{- define "fission-tenancy.items" -}}
({{ . }}.orValue(null) == null ? [] : {{ . }}.value())
{{- end }}
