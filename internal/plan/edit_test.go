package plan

import (
	"math/rand/v2"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

func edit[T any](t *testing.T, apply func(T, v1alpha1.Guardrails, ...string) (T, *status.Problem), object T, g v1alpha1.Guardrails) T {
	t.Helper()
	edited, problem := apply(object, g)
	if problem != nil {
		t.Fatal(problem.Message)
	}
	again, _ := apply(edited, g)
	expect.Equal(t, edited, again)
	return edited
}

func TestEditNamespace(t *testing.T) {
	namespace := expect.YAML[*corev1.Namespace](t, "metadata: {labels: {pod-security.kubernetes.io/enforce: privileged, same: x}}")
	g := spec(t, "{podSecurity: baseline, namespaceMetadata: {labels: {same: x, mesh: enabled}, annotations: {cost: a}}}")

	namespace = edit(t, EditNamespace, namespace, g)
	want := map[string]string{LabelPodSecurity: "baseline", "same": "x", "mesh": "enabled"}
	expect.Equal(t, want, namespace.Labels)
	expect.Equal(t, "a", namespace.Annotations["cost"])

	namespace.Labels[LabelPodSecurity] = "restricted"
	namespace = edit(t, EditNamespace, namespace, g)
	expect.Equal(t, want, namespace.Labels)

	namespace.Labels["theirs"] = "x"
	expect.Equal(t, expect.YAML[*corev1.Namespace](t, "metadata: {labels: {pod-security.kubernetes.io/enforce: privileged, same: x, theirs: x}}"),
		edit(t, EditNamespace, namespace, v1alpha1.Guardrails{}))
}

func TestLedgerWrittenByHand(t *testing.T) {
	namespace := &corev1.Namespace{}
	namespace.Annotations = map[string]string{v1alpha1.AnnotationGuardrails: `{"labels":{"fission.io/managed":"true"}}`}
	expect.Equal(t, &corev1.Namespace{}, edit(t, EditNamespace, namespace, v1alpha1.Guardrails{}))

	namespace.Annotations[v1alpha1.AnnotationGuardrails] = "{"
	expect.Equal(t, &corev1.Namespace{}, edit(t, EditNamespace, namespace, v1alpha1.Guardrails{}))
}

func TestAnySeriesOfEditsIsUndone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	someAdditions := func() *v1alpha1.ServiceAccounts {
		values := []v1alpha1.AnnotationValue{"", "x", `"quoted" <&>`}
		additions := &v1alpha1.ServiceAccounts{Annotations: v1alpha1.Annotations{}}
		for _, i := range random.Perm(4)[:random.IntN(5)] {
			name := string(rune('a' + i))
			additions.Annotations[name] = values[random.IntN(len(values))]
			additions.ImagePullSecrets = append(additions.ImagePullSecrets, v1alpha1.SecretReference{Name: name})
		}
		return additions
	}
	for range 100 {
		original := edit(t, EditServiceAccount, &corev1.ServiceAccount{}, v1alpha1.Guardrails{ServiceAccounts: someAdditions()})
		delete(original.Annotations, v1alpha1.AnnotationGuardrails)
		account := original.DeepCopy()
		for range 5 {
			g := v1alpha1.Guardrails{ServiceAccounts: someAdditions()}
			account = edit(t, EditServiceAccount, account, g)
			expect.Equal(t, nil, AccountLacks(account, g))
		}
		expect.Equal(t, original, edit(t, EditServiceAccount, account, v1alpha1.Guardrails{}))
	}
}

func TestAccountLacks(t *testing.T) {
	account := expect.YAML[*corev1.ServiceAccount](t, "{metadata: {annotations: {a: x, b: x}}, imagePullSecrets: [{name: p}]}")
	g := spec(t, "serviceAccounts: {annotations: {a: x, b: z, c: ''}, imagePullSecrets: [{name: p}, {name: q}]}")
	expect.Equal(t, []string{`annotation "b"`, `annotation "c"`, `image pull secret "q"`}, AccountLacks(account, g))
}

func TestAnnotationsThatDoNotFitHoldUpNothingElse(t *testing.T) {
	account, namespace := &corev1.ServiceAccount{}, &corev1.Namespace{}
	account.Annotations = map[string]string{"theirs": strings.Repeat("x", 254<<10)}
	namespace.Annotations = account.Annotations
	annotations := "annotations: {ours: " + strings.Repeat("x", 4096) + "}"
	g := spec(t, "{podSecurity: baseline, namespaceMetadata: {"+annotations+"}, serviceAccounts: {imagePullSecrets: [{name: p}], "+annotations+"}}")

	gotAccount, problem := EditServiceAccount(account, g)
	expect.Equal(t, v1alpha1.ReasonInvalidGuardrails, reasonOf(problem))
	expect.Equal(t, edit(t, EditServiceAccount, account, spec(t, "serviceAccounts: {imagePullSecrets: [{name: p}]}")), gotAccount)
	gotNamespace, problem := EditNamespace(namespace, g)
	expect.Equal(t, v1alpha1.ReasonInvalidGuardrails, reasonOf(problem))
	expect.Equal(t, edit(t, EditNamespace, namespace, spec(t, "podSecurity: baseline")), gotNamespace)
}

// The digests are those that 2c18efb stored for this account.
func TestAdditionsOfTheSecondReleaseGoWhateverBecameOfTheLedger(t *testing.T) {
	additions := []string{"QCoKSuv66gW0", "dhoo9nGxCLa6"}
	for _, ledger := range []string{"", "{}", `{"annotations":{"role":"a"}}`, "oops"} {
		original := expect.YAML[*corev1.ServiceAccount](t, "{metadata: {annotations: {same: x, other: x}}, imagePullSecrets: [{name: theirs}]}")
		g := spec(t, "serviceAccounts: {annotations: {same: x, role: a}, imagePullSecrets: [{name: theirs}, {name: ours}]}")
		account := edit(t, EditServiceAccount, original, g)
		if account.Annotations[v1alpha1.AnnotationGuardrails] = ledger; ledger == "" {
			delete(account.Annotations, v1alpha1.AnnotationGuardrails)
		}

		// One edit moves them into the ledger, after which the status need not have them.
		account, _ = EditServiceAccount(account, g, additions...)
		expect.Equal(t, nil, AccountLacks(account, g))
		expect.Equal(t, original, edit(t, EditServiceAccount, account, v1alpha1.Guardrails{}))
	}
}
