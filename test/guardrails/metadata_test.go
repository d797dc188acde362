package guardrails_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func TestPodSecurity(t *testing.T) {
	t.Parallel()
	const name = "pod-security"
	before := env.CreateNamespace(t, name, map[string]string{enforce: "privileged"})

	applyTenant(t, name, "{podSecurity: restricted}")
	waitFailed(t, name, v1alpha1.ReasonPodSecurityTooStrict, "set podSecurity to baseline")
	waitPodRefused(t, name, `violates PodSecurity "restricted`)

	applyActive(t, name, "{podSecurity: baseline}")
	expect.Equal(t, "baseline", namespace(t, name).Labels[enforce])
	waitPodAdmitted(t, name)

	applyActive(t, name, "{}")
	expect.Equal(t, before.Labels, namespace(t, name).Labels)
	expect.Equal(t, nil, namespace(t, name).Annotations)
}

func TestEntriesOfOthersStay(t *testing.T) {
	t.Parallel()
	const name = "metadata"
	const text = "two\nlines, \"quoted\" {{ é }}"
	env.CreateNamespace(t, name, map[string]string{"cost": "theirs"})
	applyActive(t, name, `
  namespaceMetadata: {labels: {cost: ours, mesh: enabled}, annotations: {note: "two\nlines, \"quoted\" {{ é }}"}}
  serviceAccounts: {annotations: {role: a}, imagePullSecrets: [{name: registry}]}`)
	expect.Equal(t, map[string]string{corev1.LabelMetadataName: name, "cost": "ours", "mesh": "enabled"}, namespace(t, name).Labels)
	expect.Equal(t, text, namespace(t, name).Annotations["note"])
	for _, each := range []string{fetcher, builder} {
		expect.Equal(t, "a", account(t, name, each).Annotations["role"])
		expect.Equal(t, []corev1.LocalObjectReference{{Name: "registry"}}, account(t, name, each).ImagePullSecrets)
	}

	env.LabelNamespace(t, name, "later", "theirs")
	testenv.Update(t, env.Kube.CoreV1().ServiceAccounts(name), fetcher, func(account *corev1.ServiceAccount) {
		metav1.SetMetaDataAnnotation(&account.ObjectMeta, "later", "theirs")
		account.AutomountServiceAccountToken, account.Secrets = new(false), []corev1.ObjectReference{{Name: "theirs"}}
		account.ImagePullSecrets = append(account.ImagePullSecrets, corev1.LocalObjectReference{Name: "theirs"})
	})
	applyActive(t, name, "{}")
	expect.Equal(t, map[string]string{corev1.LabelMetadataName: name, "cost": "theirs", "later": "theirs"}, namespace(t, name).Labels)
	expect.Equal(t, nil, namespace(t, name).Annotations)
	expect.Equal(t, map[string]string{v1alpha1.LabelTenant: name, "later": "theirs"}, account(t, name, fetcher).Annotations)
	expect.Equal(t, []corev1.LocalObjectReference{{Name: "theirs"}}, account(t, name, fetcher).ImagePullSecrets)
	expect.Equal(t, []corev1.ObjectReference{{Name: "theirs"}}, account(t, name, fetcher).Secrets)
	expect.Equal(t, new(false), account(t, name, fetcher).AutomountServiceAccountToken)
}

func TestEditFromAStaleCacheLosesNothing(t *testing.T) {
	const name = "stale"
	applyActive(t, name, "{}")
	resume := proxy.StallWatches(faultproxy.Match{Resource: "namespaces"})
	defer resume()
	env.LabelNamespace(t, name, enforce, "privileged")
	applyActive(t, name, "{podSecurity: baseline}")
	applyActive(t, name, "{}")
	expect.Equal(t, "privileged", namespace(t, name).Labels[enforce])
}

func TestLabelThatWinsARaceIsActedOn(t *testing.T) {
	const name = "raced"
	applyProfile(t, "raced-a", "{allowLabelSelection: true, quota: {pods: 1}}")
	applyProfile(t, "raced-b", "{allowLabelSelection: true, quota: {pods: 2}}")
	env.CreateNamespace(t, name, map[string]string{v1alpha1.LabelManaged: "true", v1alpha1.LabelProfile: "raced-a"})
	env.WaitPhase(t, name, v1alpha1.PhaseActive)

	defer proxy.StallWatches(faultproxy.Match{Resource: "namespaces"})()
	env.LabelNamespace(t, name, v1alpha1.LabelProfile, "raced-b")
	applyProfile(t, "raced-a", "{allowLabelSelection: true, podSecurity: privileged}")
	testenv.EventuallyWithin(t, testenv.Timeout/2, "the new profile, well before a resync", quotaOfPods(t, name, 2))
	expect.Equal(t, "", namespace(t, name).Labels[enforce])
}

func TestEditThatAdmissionUndoesIsAFailure(t *testing.T) {
	t.Parallel()
	const name = "undone"
	env.CreateNamespace(t, name, nil)
	lift := proxy.Inject(faultproxy.Match{Verb: "patch", Resource: "namespaces", Name: name},
		func(w http.ResponseWriter, r *http.Request, server http.Handler, _ <-chan struct{}) {
			r.Body, r.ContentLength = io.NopCloser(strings.NewReader("[]")), 2
			server.ServeHTTP(w, r)
		})
	defer lift()
	applyTenant(t, name, "{podSecurity: baseline}")
	waitFailed(t, name, v1alpha1.ReasonConflict, "admission webhook")
	lift()
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	expect.Equal(t, "baseline", namespace(t, name).Labels[enforce])
}

func TestAccountOfHelmIsNotEdited(t *testing.T) {
	t.Parallel()
	const name = "helm"
	env.CreateNamespace(t, name, nil)
	env.ApplyYAML(t, "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: fission-fetcher, namespace: helm, labels: {app.kubernetes.io/managed-by: Helm}}")

	applyTenant(t, name, "{serviceAccounts: {imagePullSecrets: [{name: registry}]}}")
	waitFailed(t, name, v1alpha1.ReasonConflict, `image pull secret "registry"`)

	testenv.Update(t, env.Kube.CoreV1().ServiceAccounts(name), fetcher, func(account *corev1.ServiceAccount) {
		account.ImagePullSecrets = []corev1.LocalObjectReference{{Name: "registry"}}
	})
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	expect.Equal(t, nil, proxy.Requests(faultproxy.Match{Verb: faultproxy.Write, Resource: "serviceaccounts", Namespace: name, Name: fetcher}))
}

func TestATenantLeavesThoughAPolicyDemandsItsLabel(t *testing.T) {
	t.Parallel()
	const name = "billed"
	applyActive(t, name, "{namespaceMetadata: {labels: {cost-center: pay}}}")
	env.ApplyYAML(t, `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: cost-center}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], resourceNames: [billed], operations: [UPDATE]}]}
  validations: [{expression: "'cost-center' in object.metadata.labels", message: a namespace needs a cost-center}]
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: cost-center}, spec: {policyName: cost-center, validationActions: [Deny]}}`)
	testenv.Eventually(t, "the policy to be in force", func() error {
		return refused(errors.New(env.TryKubectl(t, "", "label", "namespace", name, "cost-center-", "--dry-run=server").Stderr), "needs a cost-center")
	})

	env.DeleteTenant(t, name)
	env.WaitTenantGone(t, name)
	left := namespace(t, name).Labels
	expect.Equal(t, []string{"pay", ""}, []string{left["cost-center"], left[v1alpha1.LabelTenant]})
}
