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
	switch {
	case typeName == "date" && len(raw) >= 3:
		return dayFrom(1, int64(littleEndian(raw[:3]))), isPadding(raw[3:])
	case typeName == "smalldatetime" && len(raw) == 4:
		return dayFrom(1900, int64(bigEndian(raw[:2]))).Add(time.Duration(bigEndian(raw[2:])) * time.Minute), true
	case typeName == "datetime" && len(raw) == 8:
		const ticksPerSecond = 300
		clock := time.Duration(bigEndian(raw[4:])) * time.Second / ticksPerSecond
		return dayFrom(1900, int64(int32(bigEndian(raw[:4])))).Add(clock.Round(time.Millisecond)), clock < 24*time.Hour
	}
	clock, rest, ok := scaledClock(raw)
	switch {
	case typeName == "time":
		return dayFrom(1, 0).Add(clock), ok && isPadding(rest)
	case typeName == "datetime2":
		day, isDay := hexMoment("date", rest)
		return day.Add(clock), ok && isDay
	case typeName == "datetimeoffset" && len(rest) >= 5:
		day, _ := hexMoment("date", rest[:3]) // in UTC
		zone := time.FixedZone("", 60*int(int16(littleEndian(rest[3:5]))))
		return day.Add(clock).In(zone), ok && isPadding(rest[5:])
	}
	return time.Time{}, false
}

func dayFrom(year int, days int64) time.Time {
	return time.Date(year, 1, 1+int(days), 0, 0, 0, 0, time.UTC)
}

// isPadding accepts the zeros that Management Studio adds after a value.
func isPadding(raw []byte) bool { return len(bytes.Trim(raw, "\x00")) == 0 }

// scaledClock reads a count of decimals, then the time of day in such units.
func scaledClock(raw []byte) (clock time.Duration, rest []byte, ok bool) {
	sizes := [...]int{3, 3, 3, 4, 4, 5, 5, 5} // by decimals
	if len(raw) == 0 || int(raw[0]) >= len(sizes) || len(raw) <= sizes[raw[0]] {
		return 0, nil, false
	}
	end := 1 + sizes[raw[0]]
	unit, count := time.Duration(math.Pow10(9-int(raw[0]))), time.Duration(littleEndian(raw[1:end]))
	return count * unit, raw[end:], count < 24*time.Hour/unit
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
