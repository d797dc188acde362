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
