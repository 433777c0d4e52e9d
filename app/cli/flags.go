package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// takes accepts from least to most arguments. A surplus one is not quoted, since it may be a secret.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		var wanted string
		switch {
		case len(args) < least:
			wanted = when(least != most, "at least ") + plural(least, "argument")
		case len(args) > most:
			wanted = when(least != most, "at most ") + plural(most, "argument")
		default:
			return nil
		}
		return fmt.Errorf("`%s` takes %s, and was given %d", cmd.CommandPath(), wanted, len(args))
	}
}

// explainFlag words a bad number or switch as other bad values are worded.
func explainFlag(_ *cobra.Command, err error) error {
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if _, unparsed := errors.AsType[*strconv.NumError](err); !ok || !unparsed {
		return err
	}
	wanted := "a whole number" + when(errors.Is(err, strconv.ErrRange), " within its range")
	if invalid.GetFlag().Value.Type() == "bool" {
		wanted = "true or false"
	}
	return fmt.Errorf("--%s takes %s, not %q", invalid.GetFlag().Name, wanted, invalid.GetValue())
}

func listed[T ~string](values []T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", ")
}

func oneOf[T ~string](value *T, values ...T) func(string) error {
	return func(text string) error {
		if *value = T(text); !slices.Contains(values, *value) {
			return fmt.Errorf("it takes one of: %s", listed(values))
		}
		return nil
	}
}

const moments = "2027-01-31, '2027-01-31 14:00' or RFC 3339, or an age such as 90m, 12h or 7d"

// moment reads a time, which is local unless it has a zone.
func moment(value *time.Time) func(string) error {
	return func(text string) (err error) {
		for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", time.DateTime, time.RFC3339} {
			if *value, err = time.ParseInLocation(layout, text, time.Local); err == nil {
				return nil
			}
		}
		var age time.Duration
		err = span(&age)(text)
		if *value = time.Now().Add(-age); err != nil {
			return errors.New("it takes " + moments)
		}
		return nil
	}
}

// span reads a length of time, which may be in days.
func span(value *time.Duration) func(string) error {
	return func(text string) (err error) {
		if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
			text = fmt.Sprint(24*days, "h")
		}
		if *value, err = time.ParseDuration(text); err != nil || *value < 0 {
			return errors.New("it takes a time such as 30m, 8h or 7d")
		}
		return nil
	}
}
