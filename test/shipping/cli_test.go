package shipping_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// The real CLI runs in test/e2e. Here a script stands in for it, and tells the test where the proxy is, so that the test makes the requests.

// withCLI prepares the plugin to run a shell script as the fission CLI, as the user dev.
func withCLI(t *testing.T, script, line string) *exec.Cmd {
	t.Helper()
	bin := t.TempDir()
	// A program that this process wrote itself could still be open in a child that another test is starting.
	write := exec.Command("sh", "-c", "cat >fission && chmod +x fission")
	write.Dir, write.Stdin = bin, strings.NewReader("#!/bin/sh\n"+script)
	testenv.Output(t, write)
	cmd := env.Command(testenv.Build(t, "cmd/kubectl-tenancy"), strings.Fields("fission --as=dev "+line)...)
	cmd.Env = append(cmd.Env, "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"), "KUBECONFIG="+testenv.Kubeconfig(t, front.Config(env.Plane.Config())))
	return cmd
}

// session is a command of the CLI that is under way.
type session struct {
	*testing.T
	cmd             *exec.Cmd
	address, config string
	stdin           io.Closer
	stdout          *bufio.Reader
	stderr          bytes.Buffer
}

func begin(t *testing.T, line string) *session {
	t.Helper()
	s := &session{T: t, cmd: withCLI(t, `trap 'exit 42' HUP; echo "$FISSION_STORAGESVC_URL" "$KUBECONFIG"; read -r _; exit 0`, line)}
	stdout, err := s.cmd.StdoutPipe()
	testenv.Must(t, err)
	s.stdin, err = s.cmd.StdinPipe()
	testenv.Must(t, err)
	s.stdout, s.cmd.Stderr = bufio.NewReader(stdout), &s.stderr
	testenv.Must(t, s.cmd.Start())
	t.Cleanup(func() { _ = s.cmd.Process.Kill() })
	_, err = fmt.Fscanln(s.stdout, &s.address, &s.config)
	testenv.Must(t, err)
	return s
}

func (s *session) send(code int, method, path, body string, header ...string) string {
	s.Helper()
	request, err := http.NewRequestWithContext(s.Context(), method, s.address+path, strings.NewReader(body))
	testenv.Must(s, err)
	request.Header.Set("Content-Type", "application/json")
	if len(header) > 0 {
		request.Header.Set(header[0], header[1])
	}
	response, err := http.DefaultClient.Do(request)
	testenv.Must(s, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != code {
		s.Fatalf("%s %s: %s, want %d: %s (%v)", method, path, response.Status, code, answer, err)
	}
	return string(answer)
}

// end lets the CLI exit, checks the plugin's exit code, and returns all that it has printed.
func (s *session) end(exitCode int) string {
	s.Helper()
	_ = s.stdin.Close()
	printed, _ := io.ReadAll(s.stdout)
	_ = s.cmd.Wait() // The exit code tells.
	if code := s.cmd.ProcessState.ExitCode(); code != exitCode {
		s.Errorf("exit code %d, want %d: %s%s", code, exitCode, printed, &s.stderr)
	}
	return string(printed) + s.stderr.String()
}

const api = "/apis/fission.io/v1"

func body(kind, name, spec string) string {
	return fmt.Sprintf(`{"apiVersion": "fission.io/v1", "kind": %q, "metadata": {"name": %q}, "spec": %s}`, kind, name, spec)
}

func TestTheCLIGetsItsInputAndGivesItsExitCode(t *testing.T) {
	t.Parallel()
	cmd := withCLI(t, `cat; echo "$@"; exit 7`, "-n pay -- fn create --args -listen=:80 --code -")
	cmd.Stdin = strings.NewReader("code\n")
	expect.Equal(t, testenv.Result{Stdout: "code\nfn create --args -listen=:80 --code -\n", ExitCode: 7}, testenv.Run(t, cmd))
	expect.Equal(t, 128+int(syscall.SIGTERM), testenv.Run(t, withCLI(t, "kill $$", "version")).ExitCode)

	s := begin(t, "fn log --follow")
	testenv.Must(t, s.cmd.Process.Signal(syscall.SIGHUP))
	_, _ = s.stdout.Peek(1) // It returns once the plugin has ended.
	s.end(42)
	if _, err := os.Stat(filepath.Dir(s.config)); err == nil {
		t.Errorf("%s is left", s.config)
	}

	missing := withCLI(t, "", "version")
	missing.Env = append(missing.Env, "PATH="+t.TempDir())
	expectText(t, testenv.Run(t, missing).Stderr, "https://fission.io/")
	for line, why := range map[string]string{
		"fn test --name a": "route create", "-- -v 2 token create": "platform team", "fn logs --dbtype=loki": "Leave out --dbtype", "tenant list": "kubectl tenancy",
		"-n pay -- fn list -n tax": "give -n once", "": "give a command",
	} {
		expectText(t, testenv.Run(t, withCLI(t, "", line)).Stderr, why)
	}
}

func TestTheProxyServesOneUserInOneTenant(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"here", "there"} {
		onboard(t, name, "")
		env.ApplyYAML(t, object("Function", name, "of-"+name, "{}"))
	}
	s := begin(t, "fn list -n here")
	if listed := s.send(http.StatusOK, "GET", api+"/functions", ""); !strings.Contains(listed, "of-here") || strings.Contains(listed, "of-there") {
		t.Errorf("it lists %s", listed)
	}
	expectText(t, s.send(http.StatusForbidden, "DELETE", api+"/namespaces/there/functions/of-there", ""), "is for tenant here")
	s.send(http.StatusForbidden, "GET", "/api/v1/nodes", "")
	info, err := os.Stat(filepath.Dir(s.config))
	testenv.Must(t, err)
	expect.Equal(t, os.FileMode(0o700), info.Mode().Perm())
	secret := s.address
	for _, s.address = range []string{secret[:strings.LastIndex(secret, "/")], secret[:len(secret)-1] + "0"} {
		s.send(http.StatusForbidden, "GET", api+"/functions", "")
		s.send(http.StatusForbidden, "GET", "/v1/archive", "")
	}
	s.end(0)

	// A folder names the namespace that it was first written for.
	s = begin(t, "-n here spec destroy")
	s.send(http.StatusNotFound, "DELETE", api+"/namespaces/there/functions/of-there", "")
	s.send(http.StatusOK, "DELETE", api+"/namespaces/there/functions/of-here", "")
	s.end(0)
}

