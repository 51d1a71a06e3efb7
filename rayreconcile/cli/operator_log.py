"""Logs in the format of KubeRay's, so that existing pipelines read them."""

import json
import logging
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

import structlog
from structlog.typing import EventDict

_FILE_SIZE = 500 * 2**20
_OLD_FILES = 10
_OLD_FILE_AGE = timedelta(days=30)
_LEVEL_NAMES = {logging.DEBUG: "debug", logging.INFO: "info", logging.WARNING: "warn", logging.ERROR: "error"}

Entry = dict[str, Any]


def _json(entry: Entry) -> str:
    return json.dumps(entry, default=str, separators=(",", ":"))


def _console(entry: Entry) -> str:
    context = dict(entry)
    columns = [str(context.pop(key)) for key in ("ts", "level", "logger", "msg") if key in context]
    stacktrace = context.pop("stacktrace", None)
    if context:
        columns.append(json.dumps(context, default=str))
    return "\t".join(columns) + (f"\n{stacktrace}" if stacktrace else "")


ENCODERS: dict[str, Callable[[Entry], str]] = {"json": _json, "console": _console}


@dataclass(frozen=True, kw_only=True)
class LogOptions:
    level: int = logging.INFO
    stacktrace_level: int = logging.ERROR
    """The level from which an entry about an exception carries its traceback."""
    encoder: str = "json"
    file: str = ""
    file_encoder: str = "json"


def configure_logging(options: LogOptions) -> None:
    """Send structlog's entries, and our dependencies' warnings, to stderr and the optional file."""
    handlers = [_prepared(logging.StreamHandler(sys.stderr), options.level, options.encoder)]
    structlog.configure(
        processors=[structlog.contextvars.merge_contextvars, partial(_entry, options.stacktrace_level)],
        wrapper_class=structlog.make_filtering_bound_logger(min(options.level, logging.INFO)),
        logger_factory=partial(_Logger, handlers),
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(handlers=[_Forwarder(logging.WARNING)], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    # uvloop says this when a connection closes in mid-handshake. Whoever waited for it reports any failure.
    logging.getLogger("asyncio").addFilter(
        lambda line: "Fatal error on SSL protocol" not in line.getMessage()
    )
    if options.file:
        try:
            handlers.append(_prepared(_LogFile(Path(options.file)), logging.INFO, options.file_encoder))
        except OSError as error:
            structlog.get_logger("setup").error(f"Cannot open the log file, so only stderr is used: {error}")


def _entry(stacktrace_level: int, logger: "_Logger", method: str, event: EventDict) -> tuple[Any, Any]:
    level = min(logging.getLevelNamesMapping()[method.upper()], logging.ERROR)
    now = datetime.now().astimezone()
    entry = {
        "level": _LEVEL_NAMES[level],
        "ts": f"{now:%Y-%m-%dT%H:%M:%S}.{now.microsecond // 1000:03}{f'{now:%z}'.replace('+0000', 'Z')}",
        "logger": event.pop("logger", None) or event.pop("logger_name", logger.name),
        "msg": event.pop("event", ""),
    }
    error = _exception(event.pop("exc_info", None))
    # Readers depend on the four keys above, so context of the same name is renamed.
    entry |= {f"{key}_" if key in entry else key: value for key, value in event.items()}
    if error is not None:
        entry.setdefault("error", str(error) or type(error).__name__)
        if level >= stacktrace_level:
            entry["stacktrace"] = "".join(traceback.format_exception(error)).rstrip()
    return (level, entry), {}


def _exception(exc_info: Any) -> BaseException | None:
    match exc_info:
        case (BaseException() as error) | (_, BaseException() as error, _):
            return error
    return sys.exception() if exc_info else None


class _Logger:
    """What `structlog.get_logger(name)` writes to."""

    def __init__(self, handlers: Sequence[logging.Handler], name: str = "rayreconcile") -> None:
        self._handlers = handlers
        self.name = name

    def _write(self, level: int, entry: Entry) -> None:
        record = logging.makeLogRecord({"entry": entry})
        for handler in self._handlers:
            if level >= handler.level:
                handler.handle(record)

    debug = info = warning = error = critical = _write


class _Formatter(logging.Formatter):
    def __init__(self, encoder: str) -> None:
        super().__init__()
        self._encode = ENCODERS[encoder]

    def format(self, record: logging.LogRecord) -> str:
        return self._encode(vars(record)["entry"])


def _prepared(handler: logging.Handler, level: int, encoder: str) -> logging.Handler:
    handler.setLevel(level)
    handler.setFormatter(_Formatter(encoder))
    return handler


class _Forwarder(logging.Handler):
    """Passes the standard library's records to structlog."""

    def emit(self, record: logging.LogRecord) -> None:
        log = structlog.get_logger(record.name)
        write = log.error if record.levelno >= logging.ERROR else log.warning
        write(record.getMessage(), exc_info=record.exc_info)


class _LogFile(RotatingFileHandler):
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        super().__init__(
            path, maxBytes=_FILE_SIZE, backupCount=_OLD_FILES, encoding="utf-8", errors="backslashreplace"
        )
        self._delete_expired()

    def doRollover(self) -> None:  # noqa: N802
        super().doRollover()
        self._delete_expired()

    def _delete_expired(self) -> None:
        for index in range(1, _OLD_FILES + 1):
            old = Path(f"{self.baseFilename}.{index}")
            if old.exists() and time.time() - old.stat().st_mtime > _OLD_FILE_AGE.total_seconds():
                old.unlink()
