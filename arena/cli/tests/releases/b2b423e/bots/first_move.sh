#!/bin/sh
# The least that speaks the JSON-lines protocol: it always plays the first legal move.
while read -r message; do
    case $message in
    '{"type":"load"'*) echo '{"ready": true}' ;;
    '{"type":"turn"'*) echo '{"move": 0}' ;;
    *) echo '{}' ;;
    esac
done
