package plan

import rbacv1 "k8s.io/api/rbac/v1"

// ChartGrant is a Role and a RoleBinding of one name, which Fission's chart
// makes in every namespace of its static list.
type ChartGrant struct {
	Name    string
	Subject rbacv1.Subject
	// Optional grants are needed only where the chart made them in Fission's default namespace.
	Optional bool
}

func chartGrants(component string, in Input) []ChartGrant {
	installation := in.Fission
	functions, builders := installation.PodNamespaces(in.Namespace)
	own := serviceAccount(installation.Namespace, "fission-"+component)
	named := func(suffix string, subject rbacv1.Subject) ChartGrant {
		return ChartGrant{Name: installation.Release + "-" + suffix, Subject: subject}
	}
	resources := named(component+"-fission-cr", own)
	switch component {
	case executor:
		fetcher := serviceAccount(functions, FetcherAccount)
		return []ChartGrant{resources, named(component, own), named("fission-fetcher", fetcher), named("fission-fetcher-websocket", fetcher)}
	case buildermgr:
		return []ChartGrant{resources, named(component, own), named("fission-builder", serviceAccount(builders, BuilderAccount))}
	default:
		dataplane := named("router-dataplane", own)
		dataplane.Optional = true
		return []ChartGrant{resources, dataplane}
	}
}
