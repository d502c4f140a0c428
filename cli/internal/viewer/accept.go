package viewer

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// acceptance is how the rewriting of a recording ended.
type acceptance struct {
	entry *entry
	err   error
	// verdict is that of the rewritten file.
	verdict verdict
}

// place is a frame of a recording.
type place struct {
	entry *entry
	frame int
}

// accept makes the frames on show golden, in the background. Whatever has
// changed on disk since they were shown, it accepts no others.
func (v *viewer) accept(e *entry, c command) error {
	if err := v.refresh(); err != nil {
		return err
	}
	switch {
	case e != v.shownEntry() || c.Showing != v.showing || e.Status == checking:
		return fmt.Errorf("nothing was accepted: %s or its target has changed since it was shown, so look at it again", e.Path)
	case e.Refusal != "":
		return fmt.Errorf("%s: %s", e.Path, e.Refusal)
	case len(e.losses) > 0 && !c.Sure:
		v.ask(c, "Accept anyway", "Accepting changes what this recording checks", e.losses...)
		return nil
	}
	open := v.session.tape.Opener()
	rules := v.Rules
	rules.DropUnreached = c.Sure

	// Windows cannot replace a file that is open.
	v.reopen = &place{e, v.session.frame}
	err := v.closeSession()
	v.update(e, verdict{Status: accepting})
	v.workers.Go(func() {
		ctx := context.WithoutCancel(v.ctx) // Finish just after Accept must not undo it
		result := rules.Accept(ctx, e.Path, open)
		done := acceptance{entry: e, err: result.Err}
		if done.err == nil {
			done.verdict = v.verify(ctx, e.Path, open)
			done.verdict.Lines = slices.Concat(done.verdict.Lines, result.Changes)
		}
		v.acceptances <- done
	})
	return err
}

// takeAcceptance notes how accepting ended. It is also called once the page has gone.
func (v *viewer) takeAcceptance(a acceptance) error {
	if a.err != nil {
		return fmt.Errorf("nothing was accepted: %w", a.err)
	}
	a.entry.wasAccepted = true
	a.entry.wasRejected = false
	a.entry.stamp = stampOf(a.entry.Path)
	v.update(a.entry, a.verdict)
	return nil
}

// afterAccepting shows the recording again, unless the user has moved on.
func (v *viewer) afterAccepting(a acceptance) error {
	err := v.takeAcceptance(a)
	if err != nil || a.verdict.Status == unplayable {
		v.recheck(a.entry)
	}
	if v.reopen == nil || v.reopen.entry != a.entry {
		return err
	}
	frame := v.reopen.frame
	v.reopen = nil
	if v.session != nil {
		return err
	}
	if openErr := v.openEntry(a.entry); openErr != nil || err != nil {
		return errors.Join(err, openErr)
	}
	v.session.seek(frame)
	return nil
}
