"""What is made of sound, or into it: frames, the networks, pitch and the demo voice."""