func TestArchivesAreSignedWithTheTenantsKey(t *testing.T) {
	t.Parallel()
	onboard(t, "signer", "")
	others := storage.Put("signer-other", 1)
	form := "--b\r\nContent-Disposition: form-data; name=uploadfile; filename=a\r\n\r\n" + strings.Repeat("x", 1000) + "\r\n--b--\r\n"
	s := begin(t, "-n signer archive upload")
	id := expect.YAML[struct{ ID string }](t, s.send(http.StatusOK, "POST", "/v1/archive", form, "Content-Type", "multipart/form-data; boundary=b")).ID
	expect.Equal(t, true, storage.Of("signer")[id] > 1000)
	s.send(http.StatusOK, "HEAD", "/v1/archive?id="+id, "")
	s.send(http.StatusNotFound, "DELETE", "/v1/archive?id="+others, "")
	s.send(http.StatusRequestEntityTooLarge, "POST", "/v1/archive", "", "X-File-Size", strconv.Itoa(255<<20+1))
	expectText(t, s.end(0), "at most 255 MiB")
}

func TestOneTriggerIsPlacedInEachTenant(t *testing.T) {
	t.Parallel()
	const written = `{"functionref":{"name":"hello","type":"name"},"later":true,"methods":["GET"],"relativeurl":"/hello"}`
	for name, c := range map[string]struct{ routes, url string }{
		"placed-dev":  {"{}", router + "/placed-dev/hello"},
		"placed-prod": {"{hosts: [z.placed.example.com, a.placed.example.com], pathPrefixes: [/placed]}", "https://z.placed.example.com/hello"},
	} {
		onboard(t, name, "routes: "+c.routes)
		s := begin(t, "-n "+name+" spec apply")
		s.send(http.StatusCreated, "POST", api+"/namespaces/"+name+"/httptriggers", body("HTTPTrigger", "hello", written))
		listed := expect.YAML[struct {
			fission.ObjectList `json:",inline"`
		}](t, s.send(http.StatusOK, "GET", api+"/httptriggers", "")).Items[0]
		expect.Equal(t, written, string(listed.Spec))
		expect.Equal(t, nil, listed.Annotations)
		expectText(t, s.end(0), "hello: GET "+c.url+"\n")
	}

	// Once the tenant has moved, the CLI is to find the trigger changed.
	onboard(t, "placed-dev", "routes: {pathPrefixes: [/moved]}")
	testenv.Eventually(t, "the stored trigger to show", func() error {
		s := begin(t, "-n placed-dev spec apply")
		defer s.end(0)
		return expect.Diff(true, strings.Contains(s.send(http.StatusOK, "GET", api+"/httptriggers", ""), `"relativeurl":"/placed-dev/hello"`))
	})
}

// Scenario 78.
func TestAChangedSourceIsBuiltAndAFailedBuildFailsTheCommand(t *testing.T) {
	t.Parallel()
	onboard(t, "rebuilt", "")
	finish := func(status string) {
		env.Kubectl(t, "patch", "package", "code", "-n", "rebuilt", "--subresource=status", "--type=merge", "--patch=status: {buildlog: no such module, buildstatus: "+status+"}")
	}
	const status = "get package code -n rebuilt -o jsonpath={.status.buildstatus}"
	env.ApplyYAML(t, object("Package", "rebuilt", "code", "{source: {literal: eA==}, deployment: {url: built}}"))
	env.ApplyYAML(t, object("Function", "rebuilt", "hello", "{package: {packageref: {name: code, resourceversion: '1'}}}"))
	finish(fission.BuildSucceeded)
	version := env.Kubectl(t, "get", "package", "code", "-n", "rebuilt", "-o", "jsonpath={.metadata.resourceVersion}")

	s := begin(t, "-n rebuilt spec apply")
	s.send(http.StatusOK, "GET", api+"/packages", "")
	expectText(t, s.send(http.StatusOK, "GET", api+"/functions", ""), `"resourceversion":"`+version+`"`)
	changed := strings.Replace(body("Package", "code", `{"source": {"literal": "eQ=="}}`), `"code"`, `"code", "resourceVersion": "`+version+`"`, 1)
	s.send(http.StatusOK, "PUT", api+"/namespaces/rebuilt/packages/code", changed)
	awaitOutput(t, fission.BuildSucceeded, status)
	testenv.Must(t, s.stdin.Close())
	awaitOutput(t, fission.BuildPending, status)
	finish(fission.BuildFailed)
	expectText(t, s.end(1), "the build of Package code failed", "no such module")

	// A run that was killed has left the source unbuilt.
	finish(fission.BuildSucceeded)
	s = begin(t, "-n rebuilt --wait=false spec apply")
	s.send(http.StatusOK, "GET", api+"/packages", "")
	s.end(0)
	awaitOutput(t, fission.BuildPending, status)
}
