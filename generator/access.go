package generator

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unsafe"

	"precook/generator/check"
	"precook/generator/internal/codes"
	"precook/generator/internal/exam"
	"precook/generator/internal/secret"
	"precook/output"
)

const (
	// The spread of a column is estimated from this many batches.
	spreadBatches = 32
	codeBits      = 5 * output.CodeLength
)

// tokens has each candidate's token, or zeros. Workers may set different ones at once.
type tokens [][output.TokenLength]byte

func (t tokens) set(index int, token string) {
	copy(t[index][:], token)
}

func (t tokens) at(index int) string {
	if t[index][0] == 0 {
		return ""
	}
	return unsafe.String(&t[index][0], output.TokenLength) // set only before the first call
}

// tokenShards saves the search for a rule. Tokens are spread evenly, so 32 or
// 1,024 folders of 8,000 on average never reach 10,000. It is nil for other sizes.
func tokenShards(candidates int) output.ShardRule {
	const average = 8000
	switch {
	case candidates <= 10_000 || candidates > 32*32*average:
		return nil
	case candidates <= 32*average:
		return output.ShardRule{{{From: 1}}}
	}
	return output.ShardRule{{{From: 2}}}
}

// protect decides each candidate's address.
func (b *build) protect(ctx context.Context) error {
	// Its passes are quicker without the marks.
	b.exam.NamesOnly = true
	defer func() { b.exam.NamesOnly = false }()
	switch privacy := b.config.Privacy; {
	case privacy.SecretColumn != "" && privacy.CodesKey != "":
		return new(b.config.Mistake("privacy.codes_key", "keep one; the key for the schools' codes goes under [schools]",
			"a site asks for a secret column or for access codes, not for both"))
	case privacy.SecretColumn != "":
		return b.protectByColumn(ctx)
	case privacy.CodesKey != "":
		return b.protectByCodes(ctx)
	}
	b.address = b.exam.Keys.At
	return nil
}

func (b *build) useTokens(kind output.SecretKind) tokens {
	b.manifest.Protection = &output.Protection{Secret: kind, ExamID: b.config.Exam.ID}
	all := make(tokens, b.exam.Keys.Len())
	b.address = all.at
	if b.target != nil && b.target.Current() != nil {
		if before := b.target.Current().Protection; before != nil && *before != *b.manifest.Protection {
			b.note("The exam's id or the kind of secret changed, so bookmarks and saved results no longer work.")
		}
	}
	return all
}

func (b *build) protectByColumn(ctx context.Context) error {
	header := b.exam.Plan.Columns[b.exam.Plan.Secret].Name
	scheme, err := b.settleSecrets(ctx, header)
	if err != nil {
		return err
	}
	all := b.useTokens(scheme.Kind)
	err = b.eachInParallel(ctx, nil, func() func(*exam.Entry) {
		return func(e *exam.Entry) { all.set(e.Index, b.manifest.Address(e.Number, scheme.Read(e.Secret))) }
	})
	if err != nil {
		return err
	}
	if err := b.reportLockedOut(header, scheme.Kind); err != nil {
		return err
	}
	if scheme.Guessed > 0 {
		b.report.Warn(check.Problem{
			Code: "pin-zeros", At: b.exam.Place(),
			Text: fmt.Sprintf("%q seems to have lost leading zeros: %d of its values are shorter than the usual %d digits, and get their zeros back", header, scheme.Guessed, scheme.Width),
			Hint: fmt.Sprintf("in precook.toml, under [privacy], confirm it with pin_digits = %d, or keep them short with pin_digits = 1", scheme.Width),
		})
	}
	return b.noteGuessing(header, scheme)
}

func (b *build) settleSecrets(ctx context.Context, header string) (*secret.Scheme, error) {
	var surveys []*secret.Survey
	err := b.eachInParallel(ctx, nil, func() func(*exam.Entry) {
		survey := new(secret.Survey)
		surveys = append(surveys, survey)
		return func(e *exam.Entry) { survey.Add(e.Secret) }
	})
	if err != nil {
		return nil, err
	}
	for _, other := range surveys[1:] {
		surveys[0].Merge(other)
	}
	scheme, problem := surveys[0].Settle(header, b.config.Privacy, time.Now().Year())
	if problem != nil {
		problem.At = b.exam.Place()
		return nil, problem
	}
	return scheme, nil
}

func (b *build) reportLockedOut(header string, kind output.SecretKind) error {
	fault, wanted := "cannot be used as a secret", "a PIN"
	if kind == output.DateSecret {
		fault, wanted = "is not a whole date in the column's order", "a date with day, month and year"
	}
	var batches []int
	lockedOut := 0
	for i := range b.exam.Keys.Len() {
		if b.address(i) == "" {
			if lockedOut++; !slices.Contains(batches[max(0, len(batches)-1):], i/exam.BatchSize) {
				batches = append(batches, i/exam.BatchSize)
			}
		}
	}
	if lockedOut == b.exam.Keys.Len() {
		return &check.Problem{
			Code: "no-secrets", At: b.exam.Place(), Text: fmt.Sprintf("nobody has a usable secret in %q, so nobody could see a result", header),
			Hint: "choose a column that holds each candidate's birth date or PIN, or use --codes-key",
		}
	}
	reader := b.exam.NewReader(nil)
	for _, batch := range batches {
		err := reader.Each(batch, func(e *exam.Entry) error {
			if b.address(e.Index) == "" {
				b.warnLockedOut(e, header, fault, wanted)
				e.LeaveOut("locked out")
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	b.summary.Tables = b.exam.Tallies()
	return nil
}

func (b *build) warnLockedOut(e *exam.Entry, header, fault, wanted string) {
	if e.Secret == "" {
		fault = "is empty"
	}
	b.report.Warn(check.Problem{
		Code: "locked-out", At: e.WhereSecret(), Number: strings.Clone(e.Number),
		Text: fmt.Sprintf("%s is locked out and gets no page: %s %s", e.Number, header, fault),
		Hint: "write " + wanted + " there, or give this candidate the result another way",
	})
}

func (b *build) noteGuessing(header string, scheme *secret.Scheme) error {
	var sample []string
	err := b.eachSampled(spreadBatches, func(e *exam.Entry) error {
		if b.address(e.Index) != "" {
			sample = append(sample, strings.Clone(scheme.Read(e.Secret)))
		}
		return nil
	})
	spread, asked := max(1, scheme.Spread(sample)), "a PIN"
	if scheme.Kind == output.DateSecret {
		asked = "a date of birth"
	}
	b.note("Students type %s, from %q. Its values are as hard to guess as one in about %.0f: %s",
		asked, header, spread, secret.Guessing(spread, b.exam.Keys.Len()))
	return err
}

func (b *build) protectByCodes(ctx context.Context) error {
	key, err := b.loadKey(b.config.Privacy.CodesKey)
	if err != nil {
		return err
	}
	all := b.useTokens(output.CodeSecret)
	err = b.eachInParallel(ctx, nil, func() func(*exam.Entry) {
		maker := key.NewMaker()
		return func(e *exam.Entry) {
			all.set(e.Index, b.manifest.Address(e.Number, maker.Code(codes.Candidate, e.Key)))
		}
	})
	if err != nil {
		return err
	}
	b.note("Students type an access code: %s", secret.Guessing(1<<codeBits, len(all)))
	return b.checkSameKey(key)
}
