package core

// A FlashSaver is a machine whose board may have a flash chip that games save on.
type FlashSaver interface {
	// FlashSave returns a copy of all that differs from the flash data, for the
	// field of that name in a later [Setup]. It is empty if nothing does.
	FlashSave() []byte
}
