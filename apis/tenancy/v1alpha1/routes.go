package v1alpha1

// Routes are the requests that belong to one tenant. In each entry, $(NAMESPACE) stands for the tenant's name.
type Routes struct {
	// hosts are the tenant's own hosts, such as pay.example.com or *.pay.example.com.
	// +optional
	// +listType=set
	Hosts []string `json:"hosts,omitempty"`

	// pathPrefixes are the tenant's paths on any other host, such as /pay. A prefix ends at a slash.
	// +optional
	// +listType=set
	PathPrefixes []string `json:"pathPrefixes,omitempty"`
}
