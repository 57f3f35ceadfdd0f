"""The learners' compiled loops, and the vector operations that they are written in. Private.

Imports are relative here, so that a kernel's many small names fit on one line.
"""
