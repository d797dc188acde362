package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func environment(static *string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		if name != staticVariable || static == nil {
			return "", false
		}
		return *static, true
	}
}

func TestStaticList(t *testing.T) {
	for name, tc := range map[string]struct {
		args     []string
		variable *string
		want     []string
	}{
		"unset":              {want: nil},
		"empty variable":     {variable: new(""), want: []string{}},
		"empty flag":         {args: []string{"--static-namespaces="}, variable: new("a"), want: []string{}},
		"variable":           {variable: new(" b, a,,b ,\r\n"), want: []string{"a", "b"}},
		"flag wins":          {args: []string{"--static-namespaces", "c"}, variable: new("Not valid!"), want: []string{"c"}},
		"flag given twice":   {args: []string{"--static-namespaces=b", "--static-namespaces=a"}, want: []string{"a", "b"}},
		"one name on a line": {variable: new("a\nb\n"), want: []string{"a", "b"}},
	} {
		opts, err := parseOptions(tc.args, environment(tc.variable))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if diff := cmp.Diff(tc.want, opts.config.StaticNamespaces); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestBadStaticVariableIsNamed(t *testing.T) {
	_, err := parseOptions(nil, environment(new("team-a;team-b")))
	if err == nil || !strings.Contains(err.Error(), `invalid FISSION_RESOURCE_NAMESPACES: "team-a;team-b"`) {
		t.Errorf("got %v", err)
	}
}

func TestBadFlags(t *testing.T) {
	for args, want := range map[string]string{
		"--wrokers=3":                         "unknown flag: --wrokers",
		"--workers=0":                         "invalid --workers",
		"--workers=-2":                        "invalid --workers -2",
		"--namespace=A":                       `invalid --namespace "A"`,
		"--namespace=A --fission-namespace=B": `invalid --fission-namespace "B"`,
		"--removed-retention=-1s":             "invalid --removed-retention -1s",
		"--external-removal-timeout=-1s":      "invalid --external-removal-timeout -1s",
		"--retry-interval=-1s":                "invalid --retry-interval -1s",
		"--resync-interval=1ns":               "invalid --resync-interval 1ns",
		"--retry-interval=30":                 `missing unit in duration "30"`,
		"--removed-retention=0":               "invalid --removed-retention",
		"--fission-namespace=":                "invalid --fission-namespace",
		"--leader-elect false":                `unexpected argument "false"`,
		"--static-namespaces=a, b":            `unexpected argument "b"`,
		"--static-namespaces=Team-A":          `invalid --static-namespaces: "Team-A"`,
		"--external-components=timer":         `invalid --external-components "timer"`,
		"--enrollment-removal-strategy=never": `invalid --enrollment-removal-strategy "never"`,
		"--log-level=loud":                    "--log-level",
		"--log-level=fatal":                   "invalid --log-level",
		"--log-format=xml":                    "invalid --log-format",
		"--kube-api-qps=-1":                   "invalid --kube-api-qps",
		"--kube-api-qps=NaN":                  "invalid --kube-api-qps",
		"--kube-api-burst=5":                  "no effect without --kube-api-qps",
	} {
		if _, err := parseOptions(strings.Fields(args), environment(nil)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
}

func TestValuesThatMayBeZeroOrUntidy(t *testing.T) {
	opts, err := parseOptions([]string{"--http-address=", "--kube-api-qps=0", "--kubeconfig=", "--external-components=router, executor,"}, environment(nil))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"router", "executor"}, opts.config.ExternalComponents); diff != "" {
		t.Error(diff)
	}
}
