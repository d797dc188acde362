package guardrails

import (
	"fmt"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// Problem is a fault in what was asked for. Only an edit can fix it.
type Problem struct {
	Reason  string
	Message string
}

func problemf(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// PodsRefused lists the ways in which merged guardrails refuse Fission's own pods.
func PodsRefused(g v1alpha1.Guardrails) []*Problem {
	var problems []*Problem
	if missing := missingDefaults(g); len(missing) > 0 {
		problems = append(problems, problemf(v1alpha1.ReasonQuotaNeedsDefaults,
			"ResourceQuota %s refuses Fission's pods, whose containers do not state every resource that it limits: set %s",
			ObjectName, strings.Join(missing, " and ")))
	}
	if g.PodSecurity == v1alpha1.PodSecurityRestricted {
		problems = append(problems, problemf(v1alpha1.ReasonPodSecurityTooStrict,
			"Pod Security level restricted refuses Fission's function and builder pods: set podSecurity to baseline"))
	}
	return problems
}

// missingDefaults names the defaults that the quota needs. CPU and memory are the
// resources that quota admission wants every container to state.
func missingDefaults(g v1alpha1.Guardrails) []string {
	defaults := orZero(g.ContainerDefaults)
	var missing []string
	for _, resource := range []string{"cpu", "memory"} {
		switch {
		case has(defaults.Limits, resource): // A default limit is the default request too.
		case has(g.Quota, "limits."+resource):
			missing = append(missing, "containerDefaults.limits."+resource)
		case (has(g.Quota, resource) || has(g.Quota, "requests."+resource)) && !has(defaults.Requests, resource):
			missing = append(missing, "containerDefaults.requests."+resource)
		}
	}
	return missing
}

func has(list v1alpha1.ResourceList, name string) bool {
	_, ok := list[name]
	return ok
}
