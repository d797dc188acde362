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

// ChartGrants lists what a component needs of Fission's chart. It is empty unless the component is Static.
func (in Input) ChartGrants(of Component) []ChartGrant {
	if !in.Static(of) {
		return nil
	}
	installation, component := in.Fission, of.Name
	functions, builders := installation.PodNamespaces(in.Tenant.Name)
	own := serviceAccount(installation.Namespace, "fission-"+component)
	named := func(suffix string, subject rbacv1.Subject) ChartGrant {
		return ChartGrant{Name: installation.Release + "-" + suffix, Subject: subject}
	}
	resources := named(component+"-fission-cr", own)
	switch component {
	case executor.Name:
		fetcher := serviceAccount(functions, FetcherAccount)
		return []ChartGrant{resources, named(component, own), named("fission-fetcher", fetcher), named("fission-fetcher-websocket", fetcher)}
	case buildermgr.Name:
		return []ChartGrant{resources, named(component, own), named("fission-builder", serviceAccount(builders, BuilderAccount))}
	default:
		dataplane := named("router-dataplane", own)
		dataplane.Optional = true
		return []ChartGrant{resources, dataplane}
	}
}
