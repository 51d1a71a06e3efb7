"""The operator's process: its options, start-up discovery, ports, webhooks and metrics."""
