package subprocess_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/fission-tenancy/fission-tenancy/test/framework/subprocess"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func firstLine(t *testing.T, process *subprocess.Process) (line string) {
	testenv.Eventually(t, "a line of output", func() error {
		var found bool
		if line, _, found = strings.Cut(process.Output(), "\n"); !found {
			return errors.New("there is none")
		}
		return nil
	})
	return line
}

func TestStopKillsAProcessThatIgnoresSIGTERM(t *testing.T) {
	process := testenv.StartProcess(t, exec.Command("sh", "-c", "trap '' TERM; echo deaf; exec sleep 600"))
	firstLine(t, process)
	if state := process.Stop(10 * time.Millisecond); state.String() != "signal: killed" || !process.Exited() {
		t.Errorf("it ended with %s", state)
	}
}

func TestAChildEndsWhenItsParentIsKilled(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux offers this")
	}
	const variable = "SUBPROCESS_TEST_LOG"
	if log := os.Getenv(variable); log != "" {
		child, err := subprocess.Start(exec.Command("sleep", "600"), log)
		testenv.Must(t, err)
		fmt.Println(child.PID())
		child.Wait()
		return
	}
	cmd := exec.Command(os.Args[0], "-test.run="+t.Name())
	cmd.Env = append(os.Environ(), variable+"="+filepath.Join(t.TempDir(), "log"))
	parent := testenv.StartProcess(t, cmd)
	commandLine := "/proc/" + firstLine(t, parent) + "/cmdline"
	_, err := os.Stat(commandLine)
	testenv.Must(t, err)

	parent.Kill()
	testenv.Eventually(t, "the child to end", func() error {
		if content, _ := os.ReadFile(commandLine); len(content) > 0 {
			return fmt.Errorf("%q runs", content)
		}
		return nil
	})
}
