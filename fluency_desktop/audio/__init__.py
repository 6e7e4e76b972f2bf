"""Samples in, samples out: decoding, recording, playback and the demo voice."""
