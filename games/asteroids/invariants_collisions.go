package asteroids

import (
	"errors"
	"fmt"
	"slices"
)

// checkCollisions requires that each hit happened, and that nothing which was
// spared is in contact.
func checkCollisions(t *transition) error {
	s := t.After
	if died(t) != (s.hits.ship.kind != noCollision) {
		return fmt.Errorf("the ship is %v, but its collision is %v", s.ship.status, s.hits.ship.kind)
	}
	if !moved(t) {
		if s.hits != (hits{}) {
			return errors.New("something was hit while nothing moved")
		}
		return nil
	}
	if err := checkShipVerdict(t); err != nil {
		return err
	}
	spared := survivors(t)
	for i := range s.shots {
		if err := checkShotVerdict(t, i, spared); err != nil {
			return err
		}
	}
	return nil
}

// shipContact reports whether the ship really had such a collision. Asteroids
// are moved on from the frame before, as some may since have been split.
func shipContact(t *transition, h hit) bool {
	s := t.After
	hull := s.ship.figure().outline
	switch h.kind {
	case shipAndAsteroid:
		a := &t.Before.asteroids[h.asteroid]
		return a.size != none && overlap(s.ship.body, hull, drifted(a.body), a.figure().outline)
	case saucerAndShip:
		return saucerWasOut(t) && overlap(s.ship.body, hull, s.saucer.body, saucerFigure.outline)
	case saucerShotAndShip:
		wasOut := s.saucerShot.ticksLeft > 0 || t.Before.saucerShot.ticksLeft > 1 || saucerWasOut(t)
		return wasOut && swept(s.saucerShot.body, s.ship.body, hull)
	}
	return false
}

func saucerWasOut(t *transition) bool {
	return t.After.saucer.ticksLeft > 0 || slices.Contains(t.After.hits.shots[:], hit{kind: shotAndSaucer})
}

func checkShipVerdict(t *transition) error {
	s := t.After
	if verdict := s.hits.ship; verdict.kind != noCollision {
		if away := t.Before.ship; away.status == inHyperspace && away.ticksLeft > 1 {
			return errors.New("the ship was hit in hyperspace")
		}
		if !shipContact(t, verdict) {
			return fmt.Errorf("a %v collision was called without contact", verdict.kind)
		}
		return nil
	}
	if s.ship.status != flying {
		return nil
	}
	for slot := range uint8(len(s.asteroids)) {
		if shipContact(t, hit{shipAndAsteroid, slot}) {
			return fmt.Errorf("the ship touches asteroid %d unharmed", slot)
		}
	}
	switch {
	case shipContact(t, hit{kind: saucerAndShip}):
		return errors.New("the ship touches the saucer unharmed")
	case s.saucerShot.ticksLeft > 0 && shipContact(t, hit{kind: saucerShotAndShip}):
		return errors.New("the saucer's shot passed through the ship")
	}
	return nil
}

// shotContact reports whether a shot really had such a collision.
func shotContact(t *transition, sh body, h hit) bool {
	switch h.kind {
	case shotAndAsteroid:
		a := &t.Before.asteroids[h.asteroid]
		return a.size != none && swept(sh, drifted(a.body), a.figure().outline)
	case shotAndSaucer:
		return swept(sh, t.After.saucer.body, saucerFigure.outline)
	}
	return false
}

func checkShotVerdict(t *transition, i int, spared uint16) error {
	s := t.After
	sh := s.shots[i]
	verdict := s.hits.shots[i]
	if verdict.kind != noCollision {
		switch {
		case !shotContact(t, sh.body, verdict):
			return fmt.Errorf("a %v collision was called without contact", verdict.kind)
		case slices.Contains(s.hits.shots[:i], verdict):
			return fmt.Errorf("two shots had the same %v collision", verdict.kind)
		case verdict.kind == shotAndSaucer && s.saucer.ticksLeft > 0:
			return errors.New("the saucer survived a hit")
		}
		return nil
	}
	if sh.ticksLeft == 0 {
		return nil
	}
	for slot := range uint8(len(s.asteroids)) {
		if spared>>slot&1 == 1 && shotContact(t, sh.body, hit{shotAndAsteroid, slot}) {
			return fmt.Errorf("shot %d passed through asteroid %d", i, slot)
		}
	}
	if s.saucer.ticksLeft > 0 && shotContact(t, sh.body, hit{kind: shotAndSaucer}) {
		return fmt.Errorf("shot %d passed through the saucer", i)
	}
	return nil
}
