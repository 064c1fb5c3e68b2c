#!/bin/sh
# Drives `hotspan mcp` with the official SDK's client. npm.sh and windows.sh do so with their builds too.
set -eu

node --test --test-reporter=spec tests/consumers/mcp.test.mjs
