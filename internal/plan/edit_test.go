package plan

import (
	"math/rand/v2"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

func edit[T any](t *testing.T, apply func(T, v1alpha1.Guardrails) (T, *Problem), object T, g v1alpha1.Guardrails) T {
	t.Helper()
	edited, problem := apply(object, g)
	if problem != nil {
		t.Fatal(problem.Message)
	}
	again, _ := apply(edited, g)
	expectEqual(t, edited, again)
	return edited
}

func TestEditNamespace(t *testing.T) {
	namespace := decode[*corev1.Namespace](t, "metadata: {labels: {pod-security.kubernetes.io/enforce: privileged, same: x}}")
	g := spec(t, "{podSecurity: baseline, namespaceMetadata: {labels: {same: x, mesh: enabled}, annotations: {cost: a}}}")

	namespace = edit(t, EditNamespace, namespace, g)
	want := map[string]string{labelPodSecurity: "baseline", "same": "x", "mesh": "enabled"}
	expectEqual(t, want, namespace.Labels)
	expectEqual(t, "a", namespace.Annotations["cost"])

	namespace.Labels[labelPodSecurity] = "restricted"
	namespace = edit(t, EditNamespace, namespace, g)
	expectEqual(t, want, namespace.Labels)

	namespace.Labels["theirs"] = "x"
	expectEqual(t, decode[*corev1.Namespace](t, "metadata: {labels: {pod-security.kubernetes.io/enforce: privileged, same: x, theirs: x}}"),
		edit(t, EditNamespace, namespace, v1alpha1.Guardrails{}))
}

func TestLedgerWrittenByHand(t *testing.T) {
	namespace := &corev1.Namespace{}
	namespace.Annotations = map[string]string{v1alpha1.AnnotationGuardrails: `{"labels":{"fission.io/managed":"true"}}`}
	expectEqual(t, &corev1.Namespace{}, edit(t, EditNamespace, namespace, v1alpha1.Guardrails{}))

	namespace.Annotations[v1alpha1.AnnotationGuardrails] = "{"
	_, problem := EditNamespace(namespace, v1alpha1.Guardrails{})
	expectEqual(t, v1alpha1.ReasonConflict, reasonOf(problem))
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
			expectEqual(t, nil, AccountLacks(account, g))
		}
		expectEqual(t, original, edit(t, EditServiceAccount, account, v1alpha1.Guardrails{}))
	}
}

func TestAccountLacks(t *testing.T) {
	account := decode[*corev1.ServiceAccount](t, "{metadata: {annotations: {a: x, b: x}}, imagePullSecrets: [{name: p}]}")
	g := spec(t, "serviceAccounts: {annotations: {a: x, b: z, c: ''}, imagePullSecrets: [{name: p}, {name: q}]}")
	expectEqual(t, []string{`annotation "b"`, `annotation "c"`, `image pull secret "q"`}, AccountLacks(account, g))
}

func TestAnnotationsThatDoNotFitHoldUpNothingElse(t *testing.T) {
	account, namespace := &corev1.ServiceAccount{}, &corev1.Namespace{}
	account.Annotations = map[string]string{"theirs": strings.Repeat("x", 254<<10)}
	namespace.Annotations = account.Annotations
	annotations := "annotations: {ours: " + strings.Repeat("x", 4096) + "}"
	g := spec(t, "{podSecurity: baseline, namespaceMetadata: {"+annotations+"}, serviceAccounts: {imagePullSecrets: [{name: p}], "+annotations+"}}")

	gotAccount, problem := EditServiceAccount(account, g)
	expectEqual(t, v1alpha1.ReasonInvalidGuardrails, reasonOf(problem))
	expectEqual(t, edit(t, EditServiceAccount, account, spec(t, "serviceAccounts: {imagePullSecrets: [{name: p}]}")), gotAccount)
	gotNamespace, problem := EditNamespace(namespace, g)
	expectEqual(t, v1alpha1.ReasonInvalidGuardrails, reasonOf(problem))
	expectEqual(t, edit(t, EditNamespace, namespace, spec(t, "podSecurity: baseline")), gotNamespace)
}

func TestAdditionsGoWhateverBecameOfTheLedger(t *testing.T) {
	for name, tamper := range map[string]func(annotations map[string]string){
		"removed": func(annotations map[string]string) { delete(annotations, v1alpha1.AnnotationGuardrails) },
		"emptied": func(annotations map[string]string) { annotations[v1alpha1.AnnotationGuardrails] = "{}" },
		"rewritten": func(annotations map[string]string) {
			annotations[v1alpha1.AnnotationGuardrails] = `{"annotations":{"role":"a"}}`
		},
		"garbled": func(annotations map[string]string) { annotations[v1alpha1.AnnotationGuardrails] = "oops" },
	} {
		t.Run(name, func(t *testing.T) {
			original := decode[*corev1.ServiceAccount](t, "{metadata: {annotations: {same: x, other: x}}, imagePullSecrets: [{name: theirs}]}")
			g := spec(t, "serviceAccounts: {annotations: {same: x, role: a}, imagePullSecrets: [{name: theirs}, {name: ours}]}")
			account := edit(t, EditServiceAccount, original, g)
			additions := Additions{}.On(&account.ObjectMeta, account.ImagePullSecrets)
			tamper(account.Annotations)
			expectEqual(t, additions, additions.On(&account.ObjectMeta, account.ImagePullSecrets))

			account, _ = additions.EditServiceAccount(account, g)
			expectEqual(t, nil, AccountLacks(account, g))
			account, problem := additions.EditServiceAccount(account, v1alpha1.Guardrails{})
			if name == "garbled" {
				expectEqual(t, v1alpha1.ReasonConflict, reasonOf(problem))
				tamper(original.Annotations)
			}
			expectEqual(t, original, account)
		})
	}
}

// The status can lag behind the edit that put a former value back.
func TestValueThatWasPutBackIsNoAddition(t *testing.T) {
	original := decode[*corev1.Namespace](t, "metadata: {labels: {"+labelPodSecurity+": baseline}}")
	namespace := edit(t, EditNamespace, original, spec(t, "podSecurity: privileged"))
	additions := Additions{}.On(&namespace.ObjectMeta, nil)
	namespace = edit(t, EditNamespace, namespace, v1alpha1.Guardrails{})
	expectEqual(t, original, edit(t, additions.EditNamespace, namespace, v1alpha1.Guardrails{}))
}
