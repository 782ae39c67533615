package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

// exitError ends the process with a code of the command's choosing. Without a cause, nothing is printed.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string {
	if e.cause == nil {
		return fmt.Sprintf("exit status %d", e.code)
	}
	return e.cause.Error()
}

func (e exitError) Unwrap() error { return e.cause }

// Execute runs the root command, prints its error, and returns the process's exit code.
func Execute(root *cobra.Command) int {
	command, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	exit := exitError{code: 1, cause: err}
	if errors.As(err, &exit); exit.cause != nil {
		// Only for a client of a cluster: `up` itself can be refused too.
		if command.Flag("kubeconfig") != nil {
			err = explainRefusal(err)
		}
		root.PrintErrln("Error:", explainMissingAPI(err))
	}
	return exit.code
}

// exitFailed is the code of a command that could not give its answer.
const exitFailed = 2

// withFailureCode makes every error of a finished command, a bad flag or argument too, exit with exitFailed unless it has its own code.
// It is for commands whose code 1 is an answer.
func withFailureCode(command *cobra.Command) *cobra.Command {
	coded := func(err error) error {
		if err == nil || errors.As(err, &exitError{}) {
			return err
		}
		return exitError{exitFailed, err}
	}
	run, args := command.RunE, command.Args
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return coded(err) })
	command.RunE = func(c *cobra.Command, given []string) error { return coded(run(c, given)) }
	command.Args = func(c *cobra.Command, given []string) error {
		err := errors.Join(c.ValidateRequiredFlags(), c.ValidateFlagGroups())
		if args != nil {
			err = errors.Join(args(c, given), err)
		}
		return coded(err)
	}
	return command
}
