--
-- PostgreSQL database dump
--

\restrict 1WeLq2q7SuUDZD0y9YgXmXIInib6OFUPbeRLjaawhS0fpUGXagyyHinaQlAYmcc

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Data for Name: users; Type: TABLE DATA; Schema: old; Owner: board
--

INSERT INTO "old"."users" ("id", "tags", "passed") VALUES
	(1, '{1,2}', true);


--
-- Data for Name: results; Type: TABLE DATA; Schema: public; Owner: board
--

INSERT INTO "public"."results" ("reg no", "name", "key", "mark", "average", "score", "born", "entered", "photo") VALUES
	('000123  ', 'Anu D''Testa', 'A+', 78, 72.25, 0.99, '2010-05-03', '2026-05-14 18:52:34', '\x00275c22290d0aff1a3b'),
	('000124  ', 'അഞ്ജു മാതൃക 😀', '', 0, 0.05, 72.3, '2010-12-31', '2026-05-14 19:00:00', '\x00275c22290d0aff1a3b'),
	('S01/7   ', 'Binu; "Sample"), (', NULL, NULL, NULL, NULL, NULL, NULL, '\x00275c22290d0aff1a3b'),
	('000126  ', 'C:\new\table\', '\N', -1, -9.75, -1e-05, '1999-01-01', '2026-01-02 00:00:01', '\x00275c22290d0aff1a3b');
INSERT INTO "public"."results" ("reg no", "name", "key", "mark", "average", "score", "born", "entered", "photo") VALUES
	('000127  ', 'two
lines	and
\.
GO
-- more', '$$ /* x', 100, 99.99, 123456789012, NULL, NULL, '\x00275c22290d0aff1a3b'),
	('000128  ', ''');
DELETE FROM results;
', 'NULL', 7, 1.01, 78, NULL, NULL, '\x00275c22290d0aff1a3b');


--
-- Data for Name: users; Type: TABLE DATA; Schema: public; Owner: board
--

INSERT INTO "public"."users" ("id", "note") VALUES
	(1, 'INSERT INTO results VALUES (1);');


--
-- Data for Name: y25; Type: TABLE DATA; Schema: public; Owner: board
--

INSERT INTO "public"."y25" ("year") VALUES
	(25);


--
-- Data for Name: y26; Type: TABLE DATA; Schema: public; Owner: board
--

INSERT INTO "public"."y26" ("year") VALUES
	(26);


--
-- Name: users_id_seq; Type: SEQUENCE SET; Schema: old; Owner: board
--

SELECT pg_catalog.setval('"old"."users_id_seq"', 1, false);


--
-- PostgreSQL database dump complete
--

\unrestrict 1WeLq2q7SuUDZD0y9YgXmXIInib6OFUPbeRLjaawhS0fpUGXagyyHinaQlAYmcc

