package fission

import (
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/gentype"
	"k8s.io/client-go/rest"
)

// Client reaches Fission's resources.
type Client struct {
	rest       rest.Interface
	parameters runtime.ParameterCodec
}

// NewClient makes a Client that sends its requests through httpClient.
func NewClient(config *rest.Config, httpClient *http.Client) (*Client, error) {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypeWithName(GroupVersion.WithKind("FissionTenant"), &Tenant{})
	scheme.AddKnownTypeWithName(GroupVersion.WithKind("FissionTenantList"), &TenantList{})
	for _, kind := range []string{"HTTPTrigger", "TimeTrigger", "KubernetesWatchTrigger"} {
		scheme.AddKnownTypeWithName(GroupVersion.WithKind(kind), &Trigger{})
		scheme.AddKnownTypeWithName(GroupVersion.WithKind(kind+"List"), &TriggerList{})
	}
	metav1.AddToGroupVersion(scheme, GroupVersion)

	config = rest.CopyConfig(config)
	config.GroupVersion = &GroupVersion
	config.APIPath = "/apis"
	config.ContentType, config.AcceptContentTypes = runtime.ContentTypeJSON, runtime.ContentTypeJSON
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	client, err := rest.RESTClientForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, err
	}
	return &Client{rest: client, parameters: runtime.NewParameterCodec(scheme)}, nil
}

// Tenants reaches the FissionTenants.
func (c *Client) Tenants() *gentype.ClientWithList[*Tenant, *TenantList] {
	return gentype.NewClientWithList(ResourceTenants, c.rest, c.parameters, "",
		func() *Tenant { return &Tenant{} }, func() *TenantList { return &TenantList{} })
}

// Triggers reaches the HTTPTriggers of a namespace, or of all where it is empty.
func (c *Client) Triggers(namespace string) *gentype.ClientWithList[*Trigger, *TriggerList] {
	return c.TriggersOf(ResourceTriggers, namespace)
}

// TriggersOf is Triggers for any of ResourceTriggers, ResourceTimers and ResourceWatches.
func (c *Client) TriggersOf(resource, namespace string) *gentype.ClientWithList[*Trigger, *TriggerList] {
	return gentype.NewClientWithList(resource, c.rest, c.parameters, namespace,
		func() *Trigger { return &Trigger{} }, func() *TriggerList { return &TriggerList{} })
}
