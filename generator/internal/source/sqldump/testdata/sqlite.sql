PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE results ("reg no" char(8) PRIMARY KEY, name text, key varchar(20), mark int,
        average decimal(5,2), score double precision, born date, entered datetime, photo blob);
INSERT INTO results VALUES('000123','Anu D''Testa','A+',78,72.249999999999999999,0.98999999999999999111,'2010-05-03','2026-05-14 18:52:34',X'00275c22290d0aff1a3b');
INSERT INTO results VALUES('000124','അഞ്ജു മാതൃക 😀','',0,0.050000000000000002775,72.299999999999997159,'2010-12-31','2026-05-14 19:00:00',X'00275c22290d0aff1a3b');
INSERT INTO results VALUES('S01/7','Binu; "Sample"), (',NULL,NULL,NULL,NULL,NULL,NULL,X'00275c22290d0aff1a3b');
INSERT INTO results VALUES('000126','C:\new\table\','\N',-1,-9.75,-1.0000000000000000817e-05,'1999-01-01','2026-01-02 00:00:01',X'00275c22290d0aff1a3b');
INSERT INTO results VALUES('000127',replace(replace('two\r\nlines	and\n\.\nGO\n-- more','\r',char(13)),'\n',char(10)),'$$ /* x',100,99.989999999999994882,123456789012.0,NULL,NULL,X'00275c22290d0aff1a3b');
INSERT INTO results VALUES('000128',replace(''');\nDELETE FROM results;\n','\n',char(10)),'NULL',7,1.0100000000000000088,78.0,NULL,NULL,X'00275c22290d0aff1a3b');
CREATE TABLE users (id int, note text);
INSERT INTO users VALUES(1,'INSERT INTO results VALUES (1);');
CREATE TABLE log (id INTEGER PRIMARY KEY AUTOINCREMENT);
INSERT INTO log VALUES(1);
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 VALUES('log',NULL,'1');
INSERT INTO sqlite_stat1 VALUES('users',NULL,'1');
INSERT INTO sqlite_stat1 VALUES('results','sqlite_autoindex_results_1','6 1');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('log',1);
CREATE VIEW passed AS SELECT name FROM results WHERE mark > 30;
CREATE TRIGGER tidy AFTER INSERT ON users BEGIN
        UPDATE results SET mark = CASE WHEN mark > 0 THEN 1 END; DELETE FROM results; END;
COMMIT;
