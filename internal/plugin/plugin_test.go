package plugin

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/cli-runtime/pkg/genericclioptions"
)

func TestOnlyYesConfirms(t *testing.T) {
	for answer, want := range map[string]bool{"y\n": true, " YES \r\n": true, "yes": true, "": false, "\n": false, "n\n": false, "yes, but\n": false} {
		if got := confirm(strings.NewReader(answer), io.Discard, "Offboard?"); got != want {
			t.Errorf("%q gave %t", answer, got)
		}
	}
}

func TestAKubeconfigWithNoContextIsNamed(t *testing.T) {
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	flags := genericclioptions.NewConfigFlags(false)
	*flags.KubeConfig = filepath.Join(t.TempDir(), "empty")
	if err := os.WriteFile(*flags.KubeConfig, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := restConfig(flags); err == nil || !strings.Contains(err.Error(), "no cluster is configured") {
		t.Errorf("got %v", err)
	}
	*flags.APIServer = "https://cluster.invalid"
	if config, err := restConfig(flags); err != nil || config.Host != *flags.APIServer {
		t.Errorf("with --server: %v, %v", config, err)
	}
}

func TestTheSpinnerLeavesABlankLine(t *testing.T) {
	var terminal strings.Builder
	spin(&terminal, func() int64 { return 7 })()
	frames := strings.Split(terminal.String(), "\r")
	drawn, blanked := frames[len(frames)-3], frames[len(frames)-2]
	if !strings.Contains(drawn, "7 answers") || blanked != strings.Repeat(" ", len(drawn)) || frames[len(frames)-1] != "" {
		t.Errorf("it wrote %q", terminal.String())
	}
}

func TestATenantsTextKeepsToItsCell(t *testing.T) {
	var out strings.Builder
	printTable(&out, "", [][]string{{"a\tb\n\x1b", "", "c"}})
	if want := `a\tb\n\x1b   -   c` + "\n"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}

func TestWrapLeavesNothingOut(t *testing.T) {
	items := strings.Fields(strings.Repeat("a-long-name ", 40))
	lines := wrap("stops:", items)
	if got := strings.Join(strings.Fields(strings.Join(lines, " ")), " "); len(lines) < 4 || got != "stops: "+strings.Join(items, ", ") {
		t.Errorf("got %q", lines)
	}
}
