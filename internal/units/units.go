// Package units reads sizes and times as people write them, for flags and the configuration alike.
package units

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// None is the word that removes a limit. It is read as -1.
const None = "none"

// Seconds reads a positive time: a number of seconds, or a duration such as 2m.
func Seconds(text string) (time.Duration, error) {
	if text = strings.ReplaceAll(text, " ", ""); strings.EqualFold(text, None) {
		return -1, nil
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		text = strconv.FormatFloat(number, 'f', -1, 64) + "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return 0, errors.New("give a positive number of seconds, such as 30 or 0.5, or none")
	}
	return duration, nil
}

// Size reads a positive number of bytes, with or without a unit.
func Size(text string) (int64, error) {
	if text = strings.TrimSpace(text); strings.EqualFold(text, None) {
		return -1, nil
	}
	scales := map[string]float64{
		"": 1, "B": 1, "K": 1e3, "KB": 1e3, "M": 1e6, "MB": 1e6, "G": 1e9, "GB": 1e9, "T": 1e12, "TB": 1e12,
		"KI": 1 << 10, "KIB": 1 << 10, "MI": 1 << 20, "MIB": 1 << 20, "GI": 1 << 30, "GIB": 1 << 30, "TI": 1 << 40, "TIB": 1 << 40,
	}
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	size := number * scales[strings.ToUpper(text[len(digits):])]
	if err != nil || !(size >= 1 && size <= math.MaxInt64/4) {
		return 0, errors.New("give a positive size, such as 64MB, 1.5GB or 512KiB, or none")
	}
	return int64(size), nil
}

// Count reads a positive whole number.
func Count(text string) (int, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || number < 1 || number > math.MaxInt32 || number != math.Trunc(number) {
		return 0, fmt.Errorf("give a whole number from 1 to %d", math.MaxInt32)
	}
	return int(number), nil
}
