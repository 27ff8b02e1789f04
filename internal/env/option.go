package env

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
)

// declared checks the text of each known option. It is filled while packages initialise.
var declared = map[string]func(string) error{}

// An Option is a DSN option. The package that uses it declares it, as a package-level variable.
type Option[T any] struct {
	Name     string
	fallback T
	parse    func(string) (T, error)
}

// NewOption declares an option. An error of parse completes "option NAME must be …", and must not quote a secret.
func NewOption[T any](name string, fallback T, parse func(string) (T, error)) Option[T] {
	declared[name] = func(text string) error {
		_, err := parse(text)
		return err
	}
	return Option[T]{name, fallback, parse}
}

// Of returns the option's value, or its default.
func (o Option[T]) Of(e *Env) T { return o.In(e.Options) }

// In is Of for options that CheckOptions has passed.
func (o Option[T]) In(options map[string]string) T {
	if text, ok := options[o.Name]; ok {
		if value, err := o.parse(text); err == nil {
			return value
		}
	}
	return o.fallback
}

// IsSet reports whether the DSN names the option.
func (o Option[T]) IsSet(e *Env) bool {
	_, ok := e.Options[o.Name]
	return ok
}

// TextOption declares an option that takes any text.
func TextOption(name, fallback string) Option[string] {
	return NewOption(name, fallback, func(text string) (string, error) { return text, nil })
}

// ChoiceOption declares an option that takes one of a few words, the first by default.
func ChoiceOption(name string, choices ...string) Option[string] {
	return NewOption(name, choices[0], func(text string) (string, error) {
		if text = strings.ToLower(text); !slices.Contains(choices, text) {
			return "", errors.New(strings.Join(choices, " or "))
		}
		return text, nil
	})
}

// BoolOption declares an option that is true or false.
func BoolOption(name string, fallback bool) Option[bool] {
	return NewOption(name, fallback, func(text string) (bool, error) {
		value, err := strconv.ParseBool(text)
		if err != nil {
			return false, errors.New("true or false")
		}
		return value, nil
	})
}

// CountOption declares an option that is a positive integer.
func CountOption(name string, fallback int) Option[int] {
	return NewOption(name, fallback, func(text string) (int, error) {
		value, err := strconv.ParseInt(text, 10, 32)
		if err != nil || value < 1 {
			return 0, errors.New("a positive integer")
		}
		return int(value), nil
	})
}

// DurationOption declares an option such as 30s or 5m.
func DurationOption(name string, fallback time.Duration) Option[time.Duration] {
	return NewOption(name, fallback, func(text string) (time.Duration, error) {
		value, err := time.ParseDuration(text)
		if err != nil || value < 0 {
			return 0, errors.New("a duration such as 30s or 5m")
		}
		return value, nil
	})
}

// SizeOption declares an option such as 512MB. As in Trino, a kB is 1024 bytes.
func SizeOption(name string, fallback int64) Option[int64] {
	return NewOption(name, fallback, parseSize)
}

var sizeShifts = map[string]int{
	"": 0, "b": 0, "k": 10, "kb": 10, "kib": 10, "m": 20, "mb": 20, "mib": 20,
	"g": 30, "gb": 30, "gib": 30, "t": 40, "tb": 40, "tib": 40,
}

func parseSize(text string) (int64, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	digits := strings.TrimRight(text, "bikmgt")
	shift, known := sizeShifts[text[len(digits):]]
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if size := math.Ldexp(number, shift); known && err == nil && size >= 1 && size < 1<<62 {
		return int64(size), nil
	}
	return 0, errors.New("a positive size such as 512MB")
}

// FormatSize spells a number of bytes as SizeOption reads it.
func FormatSize(size int64) string {
	value, unit := float64(size), "B"
	for _, larger := range []string{"kB", "MB", "GB", "TB"} {
		if value >= 1024 {
			value, unit = value/1024, larger
		}
	}
	return strconv.FormatFloat(math.Round(value*10)/10, 'f', -1, 64) + unit
}

// OptionNames lists the options that the linked packages declare.
func OptionNames() []string { return slices.Sorted(maps.Keys(declared)) }

// CheckOptions refuses an unknown option or a malformed value. It quotes no value, which may be a secret.
func CheckOptions(options map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(options)) {
		check, known := declared[name]
		if !known {
			return errs.New(errs.Invalid, "unknown option %q%s", name, errs.Suggest(name, OptionNames()))
		}
		if err := check(options[name]); err != nil {
			return errs.New(errs.Invalid, "option %s must be %w", name, err)
		}
	}
	return nil
}
