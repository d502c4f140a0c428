package explore

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
)

// A task is what one worker does at a time: a rollout, or a leg of a climb.
type task interface {
	run(ctx context.Context, w *worker) error
}

// A pool runs the workers for one round.
type pool struct {
	queue chan task
	sent  int
	group errgroup.Group
}

func (s *Search) startPool(ctx context.Context) *pool {
	const queuedTasks = 1024
	p := &pool{queue: make(chan task, queuedTasks)}
	for _, w := range s.workers {
		p.group.Go(func() (err error) {
			for t := range p.queue { // to the end even after an error, or send could block
				if err == nil {
					err = t.run(ctx, w)
				}
			}
			return err
		})
	}
	return p
}

func (p *pool) send(r *rollout) {
	p.queue <- r
	p.sent++
}

// finish sends the last rollouts and waits for all. With the longest first, the workers end close together.
func (p *pool) finish(last []*rollout) error {
	for _, r := range slices.SortedFunc(slices.Values(last), func(a, b *rollout) int { return cmp.Compare(b.frames, a.frames) }) {
		p.send(r)
	}
	close(p.queue)
	return p.group.Wait()
}
