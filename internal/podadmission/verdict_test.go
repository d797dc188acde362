package podadmission

import (
	"cmp"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

func circumstances(t *testing.T, name, guardrails string, installation *fission.Installation) Circumstances {
	in := plan.Input{Tenant: &v1alpha1.TenantNamespace{}, Fission: installation}
	in.Tenant.Name, in.Tenant.Spec.Guardrails = name, expect.YAML[v1alpha1.Guardrails](t, guardrails)
	in.Guardrails = plan.Resolve(plan.ProfileFacts{Tenant: in.Tenant})
	return Circumstances{Input: in, Objects: plan.Objects(in)}
}

func TestJudge(t *testing.T) {
	const good = "{quota: {limits.cpu: 2}, containerDefaults: {limits: {cpu: 100m}}}"
	const cpuQuota = "{hard: {limits.cpu: 4}}"
	for name, test := range map[string]struct {
		// before is in place, and applied is what the tenant gets, where that is not what is wanted.
		before, wanted, applied string
		served                  bool
		namespace, quota, limit string
		reason, says, first     string
	}{
		"nothing":                      {},
		"their level":                  {namespace: "labels: {" + plan.LabelPodSecurity + ": restricted}", reason: "PodSecurityTooStrict", says: "the namespace's label"},
		"our level over theirs":        {wanted: "podSecurity: baseline", namespace: "labels: {" + plan.LabelPodSecurity + ": restricted}"},
		"a stricter level is meant":    {before: good, wanted: "{podSecurity: restricted, quota: {pods: 1}}", reason: "PodSecurityTooStrict", first: "quota"},
		"their quota":                  {quota: cpuQuota, reason: "QuotaNeedsDefaults", says: "ResourceQuota theirs"},
		"their quota of zero":          {quota: "{hard: {pods: 0}}", reason: "PodsDoNotFit", says: "pods in ResourceQuota theirs is 0"},
		"their quota for other pods":   {quota: "{hard: {pods: 0}, scopes: [Terminating]}"},
		"their minimum":                {limit: "{type: Container, min: {cpu: 50m}, defaultRequest: {cpu: 50m}}", reason: "PodsDoNotFit", says: "the fetcher container would have a request of 10m"},
		"their default":                {limit: "{type: Container, default: {cpu: 5m}}", reason: "PodsDoNotFit", says: "in LimitRange theirs"},
		"defaults come before a quota": {wanted: good, first: "defaults"},
		"and go after it":              {before: good, first: "quota"},
		"defaults taken out":           {before: good, wanted: "quota: {limits.cpu: 3}", applied: good, reason: "QuotaNeedsDefaults", says: "keeps the quota and defaults"},
		"quota cut below one pod":      {before: good, wanted: "{quota: {limits.cpu: 100m}, containerDefaults: {limits: {cpu: 100m}}}", applied: good, reason: "PodsDoNotFit"},
		"a deleted quota comes back":   {before: "containerDefaults: {limits: {cpu: 100m}}", wanted: "quota: {limits.cpu: 2}", applied: good, reason: "QuotaNeedsDefaults"},
		"deleted defaults come back":   {before: "quota: {limits.cpu: 2}", wanted: "{quota: {limits.cpu: 100m}, containerDefaults: {limits: {cpu: 100m}}}", applied: good, reason: "PodsDoNotFit"},
		"what is lowered meanwhile applies": {
			before: "{quota: {limits.cpu: 9, pods: 9}, containerDefaults: {limits: {cpu: 100m}}}", wanted: "quota: {limits.cpu: 2, pods: 3, limits.memory: 1Gi}",
			applied: "{quota: {limits.cpu: 2, pods: 3}, containerDefaults: {limits: {cpu: 100m}}}", reason: "QuotaNeedsDefaults",
		},
		"defaults that theirs needs":    {before: good, applied: good, quota: cpuQuota, reason: "QuotaNeedsDefaults"},
		"kept through their fault":      {before: good, wanted: "quota: {limits.cpu: 3}", applied: good, quota: "{hard: {pods: 0}}", reason: "QuotaNeedsDefaults"},
		"an edit during their fault":    {before: "quota: {pods: 2}", wanted: "quota: {pods: 1}", quota: cpuQuota, reason: "QuotaNeedsDefaults"},
		"first quota of a served one":   {served: true, wanted: "quota: {cpu: 1}", applied: "{}", reason: "QuotaNeedsDefaults"},
		"a new one has no pods to lose": {wanted: "quota: {cpu: 1}", reason: "QuotaNeedsDefaults"},
		"zero is meant":                 {before: good, wanted: "quota: {limits.cpu: 0}", says: "A quota of zero", first: "quota"},
		"a misspelling loosens nothing": {
			before: "quota: {count/functions.fission.io: 5, pods: 9}", wanted: "quota: {count/functions: 1, pods: 3}",
			applied: "quota: {count/functions.fission.io: 5, pods: 3}", reason: "InvalidGuardrails", says: "quota[count/functions]",
		},
		"a resource yet to come": {wanted: "quota: {count/widgets.example.com: 1}", says: "limit nothing yet: count/widgets.example.com"},
		"too few bindings": {
			wanted:  "{quota: {count/rolebindings.rbac.authorization.k8s.io: 6, pods: 1}, members: [{name: a, role: Owner}]}",
			applied: "quota: {pods: 1}", reason: "QuotaTooSmall", says: "needs 7",
		},
		"just enough bindings":  {wanted: "quota: {count/rolebindings.rbac.authorization.k8s.io: 6}"},
		"their quota, too few":  {quota: "{hard: {count/serviceaccounts: 1}}", reason: "QuotaTooSmall", says: "in ResourceQuota theirs is 1, and the tenant itself needs 3"},
		"a mesh under baseline": {wanted: "{podSecurity: baseline, namespaceMetadata: {labels: {istio-injection: enabled}}}", says: "Istio's init container"},
		"a mesh switched off":   {wanted: "podSecurity: baseline", namespace: "labels: {istio-injection: disabled, istio.io/rev: a}"},
	} {
		t.Run(name, func(t *testing.T) {
			c := circumstances(t, "team", test.wanted, &fission.Installation{})
			c.Served, c.Kinds, c.Namespace = test.served, plan.Kinds{}, expect.YAML[*corev1.Namespace](t, "metadata: {"+test.namespace+"}")
			if quota, _ := plan.Quota("team", expect.YAML[v1alpha1.Guardrails](t, test.before)); quota != nil {
				marks.Claim(quota, "team")
				c.Quotas = append(c.Quotas, quota)
			}
			if defaults, _ := plan.LimitRange("team", expect.YAML[v1alpha1.Guardrails](t, test.before)); defaults != nil {
				marks.Claim(defaults, "team")
				c.LimitRanges = append(c.LimitRanges, defaults)
			}
			c.Quotas = append(c.Quotas, expect.YAML[*corev1.ResourceQuota](t, "{metadata: {name: theirs}, spec: "+cmp.Or(test.quota, "{}")+"}"))
			c.LimitRanges = append(c.LimitRanges, expect.YAML[*corev1.LimitRange](t, "{metadata: {name: theirs}, spec: {limits: ["+test.limit+"]}}"))

			verdict := Judge(c)
			problem := ptr.Deref(verdict.Problem, status.Problem{})
			expect.Equal(t, test.reason, problem.Reason)
			if said := problem.Message + strings.Join(verdict.Notes, " "); !strings.Contains(said, test.says) || (test.reason+test.says == "" && said != "") {
				t.Errorf("it says %q, want %q", said, test.says)
			}
			applied := expect.YAML[v1alpha1.Guardrails](t, cmp.Or(test.applied, test.wanted))
			quota, _ := plan.Quota("team", applied)
			defaults, _ := plan.LimitRange("team", applied)
			expect.Equal(t, quota, verdict.Quota)
			expect.Equal(t, defaults, verdict.Defaults)
			expect.Equal(t, [2]bool{test.first == "quota", test.first == "defaults"}, [2]bool{verdict.QuotaFirst, verdict.DefaultsFirst})
		})
	}
}

func TestGuardrailsThatMissThePodsSaySo(t *testing.T) {
	elsewhere := &fission.Installation{Mode: v1alpha1.FissionModeDynamic, FunctionNamespace: "fn", BuilderNamespace: "build"}
	c := circumstances(t, "default", "{quota: {count/functions.fission.io: 1}, members: [{name: a}], networkIsolation: Open}", elsewhere)
	expect.Equal(t, nil, Judge(c).Problem)

	c = circumstances(t, "default", "{quota: {count/functions.fission.io: 1, pods: 1, limits.cpu: 1}, podSecurity: baseline}", elsewhere)
	problem := ptr.Deref(Judge(c).Problem, status.Problem{})
	expect.Equal(t, v1alpha1.ReasonPodsRunElsewhere, problem.Reason)
	expect.Equal(t, true, strings.Contains(problem.Message, "out of reach of podSecurity, quota.limits.cpu, quota.pods:"))
}

func TestWorkloadsRefused(t *testing.T) {
	const failure = "status: {conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreate, message: %s}]}"
	var refused []Refused
	for _, deployment := range []string{
		"metadata: {labels: {environmentName: node}}\n" + strings.Replace(failure, "%s", "denied.", 1),
		"metadata: {labels: {environmentName: node}}\n" + strings.Replace(failure, "%s", "the other pool", 1),
		"metadata: {labels: {environmentName: node, functionName: f}}\n" + strings.Replace(failure, "%s", `'violates PodSecurity: container "istio-init"'`, 1),
		"metadata: {labels: {envName: node}}\n" + strings.Replace(failure, "%s", "denied", 1),
		"metadata: {name: bare}\nstatus: {conditions: [{type: Progressing, status: 'False', reason: ReplicaSetCreateError, message: full}]}",
		"metadata: {name: parked}\nspec: {replicas: 0}\n" + strings.Replace(failure, "%s", "denied", 1),
		"metadata: {name: slow}\nstatus: {conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}",
	} {
		if workload, is := RefusedPods(expect.YAML[*appsv1.Deployment](t, deployment)); is {
			refused = append(refused, workload)
		}
	}
	warning := WorkloadsRefused(refused)
	expect.Equal(t, "The cluster refuses the pods of Deployment bare: full. The cluster refuses the pods of Environment node: denied. "+
		`The cluster refuses the pods of Function f: violates PodSecurity: container "istio-init". It also refuses those of the builder of Environment node. `+
		"A service mesh adds that init container: install the mesh's CNI plugin, or set podSecurity to privileged.", warning.Message)
}

func TestOwnDefaultsOverThoseInPlace(t *testing.T) {
	inPlace, _ := plan.LimitRange("team", expect.YAML[v1alpha1.Guardrails](t, "containerDefaults: {requests: {cpu: 100m}, limits: {cpu: 1, memory: 1Gi, ephemeral-storage: 1Gi}}"))
	got, _ := plan.LimitRange("team", plan.Merge(expect.YAML[v1alpha1.Guardrails](t, "containerDefaults: {limits: {cpu: 500m, memory: 64Mi}}"), v1alpha1.Guardrails{ContainerDefaults: defaultsOf(inPlace)}))
	want, _ := plan.LimitRange("team", expect.YAML[v1alpha1.Guardrails](t, "containerDefaults: {requests: {cpu: 100m}, limits: {cpu: 500m, memory: 64Mi, ephemeral-storage: 1Gi}}"))
	expect.Equal(t, want, got)
}
