package sqldump

import (
	"strings"
	"testing"

	"precook/generator/internal/source"
	"precook/generator/internal/source/sourcetest"
)

const (
	studio   = "/****** Object:  Table [dbo].[t]    Script Date: 05/15/2026 09:12:44 ******/\n"
	twoTable = "INSERT INTO a VALUES (1);\nINSERT INTO b VALUES (2);\n"
)

var soundScripts = map[string][2]string{
	"SQL Server types": {
		"CREATE TABLE [dbo].[t]([a]]b] [nchar](4), [f] [float], [r] [real], [v] [timestamp], INDEX i (f))\nGO\n" +
			"INSERT [dbo].[t] ([a]]b], [f], [r], [v]) VALUES (N'7   ', 72.299999999999997, 72.300003, 0x01)\n" +
			"INSERT [dbo].[t] ([f], [a]]b]) VALUES (1E+16, N'a' + CHAR(10) + NCHAR(233))\n",
		"t(a]b f r v) 7¦72.3¦72.3/a\né¦10000000000000000",
	},
	"SQL Server casts": {
		"INSERT [t] VALUES (CAST(0x9E0E0440 AS SmallDateTime), CAST(0xFFFF2E4600000000 AS DateTime), CAST(0x0700A8E76F4BC6320B0000 AS DateTime2)," +
			" CAST(0x00907E0000000000 AS Time), CAST(0x00907E00C6320B4A01 AS DateTimeOffset), CAST(N'2026-05-14T00:00:00.000' AS DateTime)," +
			" CAST(-2.345 AS Numeric(5, 2)), CONVERT(decimal(4,1), 7), CAST(N'09:30:00.5000000' AS Time), CAST(0xC6320B00 AS Date))",
		"t() 2010-10-13 18:08:00¦1753-01-01¦2010-05-03 09:00:00¦09:00:00¦2010-05-03 14:30:00+05:30¦2026-05-14¦-2.35¦7.0¦09:30:00.5¦2010-05-03",
	},
	"SQL Server around the rows": {
		"USE [master]\nGO\nCREATE DATABASE [x] ON PRIMARY (NAME = N'x', FILENAME = N'C:\\')\nGO\n" +
			"IF (1 = FULLTEXTSERVICEPROPERTY('IsFullTextInstalled'))\nbegin\nEXEC [x].[dbo].[sp_fulltext_database] @action = 'enable'\nend\nGO\nUSE [x]\nGO\n" +
			"IF NOT EXISTS (SELECT * FROM sys.objects)\nBEGIN\nCREATE TABLE t (id int IDENTITY(1,1), n int, twice AS (n*2))\nEND\nGO\n" +
			"SET IDENTITY_INSERT t ON \n\nINSERT t (id, n) VALUES (1, 5)\nGO\nprint 'Processed 100 total records'\nINSERT t (id, n) VALUES (2, 6)\nSET IDENTITY_INSERT t OFF\nINSERT INTO t VALUES (7);\n" +
			"ALTER TABLE t WITH CHECK ADD CONSTRAINT k FOREIGN KEY(n) REFERENCES u (n)\nON UPDATE CASCADE\nON DELETE CASCADE\nGO\n" +
			"ALTER TABLE t ADD DEFAULT ((0)) FOR n\nALTER TABLE t DROP CONSTRAINT k\nGRANT INSERT, UPDATE ON t TO clerk\nGO\n" +
			"CREATE PROCEDURE p AS\nDELETE FROM t;\nINSERT t (n) VALUES (9)\nGO\nEXEC dbo.sp_executesql @statement = N'CREATE VIEW v AS SELECT 1'\nGO\n",
		"t(id n twice) 1¦5/2¦6/¦7",
	},
	"SQL Server with no USE": {
		"/****** Object:  User [clerk]    Script Date: 05/15/2026 09:12:44 ******/\nCREATE USER [clerk] FOR LOGIN [clerk] WITH DEFAULT_SCHEMA=[dbo]\nGO\n" +
			"ALTER ROLE [db_owner] ADD MEMBER [clerk]\nGO\nCREATE TYPE [dbo].[k] AS TABLE([a] [int] NULL)\nGO\n" +
			"CREATE TABLE [dbo].[t]([id] [uniqueidentifier] ROWGUIDCOL NOT NULL, [v] [sql_variant] NULL, [g] [geography] NULL, [m] [decimal](4, 1) MASKED WITH (FUNCTION = 'default()') NULL) ON [PRIMARY]\nGO\n" +
			"INSERT [dbo].[t] ([id], [v], [g], [m]) VALUES (N'0a-1', CAST(N'AB' AS nvarchar(2)), 0xE610, CAST(-0.5 AS Decimal(4, 1)))\n" +
			"ALTER TABLE [dbo].[t] ADD  CONSTRAINT [d]  DEFAULT (newid()) FOR [id]\nGO\nALTER TABLE [dbo].[t] ENABLE TRIGGER [x]\nGO\n" +
			"USE [master]\nGO\nALTER DATABASE [x] SET  READ_WRITE \nGO\n",
		"t(id v g m) 0a-1¦AB¦¦-0.5",
	},
	"phpMyAdmin views and keys": {
		"-- phpMyAdmin SQL Dump\nCREATE TABLE `v` (\n`a` int(11)\n);\nCREATE TABLE `t` (`a` int(11) NOT NULL) ENGINE=InnoDB;\nINSERT INTO `t` (`a`) VALUES\n(1);\n" +
			"DROP TABLE IF EXISTS `v`;\nCREATE ALGORITHM=UNDEFINED DEFINER=`root`@`localhost` SQL SECURITY DEFINER VIEW `v`  AS SELECT `t`.`a` AS `a` FROM `t` ;\n" +
			"ALTER TABLE `t`\n  ADD PRIMARY KEY (`a`),\n  ADD UNIQUE KEY `u` (`a`) USING BTREE;\nALTER TABLE `t`\n  MODIFY `a` int(11) NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=2;\n",
		"t(a) 1; v() unreadable-table",
	},
	"MySQL literals": {
		"CREATE TABLE `t` (`b` bit(8), `s` varchar(9), `p` blob, KEY `k` (`s`)) ENGINE=InnoDB;\n# note\n" +
			"INSERT INTO `t` VALUES (b'101', 0x416e75, _binary '\xff\\0'), -- it's\n('\x02', \"a\\\"b\", ST_Point(1,2)) /* ) */ , (0x03, _utf8mb4'5\\%', NULL);",
		"t(b s p) 5¦Anu/2¦a\"b/3¦5\\%",
	},
	"phpMyAdmin triggers": {
		"SET SQL_MODE = \"NO_AUTO_VALUE_ON_ZERO\";\nSTART TRANSACTION;\nTRUNCATE TABLE `t`;\nDELETE FROM `t`;\nINSERT INTO `t` (`a`) VALUES\n(1);\n" +
			"DELIMITER $$\nCREATE TRIGGER `x` BEFORE INSERT ON `t` FOR EACH ROW BEGIN\nDELETE FROM t;\nEND$$\nDELIMITER ;\nINSERT INTO `t` (`a`) VALUES\n(2);\nCOMMIT;",
		"t(a) 1/2",
	},
	"MySQL floats with decimals": {"CREATE TABLE `t` (a float(5,2), b double);INSERT INTO t VALUES (72.50, 72.50);", "t(a b) 72.50¦72.5"},
	"a photo with no CREATE":     {"SET NAMES utf8;INSERT INTO t VALUES ('é','\xff\xd8\xff\xe0\\0\x10JFIF',5);", "t() é¦¦5"},
	"inherited columns":          {"CREATE TABLE public.p (a int, n text);CREATE TABLE q (b int, a int);CREATE TABLE t (n text, c int) INHERITS (p, q);INSERT INTO t VALUES (1, 'x', 2, 3);", "p(a n) ; q(b a) ; t(a n b c) 1¦x¦2¦3"},
	"backslashes turned off":     {"SET sql_mode='NO_BACKSLASH_ESCAPES';INSERT INTO t VALUES ('a\\');", "t() a\\"},
	"backslashes by trial":       {`INSERT INTO t VALUES ('D\'Testa');`, "t() D'Testa"},
	"backslashes as text":        {`INSERT INTO t VALUES ('C:\new\');`, `t() C:\new\`},
	"dropped and made again":     {"CREATE TABLE t (a int)\nGO\nDROP TABLE t\nCREATE TABLE dbo.t (b int)\nSELECT 1\nINSERT t VALUES (1)\nGO\nsys.sp_addrolemember 'a', 'b'\nGO", "t(b) 1"},
	"OR REPLACE before any row":  {"CREATE TABLE t (a int);CREATE OR REPLACE TABLE t (b int);INSERT INTO t VALUES (1);", "t(b) 1"},
	"a column named begin":       {"SET client_encoding = 'UTF8';CREATE VIEW v AS SELECT begin FROM t;INSERT INTO t VALUES ('A'::public.grade);INSERT INTO u DEFAULT VALUES;", "v() unreadable-table; t() A; u() unsupported-sql@1"},
	"no semicolons":              {"INSERT INTO t VALUES (1)\nINSERT INTO t VALUES (2)\n", "t() 1/2"},
	"a lost semicolon":           {"CREATE TABLE t (a int)\nINSERT INTO t VALUES (1);", "t(a) 1"},
	"a warning in the file":      {"mysqldump: [Warning] Using a password is insecure.\nINSERT INTO t VALUES (1);", "t() 1"},
	"defaults":                   {"CREATE TABLE t (a int, b text DEFAULT 'AB', c int DEFAULT (-1), d int DEFAULT 1+1);INSERT INTO t (A) VALUES (1);INSERT INTO t VALUES (2, DEFAULT, 0, 0);ALTER TABLE t ADD e int DEFAULT 7;", "t(a b c d e) 1¦AB¦-1¦¦7/2¦AB¦0¦0¦7"},
	"two databases":              {"USE `a`;INSERT INTO t VALUES (1);USE `b`;INSERT INTO t VALUES (2);INSERT INTO a.t VALUES (3);", "a.t() 1/3; b.t() 2"},
	"PostgreSQL literals":        {`INSERT INTO public.t VALUES (E'a\'\t\303\251\u00e9', $x$it's$x$, '5'::numeric(3,1), DATE '2026-05-14', 'a' || chr(98), false, -0.5);`, "t() a'\téé¦it's¦5.0¦2026-05-14¦ab¦FALSE¦-0.5"},
	"COPY with Windows lines":    {"COPY t (a, b) FROM stdin;\r\n1\t\\N\r\n\\\\.\tx\\ty\r\n\\.\r\nCOPY u (a) FROM stdin;\n\\.\n", "t(a b) 1/\\.¦x\ty; u(a) "},
	"newer sqlite3":              {"PRAGMA foreign_keys=OFF;\nINSERT INTO t VALUES(unistr('a\\u000ab\\\\'),1.0e+20,100001.0,-Inf);", "t() a\nb\\¦100000000000000000000¦100001¦-Inf"},
	"declared code page":         {"/*!40101 SET NAMES cp1251 */;INSERT INTO t VALUES ('\xc0\xed\xed\xe0');", "t() Анна"},
	"UTF-8 called latin1":        {"SET NAMES latin1;INSERT INTO t VALUES ('José'),('Zo\xeb');", "t() José/Zoë"},
	"backslash in a letter":      {"SET NAMES sjis;INSERT INTO t VALUES ('\x95\x5c');", "t() 表"},
	"UTF-16 with a mark":         {widen("\uFEFFINSERT [t] ([പേര്]) VALUES (N'é')"), "t(പേര്) é"},
}

var faultyScripts = map[string][2]string{
	"UPDATE":               {twoTable + "UPDATE a SET x = (SELECT 1 FROM b);", "a() unsupported-sql@3; b() 2"},
	"DELETE":               {twoTable + "DELETE FROM B WHERE x = 1;", "a() 1; b() unsupported-sql@3"},
	"UPDATE by an alias":   {twoTable + "GO\nUPDATE r SET x = 1 FROM dbo.b r", "a() 1; b() unsupported-sql@4"},
	"DELETE after a SET":   {twoTable + "GO\nSET NOCOUNT ON DELETE a", "a() unsupported-sql@4; b() 2"},
	"DELETE after WITH":    {twoTable + "WITH x AS (SELECT 1) DELETE FROM a;", "a() unsupported-sql@3; b() 2"},
	"DELETE inside WITH":   {twoTable + "WITH x AS (DELETE FROM a RETURNING 1) SELECT 1;", "a() unsupported-sql@3; b() 2"},
	"DELETE of a WITH":     {twoTable + "GO\nWITH x AS (SELECT * FROM a)\nDELETE FROM x", "a() unsupported-sql@5; b() 2"},
	"TRUNCATE":             {twoTable + "TRUNCATE a, b;", "a() unsupported-sql@3; b() unsupported-sql@3"},
	"DROP":                 {twoTable + "DROP TABLE IF EXISTS a;", "a() unsupported-sql@3; b() 2"},
	"DROP COLUMN":          {twoTable + "GO\nALTER TABLE a\nDROP COLUMN x", "a() unsupported-sql@4; b() 2"},
	"ALTER with USING":     {twoTable + "ALTER TABLE a ALTER x TYPE int USING x + 5;", "a() unsupported-sql@3; b() 2"},
	"a column moved":       {"CREATE TABLE `t` (a int, b int);\nALTER TABLE t MODIFY a int AFTER b;\nINSERT INTO t VALUES (1, 2);", "t(a b) unsupported-sql@2"},
	"OR REPLACE":           {"CREATE TABLE t (a int);\nINSERT INTO t VALUES (1);\nCREATE OR REPLACE TABLE t (a int);\nINSERT INTO t VALUES (2);", "t(a) unsupported-sql@3"},
	"names, then none":     {"INSERT INTO t (b, a) VALUES (1, 2);\nINSERT INTO t VALUES (3, 4);", "t(b a) unsupported-sql@2"},
	"no names, then some":  {"INSERT INTO t VALUES (3, 4);\nINSERT INTO t (b, a) VALUES (1, 2);", "t(b a) unsupported-sql@2"},
	"MERGE":                {twoTable + "MERGE INTO a USING b ON 1=1 WHEN MATCHED THEN DELETE;", "a() unsupported-sql@3; b() 2"},
	"INSERT SELECT":        {twoTable + "INSERT INTO a SELECT * FROM b;", "a() unsupported-sql@3; b() 2"},
	"upsert":               {twoTable + "INSERT INTO a VALUES (1) ON DUPLICATE KEY UPDATE x = 2;", "a() unsupported-sql@3; b() 2"},
	"LOAD DATA":            {twoTable + "LOAD DATA INFILE 'x' INTO TABLE a;", "a() unsupported-sql@3; b() 2"},
	"a function":           {twoTable + "INSERT INTO a VALUES\n(NOW());", "a() unsupported-sql@4; b() 2"},
	"arithmetic":           {twoTable + "INSERT INTO a VALUES (40 + 2);", "a() unsupported-sql@3; b() 2"},
	"too many values":      {"CREATE TABLE t (a int);\nINSERT INTO t VALUES (1, 2);", "t(a) damaged-file@2"},
	"too few values":       {"COPY t (a, b) FROM stdin;\n1\t2\n3\n\\.\n", "t(a b) damaged-file@3"},
	"not UTF-8 as it says": {"SET NAMES utf8;\nINSERT INTO t VALUES ('Jos\xe9');", "t() wrong-encoding@2"},
	"stops being UTF-8":    {"INSERT INTO t VALUES ('Zoë'),\n('Jos\xe9');", "t() wrong-encoding@2"},
	"deep brackets":        {"INSERT INTO t VALUES " + strings.Repeat("(", 99) + "1" + strings.Repeat(")", 99) + ";", "t() unsupported-sql@1"},
	"ends in a text":       {twoTable + "INSERT INTO a VALUES ('x\n\n", "damaged-file@3"},
	"ends after a comma":   {twoTable + "INSERT INTO a VALUES (1),\n", "damaged-file@3"},
	"ends after a row":     {twoTable + "INSERT INTO a VALUES (1),\n(2)", "damaged-file@3"},
	"ends in a word":       {"INSERT [a] VALUES (1)\nINS", "damaged-file@2"},
	"ends in a header":     {"INSERT [a] VALUES (1)\nINSERT [a] ([x", "damaged-file@2"},
	"ends before its OFF":  {studio + "SET IDENTITY_INSERT [a] ON\nINSERT [a] VALUES (1)\n", "damaged-file@3"},
	"rows after a stray ;": {twoTable + "(3),\n(4);", "damaged-file@3"},
	"a lost INSERT":        {"INSERT [a] VALUES (1)\nPRINT 'x'\n[a] VALUES (2)\n", "damaged-file@3"},
	"a bare apostrophe":    {"INSERT [a] VALUES ('D'Testa')\nINSERT [b] VALUES ('O'Sample')", "damaged-file@1"},
	"ROLLBACK":             {"BEGIN TRANSACTION;\n" + twoTable + "ROLLBACK; -- due to errors\n", "damaged-file@4"},
	"no tables":            {"SET NAMES utf8;", "empty-file"},
}

func TestScripts(t *testing.T) {
	for _, cases := range []map[string][2]string{soundScripts, faultyScripts} {
		for name, c := range cases {
			if got, _ := read(t, c[0]); got != c[1] {
				t.Errorf("%s:\n got %q\nwant %q", name, got, c[1])
			}
			if !strings.HasPrefix(c[0], "\xff") && !Detect([]byte(c[0])) {
				t.Errorf("%s: not taken for SQL", name)
			}
		}
	}
}

func TestDoubtsAreWarnings(t *testing.T) {
	for script, want := range map[string]string{
		"INSERT [t] VALUES ('Jos\xe9 Mu\xf1oz')":                                  "guessed-encoding",
		"SET NAMES cp1251;INSERT INTO t VALUES ('\xc0\xed'),('Олег');":            "mixed-encodings",
		studio + "INSERT [t] VALUES (1)\n":                                        "maybe-cut-short",
		twoTable + "DO SETVAL(`s`, 1, 0);":                                        "",
		twoTable + "GO\nsp_executesql N'UPDATE a SET x = 0'":                      "unsupported-sql",
		twoTable + "GO\nsys.sp_rename 'a.x', 'y', 'COLUMN'":                       "unsupported-sql",
		twoTable + "GO\nsys.sp_addrolemember 'a', 'b'":                            "",
		twoTable + "CALL add_grace_marks();":                                      "unsupported-sql",
		"CREATE TABLE t (a int, b int AS (a*2));INSERT INTO t (a) VALUES (1);":    "calculated-column",
		studio + "INSERT [t] VALUES (1)\nGO\nEXEC sys.sp_addextendedproperty\nGO": "",
	} {
		if tables, got := read(t, script); got != want || strings.Contains(tables, "@") {
			t.Errorf("%q gave %q and the warnings %q", script, tables, got)
		}
	}
}

func TestRealWithLostDigitsIsNoted(t *testing.T) {
	for _, script := range []string{
		"CREATE TABLE public.t (a real, b real);INSERT INTO public.t VALUES (1234567, 1.2345679e+08);",
		"CREATE TABLE dbo.t (a real, b real)\nINSERT t VALUES (1234567, 1.234568E+08)",
	} {
		var notes []source.Note
		book := sourcetest.Open(t, Open, sourcetest.Bytes("dump.sql", []byte(script)))
		_, err := book.Scan(t.Context(), 0, func(row *source.Row) error { notes = append(notes, row.Notes...); return nil })
		if err != nil || len(notes) != 1 || notes[0].Col != 1 || notes[0].Kind != source.Imprecise {
			t.Errorf("%q gave %v, %v", script, notes, err)
		}
	}
}
