--
-- PostgreSQL database dump
--

\restrict 2wrEpVZFPUgyBKHaPVwllGXSxhcDvVV4UJsNe8BW1xOGLA51LdEcpWOInUh6lpi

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
-- Name: old; Type: SCHEMA; Schema: -; Owner: board
--

CREATE SCHEMA old;


ALTER SCHEMA old OWNER TO board;

--
-- Name: tidy(); Type: FUNCTION; Schema: public; Owner: board
--

CREATE FUNCTION public.tidy() RETURNS trigger
    LANGUAGE plpgsql
    AS $_$
            BEGIN DELETE FROM results; RAISE NOTICE $$it's done$$; RETURN NEW; END $_$;


ALTER FUNCTION public.tidy() OWNER TO board;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: results; Type: TABLE; Schema: public; Owner: board
--

CREATE TABLE public.results (
    "reg no" character(8) NOT NULL,
    name text,
    key character varying(20),
    mark integer,
    average numeric(5,2),
    score double precision,
    born date,
    entered timestamp without time zone,
    photo bytea
);


ALTER TABLE public.results OWNER TO board;

--
-- Name: users; Type: TABLE; Schema: public; Owner: board
--

CREATE TABLE public.users (
    id integer,
    note text
);


ALTER TABLE public.users OWNER TO board;

--
-- Name: wipe(); Type: PROCEDURE; Schema: public; Owner: board
--

CREATE PROCEDURE public.wipe()
    LANGUAGE sql
    BEGIN ATOMIC
 DELETE FROM public.users;
 DELETE FROM public.results;
END;


ALTER PROCEDURE public.wipe() OWNER TO board;

--
-- Name: users; Type: TABLE; Schema: old; Owner: board
--

CREATE TABLE old.users (
    id integer NOT NULL,
    tags integer[],
    passed boolean
);


ALTER TABLE old.users OWNER TO board;

--
-- Name: users_id_seq; Type: SEQUENCE; Schema: old; Owner: board
--

CREATE SEQUENCE old.users_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE old.users_id_seq OWNER TO board;

--
-- Name: users_id_seq; Type: SEQUENCE OWNED BY; Schema: old; Owner: board
--

ALTER SEQUENCE old.users_id_seq OWNED BY old.users.id;


--
-- Name: passed; Type: VIEW; Schema: public; Owner: board
--

CREATE VIEW public.passed AS
 SELECT results.name
   FROM public.results
  WHERE (results.mark > 30);


ALTER TABLE public.passed OWNER TO board;

--
-- Name: years; Type: TABLE; Schema: public; Owner: board
--

CREATE TABLE public.years (
    year integer
)
PARTITION BY LIST (year);


ALTER TABLE public.years OWNER TO board;

--
-- Name: y25; Type: TABLE; Schema: public; Owner: board
--

CREATE TABLE public.y25 (
    year integer
);


ALTER TABLE public.y25 OWNER TO board;

--
-- Name: y26; Type: TABLE; Schema: public; Owner: board
--

CREATE TABLE public.y26 (
    year integer
);


ALTER TABLE public.y26 OWNER TO board;

--
-- Name: y25; Type: TABLE ATTACH; Schema: public; Owner: board
--

ALTER TABLE ONLY public.years ATTACH PARTITION public.y25 FOR VALUES IN (25);


--
-- Name: y26; Type: TABLE ATTACH; Schema: public; Owner: board
--

ALTER TABLE ONLY public.years ATTACH PARTITION public.y26 DEFAULT;


--
-- Name: users id; Type: DEFAULT; Schema: old; Owner: board
--

ALTER TABLE ONLY old.users ALTER COLUMN id SET DEFAULT nextval('old.users_id_seq'::regclass);


--
-- Data for Name: users; Type: TABLE DATA; Schema: old; Owner: board
--

INSERT INTO old.users VALUES (1, '{1,2}', true) ON CONFLICT DO NOTHING;


--
-- Data for Name: results; Type: TABLE DATA; Schema: public; Owner: board
--

INSERT INTO public.results VALUES ('000123  ', 'Anu D''Testa', 'A+', 78, 72.25, 0.99, '2010-05-03', '2026-05-14 18:52:34', '\x00275c22290d0aff1a3b') ON CONFLICT DO NOTHING;
INSERT INTO public.results VALUES ('000124  ', 'അഞ്ജു മാതൃക 😀', '', 0, 0.05, 72.3, '2010-12-31', '2026-05-14 19:00:00', '\x00275c22290d0aff1a3b') ON CONFLICT DO NOTHING;
INSERT INTO public.results VALUES ('S01/7   ', 'Binu; "Sample"), (', NULL, NULL, NULL, NULL, NULL, NULL, '\x00275c22290d0aff1a3b') ON CONFLICT DO NOTHING;
INSERT INTO public.results VALUES ('000126  ', 'C:\new\table\', '\N', -1, -9.75, -1e-05, '1999-01-01', '2026-01-02 00:00:01', '\x00275c22290d0aff1a3b') ON CONFLICT DO NOTHING;
INSERT INTO public.results VALUES ('000127  ', 'two
lines	and
\.
GO
-- more', '$$ /* x', 100, 99.99, 123456789012, NULL, NULL, '\x00275c22290d0aff1a3b') ON CONFLICT DO NOTHING;
INSERT INTO public.results VALUES ('000128  ', ''');
DELETE FROM results;
', 'NULL', 7, 1.01, 78, NULL, NULL, '\x00275c22290d0aff1a3b') ON CONFLICT DO NOTHING;


--
-- Data for Name: users; Type: TABLE DATA; Schema: public; Owner: board
--

INSERT INTO public.users VALUES (1, 'INSERT INTO results VALUES (1);') ON CONFLICT DO NOTHING;


--
-- Data for Name: y25; Type: TABLE DATA; Schema: public; Owner: board
--

INSERT INTO public.y25 VALUES (25) ON CONFLICT DO NOTHING;


--
-- Data for Name: y26; Type: TABLE DATA; Schema: public; Owner: board
--

INSERT INTO public.y26 VALUES (26) ON CONFLICT DO NOTHING;


--
-- Name: users_id_seq; Type: SEQUENCE SET; Schema: old; Owner: board
--

SELECT pg_catalog.setval('old.users_id_seq', 1, false);


--
-- Name: results results_pkey; Type: CONSTRAINT; Schema: public; Owner: board
--

ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_pkey PRIMARY KEY ("reg no");


--
-- Name: users r; Type: RULE; Schema: public; Owner: board
--

CREATE RULE r AS
    ON DELETE TO public.users DO ( DELETE FROM public.results;
 UPDATE public.results SET mark = 0;
);


--
-- Name: users tidy; Type: TRIGGER; Schema: public; Owner: board
--

CREATE TRIGGER tidy AFTER INSERT OR UPDATE ON public.users FOR EACH ROW EXECUTE FUNCTION public.tidy();


--
-- PostgreSQL database dump complete
--

\unrestrict 2wrEpVZFPUgyBKHaPVwllGXSxhcDvVV4UJsNe8BW1xOGLA51LdEcpWOInUh6lpi

