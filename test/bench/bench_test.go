//go:build linux

package bench

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

var (
	tenantsFlag    = flag.String("tenants", "", "numbers of tenants, with commas")
	contendersFlag = flag.String("contenders", "alone,floor,ours,fission", "any of alone, floor, confined, ours, fission and everything")
	roundsFlag     = flag.Int("rounds", 1, "how often the contenders take turns; rounds after the first measure only the onboarding")
	onboardingOnly = flag.Bool("onboarding-only", false, "stop once the waiting tenants are Ready")
	controllerArgs = flag.String("controller-flags", "", "more flags for our controller, with spaces")
	profileFlag    = flag.Bool("profile", false, "write CPU and heap profiles of our controller, step by step; they add to its figures")
	outFlag        = flag.String("out", testenv.Path(".run", "bench"), "folder for the table, the chart and the profiles")
	publishFlag    = flag.Bool("publish", false, "put the table and the chart into docs/reference/performance.md")
)

const (
	// The contenders.
	alone      = "alone"    // Our controller with no Fission installed.
	floor      = "floor"    // A bare client with every right.
	confined   = "confined" // The bare client under our account and its admission policies.
	ours       = "ours"
	theirs     = "fission"
	everything = "everything" // Our controller and a standby, with teams, profiles, members, routes and previews.

	aloneTenants = 200
	samples      = 21
)

var contenders = map[string]func(*trial){
	alone: measureAlone, floor: measureFloor, confined: measureConfined, ours: measureOurs, theirs: measureFission, everything: measureEverything,
}

func TestBench(t *testing.T) {
	if *tenantsFlag == "" {
		t.Skip("run make bench")
	}
	planned, err := planRuns(*tenantsFlag, *contendersFlag)
	testenv.Must(t, err)
	if os.Getenv(bundleVariable) == "" {
		planned = slices.DeleteFunc(planned, func(r *result) bool { return r.contender == theirs })
	}
	testenv.Must(t, os.MkdirAll(*outFlag, 0o750))
	done := &report{setting: describeSetting(t)}
	for round := range *roundsFlag {
		for _, first := range planned {
			r := first
			if round > 0 {
				r = &result{contender: first.contender, tenants: first.tenants}
				first.repeats = append(first.repeats, r)
			} else {
				done.results = append(done.results, r)
			}
			t.Run(r.String(), func(t *testing.T) {
				contenders[r.contender](&trial{T: t, result: r, samples: samples, onboardingOnly: *onboardingOnly || round > 0})
			})
			writeFile(t, filepath.Join(*outFlag, "performance.md"), done.markdown())
			writeFile(t, filepath.Join(*outFlag, chartFile), chart(done.results))
		}
	}
	fmt.Printf("\n%s\nWritten to %s\n", done.markdown(), *outFlag)
	if *publishFlag && !t.Failed() {
		publish(t, done)
	}
}

// TestBenchMeasuresEveryRow keeps the benchmark working. It judges no figure.
func TestBenchMeasuresEveryRow(t *testing.T) {
	if testing.Short() {
		t.Skip("run make bench")
	}
	small := &report{results: []*result{{contender: floor, tenants: 3}, {contender: ours, tenants: 3}, {contender: everything, tenants: 3}}}
	t.Run("trials", func(t *testing.T) {
		for _, r := range small.results {
			t.Run(r.contender, func(t *testing.T) {
				t.Parallel()
				contenders[r.contender](&trial{T: t, result: r, samples: 1})
			})
		}
	})
	if writes := small.results[0].figures[writesPerTenant]; writes != 13 {
		t.Errorf("the audit log has %v writes per tenant of the floor", writes)
	}
	for r, wanted := range map[*result][]*measure{small.results[1]: rows, small.results[2]: everythingRows} {
		for _, row := range wanted {
			if _, measured := r.figures[row]; !measured {
				t.Errorf("%s lacks %q in:\n%s", r, row.name, small.markdown())
			}
		}
	}
}

// planRuns lists the runs in order. Fission's time grows with the square of the tenants, so it runs once.
func planRuns(sizes, names string) (planned []*result, err error) {
	for i, size := range strings.Split(sizes, ",") {
		tenants, err := strconv.Atoi(strings.TrimSpace(size))
		if err != nil || tenants < samples {
			return nil, fmt.Errorf("-tenants has %q: give numbers from %d up, such as 1000,10000", size, samples)
		}
		for name := range strings.SplitSeq(names, ",") {
			switch name = strings.TrimSpace(name); {
			case contenders[name] == nil:
				return nil, fmt.Errorf("-contenders has %q: give any of alone, floor, confined, ours, fission and everything", name)
			case i > 0 && (name == alone || name == theirs):
			case name == alone:
				planned = append(planned, &result{contender: name, tenants: aloneTenants})
			default:
				planned = append(planned, &result{contender: name, tenants: tenants})
			}
		}
	}
	return planned, nil
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	testenv.Must(t, os.WriteFile(path, []byte(content), 0o600))
}
