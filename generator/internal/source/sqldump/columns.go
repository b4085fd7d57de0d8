package sqldump

import "strings"

// A columnKind is as much of a type as changes how a value is shown.
type columnKind uint8

const (
	otherColumn columnKind = iota
	integerColumn
	textColumn
	paddedColumn
	decimalColumn
	floatColumn
	float32Column
	momentColumn
	booleanColumn
	bitColumn
	binaryColumn
)

var columnKinds = func() map[string]columnKind {
	kinds := map[string]columnKind{}
	for kind, types := range map[columnKind]string{
		integerColumn: "int integer tinyint smallint mediumint bigint int2 int4 int8 serial bigserial signed unsigned",
		textColumn:    "varchar nvarchar text ntext tinytext mediumtext longtext enum set json sysname uniqueidentifier uuid xml",
		paddedColumn:  "char nchar character bpchar",
		decimalColumn: "decimal numeric dec money smallmoney",
		floatColumn:   "float double real float4 float8",
		momentColumn:  "date datetime datetime2 smalldatetime datetimeoffset timestamp timestamptz time",
		booleanColumn: "bool boolean",
		bitColumn:     "bit",
		binaryColumn:  "binary varbinary blob tinyblob mediumblob longblob bytea image rowversion geometry geography point",
	} {
		for name := range strings.FieldsSeq(types) {
			kinds[name] = kind
		}
	}
	return kinds
}()

func kindOf(typeName string, d dialect) columnKind {
	switch kind := columnKinds[typeName]; {
	case d == sqlServer && typeName == "timestamp":
		return binaryColumn
	case (d == sqlServer || d == postgres) && typeName == "real":
		return float32Column
	case d == sqlite && kind == binaryColumn, d != mysql && kind == bitColumn: // these may hold anything
		return otherColumn
	default:
		return kind
	}
}

type column struct {
	name      string
	kind      columnKind
	fallback  value // its DEFAULT, when that is a constant
	generated bool  // worked out by the database, from other columns
	identity  bool  // numbered by SQL Server, unless an INSERT names it
}

// parseColumn reads one entry of a CREATE TABLE, which may be a constraint.
func (s *survey) parseColumn(def statement) (c column, ok bool) {
	if !def.at(0).canName() || s.isConstraint(def) {
		return column{}, false
	}
	c.name, def = s.decodeName(def[0].text), def[1:]
	if c.kind = kindOf(strings.ToLower(string(def.at(0).text)), s.dialect); def.at(1).is("VARYING") {
		c.kind = textColumn
	}
	if s.dialect == mysql && c.kind == floatColumn && def.at(1).is("(") && def.at(3).is(",") {
		c.kind = decimalColumn // MySQL shows a float(5,2) with both its decimals
	}
	if as := def.find("AS"); as >= 0 {
		c.generated = !def.at(as+1).isAny("IDENTITY", "ROW")
	}
	c.identity = s.dialect == sqlServer && def.find("IDENTITY") >= 0
	if i := def.find("DEFAULT"); i >= 0 {
		c.fallback = s.constant(def[i+1:])
	}
	return c, true
}

func (s *survey) isConstraint(def statement) bool {
	first, second := def.at(0), def.at(1)
	if first.isAny("KEY", "INDEX", "FULLTEXT", "SPATIAL") { // which elsewhere are names of columns
		return s.dialect == mysql || s.dialect == sqlServer ||
			s.dialect == standard && def.find("(") >= 0 && columnKinds[strings.ToLower(string(second.text))] == otherColumn
	}
	return first.isAny("CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK", "DEFAULT") ||
		first.is("PERIOD") && second.is("FOR") || first.is("EXCLUDE") && second.isAny("USING", "(")
}

// constant gives NULL for anything but a lone literal.
func (s *survey) constant(st statement) value {
	st.skipAny("(")
	sign := ""
	if st.skip("-") {
		sign = "-"
	}
	t, after := st.at(0), st.at(1)
	switch {
	case after.kind == symbol && !after.isAny(")", "::"):
	case t.kind == number:
		return value{numberValue, []byte(sign + string(t.text))}
	case t.kind == quotedText:
		return value{textValue, []byte(s.decodeName(t.text))}
	case t.isAny("TRUE", "FALSE"):
		return boolean(t.is("TRUE"))
	}
	return value{}
}
