"""The container that submits a job: its `template`, its `script`, and its `progress`."""
