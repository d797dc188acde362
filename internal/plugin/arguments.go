package plugin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// completionTimeout keeps an unreachable cluster from freezing the user's shell.
const completionTimeout = 3 * time.Second

// kinds may stand before a name, as in the output of kubectl get -o name.
var kinds = []string{"namespace", "namespaces", "ns", "tns", "tenantnamespace", "tenantnamespaces", "tenantnamespace." + v1alpha1.GroupName}

// readNames checks a command's arguments, and stores the names in them, sorted.
func readNames(names *[]string, required bool) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) (err error) {
		var words []string
		for i, arg := range args {
			// Otherwise --wait false would onboard a namespace named false.
			if dash := command.ArgsLenAtDash(); (arg == "true" || arg == "false") && (dash < 0 || i < dash) {
				return fmt.Errorf("write a flag's value as --flag=%s; for a tenant of that name, put -- before it", arg)
			}
			words = append(words, strings.Fields(arg)...)
		}
		for i, word := range words {
			if kind, name, found := strings.Cut(word, "/"); found && name != "" && slices.Contains(kinds, kind) {
				words[i] = name
			}
		}
		if *names, err = marks.ParseList(strings.Join(words, ",")); err != nil {
			return err
		}
		// An empty argument is a script's unset variable, and does not mean every tenant.
		if len(*names) == 0 && (required || len(args) > 0) {
			return errors.New("name at least one tenant")
		}
		return nil
	}
}

// nameValue is a flag that names a namespace or a team.
type nameValue struct{ name *string }

func (v nameValue) String() string { return *v.name }
func (nameValue) Type() string     { return "string" }

func (v nameValue) Set(name string) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return errors.New("use at most 63 lower-case letters, digits and hyphens")
	}
	*v.name = name
	return nil
}

// choice is a flag with a fixed set of values, which it takes in any letter case.
type choice[T ~string] struct {
	value   *T
	allowed []string
}

func (c choice[T]) String() string { return string(*c.value) }
func (choice[T]) Type() string     { return "string" }

func (c choice[T]) Set(text string) error {
	for _, allowed := range c.allowed {
		if strings.EqualFold(text, allowed) {
			*c.value = T(allowed)
			return nil
		}
	}
	return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
}

func addChoice[T ~string](command *cobra.Command, value *T, name, shorthand, usage string, allowed ...T) {
	c := choice[T]{value: value}
	for _, one := range allowed {
		c.allowed = append(c.allowed, string(one))
	}
	command.Flags().VarP(c, name, shorthand, usage+". One of: "+strings.Join(c.allowed, ", "))
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.allowed, cobra.ShellCompDirectiveNoFileComp)))
}

// complete offers those of the cluster's names that fit what was typed, and are not on the command line yet.
func (a *app) complete(list func(context.Context, *cluster.Client) ([]string, error)) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(command.Context(), completionTimeout)
		defer cancel()
		var names []string
		if client, err := a.connect(); err == nil {
			names, _ = list(ctx, client) // A shell has no place for an error.
		}
		return slices.DeleteFunc(names, func(name string) bool {
			return !strings.HasPrefix(name, typed) || slices.Contains(args, name)
		}), cobra.ShellCompDirectiveNoFileComp
	}
}

// namesOf lists the objects of one of our cluster-scoped resources.
func namesOf(resource string) func(context.Context, *cluster.Client) ([]string, error) {
	return func(ctx context.Context, client *cluster.Client) ([]string, error) {
		objects, err := client.Metadata(ctx, v1alpha1.SchemeGroupVersion.WithResource(resource), metav1.ListOptions{})
		return cluster.Names(objects[""]), err
	}
}

func (a *app) onboardableNames(ctx context.Context, client *cluster.Client) ([]string, error) {
	controller, err := client.Controller(ctx, a.overrides)
	if err != nil {
		return nil, err
	}
	namespaces, err := client.Namespaces(ctx)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(namespaces)), func(name string) bool { return controller.Refusal(name) != nil }), err
}
