package generator

import (
	"context"

	"golang.org/x/sync/errgroup"

	"precook/generator/internal/exam"
	"precook/generator/internal/render"
	"precook/generator/internal/result"
	"precook/output"
)

// While cooking, one candidate in so many is compared with the plain path.
const compareEvery = 4099

func cookOne(worker *render.Worker, c *result.Candidate, compare bool) (html, json output.Cooked, err error) {
	if compare {
		err = worker.Compare(c)
	}
	if err == nil {
		html.Gzip, html.Plain, err = worker.HTML(c)
	}
	if err == nil {
		json.Gzip, json.Plain, err = worker.JSON(c)
	}
	return html, json, err
}

// A job carries one batch of candidates from a worker to the writer.
type job struct {
	batch  int
	out    *output.Batch // nil in a rehearsal
	cooked chan struct{}
}

// cook renders batches in parallel, and flushes them in order so that the same
// input gives the same zip. A fixed number of jobs goes round, which bounds
// the memory. With no writer it only renders.
func (b *build) cook(ctx context.Context, writer *output.Writer) error {
	jobs := workers() + 2
	free, toCook, toFlush := make(chan *job, jobs), make(chan *job, jobs), make(chan *job, jobs)
	for range jobs {
		j := &job{cooked: make(chan struct{}, 1)}
		if writer != nil {
			j.out = writer.NewBatch()
		}
		free <- j
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(toCook)
		defer close(toFlush)
		for batch := range b.exam.Batches() {
			select {
			case j := <-free:
				j.batch = batch
				toFlush <- j
				toCook <- j
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	for range workers() {
		group.Go(func() error { return b.cookJobs(toCook) })
	}
	group.Go(func() error { return b.flushJobs(ctx, writer, toFlush, free) })
	return group.Wait()
}

func (b *build) cookJobs(jobs <-chan *job) error {
	reader, worker := b.exam.NewReader(nil), b.renderer.NewWorker()
	for j := range jobs {
		err := reader.Each(j.batch, func(e *exam.Entry) error {
			address := b.address(e.Index)
			if address == "" {
				return nil
			}
			html, json, err := cookOne(worker, &e.Candidate, e.Index%compareEvery == 0)
			if err != nil || j.out == nil {
				return err
			}
			return j.out.Add(address, html, json, e.Status == result.Withheld)
		})
		if err != nil {
			return err
		}
		j.cooked <- struct{}{}
	}
	return nil
}

func (b *build) flushJobs(ctx context.Context, writer *output.Writer, jobs <-chan *job, free chan<- *job) error {
	total := b.exam.Keys.Len()
	for j := range jobs {
		select {
		case <-j.cooked:
		case <-ctx.Done():
			return ctx.Err()
		}
		if writer != nil {
			if err := writer.Flush(j.out); err != nil {
				return err
			}
		}
		b.Progress(Cooking, min(total, (j.batch+1)*exam.BatchSize), total)
		free <- j
	}
	return nil
}

// rehearse makes every page and keeps none.
func (b *build) rehearse(ctx context.Context) error {
	return b.cook(ctx, nil)
}
