"""Reads YAML and JSON as `kubectl` does."""

from rayreconcile.manifests.errors import ManifestError
from rayreconcile.manifests.files import read_documents
from rayreconcile.manifests.text import load_embedded_yaml, load_yaml, load_yaml_documents

__all__ = ["ManifestError", "load_embedded_yaml", "load_yaml", "load_yaml_documents", "read_documents"]
