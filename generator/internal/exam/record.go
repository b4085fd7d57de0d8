package exam

import "encoding/binary"

// A record is one line in the spool: its table, row and subject, its register
// number, and then the kept cells. Each text has its length before it, in one
// byte or, after longText, in four.
const (
	recordHead = 4 + 4 + 4
	longText   = 0xff
)

func appendRecord(dst []byte, l *line, subject int, number []byte, kept []int) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(l.table.id))
	dst = binary.LittleEndian.AppendUint32(dst, uint32(l.row))
	dst = binary.LittleEndian.AppendUint32(dst, uint32(subject))
	dst = appendText(dst, number)
	for _, col := range kept {
		dst = appendText(dst, l.cells[col])
	}
	return dst
}

func appendText(dst, text []byte) []byte {
	if len(text) >= longText {
		return append(binary.LittleEndian.AppendUint32(append(dst, longText), uint32(len(text))), text...)
	}
	return append(append(dst, byte(len(text))), text...)
}

func cutText[T string | []byte](data T) (text, rest T) {
	start, size := 1, int(data[0])
	if size == longText {
		start, size = 5, uint32At(data[1:])
	}
	return data[start : start+size], data[start+size:]
}

func uint32At[T string | []byte](data T) int {
	return int(data[0]) | int(data[1])<<8 | int(data[2])<<16 | int(data[3])<<24
}

// A row is a record read back, with its cells in the exam's columns.
type row struct {
	table         *table
	line, subject int
	number        string
	cells         []string
	// corrected says which correction, if any, each changed cell came from.
	corrected map[int]*row
}

// decode returns rows that the next call overwrites.
func (r *Reader) decode(records []string) []*row {
	for len(r.rowPool) < len(records) {
		r.rowPool = append(r.rowPool, &row{cells: make([]string, len(r.Plan.Columns))})
	}
	r.rows = append(r.rows[:0], r.rowPool[:len(records)]...)
	for i, record := range records {
		row := r.rows[i]
		row.table, row.line, row.subject, row.corrected = r.tables[uint32At(record)], uint32At(record[4:]), uint32At(record[8:]), nil
		row.number, record = cutText(record[recordHead:])
		for _, col := range r.kept {
			row.cells[col], record = cutText(record)
		}
	}
	return r.rows
}
