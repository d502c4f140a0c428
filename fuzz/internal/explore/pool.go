package explore

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
)

// A pool runs the workers for one round.
type pool struct {
	queue chan *rollout
	sent  int
	group errgroup.Group
}

func (s *Search) startPool(ctx context.Context) *pool {
	const queuedRollouts = 1024
	p := &pool{queue: make(chan *rollout, queuedRollouts)}
	for _, w := range s.workers {
		p.group.Go(func() (err error) {
			for r := range p.queue { // to the end even after an error, or send could block
				if err == nil {
					err = w.run(ctx, r)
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
