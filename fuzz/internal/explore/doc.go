// Package explore searches a machine's states, after Go-Explore.
//
// An archive has a cell for each landmark key seen, which keeps a snapshot of
// the best state to reach it. A rollout restores one and plays generated input
// from there. Beside the archive, a machine that reports its branches also gets
// random walks, which are rollouts that go on from where the last one ended, and
// climbs, which work out what in its memory is progress and push that on.
//
// Rollouts run in rounds. Nothing that the workers read changes during a round,
// and the results are merged in the order in which the rollouts were planned.
// So the number of workers changes nothing but the time taken.
package explore
