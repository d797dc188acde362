package plugin

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/forecast"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

var (
	diffSeed  = flag.Uint64("diff-seed", 1, "the seed of the random edits")
	diffEdits = flag.Int("diff-edits", 3, "how many random edits each writer makes")
)

// inSet is manifests with the label set.
func inSet(set, lines string) string {
	return strings.ReplaceAll(manifests(lines), "metadata: {", "metadata: {labels: {set: "+set+"}, ")
}

func helmUpgrade(t *testing.T, release, text string, serverSide bool) {
	t.Helper()
	chart := t.TempDir()
	testenv.Must(t, os.Mkdir(filepath.Join(chart, "templates"), 0o755))
	testenv.Must(t, os.WriteFile(filepath.Join(chart, "Chart.yaml"), []byte("{apiVersion: v2, name: tenants, version: 1.0.0}"), 0o644))
	testenv.Must(t, os.WriteFile(filepath.Join(chart, "templates", "all.yaml"), []byte(text), 0o644))
	env.Helm(t, "upgrade", "--install", release, chart, "--server-side="+strconv.FormatBool(serverSide), "--force-conflicts="+strconv.FormatBool(serverSide))
}

// choices are the values that a random edit gives to the fields of each kind. In each, @ stands for the name of the set.
var choices = map[string]map[string][]string{
	"TenantProfile": {
		"quota":             {"{pods: 4}", "{pods: 4, requests.cpu: 2}", "{pods: 8}"},
		"containerDefaults": {"{requests: {cpu: 100m}}"},
		"podSecurity":       {"baseline", "restricted"},
		"networkIsolation":  {"Isolated", "Open"},
	},
	"TenantTeam": {"budget": {"{pods: 6}", "{pods: 12}", "{pods: 40}"}, "members": {"[{kind: User, name: ada, role: Viewer}]"}},
	"TenantNamespace": {
		"profile":        {"@-1", "@-2"},
		"team":           {"@-1"},
		"quota":          {"{pods: 3}", "{pods: 7}"},
		"routes":         {"{pathPrefixes: [/@-x]}", "{pathPrefixes: [/@-x/v2]}", "{hosts: [@.example.com]}"},
		"state":          {"Suspended", "Offboarded", "Onboarded"},
		"unset":          {"[podSecurity]"},
		"pullSecretFrom": {"nowhere"},
	},
}

// files are the objects in somebody's repository, by kind and name, each with the fields of its spec.
type files map[string]map[string]string

var slots = []string{"TenantProfile @-1", "TenantProfile @-2", "TenantTeam @-1", "TenantNamespace @-1", "TenantNamespace @-2", "TenantNamespace @-3"}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// randomField returns a field of an object's kind, and a value for it.
func randomField(random *rand.Rand, slot string) (field, value string) {
	fields := choices[strings.Fields(slot)[0]]
	field = pick(random, slices.Sorted(maps.Keys(fields)))
	return field, pick(random, fields[field])
}

// edit adds or removes an object, or sets or removes a field. The first object stays, since no tool applies an empty file.
func (f files) edit(random *rand.Rand) {
	slot := pick(random, slots)
	field, value := randomField(random, slot)
	switch {
	case f[slot] == nil:
		f[slot] = map[string]string{field: value}
	case random.IntN(8) == 0 && slot != slots[0]:
		delete(f, slot)
	case random.IntN(3) == 0 && len(f[slot]) > 0:
		delete(f[slot], pick(random, slices.Sorted(maps.Keys(f[slot]))))
	default:
		f[slot][field] = value
	}
}

func (f files) text(set string) string {
	var lines string
	for _, slot := range slices.Sorted(maps.Keys(f)) {
		var spec []string
		for _, field := range slices.Sorted(maps.Keys(f[slot])) {
			spec = append(spec, field+": "+f[slot][field])
		}
		lines += slot + " {" + strings.Join(spec, ", ") + "}\n"
	}
	return inSet(set, strings.ReplaceAll(lines, "@", set))
}

// TestDiffEqualsTheControllerForRandomEdits has each tool apply a changing repository, while somebody else edits the cluster now and then.
func TestDiffEqualsTheControllerForRandomEdits(t *testing.T) {
	t.Parallel()
	for i, set := range []string{"by-apply", "by-ssa", "by-create", "by-helm3", "by-helm4"} {
		t.Run(set, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(*diffSeed, uint64(i)))
			repository := files{slots[0]: {"quota": "{pods: 4}"}, slots[2]: {"budget": "{pods: 12}"},
				slots[3]: {"profile": "@-1", "team": "@-1"}, slots[4]: {"profile": "@-1"}}
			if set == "by-create" {
				kubectlWith(t, repository.text(set), "create")
			} else {
				write(t, set, repository.text(set))
			}

			var unknown int
			for range *diffEdits {
				if slot := pick(random, slots); random.IntN(3) == 0 && repository[slot] != nil {
					field, value := randomField(random, slot)
					object := strings.Fields(strings.ReplaceAll(slot, "@", set))
					env.Kubectl(t, "patch", object[0], object[1], "--type=merge", "--patch", "spec: {"+field+": "+strings.ReplaceAll(value, "@", set)+"}")
				}
				for range 1 + random.IntN(3) {
					repository.edit(random)
				}
				unknown += checkForecast(t, set, repository.text(set))
			}
			t.Logf("With seed %d, %d of %d edits had a verdict that could not be known.", *diffSeed, unknown, *diffEdits)
		})
	}
}

