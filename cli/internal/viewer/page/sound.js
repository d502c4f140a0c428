// Plays a speaker's own wave where the machine gives one, and otherwise two square waves.

import { get } from "./dom.js";
import { SAMPLE_RATE_HZ } from "./protocol.js";
import { recall, remember } from "./settings.js";

/** @import {Tone} from "./protocol.js" */

const SQUARE_VOLUME = 0.05;
const WAVE_VOLUME = 0.2;
/** Tones are queued this far ahead, which evens out their arrival. */
const LEAD_SECONDS = 0.04;
const MAX_LAG_SECONDS = 0.2;

/** @type {AudioContext | undefined} */
let audio;
/** @type {{wave: OscillatorNode, level: GainNode}[]} */
let voices = [];
let queueEnd = 0;
let muted = recall("muted", false);

/** Browsers allow sound only after a gesture, so call this from one. */
export function wake() {
  if (!audio) {
    const context = new AudioContext({ sampleRate: SAMPLE_RATE_HZ });
    voices = [0, 1].map(() => {
      const wave = new OscillatorNode(context, { type: "square" });
      const level = new GainNode(context, { gain: 0 });
      wave.connect(level).connect(context.destination);
      wave.start();
      return { wave, level };
    });
    audio = context;
  }
  void audio.resume();
}

export function toggleMute() {
  muted = !muted;
  remember("muted", muted);
  get("mute").ariaPressed = String(muted);
}

/** @param {Tone[]} tones */
export function play(tones) {
  if (!audio || muted) return;
  const now = audio.currentTime;
  // Waves that start between two samples would click where they meet.
  if (queueEnd < now || queueEnd > now + MAX_LAG_SECONDS) queueEnd = Math.round((now + LEAD_SECONDS) * SAMPLE_RATE_HZ) / SAMPLE_RATE_HZ;
  for (const { hz, seconds, samples } of tones) {
    if (samples) queueWave(audio, samples);
    else queueSquares(hz, seconds);
  }
}

/**
 * @param {number[]} pitches
 * @param {number} seconds
 */
function queueSquares(pitches, seconds) {
  for (const [voice, { wave, level }] of voices.entries()) {
    const hz = pitches[voice];
    const isAudible = hz > 0 && hz < SAMPLE_RATE_HZ / 2;
    wave.frequency.cancelScheduledValues(queueEnd);
    level.gain.cancelScheduledValues(queueEnd);
    if (isAudible) wave.frequency.setValueAtTime(hz, queueEnd);
    level.gain.setValueAtTime(isAudible ? SQUARE_VOLUME : 0, queueEnd);
    level.gain.setValueAtTime(0, queueEnd + seconds); // unless more tones follow
  }
  queueEnd += seconds;
}

/**
 * @param {AudioContext} context
 * @param {string} encoded 16-bit little-endian samples, in base 64
 */
function queueWave(context, encoded) {
  const samples = new Int16Array(Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0)).buffer);
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE_HZ });
  buffer.copyToChannel(Float32Array.from(samples, (sample) => (WAVE_VOLUME * sample) / 2 ** 15), 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(queueEnd);
  queueEnd += buffer.duration;
}

get("mute").ariaPressed = String(muted);
