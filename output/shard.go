package output

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A ShardRule says which folder holds a result: one [ShardLevel] for each
// level of folders. As text it is written with Python's slices: "[:-4]" is
// the key without its last four characters, "[-6:-4][-1:]" joins two pieces,
// a slash parts two levels, and "_" is a single folder for every key.
type ShardRule []ShardLevel

// A ShardLevel names a folder by pieces of the key, joined. A folder whose
// name would be empty is called "_".
type ShardLevel []Slice

// A Slice is a piece of a key, with both ends counted back from the key's end.
// From is 0 for the key's start. What a short key lacks is left out.
type Slice struct{ From, To int }

func (s Slice) of(key string) string {
	end := max(0, len(key)-s.To)
	if s.From == 0 {
		return key[:end]
	}
	return key[max(0, len(key)-s.From):end]
}

// Folder returns the slash-separated folder of a key.
func (r ShardRule) Folder(key string) string {
	return string(r.appendFolder(nil, key))
}

func (r ShardRule) appendFolder(dst []byte, key string) []byte {
	if len(r) == 0 {
		return append(dst, '_')
	}
	for i, level := range r {
		if i > 0 {
			dst = append(dst, '/')
		}
		start := len(dst)
		for _, slice := range level {
			dst = append(dst, slice.of(key)...)
		}
		if len(dst) == start {
			dst = append(dst, '_')
		}
	}
	return dst
}

func (r ShardRule) String() string {
	if len(r) == 0 {
		return "_"
	}
	back := func(n int) string {
		if n == 0 {
			return ""
		}
		return strconv.Itoa(-n)
	}
	levels := make([]string, len(r))
	for i, level := range r {
		for _, slice := range level {
			levels[i] += "[" + back(slice.From) + ":" + back(slice.To) + "]"
		}
	}
	return strings.Join(levels, "/")
}

// MarshalText writes the rule as String does.
func (r ShardRule) MarshalText() ([]byte, error) {
	return []byte(r.String()), nil
}

var sliceSyntax = regexp.MustCompile(`^\[(?:-([1-9][0-9]{0,2}))?:(?:-([1-9][0-9]{0,2}))?\]`)

// UnmarshalText reads what String writes.
func (r *ShardRule) UnmarshalText(text []byte) error {
	rule := ShardRule{}
	if string(text) != "_" {
		for levelText := range strings.SplitSeq(string(text), "/") {
			level := parseShardLevel(levelText)
			if level == nil {
				return fmt.Errorf("%q is not a shard rule such as \"[:-4]\"", text)
			}
			rule = append(rule, level)
		}
	}
	*r = rule
	return nil
}

func parseShardLevel(text string) ShardLevel {
	var level ShardLevel
	for text != "" {
		match := sliceSyntax.FindStringSubmatch(text)
		if match == nil {
			return nil
		}
		from, _ := strconv.Atoi(match[1]) // an open end gives 0
		to, _ := strconv.Atoi(match[2])
		if from != 0 && from <= to {
			return nil
		}
		level = append(level, Slice{from, to})
		text = text[len(match[0]):]
	}
	return level
}
