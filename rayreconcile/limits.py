"""The most that one object may ask for, so that it cannot hurt the others. `docs/limits.md` explains each."""

MOST_WORKERS = 50_000
MOST_GROUPS = 1_000
MOST_HOSTS = 10_000
MOST_CONTAINERS = 100
LONGEST_REPEATED_NAME = 253
"""No name in Kubernetes is longer."""
MOST_METADATA_BYTES = 256 * 2**20
"""The labels, annotations and finalizers of all of a cluster's workers, which the cache holds whole."""
BYTES_PER_METADATA_ENTRY = 100
MOST_SHARED_BYTES = 4 * 2**20
"""The settings that go into the pods of every group, times the number of groups."""
LARGEST_QUANTITY = 2**63 - 1
LONGEST_SCHEDULE = 1_000
MOST_ACTIVE_JOBS_LISTED = 500
"""In the status of a cron job, which could not be stored if it grew without end."""

LONGEST_EMBEDDED_YAML = 256 * 2**10
"""Characters in `serveConfigV2` or `runtimeEnvYAML`."""
MAX_SIZE = 16 * 2**20
"""Bytes in a file, and characters in any other text."""
MAX_DEPTH = 100
"""Mappings and lists inside one another."""
MAX_ALIASED = 250_000
"""Values that aliases may add to one text. A string counts once more for every 64 characters."""

ANNOTATION_BYTES = 256 * 2**10
"""What Kubernetes allows for all annotations of an object."""
LARGEST_FAILURE_NOTE = 32 * 2**10
"""Bytes in the annotation that counts the deaths of a cluster's pods."""

LARGEST_REPLY = 8 * 2**20
"""Bytes in a reply from Ray."""
MOST_REPLY_VALUES = LARGEST_REPLY // 8
MOST_REPLY_CONTAINERS = LARGEST_REPLY // 64
"""Objects and arrays. Decoded, each takes many times its bytes. Ray's own replies are far less dense."""
MOST_SERVE_PARTS = LARGEST_REPLY // 400
"""Applications, deployments and replicas in a report of Serve, which takes more bytes to describe one."""
LARGEST_REPLY_WITH_CONFIG = 2**20
"""Of a larger report of Serve only the state is read, and not the config that it repeats."""
LARGEST_KEPT_LOG = 128 * 2**10
"""Bytes of an attempt's output in its ConfigMap."""
