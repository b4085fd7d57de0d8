package generator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"precook/generator/check"
	"precook/generator/internal/codes"
	"precook/generator/internal/config"
	"precook/generator/internal/exam"
	"precook/generator/internal/roles"
	"precook/generator/internal/rules"
	"precook/generator/internal/schools"
	"precook/generator/internal/slips"
	"precook/output"
)

// CodesOptions say whose access codes to write. Fields that are set override the config.
type CodesOptions struct {
	// Input needs no marks.
	Input
	// Key is the path of the key file, which is made if it does not exist.
	Key  string
	Lang string
	// URL is the site's address, to print on each slip.
	URL string
	// Replace lists register numbers, and ReplaceSchools schools by code or
	// name, that get a new code. The key file remembers them.
	Replace, ReplaceSchools []string
}

// Slips says what [Codes] wrote. Paths are empty for files that were not needed.
type Slips struct {
	*Summary
	Schools int
	Key     string
	NewKey  bool

	Index, CandidateList, SchoolList, Replaced string
}

// Codes writes printable slips and lists of access codes into a private
// folder. The result is never nil.
func Codes(ctx context.Context, folder string, options CodesOptions) (*Slips, error) {
	r := &codesRun{build: newBuild(Options{Input: options.Input, Lang: options.Lang}), options: options, folder: folder}
	defer r.close()
	summary, err := r.finish(r.run(ctx, r.configure, r.loadPages, r.chooseKey, r.checkPlaces, r.readList, r.findReplaced, r.writeSlips))
	r.done.Summary = summary
	return &r.done, err
}

// A codesRun borrows the first steps of a build.
type codesRun struct {
	*build
	options CodesOptions
	folder  string
	done    Slips

	key         *codes.Key // nil until it exists
	onlySchools bool
	slips       slips.Options
}

func (r *codesRun) chooseKey(context.Context) (err error) {
	privacy, schoolsKey := r.config.Privacy, r.config.Schools.CodesKey
	r.done.Key = cmp.Or(r.options.Key, privacy.CodesKey, schoolsKey)
	r.onlySchools = privacy.SecretColumn != "" && schoolsKey != ""
	switch {
	case r.done.Key == "":
		return &check.Problem{Code: "codes-key", Text: "no key file is named", Hint: "add --codes-key board.key; the first run makes that file"}
	case schoolsKey != "" && !sameFile(schoolsKey, r.done.Key):
		return new(r.config.Mistake("schools.codes_key", "use one key for both", "the schools' key is not %s", r.done.Key))
	}
	if _, err := os.Lstat(r.done.Key); errors.Is(err, fs.ErrNotExist) && len(r.options.Replace)+len(r.options.ReplaceSchools) == 0 {
		return nil
	}
	r.key, err = codes.Load(r.done.Key)
	return err
}

// checkPlaces keeps the key and the slips out of what gets published, and apart.
func (r *codesRun) checkPlaces(context.Context) error {
	for _, path := range []string{r.folder, r.done.Key} {
		public := findAbove(path, isSite)
		if template := r.config.Site.Template; template != "" && isWithin(path, template) {
			public = template
		}
		if public != "" {
			return &check.Problem{
				Code: "codes-in-site", At: check.Place{File: path}, Text: "the codes would be published with " + public,
				Hint: "name a place that no web server can see",
			}
		}
	}
	if isWithin(r.done.Key, r.folder) {
		return &check.Problem{
			Code: "codes-key", At: check.Place{File: r.done.Key}, Text: "the key would go to whoever prints the slips",
			Hint: "give the slips a folder of their own: -o slips",
		}
	}
	return slips.CheckFolder(r.folder, r.key)
}

func isSite(path string) bool {
	if _, err := os.Stat(filepath.Join(path, "manifest.json")); err != nil {
		return strings.EqualFold(filepath.Ext(path), ".zip")
	}
	site, err := output.Open(path)
	if err == nil {
		site.Close()
	}
	return !errors.Is(err, output.ErrNotSite)
}

