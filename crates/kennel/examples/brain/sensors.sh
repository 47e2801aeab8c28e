#!/bin/sh
# Stands in for a robot's sensors: one event a line, at the moment that it happens.
#
#   ./sensors.sh | kennel live --personality rumble-child --format json | ./robot.sh

report() {
    echo "$1"
    sleep "${PAUSE:-4}"
}

report SCMD_TRICK       # the microphone heard "trick"
report "TOUCH ms=900"   # a press of the head sensor, long enough to be a pat
report "BALL size=120"  # the camera found the ball, far off
report "BALL size=320"
report BALL_LOST