// write applies a set's manifests with its tool, and prunes.
func write(t *testing.T, set, text string) {
	t.Helper()
	switch set {
	case "by-helm3", "by-helm4":
		helmUpgrade(t, set, text, set == "by-helm4")
	case "by-ssa":
		// kubectl prunes a server-side apply only through an ApplySet, which is not for cluster-scoped parents.
		kubectlWith(t, text, "apply", "--server-side", "--force-conflicts")
		for object := range specsOf(t, set) {
			if kind, name, _ := strings.Cut(object, "/"); !strings.Contains(text, "kind: "+kind+"\nmetadata: {labels: {set: "+set+"}, name: "+name+"}") {
				env.Kubectl(t, "delete", object, "--ignore-not-found")
			}
		}
	default:
		args := []string{"apply", "--prune", "--selector=set=" + set}
		for kind := range choices {
			args = append(args, "--prune-allowlist="+v1alpha1.SchemeGroupVersion.String()+"/"+kind)
		}
		kubectlWith(t, text, args...)
	}
}

// specsOf returns the stored specs of a set, by kind and name.
func specsOf(t *testing.T, set string) map[string]string {
	t.Helper()
	specs := map[string]string{}
	for kind := range choices {
		list, err := env.Resource(t, v1alpha1.SchemeGroupVersion.WithKind(kind), "").List(t.Context(), metav1.ListOptions{LabelSelector: "set=" + set})
		testenv.Must(t, err)
		for _, object := range list.Items {
			if object.GetDeletionTimestamp() == nil {
				specs[kind+"/"+object.GetName()] = fmt.Sprint(object.Object["spec"])
			}
		}
	}
	return specs
}

// failuresOf returns the reason of each tenant of a set that is Failed, once the controller has judged them all as they now are.
func failuresOf(t *testing.T, set string) map[string]string {
	t.Helper()
	failures := map[string]string{}
	for _, name := range []string{set + "-1", set + "-2", set + "-3"} {
		if tenant, err := env.Tenants().Get(t.Context(), name, metav1.GetOptions{}); testenv.Gone(tenant, err) == nil || tenant.DeletionTimestamp != nil {
			env.WaitTenantGone(t, name)
			continue
		}
		controller.AwaitLook(t, name)
		tenant := env.WaitFor(t, name, "a verdict", func(tenant *v1alpha1.TenantNamespace) bool { return tenant.Status.Phase != v1alpha1.PhasePending })
		if tenant.Status.Phase == v1alpha1.PhaseFailed {
			failures[name] = tenant.Status.Reason
		}
	}
	return failures
}

// checkForecast compares what diff says of some manifests with what applying them does. It returns 1 if diff could not know.
func checkForecast(t *testing.T, set, text string) (unknown int) {
	t.Helper()
	// A tenant that waits for room in a budget hears of it from another, so one look at each may not be the last.
	var foretold map[string]string
	testenv.Eventually(t, "the tenants to settle", func() error {
		foretold = failuresOf(t, set)
		return expect.Diff(foretold, failuresOf(t, set))
	})
	before := specsOf(t, set)
	printed := tryDiff(t, text, "--prune", "--selector=set="+set, "--output=json")
	if printed.Stdout == "" {
		t.Fatalf("diff failed on\n%s%s", text, printed.Stderr)
	}
	result := decode[forecast.Forecast](t, printed.Stdout)
	story := fmt.Sprintf("stored: %v\nfailing: %v\napplied:\n%s\nforecast: %s", before, foretold, text, printed.Stdout)

	write(t, set, text)
	after := specsOf(t, set)
	for _, slot := range slots {
		object := strings.NewReplacer(" ", "/", "@", set).Replace(slot)
		listed := slices.ContainsFunc(result.Objects, func(o forecast.Object) bool { return o.Kind+"/"+o.Name == object })
		// An empty list or map comes and goes with no effect.
		if bare := strings.NewReplacer("quota:map[] ", "", "routes:map[] ", "", "quota:map[]", "", "budget:map[]", ""); listed != (bare.Replace(before[object]) != bare.Replace(after[object])) {
			t.Fatalf("%s became %q, and diff listed it: %t\n%s", object, after[object], listed, story)
		}
	}

	var doubted []string
	for _, effect := range result.Tenants {
		delete(foretold, effect.Name)
		if effect.Failure != nil && effect.Failure.Reason == forecast.ReasonUnknown {
			doubted, unknown = append(doubted, effect.Name), 1
		} else if effect.Failure != nil {
			foretold[effect.Name] = effect.Failure.Reason
		}
	}
	if want := cmp.Or(unknown*exitDiffFailed, min(exitDiffers, len(result.Objects)+len(result.Tenants))); printed.ExitCode != want {
		t.Errorf("the exit code is %d, want %d\n%s", printed.ExitCode, want, story)
	}
	testenv.Eventually(t, "the forecast to come true\n"+story, func() error {
		failures := failuresOf(t, set)
		maps.DeleteFunc(failures, func(name, _ string) bool { return slices.Contains(doubted, name) })
		return expect.Diff(foretold, failures)
	})
	return unknown
}
