//go:build linux

package bench

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/procfs"

	"github.com/fission-tenancy/fission-tenancy/test/framework/programs"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// The figures of docs/reference/performance.md stand between these lines. Those with everything on come from a run of their own.
const (
	beginMark      = "<!-- Begin figures: written by make bench ARGS=-publish -->\n"
	everythingMark = "<!-- Begin figures with everything on: written by make bench ARGS=-publish -->\n"
	endMark        = "<!-- End figures -->\n"
)

type report struct {
	setting string
	results []*result
}

func (r *report) markdown() string {
	compared, full := r.sections()
	return strings.TrimSpace(compared+"\n"+full) + "\n"
}

// sections returns the comparison of contenders, and the figures with everything on. Each is empty if none of its columns ran.
func (r *report) sections() (compared, full string) {
	columns := map[bool][]*result{}
	for _, one := range r.results {
		columns[one.contender == everything] = append(columns[one.contender == everything], one)
	}
	if results := columns[false]; results != nil {
		compared = fmt.Sprintf("%s\n\n![Tenants Ready over time](%s)\n\n%s", r.setting, chartFile, tabulate(results, rows)+ratios(results))
	}
	if results := columns[true]; results != nil {
		full = fmt.Sprintf("%s\n\n%s", r.setting, tabulate(results, everythingRows))
	}
	return compared, full
}

func tabulate(results []*result, measures []*measure) string {
	figures := [][]string{{""}, {"Tenants waiting"}}
	for _, one := range results {
		figures[0] = append(figures[0], titles[one.contender])
		figures[1] = append(figures[1], whole(float64(one.tenants)))
	}
	for _, m := range measures {
		row := []string{m.name}
		for _, one := range results {
			row = append(row, cell(m, one.rounds(m)))
		}
		if strings.Join(row[1:], "") != "" {
			figures = append(figures, row)
		}
	}
	return table(figures)
}

// ratios compares our controller with each rival round by round, since a machine's speed drifts more between rounds than within one.
func ratios(results []*result) string {
	lines := [][]string{{"Ours against", "Tenants", "Rounds", "Median", "Range"}}
	for _, pair := range []struct {
		title, rival string
		m            *measure
	}{{"The floor's time", floor, allReady}, {"Fission's time", theirs, allReady}, {"Fission's CPU", theirs, controllerCPU}} {
		for _, own := range results {
			at := slices.IndexFunc(results, func(r *result) bool { return r.contender == pair.rival && r.tenants == own.tenants })
			if own.contender != ours || at < 0 {
				continue
			}
			mine, others := own.allRounds(), results[at].allRounds()
			var each []float64
			for i := range min(len(mine), len(others)) {
				if ratio := mine[i].figure(pair.m) / others[i].figure(pair.m); !math.IsNaN(ratio) {
					each = append(each, ratio)
				}
			}
			if len(each) > 1 {
				lines = append(lines, []string{pair.title, whole(float64(own.tenants)), whole(float64(len(each))), decimal(median(each)), decimal(slices.Min(each)) + " to " + decimal(slices.Max(each))})
			}
		}
	}
	if len(lines) == 1 {
		return ""
	}
	return "\n" + table(lines)
}

func cell(m *measure, rounds []float64) string {
	if len(rounds) == 0 {
		return ""
	}
	return m.format(median(rounds))
}

func table(lines [][]string) string {
	var text strings.Builder
	for i, cells := range lines {
		fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | "))
		if i == 0 {
			fmt.Fprintf(&text, "|---|%s\n", strings.Repeat("--:|", len(cells)-1))
		}
	}
	return text.String()
}

