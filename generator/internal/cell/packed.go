package cell

import "strings"

// A Pair is one subject and its mark, out of a cell that holds several.
type Pair struct{ Subject, Mark string }

const betweenPairs = " \t\r\n,;|"

// What a word processor or a web page does to them. All but the first start
// with the bytes E2 80.
var plainPunctuation = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "‘", "'", "’", "'", "–", "-", "—", "-")

// AppendPacked reads cells such as "Maths: 6.25 Physics: 5.50" and
// "CIV - 'B' HIST - 'A'". It fails unless all of the text is such pairs.
func AppendPacked(pairs []Pair, text string) (_ []Pair, ok bool) {
	if strings.Contains(text, "\xe2\x80") || strings.Contains(text, "\u00a0") {
		text = plainPunctuation.Replace(text)
	}
	start := len(pairs)
	for text != "" {
		subject, rest := cutSubject(text, len(pairs)-start)
		mark, rest := cutMark(rest)
		if subject == "" || mark == "" {
			return pairs[:start], false
		}
		pairs = append(pairs, Pair{subject, mark})
		text = strings.TrimLeft(rest, betweenPairs)
	}
	return pairs, len(pairs) > start
}

// cutSubject is told how many pairs came before.
func cutSubject(text string, before int) (subject, rest string) {
	for i := range len(text) {
		if c := text[i]; c == ':' || c == '=' || c == '-' && dashEndsSubject(text, i) {
			subject = strings.TrimSpace(text[:i])
			// Words that belong to the mark before would join this subject's name.
			if strings.Contains(subject, "  ") || strings.ContainsAny(subject, ";|\n") || before > 0 && startsWithGrade(subject) {
				return "", ""
			}
			return subject, strings.TrimLeft(text[i+1:], " \t")
		}
	}
	return "", ""
}

// startsWithGrade is true of "(A) Physics" and "A+ Physics" in "Maths: 61 (A) Physics: 5".
func startsWithGrade(subject string) bool {
	word, _, more := strings.Cut(subject, " ")
	return more && (strings.HasPrefix(word, "(") && len(word) <= 4 || strings.HasSuffix(word, "+") && IsGrade(word))
}

// dashEndsSubject tells "CIV - 'B'" from "Paper-II: 40" and "Paper - II: 40".
func dashEndsSubject(text string, dash int) bool {
	return strings.HasPrefix(strings.TrimLeft(text[dash+1:], " "), "'") || !strings.ContainsAny(text, ":='") &&
		(strings.HasPrefix(text[dash+1:], " ") || dash+1 < len(text) && isASCIIDigit(text[dash+1]) || gradeEndsPair(text[dash+1:]))
}

// gradeEndsPair is for "BANGLA-A+, MATH-B", but not "Paper-A - 40".
func gradeEndsPair(text string) bool {
	grade, _, _ := strings.Cut(text, ",")
	return IsGrade(grade)
}

func cutMark(text string) (mark, rest string) {
	if quoted, ok := strings.CutPrefix(text, "'"); ok {
		if mark, rest, ok = strings.Cut(quoted, "'"); !ok {
			return "", ""
		}
		return strings.TrimSpace(mark), rest
	}
	for i, r := range text {
		decimalComma := r == ',' && i > 0 && isASCIIDigit(text[i-1]) && i+1 < len(text) && isASCIIDigit(text[i+1])
		switch {
		case r == ':' || r == '=':
			return "", "" // the mark is missing, and this is the next subject
		case strings.ContainsRune(betweenPairs, r) && !decimalComma:
			return text[:i], text[i:]
		}
	}
	return text, ""
}

func isASCIIDigit(c byte) bool {
	return '0' <= c && c <= '9'
}
