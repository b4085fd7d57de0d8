package check

// A Tally accounts for one table's rows that are not blank:
// Read = Published + Merged + the sum of Skipped.
type Tally struct {
	At   Place `json:"at"`
	Read int   `json:"read"`
	// Published rows each began a candidate's result.
	Published int `json:"published"`
	// Merged rows added to a result: further subjects, joined rows, corrections.
	Merged int `json:"merged"`
	// Skipped counts the other rows by the reason for each.
	Skipped map[string]int `json:"skipped,omitempty"`
	// Unused is the reason when the whole table was skipped.
	Unused string `json:"unused,omitempty"`
}