// readList sets aside what the config says of marks, which may not exist yet.
func (r *codesRun) readList(ctx context.Context) (err error) {
	c := *r.config
	c.Columns = config.Columns{Number: c.Columns.Number, Name: c.Columns.Name, School: c.Columns.School, SchoolCode: c.Columns.SchoolCode, District: c.Columns.District}
	if !r.config.Columns.Listed() {
		c.Columns.Private = r.config.Columns.Private
	}
	c.Labels, c.Maximum, c.Bands, c.Withheld, c.Corrections, c.Privacy = nil, nil, nil, config.Withheld{}, nil, config.Privacy{}
	r.exam, err = exam.Read(ctx, exam.Options{
		Inputs: r.Paths, Config: &c, Password: r.Password, Report: r.report, NamesOnly: true, Progress: r.readingProgress,
	})
	if err != nil || !r.exam.Whole {
		return err
	}
	r.summary.Candidates, r.summary.Tables = r.exam.Keys.Len(), r.exam.Tallies()
	r.summary.Columns = slices.DeleteFunc(describeColumns(r.exam.Plan), func(c Column) bool {
		return !slices.Contains([]roles.Role{roles.Number, roles.Name, roles.School, roles.SchoolCode, roles.District}, roles.Role(c.Role))
	})
	rules.NumberWidth(r.exam.Keys.All(), r.exam.Place(), r.report) // warns of lost zeros, which would change the codes
	r.slips.Roll = schools.NewRoll(r.exam.Keys.Len())
	return r.inOrder(ctx, r.report)(func(e *exam.Entry) error {
		_, err := r.slips.Roll.Add(e)
		return err
	})
}

func (r *codesRun) findReplaced(context.Context) error {
	for _, number := range r.options.Replace {
		key := output.Key(number)
		if _, found := r.exam.Keys.Find([]byte(key)); !found || r.onlySchools {
			r.cannotReplace(number, "no candidate with an access code has the number %s", "type it as the list has it, leading zeros included")
		} else if !slices.Contains(r.slips.ReplacedCandidates, key) {
			r.slips.ReplacedCandidates = append(r.slips.ReplacedCandidates, key)
		}
	}
	for _, name := range r.options.ReplaceSchools {
		found := slices.DeleteFunc(r.slips.Roll.Schools(), func(s *schools.School) bool { return !s.IsCalled(name) })
		if len(found) != 1 {
			r.cannotReplace(name, "%q is not the code or name of exactly one school", `type its code, or "NAME, DISTRICT" as `+slips.SchoolsFile+" has them")
		} else if !slices.Contains(r.slips.ReplacedSchools, found[0].ID) {
			r.slips.ReplacedSchools = append(r.slips.ReplacedSchools, found[0].ID)
		}
	}
	return nil
}

func (r *codesRun) cannotReplace(name, format, hint string) {
	r.report.Fail(check.Problem{Code: "cannot-replace", At: r.exam.Place(), Value: name, Text: fmt.Sprintf(format, name), Hint: hint})
}

func (r *codesRun) writeSlips(ctx context.Context) error {
	folder, err := slips.Open(r.folder)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := r.updateKey(); err != nil {
		return err
	}
	r.slips.Pages, r.slips.URL, r.slips.Separator, r.slips.SchoolKey = r.pages, r.options.URL, r.csvSeparator(), r.key
	if !r.onlySchools {
		r.slips.CandidateKey = r.key
	}
	if err := slips.Write(folder, r.slips, r.inOrder(ctx, nil)); err != nil {
		return err
	}
	if err := folder.Commit(); err != nil {
		return err
	}
	r.done.Schools = len(slices.DeleteFunc(r.slips.Roll.Schools(), func(s *schools.School) bool { return s.ID == "" }))
	r.done.Index, r.done.Replaced = r.written(slips.IndexFile), r.written(slips.ReplacedFile)
	r.done.CandidateList, r.done.SchoolList = r.written(slips.CandidatesFile), r.written(slips.SchoolsFile)
	return nil
}

// updateKey comes before the slips, so that none can exist that the key would not give again.
func (r *codesRun) updateKey() (err error) {
	if r.key == nil {
		r.key, err = codes.Create(r.done.Key)
		r.done.NewKey = err == nil
		return err
	}
	if err := r.key.Replace(codes.Candidate, r.slips.ReplacedCandidates); err != nil {
		return err
	}
	return r.key.Replace(codes.School, r.slips.ReplacedSchools)
}

func (r *codesRun) written(name string) string {
	path := filepath.Join(r.folder, name)
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}
