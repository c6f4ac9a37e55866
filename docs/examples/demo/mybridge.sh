# A stand-in for your ACP bridge, with one bug: it logs to stdout, which is only for protocol messages.
echo "Starting mybridge"
exec zcode-acp-bridge
