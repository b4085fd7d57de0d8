package generator

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"precook/generator/check"
	"precook/generator/internal/exam"
	"precook/generator/internal/rules"
)

// The rules learn from this many batches, spread over the exam.
const learningBatches = 24

// Past this many cores the disk is the limit, and each worker takes memory.
const maxWorkers = 16

func workers() int {
	return min(runtime.GOMAXPROCS(0), maxWorkers)
}

// eachSampled visits the candidates of at most that many batches, evenly spread.
func (b *build) eachSampled(batches int, visit func(*exam.Entry) error) error {
	reader, all := b.exam.NewReader(nil), b.exam.Batches()
	batches = min(batches, all)
	for i := range batches {
		if err := reader.Each(i*all/batches, visit); err != nil {
			return err
		}
	}
	return nil
}

// eachInParallel visits every candidate. It calls newVisitor on its own
// goroutine, once for each worker; a worker's candidates come in rising order.
// The report, unless nil, is told of rows that contradict each other.
func (b *build) eachInParallel(ctx context.Context, report *check.Report, newVisitor func() func(*exam.Entry)) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	batches, candidates := b.exam.Batches(), b.exam.Keys.Len()
	for range workers() {
		reader, visit := b.exam.NewReader(report), newVisitor()
		group.Go(func() error {
			for batch := int(next.Add(1) - 1); batch < batches && ctx.Err() == nil; batch = int(next.Add(1) - 1) {
				if err := reader.Each(batch, func(e *exam.Entry) error { visit(e); return nil }); err != nil {
					return err
				}
				b.Progress(Checking, (batch+1)*candidates/batches, candidates)
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (b *build) applyRules(ctx context.Context) error {
	checker := rules.New(b.config, b.exam.TotalMaximum(), b.report)
	err := b.eachSampled(learningBatches, func(e *exam.Entry) error { checker.Learn(e); return nil })
	if err == nil {
		err = b.eachInParallel(ctx, b.report, func() func(*exam.Entry) { return checker.NewWorker().Check })
	}
	if err != nil {
		return err
	}
	checker.Finish()
	b.manifest.NumberWidth = rules.NumberWidth(b.exam.Keys.All(), b.exam.Place(), b.report)
	if expected, found := b.config.Input.Expect, b.exam.Keys.Len(); expected > 0 && expected != found && b.Limit == 0 {
		b.report.Fail(check.Problem{
			Code: "unexpected-count", At: b.exam.Place(), Value: fmt.Sprint(found),
			Text: fmt.Sprintf("there are %d candidates, and %d were expected", found, expected),
			Hint: "look for a missing or repeated sheet or file in the rows counted above, or correct the expected number",
		})
	}
	return nil
}
