"""The rules of a pass, without I/O. Start at `passes`.

The operator, the simulator and `plan` all run these. Each brings its own `Driver`: a clock, and a way to
send a request.
"""