// describeSetting says what the figures were measured with. The load shows whether the machine was idle.
func describeSetting(t *testing.T) string {
	proc, err := procfs.NewDefaultFS()
	testenv.Must(t, err)
	load, err := proc.LoadAvg()
	testenv.Must(t, err)
	model := runtime.GOARCH
	if cpus, err := proc.CPUInfo(); err == nil && len(cpus) > 0 {
		model = cmp.Or(cpus[0].ModelName, model)
	}
	version := func(program string) string {
		line, _, _ := strings.Cut(testenv.Output(t, exec.Command(testenv.Program(t, program), "--version")), "\n")
		return strings.Replace(line, " Version:", "", 1)
	}
	installed := "stand-ins for Fission"
	if os.Getenv(manifestsVariable) != "" {
		installed = "Fission 1.27's manifests"
	}
	command := "make bench TENANTS=" + *tenantsFlag
	for _, variable := range []string{manifestsVariable, bundleVariable} {
		if os.Getenv(variable) != "" {
			command = variable + "=... " + command
		}
	}
	var args []string
	for _, name := range []string{"contenders", "rounds", "onboarding-only", "controller-flags", "profile"} {
		if given := flag.Lookup(name); given.Value.String() != given.DefValue {
			args = append(args, "-"+name+"="+given.Value.String())
		}
	}
	if args != nil {
		command += " ARGS='" + strings.Join(args, " ") + "'"
	}
	return fmt.Sprintf("Measured by `%s` on %d cores (%s; load %.1f at the start),\nwith %s, %s, %s and %s.",
		command, runtime.NumCPU(), model, load.Load1, runtime.Version(), version(programs.APIServer), version(programs.Etcd), installed)
}

func publish(t *testing.T, r *report) {
	compared, full := r.sections()
	if compared != "" {
		replaceFigures(t, beginMark, compared)
		writeFile(t, testenv.Path("docs", "reference", chartFile), chart(r.results))
	}
	if full != "" {
		replaceFigures(t, everythingMark, full)
	}
}

func replaceFigures(t *testing.T, mark, figures string) {
	path := testenv.Path("docs", "reference", "performance.md")
	page, err := os.ReadFile(path)
	testenv.Must(t, err)
	before, rest, _ := strings.Cut(string(page), mark)
	_, after, found := strings.Cut(rest, endMark)
	if !found {
		t.Fatalf("%s lacks the lines %q and %q", path, mark, endMark)
	}
	writeFile(t, path, before+mark+figures+endMark+after)
}

func TestTheReportShowsOnlyWhatWasMeasured(t *testing.T) {
	r := &report{results: []*result{
		{contender: floor, tenants: 1000, figures: map[*measure]float64{allReady: 8}},
		{contender: ours, tenants: 1000, figures: map[*measure]float64{allReady: 10, restartWrites: 1020}},
		{contender: ours, tenants: 10000, figures: map[*measure]float64{allReady: 150}},
		{contender: everything, tenants: 100, figures: map[*measure]float64{allReady: 5}},
	}}
	text := r.markdown()
	for _, want := range []string{
		"| All Ready | 8.0 s | 10.0 s | 150.0 s |",
		"| Tenants waiting | 100 |\n| All Ready | 5.0 s |",
		"| Writes on restart |  | 1,020 |  |",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
	if strings.Contains(text, "Fission") || strings.Contains(text, "memory") {
		t.Errorf("it shows what was not measured:\n%s", text)
	}
}

func TestRatiosAreTakenRoundByRound(t *testing.T) {
	rounds := func(contender string, times ...float64) *result {
		first := &result{contender: contender, tenants: 1000, figures: map[*measure]float64{allReady: times[0]}}
		for _, took := range times[1:] {
			first.repeats = append(first.repeats, &result{figures: map[*measure]float64{allReady: took}})
		}
		return first
	}
	text := (&report{results: []*result{rounds(floor, 10, 20, 40), rounds(ours, 30, 25, 60)}}).markdown()
	for _, want := range []string{"| All Ready | 20.0 s | 30.0 s |", "| The floor's time | 1,000 | 3 | 1.50 | 1.25 to 3.00 |"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}
