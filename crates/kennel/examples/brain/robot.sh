#!/bin/sh
# Stands in for a robot's body: reads the trace, one JSON record a line, and acts on it.
# A real one would use a JSON parser.

while IFS= read -r record; do
    action=${record#*'"action":"'}
    action=${action%%'"'*}
    case $record in
        # Another file has the body, or this arc plays nothing.
        *'"suppressed":true'* | *'"action":null'*) ;;
        *'"type":"transition"'*) echo "motors: $action" ;;
        *'"type":"learn"'*) echo "lights: blink, for a lesson about $action" ;;
        *'"type":"end"'*) echo "motors: off" ;;
    esac
done
