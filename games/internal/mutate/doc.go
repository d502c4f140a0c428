// Package mutate measures how many small faults in a game its invariants and
// its corpus catch. It lists every fault that a few operators can make in the
// code that Step reaches, draws some by seed, builds each through
// "go build -overlay", and has package trial play the result.
//
// The operators move a bound (< and <=), invert a condition, flip a sign, take an
// integer literal one up or down, and drop a statement. Invariants, goals, bots,
// landmarks, variants, charges to the meter, tables and shared code are left out.
// A mutant is fuzzed from power-on, and plays its game's corpus if that finds
// nothing. The rule tests are not run, so they add nothing to the score. Any change
// to a step gives another draw.
//
// The campaigns are TestSoakMutationOfRuleCode and TestSoakMutationOfAllCode;
// docs/measurements.md has their figures.
package mutate
