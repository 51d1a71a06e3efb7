import logging

import pytest
import structlog


@pytest.fixture(autouse=True)
def _restore_logging(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    yield
    structlog.reset_defaults()
    logging.captureWarnings(False)
