// Package replay writes, reads and plays recordings (.vbr files), and converts
// them from and to input scripts, pictures and sound.
//
// [Record] or a [Writer] makes a recording; [Open] reads one, and a [Player]
// feeds it to a machine. All of them stream, so memory does not grow with a
// recording's length. Opening one runs no command and reads no path that it names.
//
// # File format, version 1
//
// Integers of fixed size are little-endian, and the others are uvarints. testdata/v1 holds samples.
// A file is an 8-byte signature, a 2-byte version, and chunks from HEAD to DONE. A chunk's head has seven
// 4-byte fields: its type, its first frame, its count of frames, the payload's unpacked size, stored size and
// CRC-32C, and the CRC-32C of those six. The payload is zstd frames, which are joined. Every chunk decodes alone.
//
//	HEAD  The JSON of storedHeader. Unknown keys are ignored, and not copied.
//	IMAG  The firmware that has image_sha256, or a copy without users' names that ends in that hash.
//	INPT  Input, from frame 0 without a gap.
//	CUES  JSON [{frame, set, frozen, expect}], ahead of its input. frozen holds until the next cue.
//	GOLD  Pictures and sound. They may stop early, and never run ahead of the input.
//	NOTE  JSON [{frame, text}].
//	VIOL  JSON [{name, frame, message, place}]: the first of each invariant at each place.
//	BACK  A rewind, which drops all that is stored from its first frame on.
//	NONE  In a journal, drops the notes so far on its first frame.
//	DONE  The end. Its first frame counts the chunks before it. A journal lacks only this.
//	flsh  The flash data that has flash_data_sha256.
//	vars  For each variable: u, i, f or b; bytes for its width in bits and its lowest bit; its name's length; its name.
//	stat  The state of the frames in the GOLD chunk before it.
//	work  For each of those frames, 0, or 1 + its work and then its budget, in units of 256 cycles.
//	enum  JSON: the names of each enum variable's values.
//	func  JSON: the most cycles that each function took in eight busy frames, for when no image is carried.
//	goal  JSON [{name, frame}]: where each goal was first reached.
//	hand  No payload. A person played the recording, so no command replaces it.
//	rprt  JSON {commit, modified, digests} of a [Report].
//
// A reader passes over an unknown type in lower case, and a writer copies it. Any other needs a newer vblank.
// A finished file has its input first, so that a cut costs pictures first.
//
// # Input
//
// A run of equal frames is stored as a change from the run before; a chunk starts with no button held and every
// channel floating. The payload is a layout byte, each column's size (five, or six with habits), and the columns:
//
//	0     The run's frames.
//	1     Its parts. Bit 0: buttons change. Bit 1: a power cycle, of one frame. Bit 2 + c: channel c changes.
//	2     The buttons that toggle, if any do.
//	3, 4  The low and high byte of each changed channel's code: its sample, or 1024 for floating.
//	5     A byte for the change's rank, which comes before its other fields.
//
// Without layout bit 0, all fields go to column 0. With bit 1, a code is the zigzag difference from the channel's last.
// With bit 2, the first 4,096 distinct changes, whatever their length, each keep a list of up to 255 followers.
// Rank r is the r-th follower of the last change: its count rises, and it passes those with a lower count.
// Rank 0 means that the fields follow, and that the change joins the end of the list with a count of 1.
//
// # Golden frames and state
//
// A chunk starts from a 0×0 picture, silence and no duration. A frame is a byte of flags and then, for each bit set:
//
//	0  Width and height. The picture turns black. Its rows are padded to bytes, with the leftmost pixel highest.
//	1  The pitches of two voices, in Hz.
//	2  The frame's cycles at 16 MHz, which are never compared.
//	3  For each changed byte, its distance from the last (at first from -1) and a byte to XOR. Distance 0 ends them.
//
// The variables' bytes, end to end, are a memory that is zero before each chunk. stat is a size, that many bytes of
// places, and then amounts. Place 0 ends a frame, and 1 is a frame without state. Any other skips place - 2 bytes,
// and adds the next amount to the byte there.
//
// # Reports
//
// A link ends with #report=, the file in unpadded base64url, and z. Its image_sha256 is that of the flash contents as
// Intel HEX in upper case, with 16 bytes and a line feed to a line. Of n frames it has k = min(n, 32) digests, of which
// the i-th follows the first n × i / k frames.
package replay
