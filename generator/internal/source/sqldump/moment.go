package sqldump

import (
	"bytes"
	"math"
	"time"

	"precook/generator/internal/source/dbvalue"
)

// tidyMoment writes an ISO date and time with a space between them, and without
// zero fractions or midnight. Other text stays as it is.
func (d *decoder) tidyMoment(text []byte) []byte {
	const date, clock = len("2006-01-02"), len("15:04:05")
	if len(text) > clock && text[2] == ':' {
		return withoutZeroFraction(text, clock)
	}
	if len(text) < date+1+clock || text[4] != '-' || text[date] != 'T' && text[date] != ' ' {
		return text
	}
	text = withoutZeroFraction(text, date+1+clock)
	if string(text[date+1:]) == "00:00:00" {
		return text[:date]
	}
	if text[date] == 'T' {
		text = d.keep(append(d.scratch, text...))
		text[date] = ' '
	}
	return text
}

func withoutZeroFraction(text []byte, point int) []byte {
	if len(text) <= point || text[point] != '.' || len(bytes.TrimLeft(text[point+1:], "0123456789")) > 0 {
		return text
	}
	return bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
}

// appendHexMoment decodes the bytes that an older SQL Server scripts a date as.
func appendHexMoment(dst []byte, typeName string, raw []byte) ([]byte, bool) {
	t, ok := hexMoment(typeName, raw)
	switch {
	case !ok || t.Year() < 1 || t.Year() > 9999:
		return dst, false
	case typeName == "time":
		return t.AppendFormat(dst, "15:04:05.9999999"), true
	case typeName == "datetimeoffset":
		return t.AppendFormat(dst, "2006-01-02 15:04:05.9999999-07:00"), true
	}
	return dbvalue.AppendTime(dst, t), true
}

func hexMoment(typeName string, raw []byte) (time.Time, bool) {
	day := func(year int, days int64) time.Time { return time.Date(year, 1, 1+int(days), 0, 0, 0, 0, time.UTC) }
	switch n := len(raw); {
	case typeName == "date" && n == 3:
		return day(1, int64(littleEndian(raw))), true
	case typeName == "smalldatetime" && n == 4:
		return day(1900, int64(bigEndian(raw[:2]))).Add(time.Duration(bigEndian(raw[2:])) * time.Minute), true
	case typeName == "datetime" && n == 8:
		const ticksPerSecond = 300
		clock := time.Duration(bigEndian(raw[4:])) * time.Second / ticksPerSecond
		return day(1900, int64(int32(bigEndian(raw[:4])))).Add(clock.Round(time.Millisecond)), clock < 24*time.Hour
	case typeName == "time" && n >= 4:
		clock, ok := scaledClock(raw)
		return day(1, 0).Add(clock), ok
	case typeName == "datetime2" && n >= 7:
		clock, ok := scaledClock(raw[:n-3])
		return day(1, int64(littleEndian(raw[n-3:]))).Add(clock), ok
	case typeName == "datetimeoffset" && n >= 9:
		utc, ok := hexMoment("datetime2", raw[:n-2])
		minutes := int16(littleEndian(raw[n-2:]))
		return utc.In(time.FixedZone("", int(minutes)*60)), ok
	}
	return time.Time{}, false
}

// scaledClock reads a count of decimals, then the time of day in such units.
func scaledClock(raw []byte) (time.Duration, bool) {
	decimals := int(raw[0])
	if decimals > 7 || len(raw) > 6 {
		return 0, false
	}
	unit, count := time.Duration(math.Pow10(9-decimals)), time.Duration(littleEndian(raw[1:]))
	return count * unit, count < 24*time.Hour/unit
}

func bigEndian(raw []byte) (n uint64) {
	for _, b := range raw {
		n = n<<8 | uint64(b)
	}
	return n
}

func littleEndian(raw []byte) (n uint64) {
	for i, b := range raw {
		n |= uint64(b) << (8 * i)
	}
	return n
}
