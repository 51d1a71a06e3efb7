"""The connection to the API server: credentials, and HTTP."""
