package core

// SampleRateHz is the rate of a [Speaker]'s samples.
const SampleRateHz = 44_100

// A Speaker is a machine that can give the wave that its loudspeaker makes.
// That holds what a frame's [Sound] cannot, such as speech and music made by
// pulse width. Listening changes no frame, and is no part of a snapshot.
type Speaker interface {
	// Listen turns the making of samples on or off, from the next Step.
	Listen(on bool)
	// Samples returns the sound of the last frame, in mono at [SampleRateHz].
	// It is valid until the next Step.
	Samples() []int16
}
