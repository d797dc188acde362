package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Routes are the requests that belong to one tenant. In each entry, $(NAMESPACE) stands for the tenant's name.
type Routes struct {
	// hosts are the tenant's own hosts, such as pay.example.com. *.pay.example.com is
	// every host below that name, at any depth. At most 100, of at most 10 labels each.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:XValidation:rule="self.replace('$(NAMESPACE)', 'a').matches('^([*]|[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)([.][a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?){0,9}$')",message="must be a lower-case host name of at most 10 labels, with no scheme, port or path, such as pay.example.com, *.pay.example.com or $(NAMESPACE).example.com"
	// +kubebuilder:validation:items:XValidation:rule="!self.matches('^[*]([.][^.]*)?$')",message="is too wide: a * needs at least two labels after it, as in *.example.com"
	Hosts []string `json:"hosts,omitempty"`

	// pathPrefixes are the tenant's paths on any host that is no tenant's, such as /pay. A prefix
	// ends at a slash: /pay has /pay/cards, and not /payroll. At most 100, of at most 8 segments each.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:XValidation:rule="self.replace('$(NAMESPACE)', 'a').matches('^(/[.]*[-A-Za-z0-9_~:@][-A-Za-z0-9_~:@.]*){1,8}/?$')",message="must be a path of 1 to 8 segments of letters, digits and -_.~:@, with no wildcard or variable but $(NAMESPACE), such as /pay or /teams/$(NAMESPACE)"
	// +kubebuilder:validation:items:XValidation:rule="!self.matches('^/fission-function(/|$)')",message="/fission-function is the router's own path to every function"
	PathPrefixes []string `json:"pathPrefixes,omitempty"`
}

// ConditionRoutesAtRisk is present while a request may reach another namespace than routes say.
const ConditionRoutesAtRisk = "RoutesAtRisk"

// Reasons about routes.
const (
	// ReasonRouteConflict means that the tenant asks for routes that overlap those that another holds.
	ReasonRouteConflict = "RouteConflict"
	// ReasonRouteTableFull means that the TenantRouteTable has no room for the tenant's routes.
	ReasonRouteTableFull = "RouteTableFull"
	// ReasonTriggerOutsideRoutes means that one of the tenant's HTTPTriggers lies outside its routes, or inside another tenant's.
	ReasonTriggerOutsideRoutes = "TriggerOutsideRoutes"
	// ReasonForeignTrigger means that an HTTPTrigger of another namespace lies inside the tenant's routes.
	ReasonForeignTrigger = "ForeignTrigger"
	// ReasonRoutesNotEnforced means that the admission policy that enforces routes is not installed.
	ReasonRoutesNotEnforced = "RoutesNotEnforced"
)

// RouteTableName is the name of the one TenantRouteTable.
const RouteTableName = "cluster"

// TenantRouteTable holds the routes of all tenants, in the form that the admission policy on
// HTTPTriggers reads. The controller alone writes it. Read a tenant's status.routes instead.
//
// +genclient
// +genclient:nonNamespaced
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'cluster'",message="the one TenantRouteTable is named cluster"
type TenantRouteTable struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec says who holds which routes.
	// +required
	Spec TenantRouteTableSpec `json:"spec"`
}

// TenantRouteTableSpec says who holds which routes. It is terse because it must fit in one object.
type TenantRouteTableSpec struct {
	// tenants gives each tenant that has routes its hosts and path prefixes, with spaces between
	// them and $ for its name. An empty value is a tenant that may route nothing.
	// +optional
	// +mapType=atomic
	Tenants map[string]string `json:"tenants,omitempty"`

	// index lets the policy find an overlap without a search. It counts the entries that are a
	// host or prefix, that lie below a domain (.example.com), or that lie below a path (/teams/).
	// +optional
	// +mapType=atomic
	Index map[string]int32 `json:"index,omitempty"`
}

// TenantRouteTableList is a list of TenantRouteTables.
//
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
// +kubebuilder:object:root=true
type TenantRouteTableList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TenantRouteTable `json:"items"`
}
