package fissioncli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// Command is a command line of the fission CLI.
type Command struct {
	// Namespace and Context are what it gives for --namespace and --kube-context.
	Namespace, Context string

	args []string
	// name is its first two words without their aliases, such as "spec apply".
	name         string
	database     string
	help, dryRun bool
}

var aliases = map[string]string{"fn": "function", "logs": "log", "specs": "spec", "ht": "httptrigger", "route": "httptrigger", "ar": "archive"}

// Parse reads the few flags that matter here. Whether the command line is right is for the CLI to say.
func Parse(args []string) Command {
	c := Command{args: args}
	flags := pflag.NewFlagSet("fission", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.StringVarP(&c.Namespace, "namespace", "n", "", "")
	flags.StringVar(&c.Context, "kube-context", "", "")
	flags.StringVar(&c.database, "dbtype", "", "")
	flags.BoolVar(&c.dryRun, "dry-run", false, "")
	flags.BoolVarP(&c.help, "help", "h", false, "")
	// The letters of a value, as in -ojson or --args -listen, would otherwise pass for flags.
	for _, name := range []string{"args", "command", "buildcmd", "body"} {
		flags.String(name, "", "")
	}
	flags.StringP("output", "o", "", "")
	flags.StringP("verbosity", "v", "", "")
	_ = flags.Parse(args)

	words := flags.Args()[:min(2, flags.NArg())]
	for i, word := range words {
		words[i] = cmp.Or(aliases[word], word)
	}
	c.name = strings.Join(words, " ")
	return c
}

const asAdministrator = "An administrator can run it with fission itself"

// refusals say why a command cannot work within a tenant, and what to do. A single word stands for all commands under it.
var refusals = map[string]string{
	"function test": "it calls a path of the router that is for Fission alone. Give the function a route with `route create`, and call the URL that this prints",
	"token":         "it signs in to Fission's router, which all tenants share. Ask the platform team for a token",
	"support":       "it reads the whole cluster. " + asAdministrator,
	"check":         "it looks at Fission's own pods. `kubectl tenancy status TENANT` says whether Fission serves your tenant",
	"tenant":        "tenants are TenantNamespaces here. Use `kubectl tenancy status`, or ask an administrator to run `kubectl tenancy onboard` or `offboard`",
}

// Refusal says why the command cannot work, or returns nil.
func (c Command) Refusal() error {
	first, _, _ := strings.Cut(c.name, " ")
	name, why := c.name, refusals[c.name]
	if refusals[first] != "" {
		name, why = first, refusals[first]
	}
	if c.name == "function log" && c.database != "" && c.database != "kubernetes" {
		name, why = "function log --dbtype "+c.database, "that database has the logs of all tenants. Leave out --dbtype to read those of the function's pods"
	}
	if why == "" || c.help {
		return nil
	}
	return fmt.Errorf("fission %s cannot work within a tenant: %s", name, why)
}

func (c Command) is(names ...string) bool { return slices.Contains(names, c.name) }

// readsSpecs says whether the objects come from a folder, which may name the namespace that it was first written for.
func (c Command) readsSpecs() bool { return strings.HasPrefix(c.name, "spec ") }

// arguments are those that the CLI gets.
func (c Command) arguments() []string {
	if c.is("spec apply") {
		return append(slices.Clone(c.args), "--force-namespace")
	}
	return c.args
}
