//go:build linux

package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/procfs"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const floorAccount = `
{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: default, name: floor}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: floor}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, namespace: default, name: floor}]
`

// measureFloor leaves out our admission policies, so that their cost counts against our controller.
func measureFloor(t *trial) {
	t.startPlane("crds")
	t.env.ApplyYAML(t, floorAccount)
	t.onboardBare(metav1.NamespaceDefault, "floor")
}

func measureConfined(t *trial) {
	t.startPlane(installManifest)
	t.onboardBare(testenv.ControllerNamespace, testenv.ControllerAccount)
}

// write is one request of the bare client, encoded before the clock starts.
type write struct {
	method, path, contentType string
	body                      []byte
}

// onboardBare makes the writes that a tenant needs and no other request, and decodes no answer.
func (t *trial) onboardBare(namespace, account string) {
	t.installFission()
	t.each(t.waiting, t.createRecord)
	config := t.env.ServiceAccountConfig(t, namespace, account)
	tlsConfig, err := rest.TLSConfigFor(config)
	testenv.Must(t, err)
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: tlsConfig, MaxIdleConnsPerHost: atOnce, DisableCompression: true}}
	defer client.CloseIdleConnections()
	writes := map[string][]write{}
	for _, name := range t.waiting {
		writes[name] = t.writesOf(name)
	}

	// The benchmark does nothing else while it is the bare client, so its CPU is the client's.
	self, err := procfs.Self()
	testenv.Must(t, err)
	var mu sync.Mutex
	var ready []time.Time
	defer t.profileServer()()
	start, spent, served := time.Now(), t.cpuSeconds(self), t.serverCPU()
	t.each(t.waiting, func(ctx context.Context, name string) error {
		for _, next := range writes[name] {
			if err := next.send(ctx, client, config); err != nil {
				return err
			}
		}
		mu.Lock()
		defer mu.Unlock()
		ready = append(ready, time.Now())
		return nil
	})
	t.recordOnboarding(start, ready)
	t.record(controllerCPU, t.cpuSeconds(self)-spent)
	t.record(apiServerCPU, t.serverCPU()-served)
	time.Sleep(restPeriod) // A request is logged after its reply.
	t.countRequests(t.requests(testenv.ServiceAccountUser(namespace, account)))
}

func (w write) send(ctx context.Context, client *http.Client, config *rest.Config) error {
	request, err := http.NewRequestWithContext(ctx, w.method, config.Host+w.path+"?fieldManager="+marks.FieldManager, bytes.NewReader(w.body))
	if err != nil {
		return err
	}
	request.Header = http.Header{
		"Authorization": {"Bearer " + config.BearerToken}, "Content-Type": {w.contentType},
		"Accept": {runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON},
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		answer, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s %s: %s: %q", w.method, w.path, response.Status, answer)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

// writesOf lists the 13 writes of a tenant: a finalizer, the marks on its namespace, ten objects and a status.
func (t *trial) writesOf(name string) []write {
	record := "/apis/" + v1alpha1.SchemeGroupVersion.String() + "/tenantnamespaces/" + name
	writes := []write{{http.MethodPatch, record, string(types.MergePatchType), []byte(`{"metadata":{"finalizers":["` + v1alpha1.Finalizer + `"]}}`)}}
	marked, err := json.Marshal(marks.WithGrant(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, marks.Grant{Routes: []string{"/" + name}}))
	testenv.Must(t, err)
	writes = append(writes, write{http.MethodPatch, "/api/v1/namespaces/" + name, string(types.MergePatchType), marked})

	encoder := scheme.Codecs.EncoderForVersion(protobuf.NewSerializer(scheme.Scheme, scheme.Scheme), schema.GroupVersions{corev1.SchemeGroupVersion, rbacv1.SchemeGroupVersion, networkingv1.SchemeGroupVersion})
	create := func(api, resource string, object runtime.Object) {
		body, err := runtime.Encode(encoder, object)
		testenv.Must(t, err)
		writes = append(writes, write{http.MethodPost, api + "/namespaces/" + name + "/" + resource, runtime.ContentTypeProtobuf, body})
	}
	for _, account := range []string{"fission-fetcher", "fission-builder"} {
		create("/api/v1", "serviceaccounts", &corev1.ServiceAccount{ObjectMeta: marks.Meta(name, account)})
	}
	for _, binding := range bindings(name) {
		create("/apis/"+rbacv1.SchemeGroupVersion.String(), "rolebindings", binding)
	}
	in := plan.Input{Tenant: &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, Fission: &fission.Installation{Namespace: standin.Namespace}}
	policy := plan.Objects(in).Find(plan.KindNetworkPolicy, plan.FunctionsPolicy).Want.(*networkingv1.NetworkPolicy)
	marks.Claim(policy, name)
	create("/apis/"+networkingv1.SchemeGroupVersion.String(), "networkpolicies", policy)
	keys, err := fission.DeriveKeys([]byte(standin.Master), nil, name)
	testenv.Must(t, err)
	create("/api/v1", "secrets", &corev1.Secret{ObjectMeta: marks.Meta(name, fission.KeysSecret), Data: keys})

	member := fissionTenant(name)
	member.TypeMeta = metav1.TypeMeta{APIVersion: fission.GroupVersion.String(), Kind: "FissionTenant"}
	marks.Claim(member, name)
	memberJSON, err := json.Marshal(member)
	testenv.Must(t, err)
	statusJSON, err := json.Marshal(map[string]v1alpha1.TenantNamespaceStatus{"status": active(name)})
	testenv.Must(t, err)
	return append(writes,
		write{http.MethodPost, "/apis/" + fission.GroupVersion.String() + "/" + fission.ResourceTenants, runtime.ContentTypeJSON, memberJSON},
		write{http.MethodPatch, record + "/status", string(types.MergePatchType), statusJSON})
}

func bindings(tenant string) []*rbacv1.RoleBinding {
	bind := func(name, role, home, account string) *rbacv1.RoleBinding {
		return &rbacv1.RoleBinding{
			ObjectMeta: marks.Meta(tenant, "fission-"+name),
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "fission-" + role + "-tenant-workload"},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: home, Name: "fission-" + account}},
		}
	}
	return []*rbacv1.RoleBinding{
		bind("fetcher", "fetcher", tenant, "fetcher"),
		bind("fetcher-websocket", "fetcher-websocket", tenant, "fetcher"),
		bind("builder", "builder", tenant, "builder"),
		bind("executor-workload", "executor", standin.Namespace, "executor"),
		bind("buildermgr-workload", "buildermgr", standin.Namespace, "buildermgr"),
	}
}

// active is a status with the fields that ours has.
func active(tenant string) v1alpha1.TenantNamespaceStatus {
	const message = "Fission serves the namespace."
	status := v1alpha1.TenantNamespaceStatus{
		Phase: v1alpha1.PhaseActive, Reason: v1alpha1.ReasonProvisioned, Message: message, ObservedGeneration: 1, LastTransitionTime: new(metav1.Now()),
		FissionMode: v1alpha1.FissionModeDynamic, NamespaceUID: uuid.NewUUID(), Served: true,
		Routes: &v1alpha1.Routes{PathPrefixes: []string{"/" + tenant}}, URL: "http://router.fission/" + tenant,
	}
	for _, condition := range []string{v1alpha1.ConditionExecutorReady, v1alpha1.ConditionRouterReady, v1alpha1.ConditionBuilderMgrReady, v1alpha1.ConditionReady} {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: condition, Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonProvisioned, Message: message, ObservedGeneration: 1,
		})
	}
	return status
}
