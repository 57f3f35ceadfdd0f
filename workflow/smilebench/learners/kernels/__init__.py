"""The learners' compiled loops, and the vector operations that they are written in. Private."""
