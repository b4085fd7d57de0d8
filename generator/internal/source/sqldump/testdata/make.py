#!/usr/bin/env python3
"""Makes the dumps in this folder with the real pg_dump, mariadb-dump and sqlite3.

Each database gets the same awkward invented rows, which results.json lists as
precook must show them. The servers listen only on sockets in a temporary
folder. Run it as an ordinary user: PostgreSQL refuses root.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

OUT = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
COLUMNS = ["reg no", "name", "key", "mark", "average", "score", "born", "entered", "photo"]
Row = list[str | None]
ROWS: list[Row] = [
    ["000123", "Anu D'Testa", "A+", "78", "72.25", "0.99", "2010-05-03", "2026-05-14 18:52:34"],
    ["000124", "അഞ്ജു മാതൃക 😀", "", "0", "0.05", "72.3", "2010-12-31", "2026-05-14 19:00:00"],
    ["S01/7", 'Binu; "Sample"), (', None, None, None, None, None, None],
    ["000126", "C:\\new\\table\\", "\\N", "-1", "-9.75", "-0.00001", "1999-01-01", "2026-01-02 00:00:01"],
    ["000127", "two\r\nlines\tand\n\\.\nGO\n-- more", "$$ /* x", "100", "99.99", "123456789012", None, None],
    ["000128", "');\nDELETE FROM results;\n", "NULL", "7", "1.01", "78", None, None],
]
PHOTO = "00275c22290d0aff1a3b"


def run(*command: str | Path, sql: str = "") -> bytes:
    return subprocess.run(command, input=sql.encode(), stdout=subprocess.PIPE, check=True).stdout


def inserts(text: str, photo: str) -> str:
    """Spells every text in hex, so that no client can touch it on the way in."""

    def spell(column: int, value: str | None) -> str:
        if value is None:
            return "NULL"
        return text.format(value.encode().hex()) if column < 3 else f"'{value}'"

    rows = (", ".join([*(spell(*cell) for cell in enumerate(row)), photo.format(PHOTO)]) for row in ROWS)
    return "".join(f"INSERT INTO results VALUES ({row});\n" for row in rows)


def tables(name: str, key: str, timestamp: str, blob: str) -> str:
    return f"""
    CREATE TABLE results ({name} char(8) PRIMARY KEY, name text, {key} varchar(20), mark int,
        average decimal(5,2), score double precision, born date, entered {timestamp}, photo {blob});
    CREATE TABLE users (id int, note text);
    INSERT INTO users VALUES (1, 'INSERT INTO results VALUES (1);');
    CREATE VIEW passed AS SELECT name FROM results WHERE mark > 30;
    """


def sqlite(work: Path) -> None:
    sql = tables('"reg no"', "key", "datetime", "blob") + inserts("CAST(x'{}' AS text)", "x'{}'")
    sql += """CREATE TABLE log (id INTEGER PRIMARY KEY AUTOINCREMENT); INSERT INTO log VALUES (NULL); ANALYZE;
    CREATE TRIGGER tidy AFTER INSERT ON users BEGIN
        UPDATE results SET mark = CASE WHEN mark > 0 THEN 1 END; DELETE FROM results; END;"""
    run("sqlite3", work / "exam.db", sql=sql)
    (OUT / "sqlite.sql").write_bytes(run("sqlite3", work / "exam.db", ".dump"))


def postgres(work: Path) -> None:
    programs, data = Path(run("pg_config", "--bindir").decode().strip()), work / "pg"
    run(programs / "initdb", "-E", "UTF8", "--no-locale", "-U", "board", "-A", "trust", data)
    run(programs / "pg_ctl", "-D", data, "-l", work / "pg.log", "-o", f"-k {work} -h ''", "-w", "start")
    try:
        connect = ["-h", str(work), "-U", "board", "postgres"]
        sql = tables('"reg no"', "key", "timestamp", "bytea") + inserts("convert_from('\\x{}', 'UTF8')", "'\\x{}'")
        sql += """CREATE FUNCTION tidy() RETURNS trigger LANGUAGE plpgsql AS $body$
            BEGIN DELETE FROM results; RAISE NOTICE $$it's done$$; RETURN NEW; END $body$;
        CREATE TRIGGER tidy AFTER INSERT OR UPDATE ON users FOR EACH ROW EXECUTE FUNCTION tidy();
        CREATE PROCEDURE wipe() LANGUAGE sql BEGIN ATOMIC DELETE FROM users; DELETE FROM results; END;
        CREATE RULE r AS ON DELETE TO users DO ALSO (DELETE FROM results; UPDATE results SET mark = 0);
        CREATE SCHEMA old; CREATE TABLE old.users (id serial, tags int[], passed boolean);
        INSERT INTO old.users VALUES (1, '{1,2}', true);
        CREATE TABLE years (year int) PARTITION BY LIST (year);
        CREATE TABLE y25 PARTITION OF years FOR VALUES IN (25); CREATE TABLE y26 PARTITION OF years DEFAULT;
        INSERT INTO years VALUES (25), (26);"""
        run(programs / "psql", "-v", "ON_ERROR_STOP=1", *connect, sql=sql)
        for name, flags in {
            "copy": ["--clean", "--create"],
            "inserts": ["--inserts", "--on-conflict-do-nothing"],
            "data-only": ["--data-only", "--column-inserts", "--rows-per-insert=4", "--quote-all-identifiers"],
        }.items():
            (OUT / f"postgres-{name}.sql").write_bytes(run(programs / "pg_dump", *flags, *connect))
    finally:
        run(programs / "pg_ctl", "-D", data, "-w", "stop")


def mariadb(work: Path) -> None:
    data, socket = f"--datadir={work / 'maria'}", work / "maria.sock"
    run("mariadb-install-db", "--no-defaults", data, "--auth-root-authentication-method=normal")
    server = subprocess.Popen(["mariadbd", "--no-defaults", data, f"--socket={socket}", "--skip-networking"])
    try:
        while not socket.exists() and server.poll() is None:
            time.sleep(0.2)
        connect = ["--no-defaults", f"--socket={socket}", "-uroot", "--default-character-set=utf8mb4"]
        sql = "CREATE DATABASE exam CHARSET utf8mb4; USE exam;" + tables("`reg no`", "`key`", "datetime", "blob")
        sql += inserts("x'{}'", "x'{}'") + """DELIMITER //
        CREATE TRIGGER tidy AFTER INSERT ON users FOR EACH ROW BEGIN UPDATE results SET mark = 0; DELETE FROM results; END//
        SET sql_mode = 'NO_BACKSLASH_ESCAPES'//
        CREATE PROCEDURE wipe() BEGIN DELETE FROM results;
        INSERT INTO results (name) VALUES ('x'); END//"""
        run("mariadb", *connect, sql=sql)
        for name, flags in {
            "extended": ["--routines", "--databases"],
            "complete": ["--complete-insert", "--skip-extended-insert", "--hex-blob", "--compact", "--replace"],
            "ansi": ["--compatible=ansi", "--no-autocommit", "--insert-ignore"],
        }.items():
            (OUT / f"mariadb-{name}.sql").write_bytes(run("mariadb-dump", *connect, *flags, "exam"))
    finally:
        server.terminate()
        server.wait()


def main() -> None:
    shown = [COLUMNS, *([cell or "" for cell in row] for row in ROWS)]
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in shown)
    (OUT / "results.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")
    os.environ["PATH"] += ":/usr/sbin"
    with tempfile.TemporaryDirectory() as work:
        for make in sqlite, postgres, mariadb:
            make(Path(work))


if __name__ == "__main__":
    main()
