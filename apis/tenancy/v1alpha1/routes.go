package v1alpha1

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

	// pathPrefixes are the paths of the tenant's HTTPTriggers that name no host, such as /pay. A prefix
	// ends at a slash: /pay has /pay/cards, and not /payroll. At most 100, of at most 8 segments each.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:XValidation:rule="self.replace('$(NAMESPACE)', 'a').matches('^(/[.]*[-A-Za-z0-9_~:@][-A-Za-z0-9_~:@.]*){1,8}/?$')",message="must be a path of 1 to 8 segments of letters, digits and -_.~:@, with no wildcard or variable but $(NAMESPACE), such as /pay or /teams/$(NAMESPACE)"
	// +kubebuilder:validation:items:XValidation:rule="!self.matches('^/fission-function(/|$)')",message="/fission-function is the router's own path to every function"
	PathPrefixes []string `json:"pathPrefixes,omitempty"`

	// anywhere is true for a trusted tenant, whose HTTPTriggers are not checked. They can then take
	// any tenant's requests. The hosts and pathPrefixes beside it are still kept from other tenants.
	// +optional
	Anywhere *bool `json:"anywhere,omitempty"`
}

// ConditionRoutesAtRisk is present while a request may reach another namespace than routes say.
const ConditionRoutesAtRisk = "RoutesAtRisk"

// Reasons about routes.
const (
	// ReasonRouteConflict means that the tenant asks for routes that overlap those that another holds.
	ReasonRouteConflict = "RouteConflict"
	// ReasonTriggerOutsideRoutes means that one of the tenant's HTTPTriggers lies outside its routes.
	ReasonTriggerOutsideRoutes = "TriggerOutsideRoutes"
	// ReasonForeignTrigger means that an HTTPTrigger of another namespace lies inside the tenant's routes.
	ReasonForeignTrigger = "ForeignTrigger"
	// ReasonIngressNameTaken means that an HTTPTrigger gets no Ingress or HTTPRoute, because somebody else's has its name.
	ReasonIngressNameTaken = "IngressNameTaken"
	// ReasonRoutesNotEnforced means that the admission policy that enforces routes is not installed.
	ReasonRoutesNotEnforced = "RoutesNotEnforced"
)

// AnnotationPublishes is on an Ingress or HTTPRoute that Fission made for an HTTPTrigger. It holds the hosts and
// the path that this trigger asks for, or none. Fission's router may move or delete the object only as it says.
const AnnotationPublishes = "tenancy.fission.io/publishes"
