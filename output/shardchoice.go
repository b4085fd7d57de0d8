package output

import (
	"errors"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
)

const (
	maxFolderEntries = 10_000
	// Up to this many folders are no burden, however empty they are.
	fewFolders = 500
	// With more, each should hold this many results on average.
	worthwhileFolder = 200
	// Choosing positions looks at about this many keys.
	shardSampleSize = 50_000
)

// runningNumbers is the rule for numbers that count up.
var runningNumbers = ShardRule{{{To: 4}}}

// Fits returns an error that says why the rule cannot hold these keys.
func (r ShardRule) Fits(keys iter.Seq[string]) error {
	_, err := r.countFolders(keys)
	return err
}

func (r ShardRule) countFolders(keys iter.Seq[string]) (int, error) {
	entries := folderEntries{}
	var name []byte
	var lastName string
	var last *int
	for key := range keys {
		if name = r.appendFolder(name[:0], key); last == nil || string(name) != lastName {
			lastName = string(name)
			var err error
			if last, err = entries.open(lastName); err != nil {
				return 0, err
			}
		}
		if *last++; *last > maxFolderEntries {
			return 0, fmt.Errorf("folder %s would hold more than %d results", lastName, maxFolderEntries)
		}
	}
	return len(entries) - 1, nil
}

// folderEntries counts what each folder holds; "." is the top.
type folderEntries map[string]*int

func (f folderEntries) open(folder string) (*int, error) {
	if count := f[folder]; count != nil {
		return count, nil
	}
	if IsReservedName(path.Base(folder)) {
		return nil, fmt.Errorf("a folder cannot be called %s on Windows", path.Base(folder))
	}
	if folder != "." {
		siblings, err := f.open(path.Dir(folder))
		if err != nil {
			return nil, err
		}
		if *siblings++; *siblings > maxFolderEntries {
			return nil, fmt.Errorf("there would be more than %d folders in one", maxFolderEntries)
		}
	}
	f[folder] = new(int)
	return f[folder], nil
}

// IsReservedName reports whether Windows keeps an upper-case name, with any
// extension, for a device.
func IsReservedName(name string) bool {
	if len(name) == 4 && '1' <= name[3] && name[3] <= '9' {
		return strings.HasPrefix(name, "COM") || strings.HasPrefix(name, "LPT")
	}
	return name == "CON" || name == "PRN" || name == "AUX" || name == "NUL"
}

// ChooseShards finds a rule that leaves no folder too full and few of them
// near empty. It goes through the count keys several times.
func ChooseShards(keys iter.Seq[string], count int) (ShardRule, error) {
	folders, err := runningNumbers.countFolders(keys)
	if err == nil && folders <= max(fewFolders, count/worthwhileFolder) {
		return runningNumbers, nil
	}
	if count <= maxFolderEntries {
		return ShardRule{}, nil
	}
	sample := sampleKeys(keys, count)
	var positions []int
	for {
		next, fullest := bestPosition(sample, positions)
		if next == 0 {
			return nil, errors.New("found no way to spread these numbers over folders\n  build with --layout flat")
		}
		positions = append(positions, next)
		if fullest*count/len(sample) > 2*maxFolderEntries {
			continue
		}
		half := len(positions) / 2
		rules := []ShardRule{{levelOf(positions)}}
		if half > 0 {
			rules = append(rules, ShardRule{levelOf(positions[:half]), levelOf(positions[half:])})
		}
		for _, rule := range rules {
			if rule.Fits(keys) == nil {
				return rule, nil
			}
		}
	}
}

// sampleKeys picks by a hash of the position: a fixed stride would see only
// some last digits of running numbers.
func sampleKeys(keys iter.Seq[string], count int) []string {
	var sample []string
	var state uint64
	for key := range keys {
		state = state*6364136223846793005 + 1442695040888963407
		if int(state>>33)%count < shardSampleSize {
			sample = append(sample, key)
		}
	}
	return sample
}

// bestPosition finds the character, counted from the end, that with those
// already chosen leaves the fullest folder emptiest. It is 0 if none is left.
func bestPosition(sample []string, chosen []int) (position, fullest int) {
	longest := len(slices.MaxFunc(sample, func(a, b string) int { return len(a) - len(b) }))
	for candidate := 1; candidate <= longest; candidate++ {
		if slices.Contains(chosen, candidate) {
			continue
		}
		rule := ShardRule{levelOf(append(slices.Clone(chosen), candidate))}
		sizes := map[string]int{}
		most := 0
		for _, key := range sample {
			folder := rule.Folder(key)
			sizes[folder]++
			most = max(most, sizes[folder])
		}
		if position == 0 || most < fullest {
			position, fullest = candidate, most
		}
	}
	return position, fullest
}

// levelOf joins neighbouring positions into slices, in the key's own order.
func levelOf(positions []int) ShardLevel {
	var level ShardLevel
	for _, position := range slices.Backward(slices.Sorted(slices.Values(positions))) {
		if n := len(level); n > 0 && level[n-1].To == position {
			level[n-1].To--
		} else {
			level = append(level, Slice{position, position - 1})
		}
	}
	return level
}
