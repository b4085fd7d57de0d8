package main

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// printable keeps a cell's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func oneLine(text string) string {
	return printable(strings.Join(strings.Fields(text), " "))
}

// grouped writes 583444 as 583,444.
func grouped[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// count writes "1 page" or "1,200 pages".
func count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

func byteSize(n int64) string {
	switch {
	case n >= 1e9:
		return fmt.Sprintf("%.1f GB", float64(n)/1e9)
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	}
	return fmt.Sprintf("%.1f KB", float64(n)/1e3)
}

func timeLeft(d time.Duration) string {
	seconds, minutes := int64(d.Round(time.Second).Seconds()), int64(d.Round(time.Minute).Minutes())
	switch {
	case seconds < 120:
		return count(max(seconds, 0), "second")
	case minutes < 60:
		return count(minutes, "minute")
	case minutes < 24*60:
		return count(minutes/60, "hour") + " " + count(minutes%60, "minute")
	}
	return count(minutes/(24*60), "day") + " " + count(minutes/60%24, "hour")
}

// openingHour spells out the day and the zone, so that a wrong one is noticed.
func openingHour(t time.Time) string {
	return t.Local().Format("Monday 2 January 2006, 15:04:05 (UTC-07:00)")
}

// shellWord quotes an argument of a command that the user is told to type.
func shellWord(word string) string {
	windows := runtime.GOOS == "windows"
	needsQuotes := strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/.-_:", r) && (r != '\\' || !windows)
	})
	switch {
	case !needsQuotes:
		return word
	case windows:
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func shellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shellWord(word)
	}
	return strings.Join(quoted, " ")
}
