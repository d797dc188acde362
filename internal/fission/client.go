package fission

import (
	"errors"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/gentype"
	"k8s.io/client-go/rest"
)

// Client reaches Fission's resources.
type Client struct {
	// A watch decodes by kind, and Objects decodes some kinds to another type than the rest. So it has a client of its own.
	rest, objects rest.Interface
}

// NewClient makes a Client that sends its requests through httpClient.
func NewClient(config *rest.Config, httpClient *http.Client) (*Client, error) {
	typed, objects := runtime.NewScheme(), runtime.NewScheme()
	register := func(scheme *runtime.Scheme, item, list runtime.Object, kinds ...string) {
		for _, kind := range kinds {
			scheme.AddKnownTypeWithName(GroupVersion.WithKind(kind), item)
			scheme.AddKnownTypeWithName(GroupVersion.WithKind(kind+"List"), list)
		}
	}
	register(typed, &Tenant{}, &TenantList{}, "FissionTenant")
	register(typed, &Environment{}, &EnvironmentList{}, "Environment")
	register(typed, &Trigger{}, &TriggerList{}, "HTTPTrigger", "TimeTrigger", "KubernetesWatchTrigger")
	register(objects, &Object{}, &ObjectList{}, "Function", "Package", "Environment", "MessageQueueTrigger", "TimeTrigger", "KubernetesWatchTrigger")

	c := &Client{}
	var errs [2]error
	c.rest, errs[0] = restClient(config, httpClient, typed)
	c.objects, errs[1] = restClient(config, httpClient, objects)
	return c, errors.Join(errs[:]...)
}

func restClient(config *rest.Config, httpClient *http.Client, scheme *runtime.Scheme) (rest.Interface, error) {
	metav1.AddToGroupVersion(scheme, GroupVersion)
	config = rest.CopyConfig(config)
	config.GroupVersion = &GroupVersion
	config.APIPath = "/apis"
	config.ContentType, config.AcceptContentTypes = runtime.ContentTypeJSON, runtime.ContentTypeJSON
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	return rest.RESTClientForConfigAndClient(config, httpClient)
}

// parameters encodes the options of requests.
var parameters = func() runtime.ParameterCodec {
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return runtime.NewParameterCodec(scheme)
}()

// Objects reads the Functions, the Packages, the Environments, or the triggers of one kind other than HTTPTriggers, of a namespace or of all.
func (c *Client) Objects(resource, namespace string) *gentype.ClientWithList[*Object, *ObjectList] {
	return gentype.NewClientWithList(resource, c.objects, parameters, namespace,
		func() *Object { return &Object{} }, func() *ObjectList { return &ObjectList{} })
}

// Environments reaches the Environments of a namespace, or of all where it is empty.
func (c *Client) Environments(namespace string) *gentype.ClientWithList[*Environment, *EnvironmentList] {
	return gentype.NewClientWithList(ResourceEnvironments, c.rest, parameters, namespace,
		func() *Environment { return &Environment{} }, func() *EnvironmentList { return &EnvironmentList{} })
}

// Tenants reaches the FissionTenants.
func (c *Client) Tenants() *gentype.ClientWithList[*Tenant, *TenantList] {
	return gentype.NewClientWithList(ResourceTenants, c.rest, parameters, "",
		func() *Tenant { return &Tenant{} }, func() *TenantList { return &TenantList{} })
}

// Triggers reaches the HTTPTriggers of a namespace, or of all where it is empty.
func (c *Client) Triggers(namespace string) *gentype.ClientWithList[*Trigger, *TriggerList] {
	return c.TriggersOf(ResourceTriggers, namespace)
}

// TriggersOf is Triggers for any of ResourceTriggers, ResourceTimers and ResourceWatches.
func (c *Client) TriggersOf(resource, namespace string) *gentype.ClientWithList[*Trigger, *TriggerList] {
	return gentype.NewClientWithList(resource, c.rest, parameters, namespace,
		func() *Trigger { return &Trigger{} }, func() *TriggerList { return &TriggerList{} })
}
